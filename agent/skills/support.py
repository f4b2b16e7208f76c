"""Finding space for a pass: spots round the formation's place are tried, a few at a time."""

from evoleven.agent.beliefs.reach import HARD_KICK, LANE_LAG, lane_room, rivals_least
from evoleven.agent.beliefs.tracks import are_known, gaps_to, other_mates
from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.beliefs.worth import SHOOTING_RANGE, opening, threat
from evoleven.agent.rules.command import Command
from evoleven.agent.rules.pitch import DEFENDER
from evoleven.agent.rules.vectors import clamp, length, resized, squared, unit
from evoleven.agent.skills.running import RIVAL_GOAL
from evoleven.agent.skills.shape import LINE_MARGIN, on_pitch, onside_limit, run_to
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import least, where

# Metres
WITHIN_A_PASS = 30.0
ROOM_ENOUGH = 6.0  # from a rival
LANE_SHUT = -2.0
LANE_OPEN = 1.5
LAST_THIRD_X = 30.0

# Appeal
CROWDING_COST = 0.5  # a metre
LOYALTY = 0.3  # to the spot already chosen

DEFENDERS_ROAM = 0.5  # of what the others do
FAN_TWIST = 23.0  # degrees a cycle, so that each look tries new spots


@kernel
def _appeal(world: World, spot: complex) -> float:
    tactics, tracks = world.tactics, world.tracks
    ball, gaps = world.race.contact, where(are_known(tracks), gaps_to(tracks, spot), FAR)
    distance = length(spot - ball)
    lane = lane_room(world, ball, resized(spot - ball, 1.0), HARD_KICK, distance, LANE_LAG)
    mate = least(where(other_mates(world), gaps, FAR))
    in_range = length(RIVAL_GOAL - spot) < SHOOTING_RANGE and lane > LANE_SHUT
    return (
        (tactics.sight_appeal * opening(world, spot, LANE_LAG / 2) if in_range else 0.0)
        + tactics.lane_appeal * clamp(lane, LANE_SHUT, LANE_OPEN)
        + tactics.room_appeal * min(rivals_least(gaps), ROOM_ENOUGH)
        + tactics.goal_appeal * threat(world, spot)
        - CROWDING_COST * max(0.0, tactics.elbow_room - min(mate, distance))
        - tactics.laziness * length(spot - world.me.pos)
        - tactics.straying_cost * length(spot - world.home)
    )


@inlined
def _lawful(world: World, spot: complex) -> complex:
    return on_pitch(complex(min(spot.real, onside_limit(world)), spot.imag), LINE_MARGIN)


@kernel
def _choose_spot(world: World) -> complex:
    roam = world.tactics.roam * (DEFENDERS_ROAM if world.role == DEFENDER else 1.0)
    kept = length(world.plan.spot - world.home) < roam + 1.0
    best = _lawful(world, world.plan.spot if kept else world.home)
    best_appeal, spots = _appeal(world, best) + LOYALTY, world.budget.free_spots
    for index in range(spots):
        heading = unit(index * (360 / spots) + FAN_TWIST * world.steps)
        spot = _lawful(world, world.home + heading * (roam if index & 1 else roam / 2))
        appeal = _appeal(world, spot)
        if appeal > best_appeal:
            best, best_appeal = spot, appeal
    return best


@inlined
def free_spot(world: World) -> complex:
    plan = world.plan
    if not world.budget.free_spots or squared(world.home - world.race.contact) > WITHIN_A_PASS**2:
        return world.home
    if world.steps >= plan.spot_until:
        plan.spot, plan.spot_until = _choose_spot(world), world.steps + world.budget.rethink_cycles
    return _lawful(world, plan.spot)


@kernel
def find_space(world: World) -> Command:
    """Go where a pass can come, near the formation's place."""
    offside = world.me.pos.real > world.offside_x
    near_goal = min(world.race.contact.real, world.home.real) > LAST_THIRD_X
    return run_to(world, free_spot(world), offside or near_goal)
