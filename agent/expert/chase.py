"""The player's own quickest way to the ball."""

import math

from evoleven.agent.beliefs.world import World
from evoleven.agent.expert.state import TOO_LATE
from evoleven.agent.rules.command import Command, dash, wait
from evoleven.agent.rules.physics import dash_rate, kick_reach, turn_inertia
from evoleven.agent.rules.vectors import direction, length, resized, seen_from, squared
from evoleven.agent.skills.running import RIVAL_GOAL, affordable_power, face, go_to, turn_by
from evoleven.base.jit import inlined, kernel

AT_THE_FEET = 0.6
SIDESTEPS = 7  # beyond so many cycles, turning is always quicker


@inlined
def thrust(world: World) -> float:
    """The acceleration of a full dash ahead."""
    return world.server.max_dash_power * world.kind.dash_power_rate * world.me.effort


@kernel
def _without_turning(
    world: World, offset: complex, reach: float, run: float
) -> tuple[float, float]:
    """The share of `run` to spare on the best straight dash to within `reach`, and its angle."""
    best, best_angle = -1e3, 0.0
    aside = math.copysign(min(abs(offset.imag), 0.9 * reach), offset.imag)
    along = math.copysign(math.sqrt(reach * reach - aside * aside), offset.real)
    direct, skirting = resized(offset, reach), complex(along, aside)
    for edge in (direct, skirting, resized(direct + skirting, reach)):
        angle = direction(offset - edge)
        spare = run - length(offset - edge) / dash_rate(world.server, angle)
        if spare > best:
            best, best_angle = spare, angle
    return best, best_angle


@kernel
def _settle(world: World, offset: complex, cycles: int, glide: float) -> Command:
    """The ball is coming within reach. Centre it, or else face the way that play will go."""
    gap, angle = length(offset), direction(offset)
    if gap > AT_THE_FEET + 0.15:
        rate = thrust(world) * dash_rate(world.server, angle) * glide
        share = min(1.0, (gap - AT_THE_FEET + 0.1) / rate)
        return dash(affordable_power(world, share * world.server.max_dash_power), angle)
    to_ball, to_goal = world.ball.pos - world.me.pos, RIVAL_GOAL - world.me.pos
    if cycles == 1 or world.number == 1:
        return wait() if world.number == 1 else face(world, RIVAL_GOAL)
    return face(world, world.me.pos + 5.0 * (resized(to_ball, 1.0) + resized(to_goal, 1.2)))


@kernel
def quickest(world: World, reach: float, limit: int) -> tuple[int, Command]:
    """The fewest cycles, up to `limit`, in which to have the ball in reach, and the first step."""
    me, ball, kind, server = world.me, world.ball, world.kind, world.server
    if ball.distance > limit * (length(ball.vel) + kind.player_speed_max) + reach:
        return TOO_LATE, wait()
    pos, vel = seen_from(ball.pos - me.pos, me.facing), seen_from(ball.vel, me.facing)
    drift, push, speed = seen_from(me.vel, me.facing), thrust(world), length(ball.vel)
    widest_turn = server.maxmoment / turn_inertia(kind, length(me.vel))
    glide = run = run_but_one = 0.0
    for cycles in range(1, limit + 1):
        pos, vel = pos + vel, vel * server.ball_decay
        glide = 1.0 + kind.player_decay * glide
        run, run_but_one, run_but_two = run + push * glide, run, run_but_one
        offset = pos - drift * glide
        sure = reach - min(0.06 + 0.02 * cycles * (1.0 + speed), 0.35)
        if squared(offset) > (run + sure) ** 2:
            continue
        gap = length(offset)
        if gap < sure:
            return cycles, _settle(world, offset, cycles, glide)
        angle, spare, heading = direction(offset), -1.0, 0.0
        if cycles <= SIDESTEPS or abs(angle) < 20.0:
            spare, heading = _without_turning(world, offset, sure, run)
        turned = (run_but_one if abs(angle) < widest_turn + 10.0 else run_but_two) - gap + sure
        if spare >= max(0.0, turned - 0.3):
            # With time in hand, aim the dash at the ball itself, and stop short of hitting it.
            direct = run * dash_rate(server, angle)
            if direct > gap - sure + 0.1 and (cycles <= 2 or abs(angle) > 15.0):
                heading = angle
            full = push * dash_rate(server, heading) * glide
            share = min(1.0, (gap - AT_THE_FEET + 0.1) / full)
            return cycles, dash(affordable_power(world, share * server.max_dash_power), heading)
        if turned >= 0.0:
            return cycles, turn_by(world, angle)
    return TOO_LATE, wait()


@kernel
def chase(world: World) -> Command:
    """Get to the ball as soon as possible."""
    cycles, command = quickest(world, kick_reach(world.server, world.kind), TOO_LATE - 1)
    if cycles < TOO_LATE:
        return command
    rest = world.ball.pos + world.ball.vel / (1.0 - world.server.ball_decay)
    return go_to(world, rest, 1.0, world.server.max_dash_power)
