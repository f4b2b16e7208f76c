"""The computer players: the paper's three, and an imitation of whoever has been playing."""

import math

import numpy as np

from evoleven.base.jit import inlined, kernel
from evoleven.deadend.game.state import (
    COST_BASED,
    DOWN,
    EXIT_ACHIEVING,
    LEFT,
    MOVES,
    RANDOM_MOVING,
    RIGHT,
    STAY,
    TRAITS,
    UP,
    ChaseState,
)

# Closer than about a dog's length, a person sees no more danger in being closer still.
IMITATION_SOFTENING_CM = 1.0


@inlined
def uniform(state: ChaseState) -> float:
    """The next number in [0, 1) from the game's own SplitMix64 generator."""
    state.random_state += np.uint64(0x9E3779B97F4A7C15)
    bits = state.random_state
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@inlined
def within(position: np.float32, radius: np.float32, side: np.float32) -> np.float32:
    return min(max(position, radius), side - radius)


@inlined
def destination(state: ChaseState, move: int) -> tuple[np.float32, np.float32]:
    rules, player = state.rules, state.player
    x = player.x + rules.player_speed * np.float32(int(move == RIGHT) - int(move == LEFT))
    y = player.y + rules.player_speed * np.float32(int(move == UP) - int(move == DOWN))
    return within(x, rules.player_radius, rules.width), within(y, rules.player_radius, rules.height)


@inlined
def _exit_distance_cm(state: ChaseState, x: np.float32, y: np.float32) -> float:
    dx, dy = float(state.rules.exit_x - x), float(state.rules.height - y)
    return math.sqrt(dx * dx + dy * dy) * state.rules.square_cm


@inlined
def _danger(state: ChaseState, x: np.float32, y: np.float32, softening_cm: float) -> float:
    """The dogs' part of the potential field."""
    total = 0.0
    for dog in range(state.rules.dog_count):
        squares = abs(state.pack.x[dog] - x) + abs(state.pack.y[dog] - y)
        total += 1.0 / (float(squares) * state.rules.square_cm + softening_cm)
    return total


@inlined
def _towards_exit(state: ChaseState) -> int:
    dx, dy = state.rules.exit_x - state.player.x, state.rules.height - state.player.y
    if abs(dx) > abs(dy):
        return RIGHT if dx > 0 else LEFT
    return UP


@kernel
def _cheapest_move(state: ChaseState) -> int:
    best, least = RIGHT, 0.0
    for move in range(STAY):
        x, y = destination(state, move)
        danger = _danger(state, x, y, state.rules.softening_cm)
        cost = _exit_distance_cm(state, x, y) + state.rules.repulsion * danger
        if move == RIGHT or cost < least:
            best, least = move, cost
    return best


@kernel
def describe_move(state: ChaseState, move: int) -> tuple[float, float, float, float]:
    """A move's traits: distance left to the exit, danger, going on as before, standing still."""
    x, y = destination(state, move)
    return (
        _exit_distance_cm(state, x, y),
        _danger(state, x, y, IMITATION_SOFTENING_CM),
        1.0 if move == state.player.last_move else 0.0,
        1.0 if move == STAY else 0.0,
    )


@kernel
def _imitated_move(state: ChaseState) -> int:
    """Draws a move with odds of exp(tastes . traits)."""
    odds = state.odds
    highest = 0.0
    for move in range(MOVES):
        traits = describe_move(state, move)
        odds[move] = 0.0
        for trait in range(TRAITS):
            odds[move] += state.player.tastes[trait] * traits[trait]
        highest = odds[move] if move == 0 else max(highest, odds[move])
    total = 0.0
    for move in range(MOVES):
        odds[move] = math.exp(odds[move] - highest)
        total += odds[move]
    left = uniform(state) * total
    for move in range(STAY):
        left -= odds[move]
        if left < 0:
            return move
    return STAY


@inlined
def computer_move(state: ChaseState) -> int:
    kind = state.player.kind
    if kind == RANDOM_MOVING:
        return int(uniform(state) * STAY)
    if kind == EXIT_ACHIEVING:
        return _towards_exit(state)
    if kind == COST_BASED:
        return _cheapest_move(state)
    return _imitated_move(state)
