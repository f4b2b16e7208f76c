"""The head: how wide to see, and where to look."""

import numpy as np

from evoleven.agent.beliefs.world import World
from evoleven.agent.rules.command import Verb
from evoleven.agent.rules.physics import turn_inertia
from evoleven.agent.rules.vectors import clamp, direction, length, seen_from, squared, unit, wrap
from evoleven.agent.sense.percept import DEGREES_PER_VIEW_WIDTH, NARROW, WIDE
from evoleven.base.jit import inlined

NARROW_WITHIN = 4.0
NORMAL_WITHIN = 16.0
# Beyond this, a player who runs or waits has no cause to think again before the next sight.
RESTING_BEYOND = 7.0
# The ball is felt this close wherever the head points, which frees it to look for players.
FELT_WITHIN = 2.0
EDGE_MARGIN = 25.0
SPINNING = 40.0
SCAN = np.array([0.0, 55.0, 0.0, -55.0, 90.0, -90.0])


@inlined
def _wanted_neck(world: World, view_width: int) -> float:
    me, ball, orders = world.me, world.ball, world.orders
    if not ball.known:
        # A spinning body sweeps the pitch by itself, and a swinging neck could just undo that.
        spinning = orders.verb == Verb.TURN and abs(orders.angle) > SPINNING
        return 0.0 if spinning else world.server.maxneckang * (1 - 2 * (world.sights & 1))
    offset = ball.pos + ball.vel - me.pos - me.vel
    if squared(offset) < FELT_WITHIN**2 and squared(ball.vel) < 1.0 and world.number != 1:
        return SCAN[world.sights % len(SCAN)]
    if orders.verb == Verb.KICK:
        return orders.angle
    angle = direction(seen_from(offset, me.facing))
    if orders.verb == Verb.TURN:
        angle = wrap(angle - orders.angle / turn_inertia(world.kind, length(me.vel)))
    # Keep the ball near one edge of the cone and then the other, to see more of the pitch.
    glance = DEGREES_PER_VIEW_WIDTH / 2 * view_width - EDGE_MARGIN
    return angle + (glance if world.sights & 1 else -glance)


@inlined
def direct_gaze(world: World) -> None:
    """Complete the orders. The neck turns only for the next sight, since nothing else needs it."""
    me, ball, orders = world.me, world.ball, world.orders
    distance = ball.distance * (0.5 if world.number == 1 else 1.0)
    view_width = NARROW + (distance > NARROW_WITHIN) + (distance > NORMAL_WITHIN)
    orders.view_width, orders.neck_turn = view_width if ball.known else WIDE, 0.0
    steady = orders.verb == Verb.WAIT or (orders.verb == Verb.DASH and orders.angle == 0.0)
    world.resting = steady and distance > RESTING_BEYOND
    if world.resting or world.steps + 1 - world.saw_at >= orders.view_width:
        limit = world.server.maxneckang
        neck = clamp(_wanted_neck(world, orders.view_width), -limit, limit)
        orders.neck_turn = np.trunc(neck - me.neck)
        me.neck += orders.neck_turn
        me.gaze = unit(me.neck)
