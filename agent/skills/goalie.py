"""The hand-coded goalie, in open play."""

import math

from evoleven.agent.beliefs.world import World
from evoleven.agent.rules.command import Command, catch, wait
from evoleven.agent.rules.physics import catch_lengths
from evoleven.agent.rules.pitch import HALF_LENGTH, PENALTY_AREA_X, PENALTY_AREA_Y
from evoleven.agent.rules.vectors import clamp, direction, dot, length, resized, seen_from
from evoleven.agent.skills.kicking import clearing_heading, kick_along
from evoleven.agent.skills.running import (
    SEARCH_TURN,
    face,
    go_to,
    meet_ball,
    meeting_point,
    resting_place,
    sidestep,
    turn_by,
)
from evoleven.base.jit import inlined, kernel

# The goalie stands between the ball and this point behind the goal, which covers both posts.
ANCHOR = complex(-HALF_LENGTH - 5.0, 0.0)
GUARD_X = 2.5 - HALF_LENGTH
AREA_MARGIN = 0.5
ALERT_DISTANCE = 35.0
TIME_TO_TURN = 4.0  # cycles


@inlined
def in_own_area(pos: complex) -> bool:
    return pos.real < -PENALTY_AREA_X - AREA_MARGIN and abs(pos.imag) < PENALTY_AREA_Y - AREA_MARGIN


@kernel
def _shot_is_coming(world: World) -> bool:
    ball = world.ball
    depth = ball.pos.real + HALF_LENGTH
    if -ball.vel.real < max(depth, 0.1) * (1.0 - world.server.ball_decay):
        return False
    crossing = ball.pos.imag - ball.vel.imag * depth / ball.vel.real
    return abs(crossing) < world.server.goal_width / 2 + 1.5


@kernel
def guard_goal(world: World) -> Command:
    if not world.ball.known:
        return turn_by(world, SEARCH_TURN)
    return guard_line(world, world.ball.pos + world.ball.vel, GUARD_X)


@kernel
def guard_line(world: World, threat: complex, x: float) -> Command:
    """Stand side-on in line with `threat`, since running is much faster than sidestepping."""
    me, ball = world.me, world.ball
    to_ball = threat - ANCHOR
    post = world.server.goal_width / 2 - 0.8
    y = clamp(to_ball.imag * (x - ANCHOR.real) / max(to_ball.real, 1.0), -post, post)
    # Against a ball near the goal line, drop back to the near post.
    place = complex(clamp(ball.pos.real - 2.0, 0.7 - HALF_LENGTH, x), y)
    way = place - resting_place(world)
    gap = length(way)
    if gap > 3.0:
        return go_to(world, place, 1.0, world.server.max_dash_power)
    if gap > 0.3 + 0.02 * ball.distance:
        stride = gap * (1.0 - world.kind.player_decay)
        return sidestep(world, seen_from(way, me.facing), stride, world.server.max_dash_power)
    sideways = 1j * resized(ball.pos - me.pos, 1.0)
    sideways *= math.copysign(1.0, dot(sideways, me.facing))
    # Turned a little to the ball, so that the neck and the hands both reach it.
    stance = sideways + resized(ball.pos - me.pos, 0.35)
    if ball.distance < ALERT_DISTANCE and dot(resized(stance, 1.0), me.facing) < 0.97:
        return face(world, me.pos + 10.0 * stance)
    return wait() if dot(ball.pos - me.pos, me.facing) > 0.0 else face(world, ball.pos)


@kernel
def last_chance(world: World) -> Command:
    """No save is sure, so get as near the ball's line as there is time for."""
    me, ball = world.me, world.ball
    x = max(1.0 - HALF_LENGTH, min(ball.pos.real - 3.0, me.pos.real, GUARD_X))
    point = ball.pos + ball.vel * ((x - ball.pos.real) / ball.vel.real)
    way = point - resting_place(world)
    if length(point - ball.pos) > TIME_TO_TURN * length(ball.vel):
        return go_to(world, point, 0.7, world.server.max_dash_power)
    return sidestep(world, seen_from(way, me.facing), length(way), world.server.max_dash_power)


@kernel
def keep_goal(world: World) -> Command:
    me, ball, server = world.me, world.ball, world.server
    if not ball.known or ball.distance > ALERT_DISTANCE:
        return guard_goal(world)
    sure, _ = catch_lengths(server, world.kind)
    danger = _shot_is_coming(world)
    # Catching a mate's pass is an offence, but a lesser evil than a goal.
    may_catch = in_own_area(ball.pos) and (
        not ball.last_near_mate or (danger and not ball.kickable)
    )
    if may_catch and world.steps - world.caught_at >= server.catch_ban_cycle and ball.age <= 1:
        angle = direction(seen_from(ball.pos - me.pos, me.facing))
        if ball.distance < sure and abs(angle) < server.max_catch_angle + 20.0:
            world.caught_at = world.steps
            return catch(clamp(angle, -server.max_catch_angle, server.max_catch_angle))
    if ball.kickable:
        return kick_along(world, clearing_heading(world), server.ball_speed_max, True)
    point, cycles = meeting_point(world, sure - 0.15)
    if danger and point.real < -HALF_LENGTH:
        return last_chance(world)
    first = cycles < min(world.rival_gap - 1.0, world.mate_gap + 2.0) or ball.distance < 3.0
    if point.real > -HALF_LENGTH and in_own_area(point) and (danger or first):
        return meet_ball(world, sure)
    return guard_goal(world)
