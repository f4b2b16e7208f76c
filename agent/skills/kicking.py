"""Kicking the ball as intended, shooting, clearing and driving. Without the ball, these wait."""

import math

from evoleven.agent.beliefs.crowd import lane_margin, nearest_rival
from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.rules.command import Command, dash, kick, wait
from evoleven.agent.rules.physics import kick_awkwardness, kick_reach
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH
from evoleven.agent.rules.vectors import (
    capped,
    clamp,
    direction,
    dot,
    length,
    resized,
    seen_from,
    unit,
)
from evoleven.agent.skills.running import (
    RIVAL_GOAL,
    TRAP_DISTANCE,
    affordable_power,
    resting_place,
    top_speed,
    turn_by,
)
from evoleven.base.jit import inlined, kernel

# A kick that cannot reach this share of the intended speed is prepared by a touch first.
FAST_ENOUGH = 0.8
UNDER_PRESSURE = 1.6
SHOT_TARGETS = 7
CLEARING_DISTANCE = 35.0
FAN_STEP = 22.0
DRIVE_ALIGNMENT = 0.9  # a cosine


@kernel
def kick_rate(world: World) -> float:
    offset = seen_from(world.ball.pos - world.me.pos, world.me.facing)
    return world.kind.kick_power_rate * (1.0 - kick_awkwardness(world.server, world.kind, offset))


@kernel
def kick_for(world: World, velocity: complex, rate: float) -> Command:
    push = seen_from(velocity - world.ball.vel, world.me.facing)
    return kick(min(length(push) / rate, world.server.maxpower), direction(push))


@inlined
def fastest_kick(world: World, heading: complex, rate: float) -> float:
    """The greatest speed that one kick can give the ball along `heading`."""
    vel, push = seen_from(world.ball.vel, heading), rate * world.server.maxpower
    return max(0.0, vel.real + math.sqrt(max(0.0, push * push - vel.imag**2)))


@kernel
def _tee_up(world: World, heading: complex, rate: float) -> Command:
    """Bring the ball to the player's feet, on the side of `heading`."""
    me = world.me
    world.teed_up_at = world.steps
    place = me.pos + me.vel + resized(heading + 0.5 * me.facing, TRAP_DISTANCE)
    return kick_for(world, place - world.ball.pos, rate)


@kernel
def kick_along(world: World, heading: complex, speed: float, at_once: bool) -> Command:
    """Send the ball along a unit vector, in two touches if one is too weak and there is time."""
    if not world.ball.kickable:
        return wait()
    rate, speed = kick_rate(world), min(speed, world.server.ball_speed_max)
    fastest = fastest_kick(world, heading, rate)
    hurried = at_once or world.rival_gap < UNDER_PRESSURE or world.steps - world.teed_up_at <= 1
    if fastest < FAST_ENOUGH * speed and not hurried:
        return _tee_up(world, heading, rate)
    return kick_for(world, heading * min(speed, fastest), rate)


@inlined
def speed_for(world: World, distance: float, arrival_speed: float) -> float:
    """The speed at which the ball must leave, as far as the ball allows."""
    speed = arrival_speed + distance * (1.0 - world.server.ball_decay)
    return min(speed, world.server.ball_speed_max)


@kernel
def kick_to(world: World, point: complex, arrival_speed: float = 1.0) -> Command:
    """Kick the ball so that it reaches a point at a speed, in metres a cycle."""
    path = point - world.ball.pos
    speed = speed_for(world, length(path), arrival_speed)
    return kick_along(world, resized(path, 1.0), speed, False)


@kernel
def shoot(world: World) -> Command:
    """Kick at full power for the part of the goal that rivals cover least."""
    ball, speed = world.ball, world.server.ball_speed_max
    if not ball.kickable:
        return wait()
    # The farther the shot, the more the ball wanders, so the farther inside the posts to aim.
    edge = max(0.0, world.server.goal_width / 2 - 0.5 - 0.05 * length(RIVAL_GOAL - ball.pos))
    best, best_margin = 1 + 0j, -FAR
    for target in range(SHOT_TARGETS):
        y = edge * (2 * target / (SHOT_TARGETS - 1) - 1)
        path = complex(HALF_LENGTH, y) - ball.pos
        heading, distance = resized(path, 1.0), min(length(path), CLEARING_DISTANCE)
        margin = min(lane_margin(world, heading, 0.85 * speed, distance), 2.0) - 0.02 * abs(y)
        if margin > best_margin:
            best, best_margin = heading, margin
    return kick_along(world, best, speed, False)


