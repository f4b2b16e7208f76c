"""Weighing shots and passes: each is followed, cycle by cycle, until someone has the ball."""

from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.reach import rivals_least, shortfalls
from evoleven.agent.expert.state import NO_ONE, PASS, SHOT, Option
from evoleven.agent.expert.touch import inside
from evoleven.agent.expert.tracks import are_mates, is_slot, place_of
from evoleven.agent.expert.worth import (
    SHOOTING_RANGE,
    cost_of_losing,
    likelihood,
    threat,
    worth_of_having,
)
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import HALF_LENGTH, PENALTY_AREA_X, PENALTY_AREA_Y
from evoleven.agent.rules.vectors import capped, length, resized, unit
from evoleven.agent.skills.kicking import fastest_kick, speed_for
from evoleven.agent.skills.running import RIVAL_GOAL
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import bits, each_bit, lanes, lowest_bit

LONGEST_RUN = 24  # cycles
HOPELESS = -1.2  # a margin, in doubts
TWO_TOUCH_SPEED = 2.8
HEADINGS = 28
CLEARANCES = 18
SOFTEST = 0.9
SPEED_STEP = 0.45
SOON_CUT_OUT = 9  # cycles; a softer kick could stop short of a rival who is farther off
LONGEST_PASS = 36.0
RUN_ON = 16.0  # the most that a pass and its receiver's run gain on where they stand
SHOT_TARGETS = 15
SHOT_RANGE = 25.0
SHOT_SPREAD = 0.03  # metres aside for each metre
SHORTEST_PASS = 3.0


@inlined
def margin_in_doubts(world: World, missing: float, cycles: int) -> float:
    tactics = world.insight.tactics
    return missing / (tactics.doubt + tactics.doubt_growth * cycles) + tactics.boldness


@inlined
def offer(option: Option, worth: float, chance: float, velocity: complex, touches: int) -> bool:
    """Make this the option, if it is better. The caller then fills in the rest."""
    if worth <= option.worth:
        return False
    option.worth, option.chance, option.velocity, option.touches = worth, chance, velocity, touches
    return True


@kernel
def receivers_of(world: World) -> int:
    """A bit for each field player who is onside and whose place is known."""
    insight = world.insight
    line = insight.offside_x - insight.tactics.offside_caution
    if world.mode in (Mode.KICK_IN.value, Mode.CORNER_KICK.value, Mode.GOAL_KICK.value):
        line = FAR
    onside = lanes(insight.tracks.x) < max(line, world.ball.pos.real, 0.0)
    fresh = lanes(insight.tracks.age) < 12.0
    return bits(are_mates() & onside & fresh & ~is_slot(0) & ~is_slot(world.number - 1))


@kernel
def promising(world: World, receivers: int, worth: float) -> int:
    """Those of them to whom a pass might be worth more than this."""
    for slot in each_bit(receivers):
        place = place_of(world.insight.tracks, slot)
        gain = RUN_ON if place.real > world.insight.offside_x - 8.0 else 0.5 * RUN_ON
        reached = place + capped(RIVAL_GOAL - place, gain)
        if threat(world, reached) < worth and length(RIVAL_GOAL - place) > SHOOTING_RANGE:
            receivers &= ~(1 << slot)
    return receivers


@inlined
def _keeps_restart_alive(world: World, point: complex) -> bool:
    """A goal kick has to leave the area."""
    in_area = point.real < 1.0 - PENALTY_AREA_X and abs(point.imag) < PENALTY_AREA_Y + 1.0
    return not (in_area and world.mode == Mode.GOAL_KICK)


@kernel
def _weigh_pass(world: World, receivers: int, velocity: complex, touches: int, kept: float) -> bool:
    """Whether a softer kick is worth trying. `kept` is the chance of getting to the last touch."""
    insight, tactics, option = world.insight, world.insight.tactics, world.insight.options[PASS]
    lead = (touches - 1) * tactics.second_touch_cost
    pos, vel = world.ball.pos, velocity
    margin, lost_at, worth, receiver = FAR, pos, 0.0, NO_ONE
    for cycles in range(1, LONGEST_RUN):
        pos, vel = pos + vel, vel * world.server.ball_decay
        if inside(pos) < 0.0:
            lost_at = pos if margin > 0.0 else lost_at
            break
        missing = shortfalls(insight.runners, pos, cycles + lead)
        here = margin_in_doubts(world, rivals_least(missing), cycles)
        if here < margin:
            margin, lost_at = here, pos
            if margin < HOPELESS:
                break
        arrived = receivers & bits(missing < -lead)
        if arrived:
            travelled = length(pos - world.ball.pos)
            if travelled < SHORTEST_PASS or not _keeps_restart_alive(world, pos):
                return False
            receiver = lowest_bit(arrived)
            margin = min(margin, inside(pos) / (0.3 + 0.04 * travelled))
            worth = worth_of_having(world, pos, missing, cycles)
            break
    chance = 0.0
    if receiver != NO_ONE:
        too_hard = max(0.0, length(vel) - 1.4)
        stale = 0.01 * float(insight.tracks.age[receiver])
        chance = likelihood(margin) * (1.0 - tactics.hard_pass_risk * too_hard * too_hard - stale)
    worth = chance * worth - (1.0 - chance) * cost_of_losing(world, lost_at)
    if touches > 1:
        worth = kept * worth - (1.0 - kept) * cost_of_losing(world, world.ball.pos)
    if offer(option, worth, chance * kept, velocity, touches):
        option.cycles, option.receiver = cycles, receiver
    return margin >= HOPELESS or cycles > SOON_CUT_OUT


