"""Weighing passes and clearances. Each is followed until someone has the ball.

A set of receivers is a bit for each slot. Kicks go straight at each receiver, then in a fan from
hard to soft, since a softer kick is no use once a harder one is cut out, then near the best so far.
"""

from typing import NamedTuple

from evoleven.agent.beliefs.reach import Runners, expect_a_kick, rivals_least, shortfalls
from evoleven.agent.beliefs.tracks import is_slot, other_mates, place_of
from evoleven.agent.beliefs.world import CLEARANCE, FAR, NO_ONE, PASS, Option, World
from evoleven.agent.beliefs.worth import (
    SHOOTING_RANGE,
    expected_worth,
    likelihood,
    threat,
    worth_of_having,
)
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import PENALTY_AREA_X, PENALTY_AREA_Y
from evoleven.agent.rules.vectors import capped, length, resized, unit
from evoleven.agent.skills.options import (
    HOPELESS,
    TWO_TOUCH_SPEED,
    exists,
    margin_in_doubts,
    offer,
)
from evoleven.agent.skills.running import RIVAL_GOAL
from evoleven.agent.skills.touch import fastest_kick, inside, speed_for
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import bits, each_bit, lanes, lowest_bit

# Metres
SHORTEST_PASS = 3.0
LONGEST_PASS = 36.0
RUN_ON = 0.7  # for each cycle of a pass, the most that it gains on where its receiver stands
NEAR_THE_LAST_LINE = 8.0
CLEAR_OF_AREA = 1.0
LINE_DOUBT = 0.3
LINE_DOUBT_A_METRE = 0.04
FAN_WIDTH = 1.5  # within which a receiver may get to a kick's line
FAN_WIDTH_A_METRE = 0.55

# Metres a cycle
SOFTEST = 0.9
SPEED_STEP = 0.45
EASY_TO_TAKE = 1.4
WORTH_A_TOUCH = 0.4
ARRIVALS = (0.3, -0.2)  # above the team's `pass_arrival_speed`
NEIGHBOURS = ((-4.0, 0.0), (4.0, 0.0), (0.0, -0.22), (0.0, 0.22))  # degrees, and speed

# Cycles
TOO_OLD_FOR_A_PASS = 12.0
SOON_CUT_OUT = 9  # a softer kick could stop short of a rival who is farther off
RISK_A_CYCLE = 0.01  # for which the receiver has not been seen


class Flight(NamedTuple):
    worth: float
    chance: float  # that the receiver gets the ball
    margin: float  # by which rivals miss it, in doubts
    end: complex
    cycles: int
    receiver: int


@kernel
def receivers_of(world: World) -> int:
    """The field players who are onside and whose places are known."""
    line = world.offside_x - world.tactics.offside_caution
    if world.mode in (Mode.KICK_IN.value, Mode.CORNER_KICK.value, Mode.GOAL_KICK.value):
        line = FAR
    onside = lanes(world.tracks.x) < max(line, world.ball.pos.real, 0.0)
    return bits(
        other_mates(world) & ~is_slot(0) & onside & (lanes(world.tracks.age) < TOO_OLD_FOR_A_PASS)
    )


@kernel
def promising(world: World, receivers: int, worth: float) -> int:
    """Those of them to whom a pass might be worth more than this."""
    scale = world.tactics.pass_worth * (1.0 + max(0.0, world.tactics.bypass_worth))
    for slot in each_bit(receivers):
        place = place_of(world.tracks, slot)
        gain = RUN_ON * world.budget.pass_cycles
        gain *= 1.0 if place.real > world.offside_x - NEAR_THE_LAST_LINE else 0.5
        reached = place + capped(RIVAL_GOAL - place, gain)
        if scale * threat(world, reached) < worth and length(RIVAL_GOAL - place) > SHOOTING_RANGE:
            receivers &= ~(1 << slot)
    return receivers


@inlined
def _is_a_pass(world: World, end: complex) -> bool:
    """A goal kick also has to leave the area."""
    deep = end.real < CLEAR_OF_AREA - PENALTY_AREA_X
    if world.mode == Mode.GOAL_KICK and deep and abs(end.imag) < PENALTY_AREA_Y + CLEAR_OF_AREA:
        return False
    return length(end - world.ball.pos) >= SHORTEST_PASS


@inlined
def _chance_of_taking(
    world: World, receiver: int, speed: float, margin: float, end: complex
) -> float:
    doubt = LINE_DOUBT + LINE_DOUBT_A_METRE * length(end - world.ball.pos)
    fumble = world.tactics.hard_pass_risk * max(0.0, speed - EASY_TO_TAKE) ** 2
    stale = RISK_A_CYCLE * float(world.tracks.age[receiver])
    return likelihood(min(margin, inside(end) / doubt)) * (1.0 - fumble - stale)


