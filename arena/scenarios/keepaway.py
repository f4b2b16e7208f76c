"""Keepaway's skills and state variables, after Stone, Sutton and Kuhlmann (2005).

The left side keeps. Its player with the ball holds it or passes, the quickest of the others runs to
it, and the rest get open. The two nearest takers go for the ball, and any others cut off passes.
"""

from typing import Any

from evoleven.agent.beliefs.reach import HARD_KICK, LANE_LAG, lane_room
from evoleven.agent.beliefs.tracks import place_of
from evoleven.agent.beliefs.world import FAR, HOLD, TOO_LATE, World
from evoleven.agent.rules.command import Command
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.rules.vectors import clamp, direction, length, resized, seen_from, squared
from evoleven.agent.skills.chase import chase
from evoleven.agent.skills.running import face, go_to, resting_place, search
from evoleven.agent.skills.shape import stand
from evoleven.agent.skills.support import LANE_OPEN, LANE_SHUT
from evoleven.agent.skills.talk import CALL_LASTS
from evoleven.agent.skills.touch import kick_for, kick_push, kick_to
from evoleven.arena.scenarios.task import Task, centre_of, count_of, slots_of
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import each_bit

HOLD_BALL = 0  # the other actions pass to the nearest mate, the second nearest and so on
CHASING_TAKERS = 2

# Where keepers get open, on a square round the centre
SPOTS = (1 + 0j, 1 + 1j, 1j, -1 + 1j, -1 + 0j, -1 - 1j, -1j, 1 - 1j)
IN_PLACE = 1.0  # metres
ENOUGH_ROOM = 12.0  # metres, from a taker or a mate
CUT_OFF_AT = 0.7  # of the way from the ball to a keeper
LONGEST_UNSEEN = 10.0  # cycles


@inlined
def _nearest(world: World, slots: int, point: complex) -> tuple[int, float]:
    best, least = 0, FAR**2
    for slot in each_bit(slots):
        square = squared(place_of(world.tracks, slot) - point)
        best, least = slot if square < least else best, min(square, least)
    return best, least**0.5


@kernel
def _nth_nearest(world: World, slots: int, point: complex, rank: int) -> int:
    """Ranks count from 1."""
    for _ in range(rank - 1):
        slots &= ~(1 << _nearest(world, slots, point)[0])
    return _nearest(world, slots, point)[0]


@kernel
def _openness(world: World, takers: int, mate: complex) -> tuple[float, float]:
    """The metres from a mate to the nearest taker, and the degrees from a pass to the nearest."""
    me, angle = world.me.pos, 180.0
    for slot in each_bit(takers):
        angle = min(angle, abs(direction(seen_from(place_of(world.tracks, slot) - me, mate - me))))
    return _nearest(world, takers, mate)[1], angle


@kernel
def observe_keepaway(world: World, task: Task, index: int, variables: Any) -> None:
    """The benchmark's state variables, in its order, for this player as the one with the ball."""
    (mates, takers), me, centre = slots_of(task, index), world.me.pos, centre_of(task.area)
    mate_count, others = count_of(mates), count_of(mates | takers)
    variables[0] = length(me - centre)
    for at in range(others):
        is_mate = at < mate_count
        slots, rank = (mates, at + 1) if is_mate else (takers, at + 1 - mate_count)
        place = place_of(world.tracks, _nth_nearest(world, slots, me, rank))
        variables[1 + at], variables[1 + others + at] = length(place - me), length(place - centre)
        if is_mate:
            room, angle = _openness(world, takers, place)
            variables[1 + 2 * others + at] = room
            variables[1 + 2 * others + mate_count + at] = angle


@kernel
def pass_straight(world: World, slot: int, arrival_speed: float) -> Command:
    command = kick_to(world, place_of(world.tracks, slot), arrival_speed)
    plan = world.plan
    plan.receiver, plan.run_until = slot, 0
    plan.pass_until = 0 if plan.teed_up_at == world.steps else world.steps + CALL_LASTS
    return command


@kernel
def _hold(world: World, centre: complex) -> Command:
    option = world.options[HOLD]
    if option.touches == 0:
        return face(world, centre)
    return kick_for(world, option.velocity, kick_push(world))


@kernel
def play_ball(world: World, task: Task, index: int, action: int) -> Command:
    if action == HOLD_BALL:
        return _hold(world, centre_of(task.area))
    slot = _nth_nearest(world, slots_of(task, index)[0], world.me.pos, action)
    return pass_straight(world, slot, task.keeping.pass_speed)


