"""The `server_param`, `player_param` and `player_type` messages, for clients and for logs.

Clients expect every name that rcssserver sends, modelled here or not. default_parameters.txt holds
the three messages as rcssserver 19 sends them under its defaults.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from evoleven.agent.rules.params import PlayerType, ServerParams

_PAIR = re.compile(r'\((\w+) ("[^"]*"|[^()]+)\)')
_NEW_IN_VERSION_19 = "dist_noise_rate"  # how those parameters' names end

# Where this simulator's game differs from rcssserver's default one.
_OUR_GAME = {"nr_extra_halfs": 0, "penalty_shoot_outs": False, "text_logging": False}


@cache
def _recorded_defaults() -> dict[str, dict[str, str]]:
    lines = Path(__file__).with_name("default_parameters.txt").read_text("ascii").splitlines()
    return {line[1:].split()[0]: dict(_PAIR.findall(line)) for line in lines}


def as_text(value: object) -> str:
    """A value as the server writes it."""
    if isinstance(value, str | Path):
        # Brackets and quotes would derail clients' parsers.
        return '"' + re.sub(r"[^\w ./~%+-]", "_", str(value), flags=re.ASCII) + '"'
    return f"{value:g}" if isinstance(value, float) else f"{value:d}"


def parameters(message: str, values: Mapping[str, object]) -> dict[str, str]:
    """The parameters of one kind of message, as text: the defaults, except for `values`."""
    values = {**_OUR_GAME, **values}
    return {
        name: as_text(values[name]) if name in values else default
        for name, default in _recorded_defaults()[message].items()
    }


def _fields(record: Any) -> dict[str, object]:
    return dict(zip(record.dtype.names, record.item(), strict=True))


def parameter_messages(
    params: ServerParams,
    types: Iterable[PlayerType],
    settings: Mapping[str, object] | None = None,
    version: int = 19,
) -> list[str]:
    """What a client is told on joining. `settings` are values that the engine does not hold."""
    settings = settings or {}
    messages = [
        ("server_param", {**settings, **_fields(params)}),
        ("player_param", settings),
        *(("player_type", {"id": index, **_fields(kind)}) for index, kind in enumerate(types)),
    ]
    return [_message(name, parameters(name, values), version) for name, values in messages]


def _message(name: str, texts: dict[str, str], version: int) -> str:
    known = (key for key in texts if version >= 19 or not key.endswith(_NEW_IN_VERSION_19))
    return f"({name} {''.join(f'({key} {texts[key]})' for key in known)})"
