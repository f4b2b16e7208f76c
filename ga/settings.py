"""RunSettings from a TOML file, with flags on top."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    GetCoreSchemaHandler,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic_core import core_schema

from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.files import merged, read_text, validated


class RunSettings(BaseModel):
    """The base of every run's settings: all that decides its result, and nothing else."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown setting {key!r}; {suggestion(key, cls.model_fields)}")
        return given

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> Any:
        # Outside all of a subclass's validators, so that its presets see false and never "false".
        return core_schema.no_info_before_validator_function(cls._in_own_types, handler(source))

    @classmethod
    def _in_own_types(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        typed = dict(given)
        for name in typed.keys() & cls.model_fields.keys():
            kind: Any = cls.model_fields[name].annotation
            if {bool, int, float} & {kind, *get_args(kind)}:
                with suppress(ValidationError):  # the field itself will say what is wrong
                    typed[name] = _adapter(kind).validate_python(typed[name])
        return typed


_adapter = cache(TypeAdapter)

Model = TypeVar("Model", bound=RunSettings)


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
    return validated(model, merged(merged(recorded or {}, in_file), given), source_of(flags, file))


def source_of(flags: Mapping[str, Any], file: Path | None) -> str:
    """Where an error in the settings is to be looked for."""
    if file is None:
        return "settings"
    return f"{file} or the options" if any(it is not None for it in flags.values()) else str(file)
