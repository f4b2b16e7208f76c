"""Turning, running and intercepting."""

import numpy as np

from evoleven.agent.beliefs.world import World
from evoleven.agent.rules.command import Command, dash, turn, wait
from evoleven.agent.rules.physics import dash_rate, kick_reach, turn_inertia
from evoleven.agent.rules.pitch import HALF_LENGTH
from evoleven.agent.rules.vectors import clamp, direction, length, seen_from, squared
from evoleven.agent.sense.percept import SLOTS
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import bits, lanes, lowest_bit, sqrt, where

RIVAL_GOAL = complex(HALF_LENGTH, 0.0)
LOOK_STEP = 15.0
SEARCH_TURN = 50.0  # for hand-coded players, who need not keep to the paper's step
# A target this many metres aside for each metre ahead needs no turn.
STRAIGHT_ENOUGH = 0.25
SIDESTEP_DISTANCE = 2.0
STAMINA_MARGIN = 150.0  # covers the dashes that a resting player repeats
JOG_POWER = 33.0  # less than any player recovers
HOME_TOLERANCE = 1.5
# Where to have the ball when it arrives: clear of the feet, and well within reach.
TRAP_DISTANCE = 0.65
INTERCEPT_TIMES = np.array([*range(1, 17), 18, 20, 23, 26, 30, 35, 42, 50], np.float32)


@inlined
def affordable_power(world: World, power: float) -> float:
    """Stay above the stamina at which recovery and effort are lost for the rest of the half."""
    floor = world.server.recover_dec_thr * world.server.stamina_max + STAMINA_MARGIN
    return clamp(world.me.spare_stamina - floor, 0.0, power)


@inlined
def top_speed(world: World) -> float:
    kind = world.kind
    thrust = world.server.max_dash_power * kind.dash_power_rate * world.me.effort
    return min(thrust / (1.0 - kind.player_decay), kind.player_speed_max)


@inlined
def resting_place(world: World) -> complex:
    """Where the player would glide to."""
    return world.me.pos + world.me.vel * (1.0 / (1.0 - world.kind.player_decay))


@inlined
def turn_by(world: World, angle: float) -> Command:
    moment = angle * turn_inertia(world.kind, length(world.me.vel))
    return turn(clamp(moment, -world.server.maxmoment, world.server.maxmoment))


@kernel
def face(world: World, point: complex) -> Command:
    """Turn the body to a point."""
    me = world.me
    return turn_by(world, direction(seen_from(point - me.pos - me.vel, me.facing)))


@kernel
def sidestep(world: World, offset: complex, distance: float, power: float) -> Command:
    """Without turning, dash `distance` towards `offset` from the body, with at most `power`."""
    angle = direction(offset)
    rate = world.me.effort * world.kind.dash_power_rate * dash_rate(world.server, angle)
    return dash(affordable_power(world, min(power, distance / rate)), angle)


@kernel
def go_to(world: World, point: complex, tolerance: float = 0.5, power: float = 100.0) -> Command:
    """Run to within `tolerance` metres of a point, and wait there."""
    offset = seen_from(point - resting_place(world), world.me.facing)
    if squared(offset) <= tolerance * tolerance:
        return wait()
    if offset.real > 0.0 and abs(offset.imag) <= max(tolerance, STRAIGHT_ENOUGH * offset.real):
        return dash(affordable_power(world, power))
    if squared(offset) < SIDESTEP_DISTANCE**2:
        return sidestep(world, offset, length(offset) * (1.0 - world.kind.player_decay), power)
    return turn_by(world, direction(offset))


@kernel
def look_around(world: World) -> Command:
    """Turn 15 degrees to the right."""
    return turn_by(world, LOOK_STEP)


@kernel
def look_for_ball(world: World) -> Command:
    """Face the ball if its place is known, or else look around."""
    if not world.ball.known:
        return look_around(world)
    offset = seen_from(world.ball.pos - world.me.pos, world.me.facing)
    if abs(offset.imag) < 0.1 * offset.real:
        return wait()
    return face(world, world.ball.pos + world.ball.vel)


@kernel
def take_position(world: World, point: complex) -> Command:
    """Go to a point without spending the stamina that the ball may need, then watch the ball."""
    gap = squared(point - world.me.pos)
    tolerance = HOME_TOLERANCE + 0.06 * world.ball.distance * world.ball.known
    if gap < tolerance * tolerance:
        offset = seen_from(world.ball.pos - world.me.pos, world.me.facing)
        watching = not world.ball.known or offset.real > abs(offset.imag)
        return wait() if watching else face(world, world.ball.pos)
    fresh = world.me.spare_stamina > world.tuning.stamina_floor
    power = world.server.max_dash_power if fresh else JOG_POWER
    return go_to(world, point, 0.5 * tolerance, power)


@kernel
def go_back(world: World) -> Command:
    """Return to the formation's required position."""
    return take_position(world, world.home)


@kernel
def meeting_point(world: World, reach: float) -> tuple[complex, float]:
    """Where the player can first come within `reach` of the ball, and in how many cycles."""
    me, ball, decay = world.me, world.ball, world.kind.player_decay
    if world.roll_decay != world.server.ball_decay:
        world.roll_decay = rate = world.server.ball_decay
        for slot in range(SLOTS):
            world.roll[slot] = (1.0 - rate ** float(INTERCEPT_TIMES[slot])) / (1.0 - rate)
    start = seen_from(ball.pos - resting_place(world), me.facing)
    heading, roll = seen_from(ball.vel, me.facing), lanes(world.roll)
    ahead, aside = roll * heading.real + start.real, abs(roll * heading.imag + start.imag)
    straight = (ahead > 0.0) & ((aside < 0.7 * reach) | (aside < ahead * STRAIGHT_ENOUGH))
    dashes = lanes(INTERCEPT_TIMES) - where(straight, 0.0, where(ahead > 0.0, 1.0, 1.5))
    run = (dashes - decay / (1.0 - decay)) * top_speed(world)
    feasible = sqrt(ahead * ahead + aside * aside) < where(run > 0.0, run, 0.0) + reach
    slot = lowest_bit(bits(feasible) | 1 << SLOTS - 1)
    return ball.pos + ball.vel * float(world.roll[slot]), float(INTERCEPT_TIMES[slot])


@kernel
def meet_ball(world: World, reach: float) -> Command:
    me, ball = world.me, world.ball
    offset = seen_from(ball.pos + ball.vel - me.pos - me.vel, me.facing)
    gap = length(offset)
    if gap < reach - 0.2:
        return wait()
    if gap < reach + 1.0:
        step = sidestep(world, offset, gap - TRAP_DISTANCE, world.server.max_dash_power)
        rate = me.effort * world.kind.dash_power_rate * dash_rate(world.server, step.angle)
        if gap - step.power * rate < reach - 0.08:
            return step
    point, _ = meeting_point(world, reach - 0.15)
    return go_to(world, point, 0.55 * reach, world.server.max_dash_power)


@kernel
def intercept(world: World) -> Command:
    """Run to where the ball can first be reached. Waits if the ball's place is not known."""
    if not world.ball.known:
        return wait()
    return meet_ball(world, kick_reach(world.server, world.kind))
