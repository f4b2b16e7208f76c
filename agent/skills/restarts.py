"""Everything outside play_on. It is hand-coded, so that no table can stall a match."""

import math

from evoleven.agent.beliefs.crowd import AT_THE_BALL
from evoleven.agent.beliefs.world import FAR, NEVER, World
from evoleven.agent.rules.command import Command, move, wait
from evoleven.agent.rules.modes import Mode, is_restart
from evoleven.agent.rules.pitch import CENTRE_CIRCLE, PENALTY_AREA_X
from evoleven.agent.rules.vectors import dot, resized, squared
from evoleven.agent.sense.percept import OURS
from evoleven.agent.skills.goalie import guard_goal
from evoleven.agent.skills.passing import distribute
from evoleven.agent.skills.running import (
    RIVAL_GOAL,
    SEARCH_TURN,
    face,
    go_to,
    take_position,
    turn_by,
)
from evoleven.base.jit import inlined, kernel

SETTLING_CYCLES = 15  # for mates to take their places
IMPATIENT_AFTER = 50
THROW_SPOT = complex(-PENALTY_AREA_X - 8.0, 5.0)
# A goal kick is not in play until it leaves the area.
CLEAR_OF_AREA_X = 2.0 - PENALTY_AREA_X
LONGEST_EXILE = 80


@kernel
def _line_up(world: World) -> Command:
    me = world.me
    if world.steps - world.saw_at > 3 or squared(me.pos - world.start) > 1.0:
        return move(world.start)
    return wait() if dot(me.facing, resized(-me.pos, 1.0)) > 0.95 else face(world, 0j)


@kernel
def _take_kick(world: World) -> Command:
    me, ball, waited = world.me, world.ball, world.steps - world.mode_since
    if not ball.kickable or ball.distance > 0.85:
        power = world.server.max_dash_power if ball.distance > 2.0 else 40.0
        return go_to(world, ball.pos, 0.65, power)
    # Face the pitch, and give the neck a few cycles to find the mates.
    infield = RIVAL_GOAL * 0.3 if world.mode != Mode.KICK_OFF else -RIVAL_GOAL
    if dot(me.facing, resized(infield - me.pos, 1.0)) < 0.9:
        world.teed_up_at = world.steps
        return face(world, infield)
    if waited < SETTLING_CYCLES or world.steps - world.teed_up_at < 6:
        return wait()
    world.took_restart_at = world.steps
    # Near the rival goal a lost ball costs little, so a risky pass beats a clearance.
    margin_wanted = -FAR / 2 if ball.pos.real > PENALTY_AREA_X / 2 else 0.0
    return distribute(world, CLEAR_OF_AREA_X, margin_wanted)


@kernel
def _release_catch(world: World) -> Command:
    waited = world.steps - world.mode_since
    if waited == SETTLING_CYCLES - 5:
        return move(complex(THROW_SPOT.real, math.copysign(THROW_SPOT.imag, world.me.pos.imag)))
    if waited < SETTLING_CYCLES or not world.ball.kickable:
        return face(world, RIVAL_GOAL)
    return _take_kick(world)


@inlined
def is_taker(world: World) -> bool:
    if world.mode == Mode.GOAL_KICK or world.goalie_holds_ball:
        return world.number == 1
    # Players judge distances differently, so if all have left it to another, the doubt widens.
    doubt = 0.5 + 0.5 * max(0, world.steps - world.mode_since - IMPATIENT_AFTER)
    return world.number != 1 and world.ball.distance < world.mate_gap + doubt


@inlined
def lawful_place(world: World, wanted: complex) -> complex:
    """`wanted`, unless the referee would move the player from there."""
    place, ball = world.start if world.mode == Mode.KICK_OFF else wanted, world.ball.pos
    if world.mode_side != OURS:
        if world.mode == Mode.GOAL_KICK:
            place = complex(min(place.real, PENALTY_AREA_X - 2.0), place.imag)
        if squared(place - ball) < (CENTRE_CIRCLE + 1.0) ** 2:
            place = ball + resized(place - ball - 1.0, CENTRE_CIRCLE + 1.5)
    return place


@kernel
def restart_command(world: World) -> Command:
    mode = world.mode
    if mode in (Mode.BEFORE_KICK_OFF.value, Mode.GOAL.value):
        return _line_up(world)
    if mode == Mode.TIME_OVER:
        return wait()
    if world.number == 1 and world.goalie_holds_ball:
        return _release_catch(world)
    if not world.ball.known:
        return turn_by(world, SEARCH_TURN)
    ours = is_restart(mode) and world.mode_side == OURS
    if ours and not must_leave_ball(world) and is_taker(world):
        return _take_kick(world)
    if world.number == 1:
        return guard_goal(world)
    return take_position(world, lawful_place(world, world.home))


@inlined
def must_leave_ball(world: World) -> bool:
    """The taker of a restart may not play the ball again until someone else has."""
    since = world.steps - world.took_restart_at
    if since > LONGEST_EXILE:
        return False
    reached = min(world.mate_gap, world.rival_gap) < AT_THE_BALL and world.ball.distance > 3.0
    missed = world.mode != Mode.PLAY_ON and since > 2 and world.ball.kickable
    if reached or missed:
        world.took_restart_at = -NEVER
    return True
