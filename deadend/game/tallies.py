"""What is counted at each step of a game, and the game's measures that follow from it.

A game's *chase* is timing x sqrt(closeness x pursuit). Each factor is from 0 to 1 and shuts out one
way of cheating: timing an instant kill or a stall, closeness dogs that never get near, and pursuit
dogs that sit, dither or flee.
"""

import math
from typing import Any

import numpy as np

from evoleven.base.jit import inlined, kernel
from evoleven.deadend.game.pack import top_speed
from evoleven.deadend.game.state import ChaseState
from evoleven.deadend.game.ways import norm

# Lengths of a game, in straight runs to the exit. Timing rises from 0 to 1 between the first two,
# and falls back to 0 between the last two, which come sooner if the time limit does.
INSTANT, LONG_ENOUGH, DRAGGING, STALLED = 0.25, 0.6, 1.5, 3.0
# Closeness is a half when the nearest dog is this many times as far as a touch.
CLOSE = 3


@kernel
def clear_tallies(state: ChaseState) -> None:
    state.closeness_sum = 0.0
    for dog in range(state.rules.dog_count):
        state.pack.closing_sum[dog] = 0
    for cell in range(state.rules.cell_count):
        state.visits[cell] = 0


@inlined
def keep_tallies(state: ChaseState) -> None:
    rules, pack, player = state.rules, state.pack, state.player
    least = np.float32(1e9)
    for dog in range(rules.dog_count):
        dx, dy = pack.x[dog] - player.x, pack.y[dog] - player.y
        pack.distance_sum[dog] += abs(dx) + abs(dy)
        least = min(least, dx * dx + dy * dy)
    close = CLOSE * float(rules.player_radius + rules.dog_radius)
    state.closeness_sum += close * close / (close * close + float(least))
    for dog in range(rules.dog_count):
        dx, dy = pack.way_x[dog], pack.way_y[dog]
        pack.closing_sum[dog] += (pack.move_x[dog] * dx + pack.move_y[dog] * dy) / norm(dx, dy)
    for dog in range(rules.dog_count):
        column, row = int(pack.x[dog] / rules.cell_size), int(pack.y[dog] / rules.cell_size)
        state.visits[row * rules.cell_columns + column] += 1


@kernel
def _entropy(state: ChaseState) -> float:
    total = state.steps * state.rules.dog_count
    crowding = 0.0
    for cell in range(state.rules.cell_count):
        if state.visits[cell] > 1:
            crowding += state.visits[cell] * math.log(state.visits[cell])
    return max(1 - crowding / (total * math.log(total)), 0.0) if total > 1 else 0.0


@kernel
def _timing(state: ChaseState) -> float:
    run = state.rules.straight_run
    stalled = min(STALLED * run, state.rules.step_limit)
    rising = (state.steps / run - INSTANT) / (LONG_ENOUGH - INSTANT)
    falling = (1 - state.steps / stalled) / (1 - DRAGGING / STALLED)
    return max(min(rising, falling, 1.0), 0.0)


@kernel
def _chase(state: ChaseState) -> float:
    closing = 0.0
    for dog in range(state.rules.dog_count):
        closing += float(state.pack.closing_sum[dog])
    pursuit = closing / (state.steps * state.rules.dog_count * float(top_speed(state)))
    closeness = state.closeness_sum / state.steps
    return _timing(state) * math.sqrt(closeness * min(max(pursuit, 0.0), 1.0))


@kernel
def write_ending(state: ChaseState, outcome: int, ending: Any) -> None:
    ending.outcome, ending.steps = outcome, state.steps
    ending.entropy, ending.chase = _entropy(state), _chase(state)
