"""What a player asks of the server in one cycle. Angles are degrees, clockwise from the body."""

from enum import IntEnum
from typing import NamedTuple

from evoleven.base.jit import inlined
from evoleven.base.records import Record


class Verb(IntEnum):
    WAIT = 0
    DASH = 1
    TURN = 2
    KICK = 3
    CATCH = 4
    TACKLE = 5
    MOVE = 6


class Command(NamedTuple):
    """The one body command that a cycle allows."""

    verb: int
    power: float
    angle: float
    place: complex  # to move to. In a dash, its x is the angle of the inner leg of a `veer`


class Orders(Record):
    """A cycle's whole output: the body command, and what the head does meanwhile."""

    verb: int
    power: float
    angle: float
    place: complex
    neck_turn: float
    view_width: int
    message: int  # to say, or 0
    heed: int  # the number of the mate to listen to, or 0 for anyone


@inlined
def wait() -> Command:
    """Do nothing in this cycle."""
    return Command(Verb.WAIT.value, 0.0, 0.0, 0j)


@inlined
def dash(power: float, angle: float = 0.0) -> Command:
    """Speed up with a power from 0 to 100, towards `angle` from the body."""
    return Command(Verb.DASH.value, float(power), float(angle), 0j)


@inlined
def veer(power: float, leg_angle: float) -> Command:
    """Dash ahead with one leg and at `leg_angle` with the other, which turns the body that way."""
    return Command(Verb.DASH.value, float(power), 0.0, complex(leg_angle))


@inlined
def is_veer(orders: Orders) -> bool:
    return (orders.verb == Verb.DASH) & (orders.place.real != 0.0)


@inlined
def turn(moment: float) -> Command:
    """Turn the body. The faster the player runs, the less of `moment` it turns."""
    return Command(Verb.TURN.value, 0.0, float(moment), 0j)


@inlined
def kick(power: float, angle: float) -> Command:
    """Kick with a power from 0 to 100, towards `angle` from the body."""
    return Command(Verb.KICK.value, float(power), float(angle), 0j)


@inlined
def catch(angle: float) -> Command:
    """As the goalie, catch a ball at `angle` from the body."""
    return Command(Verb.CATCH.value, 0.0, float(angle), 0j)


@inlined
def tackle(angle: float, foul: bool = False) -> Command:
    """A foul is surer and also brings down a rival, but risks a free kick and a card."""
    return Command(Verb.TACKLE.value, 1.0 if foul else 0.0, float(angle), 0j)


@inlined
def move(place: complex) -> Command:
    """Jump to a place, as is allowed before a kick-off and after a catch."""
    return Command(Verb.MOVE.value, 0.0, 0.0, complex(place))
