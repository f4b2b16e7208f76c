"""The server's options, under rcssserver's names and in its `server::name=value` syntax."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from evoleven.arena.parameters import Fraction, GameParameters, parameters
from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.files import validated

DEFAULT_PORT = 6000

Port = Annotated[int, Field(ge=1, le=65535)]
Cycles = Annotated[int, Field(ge=0, le=2**31 - 1)]
Seconds = Annotated[int, Field(ge=1, le=100_000)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class ServerOptions(GameParameters):
    """The game's parameters keep the engine's defaults unless they are set."""

    host: str = Field(default="127.0.0.1", min_length=1)
    port: Port = DEFAULT_PORT
    coach_port: Port | None = None
    olcoach_port: Port | None = None
    random_seed: int = Field(default=-1, ge=-1, lt=2**63)
    coach_w_referee: bool = False
    synch_mode: bool = False
    auto_mode: bool = False
    connect_wait: Cycles = 300
    kick_off_wait: Cycles = 100
    game_over_wait: Cycles = 100
    fullstate_l: bool = False
    fullstate_r: bool = False
    game_logging: bool = True
    game_log_dir: Path = Path()
    game_log_dated: bool = True
    game_log_fixed: bool = False
    game_log_fixed_name: str = Field(default="rcssserver", pattern=r"^[\w+.-]{1,100}$")

    half_time: Seconds | None = None
    nr_normal_halfs: int | None = Field(default=None, ge=1, le=100)
    nr_extra_halfs: int | None = Field(default=None, ge=0, le=100)
    extra_half_time: Seconds | None = None
    penalty_shoot_outs: bool | None = None
    pen_nr_kicks: int | None = Field(default=None, ge=1, le=1000)
    pen_max_extra_kicks: int | None = Field(default=None, ge=0, le=1000)
    pen_setup_wait: Cycles | None = None
    pen_ready_wait: Cycles | None = None
    pen_taken_wait: Cycles | None = None
    pen_before_setup_wait: Cycles | None = None


class PlayerOptions(_Section):
    allow_mult_default_type: bool = False
    random_seed: int = Field(default=-1, ge=-1, lt=2**31)
    kick_rand_delta_factor: Fraction = 1.0


class Options(_Section):
    server: ServerOptions = ServerOptions()
    player: PlayerOptions = PlayerOptions()


_SECTIONS: dict[str, type[BaseModel]] = {"server": ServerOptions, "player": PlayerOptions}
_OPTION = re.compile(r"-{0,2}(server|player)::(\w+)=(['\"]?)(.*)\3", re.DOTALL)
_AS_NUMBER = {"true": "1", "on": "1", "false": "0", "off": "0"}


def parse_options(arguments: Iterable[str], server: Mapping[str, Any] | None = None) -> Options:
    """Options from text, on top of the `server` section's values."""
    sections: dict[str, dict[str, Any]] = {"server": dict(server or {}), "player": {}}
    for argument in arguments:
        if not (match := _OPTION.fullmatch(argument)):
            raise EvolevenError(
                f"unsupported option {argument!r}; write server::name=value or player::name=value"
            )
        sections[match[1]][match[2]] = match[4]
    changes = {
        section: {name: value for name, value in values.items() if _matters(section, name, value)}
        for section, values in sections.items()
    }
    return validated(Options, changes, "option")


def _matters(section: str, name: str, value: object) -> bool:
    """Any other option of rcssserver's may be given with the value that it has here anyway."""
    if name in _SECTIONS[section].model_fields:
        return True
    fixed = parameters(f"{section}_param", {})
    if name not in fixed:
        hint = suggestion(name, _SECTIONS[section].model_fields)
        raise EvolevenError(f"unknown option {section}::{name}; {hint}")
    if _canonical(value) != _canonical(fixed[name]):
        raise EvolevenError(
            f"unsupported option {section}::{name}={value}; here it is always {fixed[name]}"
        )
    return False


def _canonical(value: object) -> float | str:
    text = str(value).strip('"')
    try:
        return float(_AS_NUMBER.get(text.lower(), text))
    except ValueError:
        return text
