"""Turning percepts into beliefs about the player and the ball.

The player goes by the flags when there is a sight, and by their own speed between sights. The ball
has a Kalman filter on its place and velocity. A sighting too surprising for the filter means that
someone has kicked the ball, so the variances are widened before it is weighed.
"""

import math

from evoleven.agent.beliefs.world import LOST, NEVER, BallTrack, World
from evoleven.agent.rules.command import Verb, is_veer
from evoleven.agent.rules.halves import cycles_in, most_halves
from evoleven.agent.rules.modes import Mode, ball_is_live
from evoleven.agent.rules.physics import (
    dash_push,
    kick_awkwardness,
    kick_reach,
    leg_push,
    stride_turn,
    turn_inertia,
)
from evoleven.agent.rules.vectors import capped, dot, length, seen_from, squared, unit
from evoleven.agent.rules.vision import CONE_COSINES
from evoleven.agent.sense.percept import OURS, Percept
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import lanes, store

BALL_MEMORY_CYCLES = 10
FEEL_MEMORY_CYCLES = 2
KICK_MARGIN = 0.04
RATIONED_SHARE = 0.9  # of the stamina reserve is spread evenly over a half
# The server truncates the neck's angle, so our own sum is better while the two agree.
NECK_DOUBT = 1.5
# Beyond this many variances, a sighting means that someone has kicked the ball.
SURPRISE = 12.0
KICK_VARIANCE = 1.0
# A ball this close is tracked relative to the player, whose own place jitters more than it does.
CLOSE = 5.0
KICK_ERROR = 0.04  # of the change in velocity
COLLISION_REBOUND = -0.1
WELL_IN_VIEW = 0.1  # of the cosine
FEEL_MARGIN = 0.5

# Variances of the place and of the velocity
LEAST_VARIANCE = 1e-5
WHISTLE_VARIANCE = 100.0
COLLISION_VARIANCES = (0.1, 0.01)
HEARSAY_VARIANCES = (0.04, 0.004)
# These follow from the steps in which the server reports distances and their change.
SIGHT_VARIANCES = (1.2e-3, 3.5e-4)
VARIANCES_A_SQUARE_METRE = (8e-4, 3e-5)


@kernel
def _ration_reserve(world: World) -> None:
    """The reserve is refilled for each normal half, and once for extra time and penalties."""
    server, half = world.server, 1
    while half < server.nr_normal_halfs and world.time >= cycles_in(server, half):
        half += 1
    start, end = cycles_in(server, half - 1), cycles_in(server, half)
    if world.time >= end and server.nr_extra_halfs:
        start, end = end, cycles_in(server, most_halves(server))
    world.me.refilled_at = end
    world.me.ration = RATIONED_SHARE * server.stamina_capacity / max(1, end - start)


@kernel
def _turn_for_penalty(world: World) -> None:
    """The frame has turned, so all that was believed in the old one is wrong."""
    world.plan.turned_at = world.steps
    world.plan.penalties += world.mode_side == OURS
    world.ball.age, world.ball.known = NEVER, False
    store(world.tracks.age, lanes(world.tracks.age) * 0.0 + LOST)


@inlined
def facing_after(world: World) -> complex:
    """The body's direction after `world.orders`."""
    me, orders, kind = world.me, world.orders, world.kind
    if orders.verb == Verb.TURN:
        return me.facing * unit(orders.angle / turn_inertia(kind, length(me.vel)))
    if is_veer(orders):
        lag = 1.0 - leg_push(world.server, orders.place.real).real
        turned = stride_turn(kind, lag * dash_push(kind, me.effort, orders.power))
        return me.facing * unit(math.copysign(turned, orders.place.real))
    return me.facing


@inlined
def _track_self(world: World, percept: Percept, elapsed: int) -> complex:
    """Returns how far the flags moved the player from where they reckoned to be."""
    me = world.me
    if abs(me.neck - percept.neck) > NECK_DOUBT:
        me.neck, me.gaze = percept.neck, unit(percept.neck)
    if percept.saw and percept.located:
        me.facing = seen_from(percept.face, me.gaze)
    else:
        me.facing = facing_after(world)
    me.vel = percept.velocity * me.facing * me.gaze
    me.pos += me.vel * (elapsed / world.kind.player_decay)
    me.stamina, me.effort = percept.stamina, percept.effort
    me.stamina_reserve, me.frozen = percept.stamina_reserve, percept.frozen
    needed = me.ration * max(0, me.refilled_at - world.time)
    me.spare_stamina = me.stamina + min(0.0, me.stamina_reserve - needed)
    if not (percept.saw and percept.located):
        return 0j
    correction = percept.pos - me.pos
    me.pos = percept.pos
    return correction


@kernel
def allow_for_kick(world: World) -> tuple[complex, float]:
    """The ball's velocity after the kick in `world.orders`, and the variance that it adds."""
    me, ball, orders = world.me, world.ball, world.orders
    offset = seen_from(ball.pos - me.pos, me.facing)
    rate = world.kind.kick_power_rate * (1.0 - kick_awkwardness(world.server, world.kind, offset))
    push = me.facing * unit(orders.angle) * (orders.power * rate)
    return capped(ball.vel + push, world.server.ball_speed_max), (KICK_ERROR * length(push)) ** 2


@inlined
def _roll_ball(world: World) -> None:
    ball, decay = world.ball, world.server.ball_decay
    ball.vel_variance += squared(ball.vel) * (world.server.ball_rand**2 / 6) + LEAST_VARIANCE
    ball.pos_variance += 2.0 * ball.covariance + ball.vel_variance
    ball.covariance = decay * (ball.covariance + ball.vel_variance)
    ball.vel_variance *= decay * decay
    ball.pos += ball.vel
    ball.vel *= decay
    ball.called_vel *= decay * (squared(ball.called_vel) > LEAST_VARIANCE)
    ball.age += 1