@inlined
def _chance(world: World, action: int) -> float:
    """From 0 to 1. The noise in the player's own place serves as dice, in either body."""
    return abs(world.me.pos.real + world.ball.pos.imag) * (7919.0 * (action + 1.618) ** 3) % 1.0


@kernel
def _choose(world: World, task: Task, index: int) -> int:
    (mates, takers), me, genes = slots_of(task, index), world.me.pos, task.keeping
    pressure = _nearest(world, takers, me)[1]
    if pressure > genes.hold_beyond:
        return HOLD_BALL
    best = HOLD_BALL
    best_score = genes.hold_score + genes.hold_a_metre * pressure + genes.whim * _chance(world, 0)
    for action in range(1, count_of(mates) + 1):
        slot = _nth_nearest(world, mates, me, action)
        place = place_of(world.tracks, slot)
        room, angle = _openness(world, takers, place)
        score = (
            genes.room_score * room
            + genes.angle_score * angle
            + genes.length_score * length(place - me)
            + genes.unseen_score * min(float(world.tracks.age[slot]), LONGEST_UNSEEN)
            + genes.whim * _chance(world, action)
        )
        if score > best_score:
            best, best_score = action, score
    return best


@kernel
def _open_spot(world: World, task: Task, index: int) -> complex:
    (mates, takers), genes, ball = slots_of(task, index), task.keeping, world.race.contact
    reach = (task.area.high - task.area.low) * (genes.spread / 2)
    best, best_appeal = 0j, -FAR
    for corner in SPOTS:
        spot = centre_of(task.area) + complex(corner.real * reach.real, corner.imag * reach.imag)
        way = spot - ball
        lane = lane_room(world, ball, resized(way, 1.0), HARD_KICK, length(way), LANE_LAG)
        appeal = (
            genes.lane_appeal * clamp(lane, LANE_SHUT, LANE_OPEN)
            + genes.room_appeal * min(_nearest(world, takers, spot)[1], ENOUGH_ROOM)
            + genes.elbow_appeal * min(_nearest(world, mates, spot)[1], length(way), ENOUGH_ROOM)
            - genes.laziness * length(spot - world.me.pos)
        )
        if appeal > best_appeal:
            best, best_appeal = spot, appeal
    return best


@kernel
def _wait_at(world: World, spot: complex, centre: complex) -> Command:
    if squared(spot - resting_place(world)) < IN_PLACE**2:
        return stand(world, resized(centre - world.me.pos, 1.0))
    return go_to(world, spot, IN_PLACE / 2, world.server.max_dash_power)


@inlined
def _is_quickest(world: World) -> bool:
    race = world.race
    if min(race.mine, race.mate) == TOO_LATE:
        return world.ball.distance < world.mate_gap
    return race.chasing or race.mine < race.mate


@inlined
def has_choice(world: World) -> bool:
    """A keeper has with the ball, except between the two touches of a pass."""
    return world.ball.kickable and world.steps - world.plan.teed_up_at > 1


@inlined
def _keep(world: World, task: Task, index: int) -> Command:
    plan = world.plan
    if has_choice(world):
        return play_ball(world, task, index, _choose(world, task, index))
    if world.ball.kickable:
        return pass_straight(world, plan.receiver, task.keeping.pass_speed)
    if _is_quickest(world):
        plan.spot_until = 0
        return chase(world)
    if world.steps >= plan.spot_until:
        plan.spot = _open_spot(world, task, index)
        plan.spot_until = world.steps + world.budget.rethink_cycles
    return _wait_at(world, plan.spot, centre_of(task.area))


@inlined
def _take(world: World, task: Task, index: int) -> Command:
    (mates, keepers), ball, centre = slots_of(task, index), world.ball, -centre_of(task.area)
    if ball.kickable:
        return _hold(world, centre)
    nearer = 0
    for slot in each_bit(mates):
        nearer += squared(place_of(world.tracks, slot) - ball.pos) < ball.distance**2
    # The nearest keeper to the ball has it, and needs no cutting off.
    rank = nearer - CHASING_TAKERS + 2
    if nearer < CHASING_TAKERS or rank > count_of(keepers):
        return chase(world)
    keeper = place_of(world.tracks, _nth_nearest(world, keepers, ball.pos, rank))
    return _wait_at(world, ball.pos + (keeper - ball.pos) * CUT_OFF_AT, ball.pos)


@kernel
def keepaway_command(world: World, task: Task, index: int) -> Command:
    if not world.ball.known:
        return search(world)
    return _keep(world, task, index) if index < TEAM_SIZE else _take(world, task, index)
