"""Marking. Every player works out the same pairs, the rival nearest our goal first."""

from evoleven.agent.beliefs.tracks import (
    are_mates,
    are_rivals,
    gaps_to,
    is_slot,
    place_of,
    slot_of_least,
    velocity_of,
)
from evoleven.agent.beliefs.world import FAR, NO_ONE, World
from evoleven.agent.rules.command import Command
from evoleven.agent.rules.pitch import DEFENDER, FORWARD, PENALTY_AREA_X
from evoleven.agent.rules.vectors import clamp, resized
from evoleven.agent.sense.percept import RIVAL_GOALIE
from evoleven.agent.skills.running import OWN_GOAL
from evoleven.agent.skills.shape import on_pitch, run_to
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import Lanes, bits, lanes, larger, least, smaller, sqrt, where

TOO_OLD_TO_MARK = 15.0  # cycles

STRAYED_SHARE = 0.4

# Metres
HARMLESS_BEHIND = 15.0  # the ball
# Close to goal a rival scores with one touch, so the pass itself has to be cut out.
TIGHTEST_X = -PENALTY_AREA_X - 4.0
LOOSENING = 12.0
STEP_NEAR_GOAL = 8.0
OFF_THE_LINE = 0.5
THREATENING_X = 10.0  # of the ball
LAST_LINE_X = -30.0


@inlined
def _range_to(from_home: Lanes, from_marker: Lanes) -> Lanes:
    """On the run back, both rival and marker may be far from the formation's place."""
    return smaller(from_home, from_marker + from_home * STRAYED_SHARE)


@kernel
def _rival_to_mark(world: World) -> int:
    tracks, tactics, race = world.tracks, world.tactics, world.race
    loose = are_rivals() & ~is_slot(RIVAL_GOALIE) & ~is_slot(race.first_rival)
    loose = loose & (lanes(tracks.age) < TOO_OLD_TO_MARK)
    loose = loose & (lanes(tracks.x) < race.contact.real + HARMLESS_BEHIND)
    ranges = where(lanes(world.roles) == FORWARD, tactics.forward_mark_range, tactics.mark_range)
    own_range = tactics.forward_mark_range if world.role == FORWARD else tactics.mark_range
    in_range = _range_to(gaps_to(tracks, world.home), gaps_to(tracks, world.me.pos)) < own_range
    safety = lanes(tracks.x) - abs(lanes(tracks.y)) * tactics.wide_first
    free = are_mates() & ~is_slot(0) & ~is_slot(race.blocker)
    for _ in range(world.budget.marked_rivals):
        if not bits(loose & in_range):
            break
        rival = slot_of_least(where(loose, safety, FAR))
        loose, place = loose & ~is_slot(rival), place_of(tracks, rival)
        dx, dy = lanes(world.home_x) - place.real, lanes(world.home_y) - place.imag
        from_home = sqrt(dx * dx + dy * dy)
        gaps, trailing = gaps_to(tracks, place), larger(lanes(tracks.x) - place.real, 0.0)
        effort = gaps + from_home * tactics.marker_loyalty + trailing * tactics.trailing_cost
        costs = where(free & (_range_to(from_home, gaps) < ranges), effort, FAR)
        if least(costs) < FAR:
            marker = slot_of_least(costs)
            if marker == world.number - 1:
                return rival
            free = free & ~is_slot(marker)
    return NO_ONE


@inlined
def marking_place(world: World) -> complex:
    plan, tactics, budget = world.plan, world.tactics, world.budget
    if budget.marked_rivals and world.steps >= plan.mark_until:
        plan.marked, plan.mark_until = _rival_to_mark(world), world.steps + budget.rethink_cycles
    if plan.marked == NO_ONE:
        return world.home
    place = place_of(world.tracks, plan.marked)
    place += tactics.anticipation * velocity_of(world.tracks, plan.marked)
    openness = clamp((place.real - TIGHTEST_X) * (1 / LOOSENING), 0.0, 1.0)
    goal_side = resized(OWN_GOAL - place, tactics.mark_depth * (1.0 + openness) / 2)
    goal_side -= tactics.wing_depth * abs(place.imag) * openness
    place += goal_side + resized(world.race.contact - place, tactics.mark_front)
    if world.role == DEFENDER:
        line, x = world.home.real, place.real - tactics.line_depth * openness
        step = tactics.line_step + STEP_NEAR_GOAL * (1.0 - openness)
        place = complex(clamp(x, line - tactics.line_sag, line + step), place.imag)
    return on_pitch(place, OFF_THE_LINE)


@kernel
def mark(world: World) -> Command:
    """Stay with a rival near the formation's place, or take that place if there is none."""
    place, ball = marking_place(world), world.race.contact
    outrun = place.real < world.me.pos.real - world.tactics.outrun and ball.real < THREATENING_X
    besieged = ball.real < world.tactics.siege_x and place.real < LAST_LINE_X
    return run_to(world, place, (outrun and world.role == DEFENDER) or besieged)
