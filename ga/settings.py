"""Settings from a TOML file, with flags on top."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, model_validator

from evoleven_base.errors import EvolevenError, suggestion
from evoleven_base.files import read_text, validated


class Settings(BaseModel):
    """The base of every run's settings: all that decides its result, and nothing else."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown setting {key!r}; {suggestion(key, cls.model_fields)}")
        return given


Model = TypeVar("Model", bound=Settings)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise EvolevenError(f"{path}: not valid TOML: {error}") from None
    except RecursionError:
        raise EvolevenError(f"{path}: nested too deeply") from None


def load_settings(
    model: type[Model],
    flags: Mapping[str, Any],
    file: Path | None = None,
    recorded: Mapping[str, Any] | None = None,
) -> Model:
    """Flags that are not None override the file, which overrides a resumed run's settings."""
    in_file = read_toml(file) if file else {}
    given = {name: value for name, value in flags.items() if value is not None}
    source = "settings" if not file else f"{file} with the other options" if given else file
    return validated(model, _merged(_merged(recorded or {}, in_file), given), source)


def _merged(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(below)
    for name, value in above.items():
        nested = isinstance(value, Mapping) and isinstance(merged.get(name), Mapping)
        merged[name] = _merged(merged[name], value) if nested else value
    return merged
