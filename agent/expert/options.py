"""Weighing shots and passes: each is followed, cycle by cycle, until someone has the ball."""

from agent.expert.reach import rivals_least, shortfalls
from agent.expert.state import NO_ONE, PASS, SHOT, Option
from agent.expert.touch import inside
from agent.expert.tracks import are_mates, is_slot, place_of, slot_of_least
from agent.expert.worth import cost_of_losing, likelihood, worth_of_having
from agent.modes import Mode
from agent.pitch import HALF_LENGTH, PENALTY_AREA_X, PENALTY_AREA_Y
from agent.skills.kicking import fastest_kick
from agent.vectors import length, resized, unit
from agent.world import FAR, World
from evoleven_base.jit import inlined, kernel
from evoleven_base.lanes import Mask, bits, each_bit, lanes, where

LONGEST_RUN = 28  # cycles
HOPELESS = -1.2  # a margin, in doubts
TWO_TOUCH_SPEED = 2.8
HEADINGS = 60
SHOT_TARGETS = 15
SHOT_RANGE = 28.0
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


@inlined
def _receivers(world: World) -> Mask:
    insight = world.insight
    line = insight.offside_x - insight.tactics.offside_caution
    if world.mode in (Mode.KICK_IN.value, Mode.CORNER_KICK.value, Mode.GOAL_KICK.value):
        line = FAR
    onside = lanes(insight.tracks.x) < max(line, world.ball.pos.real, 0.0)
    fresh = lanes(insight.tracks.age) < 12.0
    return are_mates() & onside & fresh & ~is_slot(0) & ~is_slot(world.number - 1)


@inlined
def _keeps_restart_alive(world: World, point: complex) -> bool:
    """A goal kick has to leave the area."""
    in_area = point.real < 1.0 - PENALTY_AREA_X and abs(point.imag) < PENALTY_AREA_Y + 1.0
    return not (in_area and world.mode == Mode.GOAL_KICK)


@kernel
def _weigh_pass(world: World, velocity: complex, touches: int, kept: float) -> None:
    """`kept` is the chance of still having the ball for the last touch."""
    insight, tactics, option = world.insight, world.insight.tactics, world.insight.options[PASS]
    receivers, lead = _receivers(world), (touches - 1) * tactics.second_touch_cost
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
        if bits(receivers & (missing < -lead)):
            travelled = length(pos - world.ball.pos)
            if travelled < SHORTEST_PASS or not _keeps_restart_alive(world, pos):
                return
            receiver = slot_of_least(where(receivers, missing, FAR))
            margin = min(margin, inside(pos) / (0.3 + 0.04 * travelled))
            worth = worth_of_having(world, pos, missing, cycles)
            break
    chance = 0.0
    if receiver != NO_ONE:
        too_hard = max(0.0, length(vel) - 1.4)
        stale = 0.01 * insight.tracks.age[receiver]
        chance = likelihood(margin) * (1.0 - tactics.hard_pass_risk * too_hard * too_hard - stale)
    worth = chance * worth - (1.0 - chance) * cost_of_losing(world, lost_at)
    if touches > 1:
        worth = kept * worth - (1.0 - kept) * cost_of_losing(world, world.ball.pos)
    if offer(option, worth, chance * kept, velocity, touches):
        option.point, option.cycles, option.receiver = pos, cycles, receiver


@kernel
def _weigh_along(world: World, heading: complex, speed: float, rate: float, kept: float) -> None:
    if speed <= fastest_kick(world, heading, rate):
        _weigh_pass(world, heading * speed, 1, 1.0)
    elif kept > 0.0 and speed <= TWO_TOUCH_SPEED:
        _weigh_pass(world, heading * speed, 2, kept)


@kernel
def weigh_passes(world: World, rate: float, kept: float) -> None:
    """A fan of kicks, then some straight at each mate, then the neighbours of the best."""
    option, top = world.insight.options[PASS], world.server.ball_speed_max
    for index in range(HEADINGS):
        heading = unit(index * (360 / HEADINGS))
        fastest = min(fastest_kick(world, heading, rate), top)
        for speed in (1.0, 1.4, 1.8, 2.2, 2.7):
            _weigh_along(world, heading, speed, rate, kept)
        if fastest > 1.0:
            _weigh_pass(world, heading * fastest, 1, 1.0)
    for slot in each_bit(bits(_receivers(world))):
        path = place_of(world.insight.tracks, slot) - world.ball.pos
        for arrival in (0.8, 1.2, 1.6):
            speed = arrival + length(path) * (1.0 - world.server.ball_decay)
            _weigh_along(world, resized(path, 1.0), min(speed, TWO_TOUCH_SPEED), rate, kept)
    heading, speed = resized(option.velocity, 1.0), length(option.velocity)
    for twist in (-2.5, 0.0, 2.5):
        for change in (-0.17, 0.0, 0.17):
            _weigh_along(world, heading * unit(twist), min(speed + change, top), rate, kept)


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
    if offer(insight.options[SHOT], worth, chance, resized(path, speed), touches):
        insight.options[SHOT].point, insight.options[SHOT].cycles = target, cycles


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
