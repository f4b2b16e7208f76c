"""The hand-coded goalie, in open play: catch, kick, tackle, come for the ball, or else guard."""

import math

from evoleven.agent.beliefs.world import TOO_LATE, World, ball_after
from evoleven.agent.rules.command import Command, catch, wait
from evoleven.agent.rules.physics import catch_lengths, kick_reach
from evoleven.agent.rules.pitch import HALF_LENGTH, PENALTY_AREA_X, PENALTY_AREA_Y
from evoleven.agent.rules.vectors import clamp, direction, dot, length, resized, seen_from
from evoleven.agent.skills.chase import quickest
from evoleven.agent.skills.defence import best_tackle, crosses_goal, tackle_odds
from evoleven.agent.skills.on_ball import best_play
from evoleven.agent.skills.running import OWN_GOAL, face, face_along, go_to, resting_place, sidestep
from evoleven.agent.skills.shape import STANDING_WELL
from evoleven.agent.skills.talk import is_as_called
from evoleven.base.jit import inlined, kernel

# Metres
AREA_MARGIN = 0.5
INSIDE_THE_POST = 0.8
NEAREST_THE_LINE = 0.7
BEHIND_THE_BALL = 2.0
RUNS_BEYOND = 3.0
IN_PLACE = 0.3
IN_PLACE_A_METRE = 0.02
ALERT_WITHIN = 35.0
SHOT_WITHIN = 30.0
WIDE_OF_GOAL = 1.5
HANDS_MARGIN = 0.05
DIVING_LINE = (1.0 - HALF_LENGTH, 2.5 - HALF_LENGTH)
DIVE_AHEAD = 3.0
SWEEPING_X = -25.0
TOUCHED = 5.0  # by which the ball's resting place has moved
MIGHT_TOUCH = 2.5

# Cycles
SWEEPS_WITHIN = 30
TIME_TO_TURN = 4.0
SHOT_SOON = 6
AT_HAND = 2
SWEEPING_LEAD = 3.0

TOWARDS_BALL = 0.35  # of a side-on stance, so that the neck and the hands both reach it
DESPERATE_ODDS = 0.1
SURE_ODDS = 0.8


@inlined
def in_own_area(pos: complex) -> bool:
    return pos.real < -PENALTY_AREA_X - AREA_MARGIN and abs(pos.imag) < PENALTY_AREA_Y - AREA_MARGIN


@inlined
def _guarding_place(world: World) -> complex:
    """On the line from the ball to a point behind the goal, which covers both posts."""
    race, tactics = world.race, world.tactics
    ball = race.contact if race.rival <= SHOT_SOON else ball_after(world, 1)
    advance = tactics.goalie_advance * max(0.0, ball.real - SWEEPING_X)
    depth, anchor = tactics.goalie_depth + advance, OWN_GOAL - tactics.goalie_anchor
    post = world.server.goal_width / 2 - INSIDE_THE_POST + advance
    y = ball.imag * (depth + tactics.goalie_anchor) / max(ball.real - anchor.real, 1.0)
    # Against a ball near the goal line, drop back to the near post.
    x = clamp(world.ball.pos.real - BEHIND_THE_BALL + HALF_LENGTH, NEAREST_THE_LINE, depth)
    return complex(x - HALF_LENGTH, clamp(y, -post, post))


@kernel
def guard(world: World) -> Command:
    """Stand side-on in the ball's way, since running is much faster than sidestepping."""
    me, ball, place = world.me, world.ball, _guarding_place(world)
    way, far_off = place - resting_place(world), ball.distance > ALERT_WITHIN
    if length(way) > RUNS_BEYOND * (1 + far_off):
        return go_to(world, place, 1.0, world.server.max_dash_power)
    if (
        length(way)
        > IN_PLACE + (IN_PLACE_A_METRE + far_off * world.tactics.slackness) * ball.distance
    ):
        stride = length(way) * (1.0 - world.kind.player_decay)
        return sidestep(world, seen_from(way, me.facing), stride, world.server.max_dash_power)
    to_ball = resized(ball.pos - me.pos, 1.0)
    sideways = 1j * to_ball * math.copysign(1.0, dot(1j * to_ball, me.facing))
    stance = resized(sideways + to_ball * TOWARDS_BALL, 1.0)
    if ball.distance < ALERT_WITHIN and dot(stance, me.facing) < STANDING_WELL:
        return face_along(world, stance)
    return wait() if dot(to_ball, me.facing) > 0.0 else face(world, ball.pos)