@inlined
def _overrun(point: complex, margin: float) -> float:
    """How far a point is outside the pitch, once that is shrunk by `margin`."""
    return max(0.0, max(abs(point.real) - HALF_LENGTH, abs(point.imag) - HALF_WIDTH) + margin)


@kernel
def clearing_heading(world: World) -> complex:
    best, best_score = 1 + 0j, -FAR
    for step in range(-3, 4):
        heading = unit(FAN_STEP * step)
        margin = lane_margin(world, heading, 0.85 * world.server.ball_speed_max, 15.0)
        landing = world.ball.pos + heading * CLEARING_DISTANCE
        score = min(margin, 1.5) + 2.0 * heading.real - 0.15 * _overrun(landing, 0.0)
        if score > best_score:
            best, best_score = heading, score
    return best


@kernel
def kick_out(world: World) -> Command:
    """Kick as far from our goal as possible, past the rivals and within the lines if it can."""
    if not world.ball.kickable:
        return wait()
    return kick_along(world, clearing_heading(world), world.server.ball_speed_max, False)


@kernel
def _driving_heading(world: World) -> tuple[complex, float]:
    """The way to the goal that has room, and how much."""
    me = world.me
    # Wide players run down the wing, and cut in near the goal.
    funnel = clamp((RIVAL_GOAL.real - me.pos.real - 8.0) / 25.0, 0.0, 0.8)
    to_goal = resized(complex(RIVAL_GOAL.real, funnel * me.pos.imag) - me.pos, 1.0)
    best, best_room, best_score = to_goal, 0.0, -FAR
    for step in range(-4, 5):
        heading = to_goal * unit(FAN_STEP * step) if step < 4 else me.facing
        ahead = me.pos + heading * 4.0
        room = min(length(nearest_rival(world, ahead) - ahead), 6.0)
        score = room + 5.0 * dot(heading, to_goal) - 2.0 * _overrun(ahead, 1.0) + 0.8 * (step == 4)
        if score > best_score:
            best, best_room, best_score = heading, room, score
    return best, best_room


@kernel
def drive(world: World) -> Command:
    """Take the ball towards the rival goal, pushing it a few strides ahead into free space."""
    me, ball, decay = world.me, world.ball, world.server.ball_decay
    if not ball.kickable:
        return wait()
    heading, room = _driving_heading(world)
    rate, reach = kick_rate(world), kick_reach(world.server, world.kind)
    next_offset = ball.pos + ball.vel - me.pos - me.vel
    aligned = dot(heading, me.facing) > DRIVE_ALIGNMENT
    if not aligned and length(next_offset) < reach - 0.2 and world.rival_gap > UNDER_PRESSURE:
        return turn_by(world, direction(seen_from(heading, me.facing)))
    ahead, roll = seen_from(next_offset, me.facing), seen_from(ball.vel, me.facing)
    if aligned and ahead.real > 1.0 and abs(ahead.imag + 2.0 * roll.imag) < 0.6 and roll.real > 0.4:
        return dash(affordable_power(world, world.server.max_dash_power))
    cycles = min(world.tuning.drive_cycles, max(2.0, room))
    dashes = cycles - 1.0 - (not aligned)
    glide = world.kind.player_decay / (1.0 - world.kind.player_decay)
    run = max(0.0, dashes - glide) * top_speed(world)
    point = resting_place(world) + (me.facing if aligned else heading) * (run + 0.8)
    velocity = (point - ball.pos) * ((1.0 - decay) / (1.0 - decay**cycles))
    if length(ball.pos + velocity - me.pos - me.vel) < TRAP_DISTANCE - 0.15:
        return _tee_up(world, heading, rate)
    return kick_for(world, capped(velocity, world.server.ball_speed_max), rate)
