"""The `server_param`, `player_param` and `player_type` messages, for clients and for logs.

Clients expect every name that rcssserver sends to their version, modelled here or not.
default_parameters.toml holds them all.
"""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from evoleven.agent.rules.params import CYCLES_PER_SECOND, PlayerType, ServerParams
from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.files import validated

NEWEST_VERSION = 19

Fraction = Annotated[float, Field(ge=0, le=1)]
Exponent = Annotated[float, Field(ge=1, le=1e6)]


class GameParameters(BaseModel):
    """Those that any game may change, within ranges that the engine and the mind can bear."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    player_rand: Fraction | None = None
    ball_rand: Fraction | None = None
    kick_rand: Fraction | None = None
    ball_decay: float | None = Field(default=None, ge=0.8, le=0.98)
    ball_speed_max: float | None = Field(default=None, ge=1, le=3)
    side_dash_rate: float | None = Field(default=None, ge=0.1, le=1)
    back_dash_rate: float | None = Field(default=None, ge=0.1, le=1)
    stamina_capacity: float | None = Field(default=None, ge=10_000, le=1e8)
    catch_probability: Fraction | None = None
    tackle_exponent: Exponent | None = None
    foul_exponent: Exponent | None = None
    foul_detect_probability: Fraction | None = None
    drop_ball_time: int | None = Field(default=None, ge=1, le=2**31 - 1)
    use_offside: bool | None = None


def changed_parameters(given: Mapping[str, Any] | None) -> tuple[tuple[str, float], ...]:
    """A user's parameters, checked, as `Rules` holds them."""
    if not isinstance(given, Mapping | None):
        raise EvolevenError('parameters are a dictionary, such as {"ball_rand": 0}')
    values = {str(name).removeprefix("server::"): it for name, it in (given or {}).items()}
    for name in values.keys() - (known := GameParameters.model_fields).keys():
        raise EvolevenError(f"the parameter {name!r} cannot be set; {suggestion(name, known)}")
    checked = validated(GameParameters, values, "parameters").model_dump(exclude_none=True)
    return tuple((name, value + 0) for name, value in checked.items())  # true becomes 1


# Where this simulator's game differs from rcssserver's default one.
_OUR_GAME = {"nr_extra_halfs": 0, "penalty_shoot_outs": False, "text_logging": False}


@cache
def _recorded() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("default_parameters.toml").read_text("ascii"))


def as_text(value: object) -> str:
    """A value as the server writes it."""
    if isinstance(value, str | Path):
        # Brackets and quotes would derail clients' parsers.
        return '"' + re.sub(r"[^\w ./~%+-]", "_", str(value), flags=re.ASCII) + '"'
    return f"{value:g}" if isinstance(value, float) else f"{value:d}"


def parameters(
    message: str, values: Mapping[str, object], version: int = NEWEST_VERSION
) -> dict[str, str]:
    """The parameters of one kind of message, as text: the defaults, except for `values`."""
    values = {**_OUR_GAME, **values}
    return {
        name: as_text(values.get(name, default))
        for since, defaults in _recorded()[message].items()
        if int(since) <= version
        for name, default in defaults.items()
    }


def _fields(record: Any) -> dict[str, object]:
    return dict(zip(record.dtype.names, record.item(), strict=True))


def parameter_messages(
    params: ServerParams,
    types: Iterable[PlayerType],
    settings: Mapping[str, object] | None = None,
    version: int = NEWEST_VERSION,
) -> list[str]:
    """What a client is told on joining. `settings` are values that the engine does not hold."""
    settings = settings or {}
    messages = [
        ("server_param", {**settings, **_fields(params)}),
        ("player_param", settings),
        *(("player_type", {"id": index, **_fields(kind)}) for index, kind in enumerate(types)),
    ]
    if version == 7:
        return [_without_names(name, parameters(name, values)) for name, values in messages]
    return [_with_names(name, parameters(name, values, version)) for name, values in messages]


def _with_names(message: str, texts: dict[str, str]) -> str:
    names = texts if message == "player_type" else sorted(texts)
    return f"({message} {''.join(f'({name} {texts[name]})' for name in names)})"


def _without_names(message: str, texts: dict[str, str]) -> str:
    if "half_time" in texts:
        texts["half_time"] = str(int(texts["half_time"]) * CYCLES_PER_SECOND)
    words = _recorded()["version_7"][message].split()
    return f"({message} {' '.join(texts.get(word, word) for word in words)})"