@inlined
def follow_ball(
    world: World, runners: Runners, receivers: int, velocity: complex, lead: float
) -> Flight:
    """Until someone has it or it is out. Everyone has a start of `lead` cycles."""
    ball = world.ball.pos
    margin, lost_at, worth, chance, receiver = FAR, ball, 0.0, 0.0, NO_ONE
    for cycles in range(1, world.budget.pass_cycles):
        pos = ball + velocity * world.roll[cycles]
        if inside(pos) < 0.0:
            lost_at = pos if margin > 0.0 else lost_at
            break
        missing = shortfalls(runners, pos, cycles + lead)
        here = margin_in_doubts(world, rivals_least(missing), cycles)
        margin, lost_at = min(margin, here), pos if here < margin else lost_at
        if margin < HOPELESS:
            break
        arrived = receivers & bits(missing < -lead)
        if arrived:
            receiver = lowest_bit(arrived)
            worth = world.tactics.pass_worth * worth_of_having(world, runners, pos, missing, cycles)
            speed = length(velocity) * (world.roll[cycles + 1] - world.roll[cycles])
            chance = _chance_of_taking(world, receiver, speed, margin, pos)
            break
    worth = expected_worth(world, chance, worth, lost_at)
    return Flight(worth, chance, margin, pos, cycles, receiver)


@kernel
def _weigh_kick(
    world: World, runners: Runners, option: Option, receivers: int, velocity: complex, touches: int
) -> bool:
    """Whether a softer kick is worth trying."""
    ball, lead = world.ball.pos, (touches - 1) * world.tactics.second_touch_cost
    worth, chance, margin, end, cycles, receiver = follow_ball(
        world, runners, receivers, velocity, lead
    )
    if receiver != NO_ONE and not _is_a_pass(world, end):
        return False
    if touches > 1:
        worth, chance = (
            expected_worth(world, world.plan.kept, worth, ball),
            chance * world.plan.kept,
        )
    if offer(option, worth, chance, velocity, touches):
        option.cycles, option.receiver = cycles, receiver
    return margin >= HOPELESS or cycles > SOON_CUT_OUT


@inlined
def _weigh_along(
    world: World, runners: Runners, receivers: int, heading: complex, speed: float, push: float
) -> bool:
    touches = 1 if speed <= fastest_kick(world, heading, push) else 2
    if touches > 1 and (world.plan.kept == 0.0 or speed > TWO_TOUCH_SPEED):
        return True
    return _weigh_kick(world, runners, world.options[PASS], receivers, heading * speed, touches)


@inlined
def _near_ray(world: World, heading: complex) -> int:
    """Those who could get to a ball kicked this way, were it soft enough."""
    tracks, ball = world.tracks, world.ball.pos
    dx, dy = lanes(tracks.x) - ball.real, lanes(tracks.y) - ball.imag
    along, aside = dx * heading.real + dy * heading.imag, dy * heading.real - dx * heading.imag
    return bits((abs(aside) < along * FAN_WIDTH_A_METRE + FAN_WIDTH) & (along < LONGEST_PASS))


@inlined
def _weigh_fan(world: World, runners: Runners, receivers: int, push: float) -> None:
    headings = world.budget.pass_headings
    for index in range(headings):
        # Successive decisions look between each other's headings.
        heading = unit((index + (world.steps & 1) / 2) * (360 / headings))
        if not receivers & _near_ray(world, heading):
            continue
        speed = fastest_kick(world, heading, push)
        if speed < TWO_TOUCH_SPEED - WORTH_A_TOUCH:
            _weigh_along(world, runners, receivers, heading, TWO_TOUCH_SPEED, push)
        while speed > SOFTEST and _weigh_along(world, runners, receivers, heading, speed, push):
            speed -= SPEED_STEP


@kernel
def weigh_passes(world: World, receivers: int, push: float) -> None:
    runners, option = expect_a_kick(world), world.options[PASS]
    for slot in each_bit(receivers):
        path = place_of(world.tracks, slot) - world.ball.pos
        for change in ARRIVALS:
            speed = speed_for(world, length(path), world.settings.pass_arrival_speed + change)
            speed = min(speed, TWO_TOUCH_SPEED)
            if not _weigh_along(world, runners, receivers, resized(path, 1.0), speed, push):
                break
    _weigh_fan(world, runners, receivers, push)
    if exists(option):
        heading, speed = resized(option.velocity, 1.0), length(option.velocity)
        for index in range(world.budget.pass_refinements):
            twist, change = NEIGHBOURS[index]
            _weigh_along(world, runners, receivers, heading * unit(twist), speed + change, push)


@kernel
def weigh_clearances(world: World, receivers: int, widest: float, push: float) -> None:
    """Kicks at full power, up to `widest` degrees from straight upfield."""
    runners, count = expect_a_kick(world), world.budget.clearances
    for index in range(count):
        heading = unit(widest * ((2 * index + 1) / count - 1))
        speed = fastest_kick(world, heading, push)
        if speed > SOFTEST:
            _weigh_kick(world, runners, world.options[CLEARANCE], receivers, heading * speed, 1)
