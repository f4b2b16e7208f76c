"""The computer players: the paper's three, and a stand-in for whoever has been playing.

A move is a vector of at most length 1, the share of top speed along each axis.
"""

import math

import numpy as np

from evoleven.base.jit import inlined, kernel
from evoleven.deadend.game.state import (
    COST_BASED,
    EXIT_ACHIEVING,
    ONE,
    RANDOM_MOVING,
    ZERO,
    ChaseState,
    Pair,
)
from evoleven.deadend.game.ways import HALF, along_one_axis, at_most_one, norm, within

# In the order in which the cost-based player breaks ties: right, up, left, down.
FOUR_WAYS = ((ONE, ZERO), (ZERO, ONE), (-ONE, ZERO), (ZERO, -ONE))
# The cost-based player slows down only where the slope of its field is less than 1 in this.
KEENNESS = np.float32(3)
# A stand-in gives up its route once it is this many radii away from it.
OFF_ROUTE = 3


@inlined
def uniform(state: ChaseState) -> float:
    """The next number in [0, 1) from the game's own SplitMix64 generator."""
    state.random_state += np.uint64(0x9E3779B97F4A7C15)
    bits = state.random_state
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@inlined
def _at_random(state: ChaseState) -> Pair:
    """A new direction every second."""
    if state.steps % state.rules.steps_per_second:
        return state.player.heading_x, state.player.heading_y
    if not state.rules.any_direction:
        return FOUR_WAYS[int(uniform(state) * len(FOUR_WAYS))]
    angle = 2 * math.pi * uniform(state)
    return np.float32(math.cos(angle)), np.float32(math.sin(angle))


@inlined
def _towards_exit(state: ChaseState) -> Pair:
    if state.rules.any_direction:
        return state.player.way_x, state.player.way_y
    door = state.rules.exits[0]
    return along_one_axis(door.x - state.player.x, door.y - state.player.y)


@inlined
def _cost_at(state: ChaseState, x: np.float32, y: np.float32) -> float:
    rules, danger = state.rules, 0.0
    for dog in range(rules.dog_count):
        squares = abs(state.pack.x[dog] - x) + abs(state.pack.y[dog] - y)
        danger += 1.0 / (float(squares) * rules.square_cm + rules.softening_cm)
    dx, dy = float(rules.exits[0].x - x), float(rules.exits[0].y - y)
    return math.sqrt(dx * dx + dy * dy) * rules.square_cm + rules.repulsion * danger


@kernel
def _cheapest_of_four(state: ChaseState) -> Pair:
    rules, player = state.rules, state.player
    best, least = 0, 0.0
    for way in range(len(FOUR_WAYS)):
        dx, dy = FOUR_WAYS[way]
        x = within(player.x + rules.player_speed * dx, rules.player_radius, rules.width)
        y = within(player.y + rules.player_speed * dy, rules.player_radius, rules.height)
        cost = _cost_at(state, x, y)
        if way == 0 or cost < least:
            best, least = way, cost
    return FOUR_WAYS[best]


@inlined
def _push_of_dogs(state: ChaseState, repulsion: float) -> Pair:
    """The slope of the dogs' part of the cost, which is repulsion / (distance + softening)."""
    rules, pack, player = state.rules, state.pack, state.player
    strength = np.float32(repulsion / rules.square_cm**2)
    softening = np.float32(rules.softening_cm / rules.square_cm)
    # The dogs have not yet chosen, so their urges are free to hold the terms, which vectorises.
    for dog in range(rules.dog_count):
        dx, dy = player.x - pack.x[dog], player.y - pack.y[dog]
        distance = norm(dx, dy)
        slope = strength / (distance * (distance + softening) * (distance + softening))
        pack.urge_x[dog], pack.urge_y[dog] = dx * slope, dy * slope
    push_x = push_y = ZERO
    for dog in range(rules.dog_count):
        push_x, push_y = push_x + pack.urge_x[dog], push_y + pack.urge_y[dog]
    return push_x, push_y


@inlined
def _downhill(state: ChaseState) -> Pair:
    player = state.player
    push_x, push_y = _push_of_dogs(state, state.rules.repulsion)
    return KEENNESS * (player.way_x + push_x), KEENNESS * (player.way_y + push_y)


@inlined
def _retracing(state: ChaseState) -> Pair:
    """Keeps to a route and its timing until it ends or dogs force it off. Then for an exit."""
    rules, player = state.rules, state.player
    point = state.steps // rules.trail_gap + 1
    x, y = player.way_x, player.way_y
    if point < player.route.points:
        reach = rules.player_speed * np.float32(point * rules.trail_gap - state.steps)
        dx, dy = player.route.x[point] - player.x, player.route.y[point] - player.y
        x, y = at_most_one(dx / reach, dy / reach)
        if norm(dx, dy) > reach + OFF_ROUTE * rules.player_radius:
            player.route.points = 0
    push_x, push_y = _push_of_dogs(state, player.caution)
    keenness = ONE if player.route.points > point else KEENNESS
    return keenness * (x + push_x), keenness * (y + push_y)


@inlined
def legal_move(state: ChaseState, x: np.float32, y: np.float32) -> Pair:
    """The nearest move that the stage allows."""
    if state.rules.any_direction:
        return at_most_one(x, y)
    return along_one_axis(x, y) if max(abs(x), abs(y)) >= HALF else (ZERO, ZERO)


@inlined
def computer_move(state: ChaseState) -> Pair:
    kind = state.player.kind
    if kind == RANDOM_MOVING:
        return _at_random(state)
    if kind == EXIT_ACHIEVING:
        return _towards_exit(state)
    if kind == COST_BASED:
        return _downhill(state) if state.rules.any_direction else _cheapest_of_four(state)
    return _retracing(state)
