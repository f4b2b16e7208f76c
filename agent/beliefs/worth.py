"""What having the ball is worth, as a rough chance of scoring.

A place has a worth of its own, its `threat`. Whoever takes the ball there adds the ground that
they can carry it and any clear sight of goal, and loses a share to the nearest rival's pressure.
Each rival left behind adds a little, and each cycle spent takes a little.
"""

import math

from evoleven.agent.beliefs.reach import (
    HARD_KICK,
    LANE_LAG,
    Runners,
    lane_room,
    rivals_least,
)
from evoleven.agent.beliefs.tracks import are_rivals
from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.rules.pitch import HALF_LENGTH
from evoleven.agent.rules.vectors import clamp, length, resized
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import Lanes, count, larger, sqrt

# Metres
SHOOTING_RANGE = 20.0
LONGEST_CARRY = 14.0
GOAL_MOUTH = 3.0  # within which a place is no nearer, and no more central
CARRIED_TO = 4.0  # from the goal's middle
OPENING_TARGETS = (-6.0, -3.0, 0.0, 3.0, 6.0)
ELBOW = 0.5
DANGER_X = -30.0

EMPTY_GOAL = 2.0  # times the cost of a field player's loss
USUALLY_PASSED = 3  # rivals

SQUARENESS_AT_THE_LINE = 0.3
CHASER_LAG = 1.4  # a rival behind has to catch up, while one ahead closes the gap from both ends
PRESSURE_FADING = 0.7  # for each metre
LAG_LOST_A_CYCLE = 0.25  # rivals close up while the ball travels


@inlined
def likelihood(margin: float) -> float:
    """From 0 to 1, with long tails: no margin is ever quite safe."""
    return 0.5 + 0.5 * margin / math.sqrt(1.0 + margin * margin)


@inlined
def _fading(ratio: float) -> float:
    """Close to exp(-ratio), and faster."""
    root = 1.0 / (1.0 + ratio * (1 / 4 + ratio * (1 / 32)))
    return (root * root) * (root * root)


@kernel
def threat(world: World, point: complex) -> float:
    tactics = world.tactics
    ground = 0.5 + point.real * (0.5 / HALF_LENGTH)
    wide = max(0.0, abs(point.imag) - GOAL_MOUTH) * tactics.wing_discount
    distance = length(complex(max(HALF_LENGTH - point.real, GOAL_MOUTH), wide))
    near_goal = tactics.worth_at_goal * _fading(distance / tactics.worth_range)
    return tactics.worth_base + tactics.worth_of_ground * ground * ground + near_goal


@inlined
def cost_of_losing(world: World, point: complex) -> float:
    """However bold the tactics, a loss near our goal counts in full."""
    weight = max(world.tactics.loss_weight, 1.0 if point.real < DANGER_X else 0.0)
    return weight * (EMPTY_GOAL if world.number == 1 else 1.0) * threat(world, -point)


@inlined
def expected_worth(world: World, chance: float, worth: float, lost_at: complex) -> float:
    return chance * worth - (1.0 - chance) * cost_of_losing(world, lost_at)


@kernel
def opening(world: World, point: complex, lag: float) -> float:
    """The chance that a shot from `point` would go in."""
    room = -FAR
    for y in OPENING_TARGETS:
        path = complex(HALF_LENGTH, y) - point
        room = max(room, lane_room(world, point, resized(path, 1.0), HARD_KICK, length(path), lag))
    squarely = SQUARENESS_AT_THE_LINE + (HALF_LENGTH - point.real) / (abs(point.imag) + 1.0)
    return likelihood(room) * min(1.0, squarely)


@inlined
def worth_of_having(
    world: World, runners: Runners, point: complex, missing: Lanes, cycles: float
) -> float:
    """`missing` is how far everyone is from the ball when it is taken at `point`."""
    tactics = world.tactics
    to_goal = complex(HALF_LENGTH - CARRIED_TO, clamp(point.imag, -CARRIED_TO, CARRIED_TO)) - point
    heading = resized(to_goal, 1.0)
    dx, dy = runners.x - point.real, runners.y - point.imag
    in_the_way = (dx * heading.real + dy * heading.imag) / sqrt(dx * dx + dy * dy + 0.01)
    room = larger(missing, 0.0)
    free = rivals_least((room + ELBOW) * (CHASER_LAG - in_the_way))
    carried = min(tactics.carry * free, LONGEST_CARRY, length(to_goal))
    pressure = tactics.crowding / (1.0 + rivals_least(room) * PRESSURE_FADING)
    worth = threat(world, point + heading * carried) * (1.0 - pressure)
    passed = count(are_rivals() & (runners.x < point.real))
    worth *= 1.0 + tactics.bypass_worth * (passed - USUALLY_PASSED) / USUALLY_PASSED
    if length(to_goal) < SHOOTING_RANGE - CARRIED_TO:
        lag = LANE_LAG - LAG_LOST_A_CYCLE * cycles
        worth += tactics.opening_worth * opening(world, point, lag) * max(0.0, 1.0 - worth)
    return worth * (1.0 - tactics.time_cost * cycles)
