"""The player's own quickest way to the ball.

The ball is followed cycle by cycle in the body's frame, less the player's own glide. At each cycle
there are three ways to have it in reach: to be there already, to dash in one direction without
turning, or to turn and then dash. The first cycle in which one of them works is the answer. The
reach counted on shrinks with time and speed, since the ball wanders.
"""

import math

from evoleven.agent.beliefs.world import FAR, TOO_LATE, World, ball_after
from evoleven.agent.rules.command import Command, dash, wait
from evoleven.agent.rules.physics import dash_rate, kick_reach
from evoleven.agent.rules.vectors import direction, length, resized, seen_from
from evoleven.agent.skills.running import (
    RIVAL_GOAL,
    affordable_power,
    face,
    face_along,
    go_to,
    steer,
    thrust,
    widest_turn,
    widest_veer,
)
from evoleven.base.jit import inlined, kernel

# Metres
AT_THE_FEET = 0.5
CENTRED = 0.75
LEAST_WANDER = 0.06
WANDER_A_CYCLE = 0.02
MOST_WANDER = 0.35
DASH_PREFERENCE = 0.3  # since a turn is noisy
TIME_IN_HAND = 0.1

# Degrees
NEARLY_AHEAD = 20.0
DEAD_AHEAD = 15.0
TURN_SLACK = 10.0
NO_GAIN_IN_VEERING = 103.0

SIDESTEPS = 7  # beyond so many cycles, turning is always quicker
LAST_STEPS = 2
SKIRTING = 0.9  # of the reach, at which the ball may be taken from the side
GOAL_PULL = 1.2  # on the way that a receiver faces, against the ball's 1


@kernel
def _without_turning(
    world: World, offset: complex, reach: float, run: float
) -> tuple[float, float]:
    """The metres of `run` to spare on the best straight dash to within `reach`, and its angle."""
    best, best_angle = -FAR, 0.0
    aside = math.copysign(min(abs(offset.imag), SKIRTING * reach), offset.imag)
    along = math.copysign(math.sqrt(reach * reach - aside * aside), offset.real)
    direct, skirting = resized(offset, reach), complex(along, aside)
    for edge in (direct, skirting, resized(direct + skirting, reach)):
        angle = direction(offset - edge)
        spare = run - length(offset - edge) / dash_rate(world.server, angle)
        if spare > best:
            best, best_angle = spare, angle
    return best, best_angle


@inlined
def _run_with_turning(world: World, angle: float, cycles: int, push: float) -> float:
    """How far the player gets at `angle` from the body, in `cycles` that begin by steering."""
    by_veer = widest_veer(world, push)
    widest = max(by_veer, widest_turn(world, length(world.me.vel)))
    if angle > widest + TURN_SLACK:
        angle, cycles = angle - widest, cycles - 1
    if cycles < 2:
        return 0.0
    share = (angle < by_veer) * max(0.0, 1.0 - angle / NO_GAIN_IN_VEERING)
    return push * (world.sprint[cycles - 1] + share * world.glide[cycles])


@inlined
def _dash_short(world: World, gap: float, angle: float, glide: float) -> Command:
    """No harder than brings a ball that is `gap` away to the feet."""
    share = min(1.0, (gap - AT_THE_FEET) / (thrust(world) * dash_rate(world.server, angle) * glide))
    return dash(affordable_power(world, share * world.server.max_dash_power), angle)


@kernel
def _settle(world: World, offset: complex, cycles: int, glide: float) -> Command:
    """The ball is coming within reach. Centre it, or else face the way that play will go."""
    if length(offset) > CENTRED:
        return _dash_short(world, length(offset), direction(offset), glide)
    if world.number == 1:
        return wait()
    if cycles == 1:
        return face(world, RIVAL_GOAL)
    to_ball, to_goal = world.ball.pos - world.me.pos, RIVAL_GOAL - world.me.pos
    return face_along(world, resized(to_ball, 1.0) + resized(to_goal, GOAL_PULL))


@kernel
def quickest(world: World, reach: float, limit: int) -> tuple[int, Command]:
    """The fewest cycles, up to `limit`, in which to have the ball in reach, and the first step."""
    me, ball, kind, server = world.me, world.ball, world.kind, world.server
    push, speed = thrust(world), length(ball.vel)
    if ball.distance > speed * world.roll[limit] + limit * kind.player_speed_max + reach:
        return TOO_LATE, wait()
    pos, vel = seen_from(ball.pos - me.pos, me.facing), seen_from(ball.vel, me.facing)
    drift = seen_from(me.vel, me.facing)
    cycles, closing = 0, 1.0 / (speed + kind.player_speed_max)
    while cycles < limit:
        cycles += 1
        glide, run = world.glide[cycles], push * world.sprint[cycles]
        offset = pos + vel * world.roll[cycles] - drift * glide
        sure = reach - min(LEAST_WANDER + WANDER_A_CYCLE * cycles * (1.0 + speed), MOST_WANDER)
        gap = length(offset)
        if gap > run + sure:
            cycles += int((gap - run - sure) * closing)
            continue
        if gap < sure:
            return cycles, _settle(world, offset, cycles, glide)
        angle = direction(offset)
        spare_by_turning = _run_with_turning(world, abs(angle), cycles, push) - gap + sure
        if cycles <= SIDESTEPS or abs(angle) < NEARLY_AHEAD:
            spare, heading = _without_turning(world, offset, sure, run)
            if spare >= max(0.0, spare_by_turning - DASH_PREFERENCE):
                unhurried = run * dash_rate(server, angle) > gap - sure + TIME_IN_HAND
                aims_at_ball = unhurried and (cycles <= LAST_STEPS or abs(angle) > DEAD_AHEAD)
                return cycles, _dash_short(world, gap, angle if aims_at_ball else heading, glide)
        if spare_by_turning >= 0.0:
            return cycles, steer(world, angle, server.max_dash_power)
    return TOO_LATE, wait()


@kernel
def chase(world: World) -> Command:
    """Get to the ball as soon as possible."""
    race = world.race
    if 0 < race.mine < TOO_LATE:
        return Command(race.verb, race.power, race.angle, race.place)
    cycles, command = quickest(world, kick_reach(world.server, world.kind), TOO_LATE - 1)
    if cycles < TOO_LATE:
        return command
    return go_to(world, ball_after(world, TOO_LATE), 1.0, world.server.max_dash_power)
