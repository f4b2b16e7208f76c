"""The game itself. Everyone decides from the same state, then moves.

A step ends the game by a kill, else by an exit, else by the time limit.
"""

from typing import Any

import numpy as np

from evoleven.base.jit import entry_point, inlined, kernel
from evoleven.deadend.game.pack import move_dogs
from evoleven.deadend.game.players import computer_move, legal_move, uniform
from evoleven.deadend.game.state import (
    ESCAPE,
    KILL,
    MAX_DOGS,
    PLAYING,
    STAND_IN,
    TIME_UP,
    ZERO,
    ChaseState,
    Pair,
)
from evoleven.deadend.game.tallies import clear_tallies, keep_tallies, write_ending
from evoleven.deadend.game.ways import (
    HALF,
    allowed,
    centre_of,
    count_tiles_away,
    is_open,
    norm,
    tile_at,
    way_to,
    within,
)

# The dogs' miss varies by this share from game to game, so that kills grow smoothly with effort.
FORM_SPREAD = 0.7


@kernel
def _enter_tile(state: ChaseState, tile: int) -> None:
    """Works out the dogs' way to the player, and which exit is now the nearest."""
    rules, player = state.rules, state.player
    player.tile = state.queue[0] = tile
    count_tiles_away(rules.terrain, state.queue, 1, player.tiles_away)
    player.nearest_exit = 0
    for door in range(1, rules.exit_count):
        if rules.exits[door].tiles_away[tile] < rules.exits[player.nearest_exit].tiles_away[tile]:
            player.nearest_exit = door


@inlined
def _place_player(state: ChaseState, x: np.float32, y: np.float32) -> None:
    rules, player = state.rules, state.player
    player.x, player.y = x, y
    if rules.terrain.columns and tile_at(rules.terrain, x, y) != player.tile:
        _enter_tile(state, tile_at(rules.terrain, x, y))
    door = rules.exits[player.nearest_exit]
    dx, dy = way_to(rules.terrain, door.tiles_away, (x, y), (door.x, door.y))
    player.way_x, player.way_y = dx / norm(dx, dy), dy / norm(dx, dy)
    if state.steps == player.trail.points * rules.trail_gap:
        player.trail.x[player.trail.points], player.trail.y[player.trail.points] = x, y
        player.trail.points += 1


@kernel
def _scattered(state: ChaseState, place: Pair, scatter: np.float32, radius: np.float32) -> Pair:
    """Somewhere within `scatter` of `place` on each axis, but not beyond a wall."""
    rules, (x, y) = state.rules, place
    if scatter == 0:
        return place
    u = within(x + scatter * np.float32(2 * uniform(state) - 1), radius, rules.width)
    v = within(y + scatter * np.float32(2 * uniform(state) - 1), radius, rules.height)
    if rules.terrain.columns and not is_open(rules.terrain, x, y, u, v):
        return place
    return allowed(rules, u, v, radius)


@kernel
def _players_start(state: ChaseState) -> Pair:
    rules, terrain, player = state.rules, state.rules.terrain, state.player
    if player.kind == STAND_IN:
        return player.route.x[0], player.route.y[0]
    if terrain.columns:
        tile = int(terrain.starts[int(uniform(state) * terrain.start_count)])
        middle = centre_of(terrain, tile)
        return _scattered(state, middle, terrain.tile_size * HALF, rules.player_radius)
    places = rules.width - 2 * rules.player_radius + 1
    return rules.player_radius + np.float32(int(uniform(state) * places)), rules.player_radius


@kernel
def _restart(state: ChaseState) -> None:
    rules, pack = state.rules, state.pack
    state.steps = state.player.trail.points = 0
    state.player.heading_x = state.player.heading_y = ZERO
    x, y = _players_start(state)
    _place_player(state, x, y)
    for dog in range(rules.dog_count):
        start = rules.start_x[dog], rules.start_y[dog]
        pack.x[dog], pack.y[dog] = _scattered(state, start, rules.dog_scatter, rules.dog_radius)
        pack.move_x[dog] = pack.move_y[dog] = ZERO
    pack.form = np.float32(1 + FORM_SPREAD * (2 * uniform(state) - 1) if pack.effort < 1 else 1)
    clear_tallies(state)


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
def _escaped(state: ChaseState) -> bool:
    player = state.player
    door = state.rules.exits[player.nearest_exit]
    return bool(abs(player.x - door.x) <= door.reach_x and abs(player.y - door.y) <= door.reach_y)


@kernel
def _step(state: ChaseState, wanted: Pair) -> int:
    rules, player = state.rules, state.player
    move_dogs(state)
    player.heading_x, player.heading_y = legal_move(state, wanted[0], wanted[1])
    x = player.x + rules.player_speed * player.heading_x
    y = player.y + rules.player_speed * player.heading_y
    x, y = allowed(rules, x, y, rules.player_radius)
    dx, dy = x - player.x, y - player.y
    state.steps += 1
    _place_player(state, x, y)
    keep_tallies(state)
    if _caught(state, dx, dy):
        return KILL
    if _escaped(state):
        return ESCAPE
    return TIME_UP if state.steps >= rules.step_limit else PLAYING


@entry_point
def restart(state: ChaseState) -> None:
    _restart(state)


@entry_point
def step(state: ChaseState, by_computer: bool, x: float, y: float, endings: Any) -> int:
    """One step, with the move (x, y) or the computer's. If the game ends, so says `endings[0]`."""
    outcome = _step(state, computer_move(state) if by_computer else (np.float32(x), np.float32(y)))
    if outcome != PLAYING:
        write_ending(state, outcome, endings[0])
    return outcome


@entry_point
def play(state: ChaseState, steps: int, endings: Any) -> tuple[int, int]:
    """Plays on until the steps are spent or `endings` is full. Returns games and steps played."""
    games = played = 0
    while played < steps and games < len(endings):
        outcome = _step(state, computer_move(state))
        played += 1
        if outcome != PLAYING:
            write_ending(state, outcome, endings[games])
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
            outcome = _step(state, computer_move(state))
            counts[index, outcome] += 1
            if outcome != PLAYING:
                _restart(state)
