"""Looking where the most is to be learned."""

import numpy as np

from evoleven.agent.beliefs.crowd import CONE_COSINES
from evoleven.agent.beliefs.memory import allow_for_kick
from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.tracks import SECTOR_X, SECTOR_Y, are_known, are_rivals, gaps_to, is_slot
from evoleven.agent.rules.command import Command, Verb
from evoleven.agent.rules.physics import turn_inertia
from evoleven.agent.rules.vectors import clamp, direction, dot, length, seen_from, unit
from evoleven.agent.sense.percept import DEGREES_PER_VIEW_WIDTH, NARROW, NORMAL, WIDE
from evoleven.agent.skills.running import turn_by
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import lanes, smaller, total, where

NECK_STEPS = 5
BALL_ALONE = 30.0  # a need for the ball that nothing else outweighs
NORMAL_WITHIN = 22.0
DOZING_BEYOND = 30.0  # metres from the ball; beyond, a player may think at every other sight only
WIDEST_GLANCE = 55.0  # degrees from the ball
FELT_WITHIN = 2.3
SPIN = 100.0  # degrees a cycle, in search of the ball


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


@inlined
def _most_telling_neck(
    world: World, eye: complex, facing: complex, to_ball: complex, edges: tuple[float, float]
) -> float:
    """Of the two `edges` that keep the ball in view, and some views that may do without it."""
    insight, tracks, distance = world.insight, world.insight.tracks, length(to_ball)
    gaps = gaps_to(tracks, eye) + 0.1
    rays_x, rays_y = (lanes(tracks.x) - eye.real) / gaps, (lanes(tracks.y) - eye.imag) / gaps
    forward = 0.4 if insight.race.ours else -0.2
    interest = (smaller(lanes(tracks.age), 8.0) + 0.5) * (rays_x * forward + 1.0)
    interest = interest * where(are_rivals(), 16.0, 8.0) / (gaps + 8.0)
    interest = where(is_slot(insight.marked), interest * 2.0, interest)
    interest = where(are_known(tracks) & ~is_slot(world.number - 1), interest, 0.0)
    blank = lanes(insight.unseen) * (lanes(SECTOR_X) * forward + 1.0) * 0.15
    need, cosine = _need_for_ball(world, distance), CONE_COSINES[world.orders.view_width]
    limit, best, best_score = world.server.maxneckang, 0.0, -FAR
    for step in range(-2, 0 if need > BALL_ALONE else NECK_STEPS):
        neck = edges[step + 2] if step < 0 else limit * (2 * step / (NECK_STEPS - 1) - 1)
        face = facing * unit(neck)
        players = where(rays_x * face.real + rays_y * face.imag > cosine + 0.03, interest, 0.0)
        swept = lanes(SECTOR_X) * face.real + lanes(SECTOR_Y) * face.imag > cosine
        score = total(players + where(swept, blank, 0.0))
        if dot(to_ball, face) > cosine * distance:
            score += need if step < 0 else 0.7 * need
        if score > best_score:
            best, best_score = neck, score
    return best


@kernel
def look_about(world: World) -> None:
    me, ball, orders, insight = world.me, world.ball, world.orders, world.insight
    facing, eye, roll = me.facing, me.pos + me.vel, ball.vel
    if orders.verb == Verb.TURN:
        facing *= unit(orders.angle / turn_inertia(world.kind, length(me.vel)))
    elif orders.verb == Verb.KICK:
        roll, _ = allow_for_kick(world)
    elif orders.verb == Verb.DASH and orders.angle == 0.0:
        eye += facing * (orders.power * world.kind.dash_power_rate)
    to_ball = ball.pos + roll - eye
    distance, angle = length(to_ball), direction(seen_from(to_ball, facing))
    orders.view_width = _view_width(world, distance, angle)
    # Leave room for a kick or an error to take the ball sideways.
    leeway = 6.0 + (90.0 if insight.race.rival <= 1 else 25.0) / (distance + 1.0)
    glance = clamp(orders.view_width * DEGREES_PER_VIEW_WIDTH / 2 - leeway, 8.0, WIDEST_GLANCE)
    limit = world.server.maxneckang
    edges = clamp(angle - glance, -limit, limit), clamp(angle + glance, -limit, limit)
    if distance < NORMAL_WITHIN - 6.0 or not ball.known:
        neck = _most_telling_neck(world, eye, facing, to_ball, edges)
    else:
        neck = edges[world.sights >> (distance > DOZING_BEYOND) & 1]
    orders.neck_turn = np.trunc(neck - me.neck)
    me.neck += orders.neck_turn
    me.gaze = unit(me.neck)


@kernel
def search_for_ball(world: World) -> Command:
    return turn_by(world, SPIN)
