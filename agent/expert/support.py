"""Finding space for a pass."""

from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.reach import lane_room, rivals_least
from evoleven.agent.expert.shape import on_pitch, onside_limit, run_to
from evoleven.agent.expert.tracks import are_known, are_mates, gaps_to, is_slot
from evoleven.agent.expert.worth import threat
from evoleven.agent.mind.table import DEFENDER
from evoleven.agent.rules.command import Command
from evoleven.agent.rules.vectors import clamp, length, unit
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import least, where

SPOTS = 12
RETHINK_CYCLES = 6
WITHIN_A_PASS = 30.0
ELBOW_ROOM = 7.0  # metres from a mate


@kernel
def _appeal(world: World, spot: complex) -> float:
    insight, tactics, tracks = world.insight, world.insight.tactics, world.insight.tracks
    ball, gaps = insight.race.contact, where(are_known(tracks), gaps_to(tracks, spot), FAR)
    distance = length(spot - ball) + 1e-6
    lane = lane_room(world, ball, (spot - ball) * (1.0 / distance), distance, 1.8)
    mate = least(where(are_mates() & ~is_slot(world.number - 1), gaps, FAR))
    return (
        tactics.lane_appeal * clamp(lane, -2.0, 1.5)
        + tactics.room_appeal * min(rivals_least(gaps), 6.0)
        + tactics.goal_appeal * threat(world, spot)
        - 0.5 * max(0.0, ELBOW_ROOM - min(mate, distance))
        - tactics.laziness * length(spot - world.me.pos)
        - 0.08 * length(spot - world.home)
    )


@inlined
def _lawful(world: World, spot: complex) -> complex:
    return on_pitch(complex(min(spot.real, onside_limit(world)), spot.imag), 1.5)


@kernel
def free_spot(world: World) -> complex:
    insight, roam = world.insight, world.insight.tactics.roam
    if world.role == DEFENDER:
        roam *= 0.5
    if length(world.home - insight.race.contact) > WITHIN_A_PASS:
        return world.home
    if world.steps >= insight.spot_until:
        insight.spot_until = world.steps + RETHINK_CYCLES
        kept = length(insight.spot - world.home) < roam + 1.0
        best = _lawful(world, insight.spot if kept else world.home)
        best_appeal = _appeal(world, best) + 0.3
        for index in range(SPOTS + 1):
            radius = 0.0 if index == SPOTS else roam if index & 1 else 0.5 * roam
            spot = _lawful(world, world.home + unit(index * (360 / SPOTS)) * radius)
            appeal = _appeal(world, spot)
            if appeal > best_appeal:
                best, best_appeal = spot, appeal
        insight.spot = best
    return _lawful(world, insight.spot)


@kernel
def support(world: World) -> Command:
    """Go where a pass can come, near the formation's place."""
    offside = world.me.pos.real > world.insight.offside_x
    near_goal = world.insight.race.contact.real > 30.0 and world.home.real > 30.0
    return run_to(world, free_spot(world), offside or near_goal)
