"""The compiled steps of a cycle, as Python calls them. Records come in arrays of one."""

from typing import Annotated

from evoleven.agent.beliefs.world import NOT_CONSULTED, World
from evoleven.agent.mind.hooks import action_hook_at, feature_hook_at, mind_hook_at
from evoleven.agent.mind.playbook import Playbook
from evoleven.agent.mind.think import hand_coded_command, is_hand_coded, obey, observe, think
from evoleven.agent.rules.command import Command, wait
from evoleven.agent.sense.percept import Percept
from evoleven.agent.team.team import MAX_CELLS
from evoleven.base.jit import entry_point, inlined
from evoleven.base.records import Array, Record

# The body command, the neck's turn, and the new view width or else 0
Decision = tuple[int, float, float, complex, float, int]


class Seat(Record):
    world: World
    visits: Annotated[Array[int], MAX_CELLS]


@inlined
def _decision(world: World, percept: Percept) -> Decision:
    orders = world.orders
    if percept.frozen:
        orders.verb = wait().verb  # the server would ignore any other
    new_view = orders.view_width if orders.view_width != world.view_width else 0
    return orders.verb, orders.power, orders.angle, orders.place, orders.neck_turn, new_view


@entry_point
def decide_by_table(
    seats: Array[Seat],
    percepts: Array[Percept],
    playbooks: Array[Playbook],
    feature_hook: int,
    action_hook: int,
) -> Decision:
    seat, world = seats[0], seats[0].world
    features = feature_hook_at(feature_hook)
    think(world, percepts[0], playbooks[0], features, action_hook_at(action_hook))
    if world.cell != NOT_CONSULTED:
        seat.visits[world.cell] += 1
    return _decision(world, percepts[0])


@entry_point
def decide_as_expert(
    seats: Array[Seat],
    percepts: Array[Percept],
    playbooks: Array[Playbook],
    hooks: tuple[int, int, int],
) -> tuple[Decision, int, int]:
    """Also what to say, and whom to heed."""
    seat, world = seats[0], seats[0].world
    mind_hook_at(hooks[0])(world, percepts[0], playbooks[0], hooks[1], hooks[2])
    if world.cell != NOT_CONSULTED:
        seat.visits[world.cell] += 1
    return _decision(world, percepts[0]), world.orders.message, world.orders.heed


@entry_point
def take_in(seats: Array[Seat], percepts: Array[Percept], playbooks: Array[Playbook]) -> bool:
    """Update the world, and say whether this cycle's command is a hand-coded one."""
    observe(seats[0].world, percepts[0], playbooks[0])
    return is_hand_coded(seats[0].world)


@entry_point
def carry_out(
    seats: Array[Seat], percepts: Array[Percept], by_hand: bool, command: Command
) -> Decision:
    world = seats[0].world
    obey(world, hand_coded_command(world) if by_hand else command)
    return _decision(world, percepts[0])
