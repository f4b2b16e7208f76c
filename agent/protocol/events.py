"""The server's occasional messages, as frozen events."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from evoleven.agent.rules.pitch import LEFT, RIGHT

SIDES = {"l": LEFT, "r": RIGHT}


@dataclass(frozen=True)
class Admitted:
    side: int
    number: int
    mode: str


@dataclass(frozen=True)
class ServerParameters:
    values: Mapping[str, float]  # those that are numbers


@dataclass(frozen=True)
class TypeDefined:
    type_id: int
    values: Mapping[str, float]


@dataclass(frozen=True)
class TypeAssigned:
    """To a team mate. Of a rival's change the server says only that there was one."""

    number: int
    type_id: int


@dataclass(frozen=True)
class RefereeCall:
    time: int
    call: str


@dataclass(frozen=True)
class ServerError:
    reason: str


@dataclass(frozen=True)
class Unused:
    """A sound message that a player has no use for."""


@dataclass(frozen=True)
class Malformed:
    pass


Event = (
    Admitted
    | ServerParameters
    | TypeDefined
    | TypeAssigned
    | RefereeCall
    | ServerError
    | Unused
    | Malformed
)

_NUMBER = r"(1[01]|[1-9])"
_PAIRS = r'((?: ?\(\w+ (?:"[^"]*"|[^ ()"]*)\))+)'


def _numbers(pairs: str) -> dict[str, float]:
    texts = re.findall(r'\((\w+) (?:"[^"]*"|([^ ()"]*))\)', pairs)
    values = {name: float(text) for name, text in texts if text}
    if not all(map(math.isfinite, values.values())):
        raise ValueError(pairs)
    return values


_FORMS: dict[str, Callable[..., Event]] = {
    r"hear (\d{1,9}) referee (\w+)": lambda time, call: RefereeCall(int(time), call),
    r"(?:hear|fullstate|ok|warning|player_param|score) .*": Unused,
    rf"init ([lr]) {_NUMBER} (\w+)": lambda side, n, mode: Admitted(SIDES[side], int(n), mode),
    r"reconnect ([lr]) (\w+)": lambda side, mode: Admitted(SIDES[side], 0, mode),
    rf"server_param{_PAIRS}": lambda pairs: ServerParameters(_numbers(pairs)),
    rf"player_type \(id (\d{{1,3}})\){_PAIRS}": lambda n, rest: TypeDefined(int(n), _numbers(rest)),
    rf"change_player_type {_NUMBER} (\d{{1,3}})": lambda n, kind: TypeAssigned(int(n), int(kind)),
    r"change_player_type \d+": Unused,
    r"error ([ -~]{1,200})": ServerError,
}
_PATTERNS = [(re.compile(rf"\({form}\)\0?", re.ASCII), event) for form, event in _FORMS.items()]


def parse(datagram: bytes) -> Event:
    text = datagram.decode("latin-1")
    for pattern, event in _PATTERNS:
        if match := pattern.fullmatch(text):
            try:
                return event(*match.groups())
            except ValueError:
                break
    return Malformed()