@kernel
def _last_chance(world: World) -> Command:
    """No save is sure, so get as near the ball's line as there is time for."""
    me, ball = world.me, world.ball
    x = clamp(min(ball.pos.real - DIVE_AHEAD, me.pos.real), DIVING_LINE[0], DIVING_LINE[1])
    point = ball.pos + ball.vel * ((x - ball.pos.real) / ball.vel.real)
    way = point - resting_place(world)
    if length(point - ball.pos) > TIME_TO_TURN * length(ball.vel):
        return go_to(world, point, NEAREST_THE_LINE, world.server.max_dash_power)
    return sidestep(world, seen_from(way, me.facing), length(way), world.server.max_dash_power)


@kernel
def catching_angle(world: World, sure: float) -> tuple[bool, float]:
    """The hands cover a rectangle, whose corners reach a little farther than its middle."""
    ball, server = world.ball, world.server
    half_width = server.catchable_area_w / 2 - HANDS_MARGIN
    if ball.distance**2 >= sure**2 + half_width**2 or ball.age > 1 or not in_own_area(ball.pos):
        return False, 0.0
    angle = direction(seen_from(ball.pos - world.me.pos, world.me.facing))
    leeway = math.degrees(math.asin(min(1.0, half_width / (ball.distance + 1e-6))))
    if ball.distance > sure - HANDS_MARGIN:
        angle, leeway = angle - math.copysign(leeway, angle), 0.0
    held = abs(angle) <= server.max_catch_angle + leeway
    return held, clamp(angle, -server.max_catch_angle, server.max_catch_angle)


@inlined
def _should_come(world: World, point: complex, cycles: int) -> bool:
    race = world.race
    lead = race.rival - cycles + world.tactics.goalie_daring
    if not in_own_area(point):
        return lead > SWEEPING_LEAD and cycles < race.mate - AT_HAND and point.real < SWEEPING_X
    return (lead > 0.0 and cycles <= race.mate + 1) or (cycles <= AT_HAND and race.mate > 0)


@inlined
def _watch_touches(world: World) -> None:
    """A change of the ball's course is surely a rival's doing only if no mate was near."""
    plan, course = world.plan, ball_after(world, TOO_LATE)
    if length(course - plan.ball_course) > TOUCHED:
        if min(plan.mate_gap, world.mate_gap) < MIGHT_TOUCH:
            plan.rival_played_last = False
        elif min(plan.rival_gap, world.rival_gap) < MIGHT_TOUCH:
            plan.rival_played_last = True
    plan.ball_course, plan.mate_gap, plan.rival_gap = course, world.mate_gap, world.rival_gap


@kernel
def keep_goal(world: World) -> Command:
    ball, server, race = world.ball, world.server, world.race
    if ball.distance > ALERT_WITHIN:
        world.plan.rival_played_last = False
        return guard(world)
    _watch_touches(world)
    sure, _ = catch_lengths(server, world.kind)
    danger = crosses_goal(world, ball.vel, -HALF_LENGTH, WIDE_OF_GOAL)
    # Catching a mate's ball is an offence, so in any doubt only a shot out of kicking reach is.
    is_shot = danger and not ball.kickable
    may_catch = not is_as_called(world) and (is_shot or world.plan.rival_played_last)
    may_catch &= world.steps - world.plan.caught_at >= server.catch_ban_cycle
    held, angle = catching_angle(world, sure)
    if may_catch and held:
        world.plan.caught_at = world.steps
        return catch(angle)
    if ball.kickable:
        return best_play(world)
    reach = sure + HANDS_MARGIN if may_catch else kick_reach(server, world.kind)
    cycles, command = quickest(world, reach, SWEEPS_WITHIN)
    point, odds = ball_after(world, cycles), tackle_odds(world)
    in_time = cycles < TOO_LATE and point.real > -HALF_LENGTH
    if (danger and not in_time and odds > DESPERATE_ODDS) or (race.rival == 0 and odds > SURE_ODDS):
        return best_tackle(world)
    if danger and race.rival > 0 and ball.distance < SHOT_WITHIN:
        if not in_time:
            return _last_chance(world)
        if in_own_area(point):
            return command
    return command if in_time and _should_come(world, point, cycles) else guard(world)
