"""Turning and running.

A runner changes course by a `veer`: the inner leg pushes to the side, so the body swings round
while it still gains speed. Unlike a plain turn, that is no harder at speed. A plain turn is kept
for standing, and for angles too wide for the legs.
"""

import math

from evoleven.agent.beliefs.world import World
from evoleven.agent.rules.command import Command, dash, turn, veer, wait
from evoleven.agent.rules.physics import dash_push, dash_rate, leg_push, stride_turn, turn_inertia
from evoleven.agent.rules.pitch import HALF_LENGTH
from evoleven.agent.rules.vectors import clamp, direction, length, seen_from, squared
from evoleven.base.jit import inlined, kernel

RIVAL_GOAL = complex(HALF_LENGTH, 0.0)
OWN_GOAL = -RIVAL_GOAL
LOOK_STEP = 15.0  # degrees
SPIN = 100.0  # for hand-coded players, who need not keep to the paper's step
# A target this many metres aside for each metre ahead needs no turn.
STRAIGHT_ENOUGH = 0.25
FACING_ENOUGH = 0.1
SIDESTEP_DISTANCE = 2.0
# Covers the dashes that a resting player repeats, which are more far from the ball
STAMINA_MARGIN = 150.0
MARGIN_A_METRE = 20.0
WIDEST_MARGIN = 500.0
# The inner leg's angle, for each share of its forward push that it gives up: to all, and beyond
LEG_ANGLE_TO_THE_SIDE = 90.0
LEG_ANGLE_BEHIND = 120.0


@inlined
def affordable_power(world: World, power: float) -> float:
    """Stay above the stamina at which recovery and effort are lost for the rest of the half."""
    margin = min(STAMINA_MARGIN + MARGIN_A_METRE * world.ball.distance, WIDEST_MARGIN)
    floor = world.server.recover_dec_thr * world.server.stamina_max + margin
    return clamp(world.me.spare_stamina - floor, 0.0, power)


@inlined
def thrust(world: World) -> float:
    """The acceleration of a full dash ahead."""
    return dash_push(world.kind, world.me.effort, world.server.max_dash_power)


@inlined
def resting_place(world: World) -> complex:
    """Where the player would glide to."""
    return world.me.pos + world.me.vel * (1.0 / (1.0 - world.kind.player_decay))


@inlined
def turn_by(world: World, angle: float) -> Command:
    moment = angle * turn_inertia(world.kind, length(world.me.vel))
    return turn(clamp(moment, -world.server.maxmoment, world.server.maxmoment))


@inlined
def widest_turn(world: World, speed: float) -> float:
    return world.server.maxmoment / turn_inertia(world.kind, speed)


@inlined
def widest_veer(world: World, push: float) -> float:
    """In degrees, for a dash whose acceleration would be `push`."""
    return world.budget.veers * stride_turn(world.kind, push * (1.0 + world.server.back_dash_rate))


@inlined
def _leg_angle(world: World, angle: float, push: float) -> float:
    given_up = abs(angle) / stride_turn(world.kind, push)
    behind = max(0.0, given_up - 1.0)
    leg_angle = LEG_ANGLE_TO_THE_SIDE * (given_up - behind) + LEG_ANGLE_BEHIND * behind
    return math.copysign(min(leg_angle, 180.0), angle)


@inlined
def veer_push(world: World, angle: float, push: float) -> complex:
    """The acceleration, from the body, while it veers by `angle`."""
    return (leg_push(world.server, _leg_angle(world, angle, push)) + 1.0) * (push / 2)


@inlined
def _change_course(world: World, angle: float, power: float) -> tuple[Command, bool]:
    """The first step, and whether the run then goes straight on."""
    push = dash_push(world.kind, world.me.effort, power)
    widest = widest_veer(world, push)
    if abs(angle) >= widest and widest <= widest_turn(world, length(world.me.vel)):
        return turn_by(world, angle), True
    return veer(power, _leg_angle(world, clamp(angle, -widest, widest), push)), abs(angle) < widest


@kernel
def steer(world: World, angle: float, power: float) -> Command:
    """Begin a run at `angle` from the body."""
    return _change_course(world, angle, affordable_power(world, power))[0]


@kernel
def face(world: World, point: complex) -> Command:
    """Turn the body to a point."""
    me = world.me
    return turn_by(world, direction(seen_from(point - me.pos - me.vel, me.facing)))


@inlined
def face_along(world: World, heading: complex) -> Command:
    return turn_by(world, direction(seen_from(heading, world.me.facing)))


@kernel
def sidestep(world: World, offset: complex, distance: float, power: float) -> Command:
    """Without turning, dash `distance` towards `offset` from the body, with at most `power`."""
    angle = direction(offset)
    rate = dash_push(world.kind, world.me.effort, dash_rate(world.server, angle))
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
    power = affordable_power(world, power)
    command, is_done = _change_course(world, direction(offset), power)
    if is_done:
        world.after_turn = power
    return command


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
    if abs(offset.imag) < FACING_ENOUGH * offset.real:
        return wait()
    return face(world, world.ball.pos + world.ball.vel)


@kernel
def search(world: World) -> Command:
    """Spin, to find a lost ball quickly."""
    return turn_by(world, SPIN)