@inlined
def _weigh_velocity(ball: BallTrack, measured: complex, variance: float) -> None:
    surprise = measured - ball.vel
    if squared(surprise) > SURPRISE * (ball.vel_variance + variance):
        ball.vel_variance += KICK_VARIANCE
        ball.pos_variance += KICK_VARIANCE
    scale = 1.0 / (ball.vel_variance + variance)
    ball.pos += surprise * (ball.covariance * scale)
    ball.vel += surprise * (ball.vel_variance * scale)
    ball.pos_variance -= ball.covariance**2 * scale
    ball.covariance *= variance * scale
    ball.vel_variance *= variance * scale


@inlined
def _weigh_place(ball: BallTrack, measured: complex, variance: float, saw_move: bool) -> None:
    surprise = measured - ball.pos
    if squared(surprise) > SURPRISE * (ball.pos_variance + variance):
        ball.pos_variance += KICK_VARIANCE * ball.age**2 + squared(surprise) * saw_move
        if not saw_move:
            ball.covariance += KICK_VARIANCE * ball.age
            ball.vel_variance += KICK_VARIANCE
    scale = 1.0 / (ball.pos_variance + variance)
    ball.pos += surprise * (ball.pos_variance * scale)
    ball.vel += surprise * (ball.covariance * scale)
    ball.vel_variance -= ball.covariance**2 * scale
    ball.covariance *= variance * scale
    ball.pos_variance *= variance * scale


@inlined
def _see_ball(world: World, percept: Percept, face: complex) -> None:
    me, ball = world.me, world.ball
    place, square = me.pos + percept.ball_offset * face, squared(percept.ball_offset)
    place_variance = SIGHT_VARIANCES[0] + VARIANCES_A_SQUARE_METRE[0] * square
    speed_variance = SIGHT_VARIANCES[1] + VARIANCES_A_SQUARE_METRE[1] * square
    if not ball.known:
        ball.pos, ball.vel = place, 0j
        ball.pos_variance, ball.covariance, ball.vel_variance = place_variance, 0.0, KICK_VARIANCE
    if percept.saw_ball_move:
        _weigh_velocity(ball, me.vel + percept.ball_velocity * face, speed_variance)
    _weigh_place(ball, place, place_variance, percept.saw_ball_move)
    ball.vel = capped(ball.vel, world.server.ball_speed_max)
    ball.age = 0


@inlined
def _should_have_seen_ball(world: World, face: complex) -> bool:
    offset = world.ball.pos - world.me.pos
    distance = length(offset)
    well_inside = dot(offset, face) > (CONE_COSINES[world.view_width] + WELL_IN_VIEW) * distance
    return well_inside or distance < world.server.visible_distance - FEEL_MARGIN


@inlined
def _track_mode(world: World, percept: Percept) -> None:
    if percept.mode != world.mode or percept.mode_side != world.mode_side:
        world.mode, world.mode_side, world.mode_since = percept.mode, percept.mode_side, world.steps
        world.goals_for, world.goals_against = percept.goals_for, percept.goals_against
        world.goalie_holds_ball = False
        _ration_reserve(world)
        if world.mode == Mode.PENALTY_SETUP:
            _turn_for_penalty(world)
        if not ball_is_live(world.mode):
            world.plan.took_restart_at = -NEVER
            world.ball.vel, world.ball.pos_variance = 0j, WHISTLE_VARIANCE
    if percept.caught_ball:
        world.goalie_holds_ball = world.mode == Mode.FREE_KICK


@inlined
def _size_up_ball(world: World) -> None:
    ball = world.ball
    ball.known = ball.age <= BALL_MEMORY_CYCLES
    ball.distance = math.sqrt(squared(ball.pos - world.me.pos))
    within_reach = ball.distance < kick_reach(world.server, world.kind) - KICK_MARGIN
    ball.kickable = within_reach & (ball.age <= FEEL_MEMORY_CYCLES)


@kernel
def believe_ball(world: World, pos: complex, vel: complex) -> None:
    """Take the word of a mate who is beside it."""
    ball = world.ball
    ball.pos, ball.vel, ball.age = pos, vel, 0
    (ball.pos_variance, ball.vel_variance), ball.covariance = HEARSAY_VARIANCES, 0.0
    _size_up_ball(world)


@inlined
def track_self_and_ball(world: World, percept: Percept) -> None:
    """`world.orders` must still hold what was sent in the last cycle."""
    me, ball = world.me, world.ball
    world.steps += 1
    elapsed, world.updated_at = world.steps - world.updated_at, world.steps
    world.time, world.view_width = percept.time, percept.view_width
    if world.orders.verb == Verb.KICK and ball.kickable:
        ball.vel, variance = allow_for_kick(world)
        ball.vel_variance += variance
    correction = _track_self(world, percept, elapsed)
    for _ in range(elapsed):
        _roll_ball(world)
    _track_mode(world, percept)
    if percept.hit_ball:
        ball.vel *= COLLISION_REBOUND
        (ball.pos_variance, ball.vel_variance), ball.covariance = COLLISION_VARIANCES, 0.0
    if percept.saw:
        face = me.facing * me.gaze
        if ball.distance < CLOSE:
            ball.pos += correction
        if percept.saw_ball:
            _see_ball(world, percept, face)
        elif _should_have_seen_ball(world, face):
            ball.age += BALL_MEMORY_CYCLES
        if not ball_is_live(world.mode) and world.mode != Mode.GOAL_KICK:
            ball.vel = 0j
        world.saw_at = world.steps
    _size_up_ball(world)
