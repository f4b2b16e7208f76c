"""Looking where the most is to be learned."""

import numpy as np

from agent.command import Command, Verb
from agent.crowd import CONE_COSINES
from agent.expert.tracks import SECTOR_X, SECTOR_Y, are_known, are_rivals, gaps_to, is_slot
from agent.memory import allow_for_kick
from agent.percept import DEGREES_PER_VIEW_WIDTH, NARROW, NORMAL, WIDE
from agent.physics import turn_inertia
from agent.skills.running import turn_by
from agent.vectors import clamp, direction, dot, length, seen_from, unit
from agent.world import FAR, World
from evoleven_base.jit import inlined, kernel
from evoleven_base.lanes import lanes, smaller, total, where

NECK_STEPS = 5
BALL_ALONE = 30.0  # a need for the ball that nothing else outweighs
NORMAL_WITHIN = 30.0
FELT_WITHIN = 2.3
SEARCH_TURN = 100.0


@inlined
def _need_for_ball(world: World, distance: float) -> float:
    """How much it matters to see the ball next time."""
    ball, race, interest = world.ball, world.insight.race, world.insight.tactics.ball_interest
    if not ball.known:
        return 0.0
    if distance < FELT_WITHIN and ball.vel_variance < 0.02 and race.rival > 1:
        return 0.0
    may_be_kicked = race.rival <= 1 + ball.age
    unsure = ball.vel_variance > 0.01
    if world.number == 1 or (may_be_kicked and distance < 8.0) or (race.chasing and unsure):
        return FAR
    return interest * (ball.age + 0.5) * (1.0 + 2.0 * may_be_kicked + race.chasing + unsure)


@inlined
def _view_width(world: World, distance: float, angle: float) -> int:
    if not world.ball.known:
        return NORMAL
    near = world.insight.tactics.narrow_within * (1.5 if world.number == 1 else 1.0)
    width = NARROW + (distance > near) + (distance > NORMAL_WITHIN)
    hidden = abs(angle) - world.server.maxneckang + 8.0
    if distance > FELT_WITHIN and world.ball.age > 0:
        while width < WIDE and hidden > width * DEGREES_PER_VIEW_WIDTH / 2:
            width += 1
    return width


@kernel
def look_about(world: World) -> None:
    me, ball, orders, insight = world.me, world.ball, world.orders, world.insight
    tracks, facing, eye, roll = insight.tracks, me.facing, me.pos + me.vel, ball.vel
    if orders.verb == Verb.TURN:
        facing *= unit(orders.angle / turn_inertia(world.kind, length(me.vel)))
    elif orders.verb == Verb.KICK:
        roll, _ = allow_for_kick(world)
    elif orders.verb == Verb.DASH and orders.angle == 0.0:
        eye += facing * (orders.power * world.kind.dash_power_rate)
    to_ball = ball.pos + roll - eye
    distance, ball_angle = length(to_ball), direction(seen_from(to_ball, facing))
    orders.view_width = width = _view_width(world, distance, ball_angle)
    orders.neck_turn = 0.0
    steady = orders.verb != Verb.TURN and width != NARROW  # and so may not think again in time
    if world.steps + 1 - world.saw_at < width and not steady:
        return

    gaps = gaps_to(tracks, eye) + 0.1
    rays_x, rays_y = (lanes(tracks.x) - eye.real) / gaps, (lanes(tracks.y) - eye.imag) / gaps
    forward = 0.4 if insight.race.ours else -0.2
    interest = (smaller(lanes(tracks.age), 8.0) + 0.5) * (rays_x * forward + 1.0)
    interest = interest * where(are_rivals(), 16.0, 8.0) / (gaps + 8.0)
    interest = where(is_slot(insight.marked), interest * 2.0, interest)
    interest = where(are_known(tracks) & ~is_slot(world.number - 1), interest, 0.0)
    blank = lanes(insight.unseen) * (lanes(SECTOR_X) * forward + 1.0) * 0.15
    need, cosine = _need_for_ball(world, distance), CONE_COSINES[width]
    # Leave room for a kick or an error to take the ball sideways.
    leeway = 6.0 + (90.0 if insight.race.rival <= 1 else 25.0) / (distance + 1.0)
    half_cone = width * DEGREES_PER_VIEW_WIDTH / 2
    glance = max(8.0, half_cone - leeway)
    holds_ball = unit(glance + 1.0).real * distance

    limit, best, best_score = world.server.maxneckang, 0.0, -FAR
    # The ball at either edge of the cone, and then views that may do without it.
    others = 0 if need > BALL_ALONE else NECK_STEPS if width == NARROW else 2
    for step in range(-2, others):
        neck = clamp(ball_angle + (glance if step == -1 else -glance), -limit, limit)
        if step >= 0:
            neck = limit * (2 * step / (others - 1) - 1)
        face = facing * unit(neck)
        players = where(rays_x * face.real + rays_y * face.imag > cosine + 0.03, interest, 0.0)
        swept = lanes(SECTOR_X) * face.real + lanes(SECTOR_Y) * face.imag > cosine
        score = total(players + where(swept, blank, 0.0))
        if dot(to_ball, face) > holds_ball:
            score += need
        elif dot(to_ball, face) > cosine * distance:
            score += 0.5 * need
        if score > best_score:
            best, best_score = neck, score
    orders.neck_turn = np.trunc(best - me.neck)
    me.neck += orders.neck_turn
    me.gaze = unit(me.neck)


@kernel
def search_for_ball(world: World) -> Command:
    return turn_by(world, SEARCH_TURN)
