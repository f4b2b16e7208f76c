"""What the server tells all eleven players alike, so that one lost datagram costs nothing."""

from collections.abc import Mapping

from evoleven.agent.protocol.events import ServerParameters, TypeAssigned, TypeDefined
from evoleven.agent.rules.params import PlayerType, ServerParams
from evoleven.agent.rules.pitch import NOBODY
from evoleven.base.records import Array, Kind, new, new_array

_LARGEST_PARAMETER = 1e9


class Setup:
    """`revision` goes up at every change, which tells each player to read it again."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.side = NOBODY
        self.revision = 0
        self.server = new(ServerParams)
        self._values: Mapping[str, float] = {}
        self._types: dict[int, Mapping[str, float]] = {}
        self._assigned: dict[int, int] = {}

    @property
    def synch_mode(self) -> bool:
        return bool(self._values.get("synch_mode"))

    @property
    def see_patience(self) -> float:
        """Seconds after `sense_body` at which to give up on a `see` that was due."""
        step = self._values.get("simulator_step", 100)
        return min(self._values.get("synch_see_offset", 0) + 0.4 * step, 0.8 * step) / 1000

    def port(self, name: str) -> int:
        """0 if the server has none."""
        port = int(self._values.get(name, 0))
        return port if 0 < port < 2**16 else 0

    def kinds(self) -> Array[PlayerType]:
        """As many as this server has."""
        kinds = new_array(PlayerType, max(self._types, default=0) + 1)
        for each in range(len(kinds)):
            kinds[each] = _filled(PlayerType, self._types.get(each, self._values))
        return kinds

    def type_id(self, number: int) -> int:
        return self._assigned.get(number, 0)

    def type_of(self, number: int) -> PlayerType:
        return _filled(PlayerType, self._types.get(self.type_id(number), self._values))

    def take_side(self, side: int) -> None:
        self.side = side
        self.revision += 1

    def learn(self, event: ServerParameters | TypeDefined | TypeAssigned) -> None:
        match event:
            case ServerParameters(values):
                self._values = values
                self.server = _filled(ServerParams, values)
            case TypeDefined(type_id, values):
                self._types[type_id] = values
            case TypeAssigned(number, type_id):
                self._assigned[number] = type_id
        self.revision += 1


def _filled(kind: type[Kind], values: Mapping[str, float]) -> Kind:
    names = kind.__annotations__
    sane = (name for name in names if name in values and abs(values[name]) < _LARGEST_PARAMETER)
    return new(kind, **{name: values[name] for name in sane})
