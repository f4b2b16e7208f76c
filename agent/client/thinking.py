"""The mind as Python calls it. In each cycle's call, records come in arrays of one."""

from typing import Any, TypeVar

from numba import typeof

from evoleven.agent.beliefs.world import NOT_CONSULTED, World, equip
from evoleven.agent.mind.hooks import think_at
from evoleven.agent.mind.playbook import Playbook
from evoleven.agent.rules.command import Verb
from evoleven.agent.sense.percept import Percept
from evoleven.agent.team.scouting import kind_of_rank
from evoleven.base.jit import entry_point
from evoleven.base.records import Array

# The body command, the neck's turn, and the new view width or else 0
Decision = tuple[int, float, float, complex, float, int]

# Few calls, but in plain Python they would cost as much as ten thousand thoughts.
compiled_equip = entry_point(equip)
compiled_kind_of_rank = entry_point(kind_of_rank)

Function = TypeVar("Function")
_direct: dict[Any, Any] = {}


def direct(function: Function, *example: Any) -> Function:
    """An entry point, compiled for arguments like `example`, which then takes their types on trust.

    Looking at the types is a third of the cost of a short call.
    """
    if function not in _direct:
        dispatcher: Any = function
        _direct[function] = dispatcher.compile(tuple(map(typeof, example)))
    return _direct[function]


@entry_point
def decide(
    worlds: Array[World],
    percepts: Array[Percept],
    playbooks: Array[Playbook],
    visits: Array[int],
    think: int,
) -> tuple[bool, Decision, int, int]:
    """Whether the player asks for a command; the decision; what to say; and whom to heed."""
    world, orders = worlds[0], worlds[0].orders
    asks = think_at(think)(worlds, percepts, playbooks[0], 1) != 0
    if world.cell != NOT_CONSULTED:
        visits[world.cell] += 1
    verb = Verb.WAIT.value if percepts[0].frozen else orders.verb  # the server would ignore it
    new_view = orders.view_width if orders.view_width != percepts[0].view_width else 0
    decision = verb, orders.power, orders.angle, orders.place, orders.neck_turn, new_view
    return asks, decision, orders.message, orders.heed
