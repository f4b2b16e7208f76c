"""The head: how wide to see, and where to look.

The view narrows near the ball, to see in every cycle. Farther off, the ball is kept near one edge
of the cone and then the other. Close to it, a few neck angles are scored by what they would show:
the ball if it may have been kicked, players who matter and are stale, and directions long unseen.
"""

import numpy as np

from evoleven.agent.beliefs.memory import allow_for_kick, facing_after
from evoleven.agent.beliefs.tracks import (
    SECTOR_X,
    SECTOR_Y,
    are_known,
    are_rivals,
    gaps_to,
    is_slot,
)
from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.rules.command import Verb
from evoleven.agent.rules.vectors import clamp, direction, dot, length, seen_from, unit
from evoleven.agent.rules.vision import CONE_COSINES, DEGREES_PER_VIEW_WIDTH, NARROW, NORMAL, WIDE
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import lanes, smaller, total, where

# Metres
FELT_WITHIN = 2.3  # whichever way the head points
WATCHED_WITHIN = 8.0
HALF_INTEREST_AT = 8.0
GOALIE_ALERTNESS = 1.5  # times a field player's range

# Degrees
NECK_MARGIN = 8.0
NARROWEST_GLANCE = 8.0  # from the ball
WIDEST_GLANCE = 55.0
LEEWAY = 6.0
LEEWAY_FOR_ERROR = 25.0  # at a metre
LEEWAY_FOR_KICK = 90.0

# Variances of the ball's velocity
SURE = 0.01
SURE_BY_FEEL = 0.02

# Interest
BALL_ALONE = 30.0  # a need for the ball that nothing else outweighs
BALL_AT_AN_EDGE = 0.7
KICK_INTEREST = 2.0
STALEST = 8.0  # cycles
BLANK_INTEREST = 0.15
VIEW_EDGE = 0.03  # of the cosine


@inlined
def alert_within(world: World) -> float:
    return world.tactics.narrow_within * world.budget.alertness


@inlined
def _need_for_ball(world: World, distance: float) -> float:
    """How much it matters to see the ball next time."""
    ball, race = world.ball, world.race
    felt = distance < FELT_WITHIN and ball.vel_variance < SURE_BY_FEEL and race.rival > 1
    if felt or not ball.known:
        return 0.0
    may_be_kicked, unsure = race.rival <= 1 + ball.age, ball.vel_variance > SURE
    watched = may_be_kicked and distance < WATCHED_WITHIN
    if world.number == 1 or watched or (race.chasing and unsure):
        return FAR
    urgency = 1.0 + KICK_INTEREST * may_be_kicked + race.chasing + unsure
    return world.tactics.ball_interest * (ball.age + 0.5) * urgency


@inlined
def _view_width(world: World, distance: float, angle: float) -> int:
    if not world.ball.known:
        return NORMAL
    judged = distance * (1 / GOALIE_ALERTNESS) if world.number == 1 else distance
    width = NARROW + (judged > alert_within(world)) + (judged > world.budget.normal_view_within)
    if world.ball.age > 0 and distance > FELT_WITHIN:
        hidden = abs(angle) - world.server.maxneckang + NECK_MARGIN
        while width < WIDE and hidden > width * DEGREES_PER_VIEW_WIDTH / 2:
            width += 1
    return width


@kernel
def _most_telling_neck(
    world: World, eye: complex, facing: complex, to_ball: complex, edges: tuple[float, float]
) -> float:
    """Of the two `edges` that keep the ball in view, and some views that may do without it."""
    tracks, distance = world.tracks, length(to_ball)
    gaps = gaps_to(tracks, eye) + 0.1
    rays_x, rays_y = (lanes(tracks.x) - eye.real) / gaps, (lanes(tracks.y) - eye.imag) / gaps
    forward = world.tactics.ahead_in_attack if world.race.ours else world.tactics.ahead_in_defence
    interest = (smaller(lanes(tracks.age), STALEST) + 0.5) * (rays_x * forward + 1.0)
    interest = interest * HALF_INTEREST_AT / (gaps + HALF_INTEREST_AT)
    interest = where(are_rivals(), interest * 2.0, interest)
    interest = where(is_slot(world.plan.marked), interest * 2.0, interest)
    interest = where(are_known(tracks) & ~is_slot(world.number - 1), interest, 0.0)
    blank = lanes(tracks.unseen) * (lanes(SECTOR_X) * forward + 1.0) * BLANK_INTEREST
    need, cosine = _need_for_ball(world, distance), CONE_COSINES[world.orders.view_width]
    limit, angles, best, best_score = world.server.maxneckang, world.budget.neck_angles, 0.0, -FAR
    for step in range(-len(edges), 0 if need > BALL_ALONE else angles):
        neck = edges[step & 1] if step < 0 else step * (2 * limit / (angles - 1)) - limit
        face = facing * unit(neck)
        shown = rays_x * face.real + rays_y * face.imag > cosine + VIEW_EDGE
        swept = lanes(SECTOR_X) * face.real + lanes(SECTOR_Y) * face.imag > cosine
        score = total(where(shown, interest, 0.0) + where(swept, blank, 0.0))
        shows_ball = dot(to_ball, face) > cosine * distance
        score += shows_ball * need * (1.0 if step < 0 else BALL_AT_AN_EDGE)
        best, best_score = neck if score > best_score else best, max(score, best_score)
    return best


@inlined
def look_about(world: World) -> None:
    """Complete the orders. The neck turns only for the next sight, since nothing else needs it."""
    me, ball, orders = world.me, world.ball, world.orders
    facing, eye, roll = facing_after(world), me.pos + me.vel, ball.vel
    if orders.verb == Verb.KICK:
        roll, _ = allow_for_kick(world)
    elif orders.verb == Verb.DASH and orders.angle == 0.0:
        eye += me.facing * (orders.power * world.kind.dash_power_rate)
    to_ball = ball.pos + roll - eye
    distance, angle = length(to_ball), direction(seen_from(to_ball, facing))
    orders.view_width, orders.neck_turn = _view_width(world, distance, angle), 0.0
    if not world.resting and world.steps + 1 - world.saw_at < orders.view_width:
        return
    # Leave room for a kick or an error to take the ball sideways.
    leeway = (LEEWAY_FOR_KICK if world.race.rival <= 1 else LEEWAY_FOR_ERROR) / (distance + 1.0)
    glance = orders.view_width * DEGREES_PER_VIEW_WIDTH / 2 - LEEWAY - leeway
    glance, limit = clamp(glance, NARROWEST_GLANCE, WIDEST_GLANCE), world.server.maxneckang
    edges = clamp(angle - glance, -limit, limit), clamp(angle + glance, -limit, limit)
    if distance < world.budget.scans_within or not ball.known:
        neck = _most_telling_neck(world, eye, facing, to_ball, edges)
    else:
        # Turning after each study, and not each sight, shows both sides to one who seldom studies.
        neck = edges[world.glances & 1]
    orders.neck_turn = np.trunc(neck - me.neck)
    me.neck += orders.neck_turn
    me.gaze = unit(me.neck)
