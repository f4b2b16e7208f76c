"""Kicking the ball as intended, and small touches that keep it at the feet."""

import math

from evoleven.agent.beliefs.reach import Runners, expect_a_kick, rivals_least, shortfalls
from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.rules.command import Command, kick, wait
from evoleven.agent.rules.physics import awkwardness, kick_awkwardness, kick_reach
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH
from evoleven.agent.rules.vectors import direction, length, resized, seen_from, squared, unit
from evoleven.base.jit import inlined, kernel

# Metres
INNER_SPOT = 0.2  # beyond the feet
OUTER_SPOT = 0.25  # inside the reach
IN_FRONT = 0.6
SAFE_MARGIN = 0.6
AMPLE_MARGIN = 2.0
UNDER_PRESSURE = 1.6
LINE_SAFETY = 3.0  # what a metre inside the line is worth, in metres of a rival's shortfall

# What counts for and against a spot, in metres of margin
STRETCH_COST = 0.03
SLOWNESS_COST = 1.5
TEE_AWKWARDNESS_COST = 0.2
AWKWARDNESS_COST = 0.3
ROLLING_COST = 0.1
AMPLE_WORTH = 0.1

SPEED_IN_HAND = 0.1  # metres a cycle
FAST_ENOUGH = 0.8  # of the intended speed; a weaker kick is prepared by a touch first


@inlined
def inside(point: complex) -> float:
    """Metres from the nearest line; negative off the pitch."""
    return min(HALF_LENGTH - abs(point.real), HALF_WIDTH - abs(point.imag))


@kernel
def kick_push(world: World) -> float:
    """The most that a kick now can add to the ball's velocity."""
    offset = seen_from(world.ball.pos - world.me.pos, world.me.facing)
    share = 1.0 - kick_awkwardness(world.server, world.kind, offset)
    return world.kind.kick_power_rate * world.server.maxpower * share


@kernel
def kick_for(world: World, velocity: complex, push: float) -> Command:
    change = seen_from(velocity - world.ball.vel, world.me.facing)
    return kick(min(length(change) / push, 1.0) * world.server.maxpower, direction(change))


@inlined
def _fastest(velocity: complex, heading: complex, push: float) -> float:
    roll = seen_from(velocity, heading)
    return max(0.0, roll.real + math.sqrt(max(0.0, push * push - roll.imag**2)))


@inlined
def fastest_kick(world: World, heading: complex, push: float) -> float:
    """The greatest speed that one kick can give the ball along `heading`."""
    return min(_fastest(world.ball.vel, heading, push), world.server.ball_speed_max)


@inlined
def speed_for(world: World, distance: float, arrival_speed: float) -> float:
    """The speed at which the ball must leave, as far as the ball allows."""
    speed = arrival_speed + distance * (1.0 - world.server.ball_decay)
    return min(speed, world.server.ball_speed_max)


@inlined
def safety(world: World, runners: Runners, point: complex) -> float:
    """By how much rivals would miss a ball kept at `point` in the next cycle."""
    missing = rivals_least(shortfalls(runners, point, 1.0 + world.tactics.dribble_alertness))
    return min(missing, LINE_SAFETY * inside(point))


@kernel
def best_spot(world: World, push: float, shot: complex) -> tuple[complex, float]:
    """The velocity that keeps the ball best, and its `safety`.

    `shot` is the velocity that the next kick should give, or 0 just to shield the ball.
    """
    me, ball, kind, server = world.me, world.ball, world.kind, world.server
    runners, speed, heading = expect_a_kick(world), length(shot), resized(shot, 1.0)
    centre, feet = me.pos + me.vel, kind.player_size + server.ball_size
    best, best_margin, best_score = centre + me.facing * IN_FRONT - ball.pos, -1.0, -FAR
    for index in range(2 * world.budget.shielding_angles):
        angle, is_outer = (index // 2) * (360 / world.budget.shielding_angles) - 180.0, index & 1
        radius = kick_reach(server, kind) - OUTER_SPOT if is_outer else feet + INNER_SPOT
        spot = centre + me.facing * unit(angle) * radius
        velocity = spot - ball.pos
        effort = squared(velocity - ball.vel)
        if effort > push * push:
            continue
        margin, awkward = safety(world, runners, spot), awkwardness(kind, angle, radius - feet)
        score = min(margin, SAFE_MARGIN) - STRETCH_COST * effort * is_outer
        if speed > 0.0:
            next_push = kind.kick_power_rate * server.maxpower * (1.0 - awkward)
            spare = _fastest(velocity * server.ball_decay, heading, next_push) - speed
            score += SLOWNESS_COST * min(spare - SPEED_IN_HAND, 0.0)
            score -= TEE_AWKWARDNESS_COST * awkward
        else:
            score += AMPLE_WORTH * min(margin, AMPLE_MARGIN) - AWKWARDNESS_COST * awkward
            score -= ROLLING_COST * squared(velocity)
        if score > best_score:
            best, best_margin, best_score = velocity, margin, score
    return best, best_margin


@kernel
def tee_up(world: World, shot: complex, push: float) -> Command:
    """Put the ball where the next kick can give it the velocity `shot`."""
    world.plan.teed_up_at = world.steps
    return kick_for(world, best_spot(world, push, shot)[0], push)


@kernel
def kick_to(world: World, point: complex, arrival_speed: float = 1.0) -> Command:
    """Kick the ball so that it reaches a point at a speed, in two touches if need be."""
    if not world.ball.kickable:
        return wait()
    path, push = point - world.ball.pos, kick_push(world)
    heading, speed = resized(path, 1.0), speed_for(world, length(path), arrival_speed)
    fastest = fastest_kick(world, heading, push)
    hurried = world.rival_gap < UNDER_PRESSURE or world.steps - world.plan.teed_up_at <= 1
    if fastest < FAST_ENOUGH * speed and not hurried:
        return tee_up(world, heading * speed, push)
    return kick_for(world, heading * min(speed, fastest), push)
