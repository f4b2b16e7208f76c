"""The expert goalie, in open play."""

import math

from evoleven.agent.beliefs.world import World
from evoleven.agent.expert.chase import quickest
from evoleven.agent.expert.defence import best_tackle, crosses_goal, tackle_odds
from evoleven.agent.expert.on_ball import carry_out
from evoleven.agent.expert.state import TOO_LATE
from evoleven.agent.expert.talk import mate_played_last
from evoleven.agent.rules.command import Command, catch
from evoleven.agent.rules.physics import catch_lengths, kick_reach, rolled
from evoleven.agent.rules.pitch import HALF_LENGTH
from evoleven.agent.rules.vectors import clamp, direction, seen_from
from evoleven.agent.skills.goalie import guard_line, in_own_area, last_chance
from evoleven.base.jit import inlined, kernel

SWEEPS_WITHIN = 30  # cycles


@inlined
def _catching_angle(world: World, sure: float) -> tuple[bool, float]:
    """The hands cover a rectangle, whose corners reach a little farther than its middle."""
    ball, server = world.ball, world.server
    angle = direction(seen_from(ball.pos - world.me.pos, world.me.facing))
    half_width = server.catchable_area_w / 2 - 0.05
    leeway = math.degrees(math.asin(min(1.0, half_width / (ball.distance + 1e-6))))
    if ball.distance > sure - 0.05:
        angle -= math.copysign(leeway, angle)
        leeway = 0.0
    held = (
        ball.distance**2 < sure**2 + half_width**2 and abs(angle) <= server.max_catch_angle + leeway
    )
    return held, clamp(angle, -server.max_catch_angle, server.max_catch_angle)


@inlined
def guard(world: World) -> Command:
    insight = world.insight
    ball = insight.race.contact if insight.race.rival <= 6 else world.ball.pos + world.ball.vel
    return guard_line(world, ball, insight.tactics.goalie_depth - HALF_LENGTH)


@kernel
def keep_goal(world: World) -> Command:
    ball, server, race = world.ball, world.server, world.insight.race
    sure, _ = catch_lengths(server, world.kind)
    danger = crosses_goal(world, ball.vel, -HALF_LENGTH, 1.5)
    # Catching a mate's pass is an offence, but a lesser evil than a goal.
    may_catch = not mate_played_last(world) or (danger and not ball.kickable)
    may_catch &= world.steps - world.caught_at >= server.catch_ban_cycle
    if may_catch and in_own_area(ball.pos) and ball.age <= 1 and ball.distance < 2.0:
        held, angle = _catching_angle(world, sure)
        if held:
            world.caught_at = world.steps
            return catch(angle)
    if ball.kickable:
        return carry_out(world, world.insight.best)
    reach = sure + 0.05 if may_catch else kick_reach(server, world.kind)
    cycles, command = quickest(world, reach, SWEEPS_WITHIN)
    point = ball.pos + ball.vel * rolled(server, cycles)
    in_time = cycles < TOO_LATE and point.real > -HALF_LENGTH
    odds = tackle_odds(world)
    if (danger and not in_time and odds > 0.1) or (race.rival == 0 and odds > 0.8):
        return best_tackle(world)
    if danger and race.rival > 0 and ball.distance < 30.0:
        if not in_time:
            return last_chance(world)
        if in_own_area(point):
            return command
    lead = race.rival - cycles + world.insight.tactics.goalie_daring
    if in_time and in_own_area(point):
        if (lead > 0.0 and cycles <= race.mate + 1) or (cycles <= 2 and race.mate > 0):
            return command
    elif in_time and lead > 3.0 and cycles < race.mate - 2 and point.real < -25.0:
        return command
    return guard(world)