@kernel
def _weigh_along(
    world: World, receivers: int, heading: complex, speed: float, rate: float, kept: float
) -> bool:
    if speed <= fastest_kick(world, heading, rate):
        return _weigh_pass(world, receivers, heading * speed, 1, 1.0)
    if kept > 0.0 and speed <= TWO_TOUCH_SPEED:
        return _weigh_pass(world, receivers, heading * speed, 2, kept)
    return True


@inlined
def _near_ray(world: World, heading: complex) -> int:
    """A bit for each player who could get to a ball kicked this way, were it soft enough."""
    tracks, ball = world.insight.tracks, world.ball.pos
    dx, dy = lanes(tracks.x) - ball.real, lanes(tracks.y) - ball.imag
    along, aside = dx * heading.real + dy * heading.imag, dy * heading.real - dx * heading.imag
    return bits((abs(aside) < along * 0.55 + 1.5) & (along < LONGEST_PASS))


@kernel
def weigh_passes(world: World, receivers: int, rate: float, kept: float) -> None:
    """Kicks straight at each receiver, then a fan, then the neighbours of the best."""
    option, top = world.insight.options[PASS], world.server.ball_speed_max
    for slot in each_bit(receivers):
        path = place_of(world.insight.tracks, slot) - world.ball.pos
        for arrival in (1.5, 1.0):
            speed = min(speed_for(world, length(path), arrival), TWO_TOUCH_SPEED)
            if not _weigh_along(world, receivers, resized(path, 1.0), speed, rate, kept):
                break
    for index in range(HEADINGS):
        # Successive decisions look between each other's headings.
        heading = unit((index + 0.5 * (world.steps & 1)) * (360 / HEADINGS))
        if not receivers & _near_ray(world, heading):
            continue
        fastest = min(fastest_kick(world, heading, rate), top)
        if kept > 0.0 and fastest < TWO_TOUCH_SPEED - 0.4:
            _weigh_pass(world, receivers, heading * TWO_TOUCH_SPEED, 2, kept)
        speed = fastest
        while speed > SOFTEST and _weigh_pass(world, receivers, heading * speed, 1, 1.0):
            speed -= SPEED_STEP
    if option.worth == -FAR:
        return
    heading, speed = resized(option.velocity, 1.0), length(option.velocity)
    for twist, change in ((-4.0, 0.0), (4.0, 0.0), (0.0, -0.22), (0.0, 0.22)):
        _weigh_along(world, receivers, heading * unit(twist), min(speed + change, top), rate, kept)


@kernel
def weigh_clearances(world: World, receivers: int, rate: float) -> None:
    for index in range(CLEARANCES):
        heading = unit(index * (360 / CLEARANCES))
        speed = min(fastest_kick(world, heading, rate), world.server.ball_speed_max)
        if speed > SOFTEST:
            _weigh_pass(world, receivers, heading * speed, 1, 1.0)


@kernel
def _weigh_shot(world: World, target: complex, speed: float, touches: int, kept: float) -> None:
    insight, tactics = world.insight, world.insight.tactics
    path = target - world.ball.pos
    pos, vel, margin = world.ball.pos, resized(path, speed), FAR
    lead = (touches - 1) * tactics.second_touch_cost
    for cycles in range(1, LONGEST_RUN):
        pos, vel = pos + vel, vel * world.server.ball_decay
        if pos.real > HALF_LENGTH + 0.1:
            break
        missing = rivals_least(shortfalls(insight.runners, pos, cycles + lead))
        margin = min(margin, margin_in_doubts(world, missing, cycles))
        if margin < 2.0 * HOPELESS:
            return
    if pos.real < HALF_LENGTH:
        return
    distance = length(path) + 1e-6
    from_post = (world.server.goal_width / 2 - abs(target.imag)) * path.real / distance - 0.1
    chance = kept * likelihood(margin) * likelihood(1.5 * from_post / (SHOT_SPREAD * distance))
    worth = chance * tactics.shot_worth - (1.0 - chance) * cost_of_losing(world, target)
    offer(insight.options[SHOT], worth, chance, resized(path, speed), touches)


@kernel
def weigh_shots(world: World, rate: float, kept: float) -> None:
    if length(HALF_LENGTH - world.ball.pos) > SHOT_RANGE or world.mode == Mode.INDIRECT_FREE_KICK:
        return
    edge = world.server.goal_width / 2 - 0.4
    for index in range(SHOT_TARGETS):
        target = complex(HALF_LENGTH, edge * (2 * index / (SHOT_TARGETS - 1) - 1))
        fastest = fastest_kick(world, resized(target - world.ball.pos, 1.0), rate)
        _weigh_shot(world, target, min(fastest, world.server.ball_speed_max), 1, 1.0)
        if kept > 0.0 and fastest < TWO_TOUCH_SPEED - 0.15:
            _weigh_shot(world, target, TWO_TOUCH_SPEED, 2, kept)
