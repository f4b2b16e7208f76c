"""What having the ball is worth, as a rough chance of scoring.

A place has a worth of its own, its `threat`. Whoever takes the ball there adds the ground that
they can carry it and any clear sight of goal, and loses a share to the nearest rival's pressure.
That looks one kick ahead. For a second, the few best placed mates are found first, as outlets, and
a place gains by an open lane from it to one of them.
"""

import math

from evoleven.agent.beliefs.reach import (
    HARD_KICK,
    LANE_LAG,
    Runners,
    expect_a_kick,
    lane_room,
    rivals_least,
    shortfalls,
)
from evoleven.agent.beliefs.tracks import are_rivals, place_of
from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.rules.pitch import HALF_LENGTH
from evoleven.agent.rules.vectors import clamp, length, resized
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import Lanes, count, each_bit, larger, sqrt

# Metres
SHOOTING_RANGE = 20.0
LONGEST_CARRY = 14.0
GOAL_MOUTH = 3.0  # within which a place is no nearer, and no more central
CARRIED_TO = 4.0  # from the goal's middle
OPENING_TARGETS = (-6.0, -3.0, 0.0, 3.0, 6.0)
ELBOW = 0.5
SAME_PLACE = 5.0
LONGEST_SECOND_PASS = 28.0
LANE_DOUBT = 0.7

USUALLY_PASSED = 3  # rivals
FIRM_PASS = 2.5  # metres a cycle
SECOND_PASS_CYCLES = 4.0
LEAST_LAG = 0.8  # cycles
OUTLET_SHARE = 0.9  # of the ball's threat, below which a mate is no outlet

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
    return world.tactics.loss_weight * threat(world, -point)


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


@kernel
def _gain_by_passing_on(world: World, point: complex, worth: float, lag: float) -> float:
    best, lag = 0.0, max(lag, LEAST_LAG)
    for index in range(world.outlet_count):
        outlet = world.outlets[index]
        path = outlet.place - point
        distance = length(path)
        if outlet.worth - worth > best and SAME_PLACE < distance < LONGEST_SECOND_PASS:
            room = lane_room(world, point, path * (1.0 / distance), FIRM_PASS, distance, lag)
            best = max(best, likelihood(room / LANE_DOUBT) * (outlet.worth - worth))
    return best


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
    lag = LANE_LAG - LAG_LOST_A_CYCLE * cycles
    if length(to_goal) < SHOOTING_RANGE - CARRIED_TO:
        worth += tactics.opening_worth * opening(world, point, lag) * max(0.0, 1.0 - worth)
    if world.outlet_count and world.outlets[0].worth > worth:
        worth += tactics.foresight * _gain_by_passing_on(world, point, worth, lag)
    return worth * (1.0 - tactics.time_cost * cycles)


@kernel
def find_outlets(world: World, mates: int) -> None:
    """Of these mates, a bit for each, those with whom the ball would be worth most."""
    runners, outlets, found = expect_a_kick(world), world.outlets, 0
    least_threat = OUTLET_SHARE * threat(world, world.ball.pos)
    for slot in each_bit(mates):
        place = place_of(world.tracks, slot)
        if threat(world, place) < least_threat:
            continue
        missing = shortfalls(runners, place, SECOND_PASS_CYCLES)
        worth, at = worth_of_having(world, runners, place, missing, SECOND_PASS_CYCLES), found
        while at > 0 and outlets[at - 1].worth < worth:
            if at < world.budget.outlets:
                outlets[at].place, outlets[at].worth = outlets[at - 1].place, outlets[at - 1].worth
            at -= 1
        if at < world.budget.outlets:
            outlets[at].place, outlets[at].worth = place, worth
            found = min(found + 1, world.budget.outlets)
    world.outlet_count = found
