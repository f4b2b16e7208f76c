"""Blocking, marking and tackling."""

from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.chase import chase
from evoleven.agent.expert.shape import on_pitch, run_to, stand
from evoleven.agent.expert.state import NO_ONE, RIVAL_KEEPER
from evoleven.agent.expert.touch import inside
from evoleven.agent.expert.tracks import (
    are_mates,
    are_rivals,
    gaps_to,
    is_slot,
    place_of,
    slot_of_least,
    velocity_of,
)
from evoleven.agent.expert.worth import cost_of_losing, threat
from evoleven.agent.mind.table import DEFENDER, FORWARD
from evoleven.agent.rules.command import Command, tackle
from evoleven.agent.rules.physics import tackle_risk
from evoleven.agent.rules.pitch import HALF_LENGTH, PENALTY_AREA_X
from evoleven.agent.rules.vectors import capped, clamp, length, resized, seen_from, unit
from evoleven.agent.skills.running import go_to, resting_place
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import lanes, least, sqrt, where

OWN_GOAL = complex(-HALF_LENGTH, 0.0)
MARKED_AT_MOST = 8
ROLL = 8.0  # times its speed that a tackled ball is taken to run


@kernel
def crosses_goal(world: World, velocity: complex, goal_x: float, margin: float) -> bool:
    """Whether the ball, at this velocity and left alone, ends in the goal at `goal_x`."""
    pos = world.ball.pos
    if velocity.real * goal_x <= 0.0:
        return False
    roll = (goal_x - pos.real) / velocity.real
    wide = abs(pos.imag + velocity.imag * roll) - world.server.goal_width / 2
    return roll * (1.0 - world.server.ball_decay) < 1.0 and wide < margin


@kernel
def tackle_odds(world: World) -> float:
    me, ball, server = world.me, world.ball, world.server
    if ball.age > 1 or ball.distance > server.tackle_dist:
        return 0.0
    offset = seen_from(ball.pos - me.pos, me.facing)
    return 1.0 - tackle_risk(server, offset, server.tackle_exponent)


@kernel
def should_tackle(world: World) -> bool:
    race, tactics, ball = world.insight.race, world.insight.tactics, world.ball
    odds = tackle_odds(world)
    if odds == 0.0 or ball.kickable:
        return False
    if crosses_goal(world, ball.vel, -HALF_LENGTH, 0.5) and min(race.mine, race.mate) > 3:
        return odds > 0.2
    losing = race.rival == 0 or race.rival < min(race.mine, race.mate)
    in_danger = length(ball.pos - OWN_GOAL) < 18.0
    needed = tactics.last_ditch_chance if in_danger else tactics.tackle_chance
    return losing and race.mate > 0 and odds > needed


@kernel
def best_tackle(world: World) -> Command:
    """Tackle the ball to where it does most good."""
    me, ball, server = world.me, world.ball, world.server
    tracks, best, best_worth = world.insight.tracks, 0.0, -FAR
    for step in range(-8, 9):
        angle = 15.0 * step
        force = server.max_tackle_power * server.tackle_power_rate * (1.0 - abs(angle) / 180.0)
        velocity = capped(ball.vel + me.facing * unit(angle) * force, server.ball_speed_max)
        end = on_pitch(ball.pos + velocity * ROLL, -0.1)
        gaps = gaps_to(tracks, end)
        lead = least(where(are_rivals(), gaps, FAR)) - least(where(are_mates(), gaps, FAR))
        ours = clamp(0.5 + 0.06 * lead, 0.1, 0.9) if inside(end) > 0.0 else 0.2
        worth = ours * threat(world, end) - (1.0 - ours) * cost_of_losing(world, end)
        worth += 0.5 * crosses_goal(world, velocity, HALF_LENGTH, -0.5) * length(velocity) / 3.0
        worth -= 2.0 * crosses_goal(world, velocity, -HALF_LENGTH, 3.0)
        if worth > best_worth:
            best, best_worth = angle, worth
    return tackle(best)


@kernel
def block(world: World) -> Command:
    """Get between the rival with the ball and the goal, and then go for the ball."""
    race = world.insight.race
    if race.blocker == NO_ONE or race.mine <= max(race.rival, 1):
        return chase(world)
    if length(race.block_point - resting_place(world)) < 0.5:
        return stand(world, resized(race.contact - world.me.pos, 1.0))
    return go_to(world, race.block_point, 0.45, world.server.max_dash_power)


@inlined
def _rival_to_mark(world: World) -> int:
    """The most dangerous rivals get a marker first. Everyone works out the same pairs."""
    insight, tracks, tactics = world.insight, world.insight.tracks, world.insight.tactics
    race = insight.race
    loose = are_rivals() & ~is_slot(RIVAL_KEEPER) & ~is_slot(race.first_rival)
    loose = loose & (lanes(tracks.age) < 15.0) & (lanes(tracks.x) < race.contact.real + 15.0)
    safety = where(loose, gaps_to(tracks, OWN_GOAL), FAR)
    free = are_mates() & ~is_slot(0) & ~is_slot(race.blocker)
    ranges = where(lanes(insight.roles) == FORWARD, tactics.forward_mark_range, tactics.mark_range)
    for _ in range(MARKED_AT_MOST):
        if least(safety) == FAR:
            break
        rival = slot_of_least(safety)
        safety, place = where(is_slot(rival), FAR, safety), place_of(tracks, rival)
        dx, dy = lanes(insight.home_x) - place.real, lanes(insight.home_y) - place.imag
        from_home = sqrt(dx * dx + dy * dy)
        costs = where(free & (from_home < ranges), from_home + gaps_to(tracks, place), FAR)
        if least(costs) < FAR:
            marker = slot_of_least(costs)
            if marker == world.number - 1:
                return rival
            free = free & ~is_slot(marker)
    return NO_ONE


@kernel
def marking_place(world: World) -> complex:
    insight, tactics = world.insight, world.insight.tactics
    insight.marked = rival = _rival_to_mark(world)
    if rival == NO_ONE:
        return world.home
    place = place_of(insight.tracks, rival) + 3.0 * velocity_of(insight.tracks, rival)
    # Close to goal a rival scores with one touch, so the pass itself has to be cut out.
    openness = clamp((place.real + PENALTY_AREA_X + 4.0) / 12.0, 0.0, 1.0)
    depth = tactics.mark_depth * (0.5 + 0.5 * openness)
    place += resized(OWN_GOAL - place, depth) + resized(
        insight.race.contact - place, tactics.mark_front
    )
    if world.role == DEFENDER:
        line, x = world.home.real, place.real - tactics.line_depth * openness
        step = tactics.line_step + 8.0 * (1.0 - openness)
        place = complex(clamp(x, line - tactics.line_sag, line + step), place.imag)
    return on_pitch(place, 0.5)


@kernel
def mark(world: World) -> Command:
    """Stay with a rival near the formation's place, or take that place if there is none."""
    place, ball = marking_place(world), world.insight.race.contact
    outrun = world.role == DEFENDER and place.real < world.me.pos.real - 2.0 and ball.real < 10.0
    return run_to(world, place, outrun or (ball.real < -25.0 and place.real < -30.0))
