"""Everything outside play_on. It is hand-coded, so that no table can stall a match.

The taker waits for a safe pass, and settles for less as the referee's patience runs out. The rest
find space or mark.
"""

import math

from evoleven.agent.beliefs.world import NEVER, World
from evoleven.agent.rules.command import Command, move, wait
from evoleven.agent.rules.modes import Mode, is_restart
from evoleven.agent.rules.pitch import CENTRE_CIRCLE, PENALTY_AREA_X
from evoleven.agent.rules.vectors import dot, resized, squared
from evoleven.agent.sense.percept import OURS
from evoleven.agent.skills.goalie import guard
from evoleven.agent.skills.marking import marking_place
from evoleven.agent.skills.on_ball import carry_out, weigh_all
from evoleven.agent.skills.running import OWN_GOAL, face, go_to, search
from evoleven.agent.skills.shape import take_position
from evoleven.agent.skills.support import free_spot
from evoleven.base.jit import inlined, kernel

# Cycles
BLIND_AFTER = 3
LOOKING_CYCLES = 5
READY_AFTER = 20  # for mates to take their places
LAST_MOMENT = 25  # before the referee would drop the ball
IMPATIENT_AFTER = 50
LONGEST_EXILE = 80
KICK_HEARD_IN = 2

# Metres
THROW_SPOT = complex(-PENALTY_AREA_X - 5.0, 5.0)
OVER_THE_BALL = 0.75
STOPS_AT = 0.55
SLOWS_WITHIN = 2.0
TAKER_DOUBT = 0.5  # and as much again for each cycle of impatience
KEEP_OFF = 1.5  # beyond what the referee asks
AT_THE_BALL = 2.0
LEFT_BEHIND = 3.0
INFIELD_X = 8.0

INFIELD_SHARE = 0.7  # of the ball's x
WALKING_POWER = 30.0
FACING_WELL = 0.9  # a cosine
SAFE_ENOUGH = 0.9  # a chance


@inlined
def _faces(world: World, point: complex) -> bool:
    return dot(world.me.facing, resized(point - world.me.pos, 1.0)) > FACING_WELL


@kernel
def _line_up(world: World) -> Command:
    if world.steps - world.saw_at > BLIND_AFTER or squared(world.me.pos - world.start) > 1.0:
        return move(world.start)
    return wait() if _faces(world, 0j) else face(world, 0j)


@kernel
def _take_kick(world: World) -> Command:
    ball, plan, waited = world.ball, world.plan, world.steps - world.mode_since
    if world.goalie_holds_ball and waited <= READY_AFTER // 2:
        spot = complex(THROW_SPOT.real, math.copysign(THROW_SPOT.imag, world.me.pos.imag))
        return move(spot) if waited == READY_AFTER // 2 else wait()
    if not world.goalie_holds_ball and (not ball.kickable or ball.distance > OVER_THE_BALL):
        plan.teed_up_at = world.steps
        power = world.server.max_dash_power if ball.distance > SLOWS_WITHIN else WALKING_POWER
        return go_to(world, ball.pos, STOPS_AT, power)
    infield = complex(ball.pos.real * INFIELD_SHARE + INFIELD_X, 0.0)
    infield = OWN_GOAL if world.mode == Mode.KICK_OFF else infield
    if not _faces(world, infield):
        plan.teed_up_at = world.steps
        return face(world, infield)
    if waited < READY_AFTER or world.steps - plan.teed_up_at < LOOKING_CYCLES or not ball.kickable:
        return wait()
    best, patience = weigh_all(world), world.server.drop_ball_time
    time_left = (patience - LAST_MOMENT - waited) / max(patience, 1)
    if world.options[best].chance < min(SAFE_ENOUGH, 2.0 * time_left):
        return wait()
    plan.took_restart_at = world.steps
    return carry_out(world, best)


@inlined
def _is_taker(world: World) -> bool:
    if world.mode == Mode.GOAL_KICK or world.goalie_holds_ball:
        return world.number == 1
    # Players judge distances differently, so if all have left it to another, the doubt widens.
    doubt = TAKER_DOUBT * (1 + max(0, world.steps - world.mode_since - IMPATIENT_AFTER))
    return world.number != 1 and world.ball.distance < world.mate_gap + doubt


@inlined
def _lawful_place(world: World, wanted: complex) -> complex:
    """`wanted`, unless the referee would move the player from there."""
    place, ball = world.start if world.mode == Mode.KICK_OFF else wanted, world.ball.pos
    if world.mode_side != OURS:
        if world.mode == Mode.GOAL_KICK:
            place = complex(min(place.real, PENALTY_AREA_X - KEEP_OFF), place.imag)
        if squared(place - ball) < (CENTRE_CIRCLE + KEEP_OFF) ** 2:
            place = ball + resized(place - ball - 1.0, CENTRE_CIRCLE + KEEP_OFF)
    return place


@kernel
def play_restart(world: World) -> Command:
    mode = world.mode
    if mode in (Mode.BEFORE_KICK_OFF.value, Mode.GOAL.value):
        return _line_up(world)
    if mode == Mode.TIME_OVER:
        return wait()
    if world.number == 1 and world.goalie_holds_ball:
        return _take_kick(world)
    if not world.ball.known:
        return search(world)
    ours = is_restart(mode) and world.mode_side == OURS
    if ours and not must_leave_ball(world) and _is_taker(world):
        return _take_kick(world)
    if world.number == 1:
        return guard(world)
    place = free_spot(world) if world.race.ours else marking_place(world)
    return take_position(world, _lawful_place(world, place))


@inlined
def must_leave_ball(world: World) -> bool:
    """The taker of a restart may not play the ball again until someone else has."""
    since = world.steps - world.plan.took_restart_at
    if since > LONGEST_EXILE:
        return False
    reached = min(world.mate_gap, world.rival_gap) < AT_THE_BALL
    missed = world.mode != Mode.PLAY_ON and since > KICK_HEARD_IN and world.ball.kickable
    if (reached and world.ball.distance > LEFT_BEHIND) or missed:
        world.plan.took_restart_at = -NEVER
    return True
