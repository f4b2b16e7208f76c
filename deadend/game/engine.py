"""The game itself. Everyone decides from the same state, then moves.

A step ends the game by a kill, else by the exit, else by the step limit.
"""

import math
from typing import Any

import numpy as np

from evoleven.base.jit import entry_point, inlined, kernel
from evoleven.deadend.game.pack import ZERO, move_dogs
from evoleven.deadend.game.players import computer_move, describe_move, destination, uniform
from evoleven.deadend.game.state import (
    COMPUTER,
    ESCAPE,
    KILL,
    MAX_DOGS,
    MOVES,
    PLAYING,
    TIME_UP,
    TRAITS,
    ChaseState,
)


@kernel
def _restart(state: ChaseState) -> None:
    rules, player = state.rules, state.player
    places = rules.width - 2 * rules.player_radius + 1
    player.x = rules.player_radius + np.float32(int(uniform(state) * places))
    player.y = rules.player_radius
    player.last_move = COMPUTER
    state.steps = 0
    for dog in range(rules.dog_count):
        state.pack.x[dog], state.pack.y[dog] = rules.start_x[dog], rules.start_y[dog]
    for cell in range(rules.cell_count):
        state.visits[cell] = 0


@inlined
def _caught(state: ChaseState, player_dx: np.float32, player_dy: np.float32) -> bool:
    """Whether the circle overlaps a square, at any of the moments checked in the last move."""
    rules, pack, player = state.rules, state.pack, state.player
    overlaps, reach = 0, rules.player_radius * rules.player_radius
    for check in range(rules.kill_checks):
        back = np.float32(check) / np.float32(rules.kill_checks)
        x, y = player.x - back * player_dx, player.y - back * player_dy
        for dog in range(rules.dog_count):
            gap_x = max(abs(pack.x[dog] - back * pack.move_x[dog] - x) - rules.dog_radius, ZERO)
            gap_y = max(abs(pack.y[dog] - back * pack.move_y[dog] - y) - rules.dog_radius, ZERO)
            overlaps += int(gap_x * gap_x + gap_y * gap_y < reach)
    return overlaps > 0


@inlined
def _keep_tallies(state: ChaseState) -> None:
    rules, pack, player = state.rules, state.pack, state.player
    for dog in range(rules.dog_count):
        pack.distance_sum[dog] += abs(pack.x[dog] - player.x) + abs(pack.y[dog] - player.y)
    for dog in range(rules.dog_count):
        column, row = int(pack.x[dog] / rules.cell_size), int(pack.y[dog] / rules.cell_size)
        state.visits[row * rules.cell_columns + column] += 1


@kernel
def _step(state: ChaseState, wanted: int) -> int:
    rules, player = state.rules, state.player
    move = computer_move(state) if wanted == COMPUTER else wanted
    x, y = destination(state, move)
    move_dogs(state)
    dx, dy = x - player.x, y - player.y
    player.x, player.y, player.last_move = x, y, move
    state.steps += 1
    _keep_tallies(state)
    if _caught(state, dx, dy):
        return KILL
    if y == rules.height - rules.player_radius and abs(x - rules.exit_x) <= rules.exit_reach:
        return ESCAPE
    return TIME_UP if state.steps >= rules.step_limit else PLAYING


@kernel
def _entropy(state: ChaseState) -> float:
    total = state.steps * state.rules.dog_count
    crowding = 0.0
    for cell in range(state.rules.cell_count):
        if state.visits[cell] > 1:
            crowding += state.visits[cell] * math.log(state.visits[cell])
    return max(1 - crowding / (total * math.log(total)), 0.0) if total > 1 else 0.0


@kernel
def _write_result(state: ChaseState, outcome: int, result: Any) -> None:
    result.outcome, result.steps, result.entropy = outcome, state.steps, _entropy(state)


@entry_point
def restart(state: ChaseState) -> None:
    _restart(state)


@entry_point
def step(state: ChaseState, move: int, result: Any, traits: Any) -> None:
    """One step. `traits` receives those of every move that the player could have made."""
    for option in range(MOVES):
        described = describe_move(state, option)
        for trait in range(TRAITS):
            traits[option, trait] = described[trait]
    _write_result(state, _step(state, move), result)


@entry_point
def play(state: ChaseState, steps: int, results: Any) -> tuple[int, int]:
    """Plays on until the steps are spent or `results` is full. Returns games and steps played."""
    games = played = 0
    while played < steps and games < len(results):
        outcome = _step(state, COMPUTER)
        played += 1
        if outcome != PLAYING:
            _write_result(state, outcome, results[games])
            games += 1
            _restart(state)
    return games, played


@entry_point
def count_outcomes(state: ChaseState, genomes: Any, seeds: Any, steps: int, counts: Any) -> None:
    """Adds up the outcomes of `steps` steps, from a fresh game, by clones of each genome."""
    for index in range(len(genomes)):
        for weight in range(genomes.shape[1]):
            for dog in range(state.rules.dog_count):
                state.pack.weights[weight * MAX_DOGS + dog] = genomes[index, weight]
        state.random_state = seeds[index]
        _restart(state)
        for _ in range(steps):
            outcome = _step(state, COMPUTER)
            counts[index, outcome] += 1
            if outcome != PLAYING:
                _restart(state)
