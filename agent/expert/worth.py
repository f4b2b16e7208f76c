"""What having the ball is worth, as a rough chance of scoring."""

import math

from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.reach import lane_room, rivals_least
from evoleven.agent.rules.pitch import HALF_LENGTH
from evoleven.agent.rules.vectors import clamp, length, resized
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import Lanes, lanes, larger, sqrt

SHOOTING_RANGE = 20.0
LONGEST_CARRY = 14.0


@inlined
def likelihood(margin: float) -> float:
    """From 0 to 1, with long tails: no margin is ever quite safe."""
    return 0.5 + 0.5 * margin / math.sqrt(1.0 + margin * margin)


@inlined
def _fading(ratio: float) -> float:
    """Close to exp(-ratio), and cheaper."""
    root = 1.0 / (1.0 + ratio * (0.25 + ratio * 0.03125))
    return (root * root) * (root * root)


@kernel
def threat(world: World, point: complex) -> float:
    tactics = world.insight.tactics
    ground = 0.5 + point.real * (0.5 / HALF_LENGTH)
    wide = max(0.0, abs(point.imag) - 3.0) * tactics.wing_discount
    distance = length(complex(max(HALF_LENGTH - point.real, 3.0), wide))
    near_goal = tactics.worth_at_goal * _fading(distance / tactics.worth_range)
    return tactics.worth_base + tactics.worth_of_ground * ground * ground + near_goal


@inlined
def cost_of_losing(world: World, point: complex) -> float:
    return world.insight.tactics.loss_weight * threat(world, -point)


@kernel
def opening(world: World, point: complex, lag: float) -> float:
    """The chance that a shot from `point` would go in."""
    room = -FAR
    for y in (-6.0, -3.0, 0.0, 3.0, 6.0):
        path = complex(HALF_LENGTH, y) - point
        distance = length(path) + 1e-6
        room = max(room, lane_room(world, point, path * (1.0 / distance), distance, lag))
    squarely = min(1.0, 0.3 + (HALF_LENGTH - point.real) / (abs(point.imag) + 1.0))
    return likelihood(room) * squarely


@inlined
def worth_of_having(world: World, point: complex, missing: Lanes, cycles: float) -> float:
    """`missing` is how far everyone is from the ball when it is taken at `point`."""
    tactics, runners = world.insight.tactics, world.insight.runners
    to_goal = complex(HALF_LENGTH - 4.0, clamp(point.imag, -4.0, 4.0)) - point
    heading = resized(to_goal, 1.0)
    dx, dy = lanes(runners.x) - point.real, lanes(runners.y) - point.imag
    in_the_way = (dx * heading.real + dy * heading.imag) / sqrt(dx * dx + dy * dy + 0.01)
    room = larger(missing, 0.0)
    # A rival behind has to catch up, while one ahead closes the gap from both ends.
    free = rivals_least((room + 0.5) * (1.4 - in_the_way))
    carried = min(tactics.carry * free, LONGEST_CARRY, length(to_goal))
    pressure = tactics.crowding / (1.0 + rivals_least(room) * 0.7)
    worth = threat(world, point + heading * carried) * (1.0 - pressure)
    if length(to_goal) < SHOOTING_RANGE - 4.0:
        chance = tactics.opening_worth * opening(world, point, 1.8 - 0.25 * cycles)
        worth += chance * max(0.0, 1.0 - worth)
    return worth
