"""Small touches: keeping the ball at the feet and out of rivals' reach."""

import math

from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.reach import rivals_least, shortfalls
from evoleven.agent.rules.physics import kick_reach
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH
from evoleven.agent.rules.vectors import dot, seen_from, squared, unit
from evoleven.base.jit import inlined, kernel

SPOTS = 16


@inlined
def inside(point: complex) -> float:
    """Metres from the nearest line; negative off the pitch."""
    return min(HALF_LENGTH - abs(point.real), HALF_WIDTH - abs(point.imag))


@kernel
def safety(world: World, point: complex) -> float:
    """By how much rivals would miss a ball kept at `point` in the next cycle."""
    cycles = 1.0 + world.insight.tactics.dribble_alertness
    missing = rivals_least(shortfalls(world.insight.runners, point, cycles))
    return min(missing, 3.0 * inside(point))


@kernel
def best_spot(world: World, push: float, shot: complex) -> tuple[complex, float]:
    """The velocity that keeps the ball best, and its `safety`.

    `push` is the most that a kick can add. `shot` is the velocity that the next kick should give.
    """
    me, ball, kind = world.me, world.ball, world.kind
    speed = math.sqrt(squared(shot))
    heading = shot * (1.0 / speed) if speed > 0.0 else me.facing
    centre, nearest = me.pos + me.vel, kind.player_size + world.server.ball_size
    best, best_margin, best_score = centre + me.facing * 0.6 - ball.pos, -1.0, -FAR
    for index in range(2 * SPOTS):
        angle = (index // 2) * (360 / SPOTS) - 180.0
        radius = kick_reach(world.server, kind) - 0.25 if index & 1 else nearest + 0.2
        spot = centre + me.facing * unit(angle) * radius
        velocity = spot - ball.pos
        effort = squared(velocity - ball.vel)
        if effort > push * push:
            continue
        margin = safety(world, spot)
        awkwardness = 0.25 * (abs(angle) / 180.0 + (radius - nearest) / kind.kickable_margin)
        next_push = kind.kick_power_rate * world.server.maxpower * (1.0 - awkwardness)
        roll = seen_from(velocity * world.server.ball_decay, heading)
        fastest = roll.real + math.sqrt(max(0.0, next_push * next_push - roll.imag**2))
        score = min(margin, 0.6) - 0.03 * effort * (index & 1)
        if speed > 0.0:
            score += 1.5 * min(fastest - speed - 0.1, 0.0) - 0.2 * awkwardness
        else:
            score += 0.1 * min(margin, 2.0) - 0.3 * awkwardness - 0.1 * dot(velocity, velocity)
        if score > best_score:
            best, best_margin, best_score = velocity, margin, score
    return best, best_margin
