"""The football paper's statistics, gathered the same way from a live game and from a log."""

from typing import Any

import numpy as np

from evoleven.agent.rules.pitch import HALF_LENGTH, LEFT, PENALTY_AREA_X, PENALTY_AREA_Y, RIGHT
from evoleven.arena.job import SideStats
from evoleven.base.jit import inlined
from evoleven.base.lanes import count, lanes, sqrt, total, where
from evoleven.base.records import Record

# Logs give places to this many parts of a metre, and a ball on a line must count alike in both.
LOG_PRECISION = 1e4


class SideTally(Record):
    ball_distance: float
    in_rival_half: int
    in_rival_area: int


class Tally(Record):
    time: int
    cycles: int
    left: SideTally
    right: SideTally


@inlined
def _add_side(tally: SideTally, side: int, ball: complex, distances: Any, sides: Any) -> None:
    ours = sides == side
    tally.ball_distance += total(where(ours, distances, 0.0)) / max(1, count(ours))
    x = np.rint(ball.real * side * LOG_PRECISION) / LOG_PRECISION
    y = np.rint(abs(ball.imag) * LOG_PRECISION) / LOG_PRECISION
    tally.in_rival_half += x > 0.0
    tally.in_rival_area += (x >= PENALTY_AREA_X) & (x <= HALF_LENGTH) & (y <= PENALTY_AREA_Y)


@inlined
def add_frame(tally: Tally, time: int, ball: complex, x: Any, y: Any, sides: Any) -> None:
    """Take a logged frame. Only the first at each time counts, so stoppages weigh nothing.

    `x`, `y` and `sides` are float32 arrays of 24 slots. A slot's side is 0 if nobody is in it.
    """
    if time <= tally.time:
        return
    tally.time = time
    tally.cycles += 1
    dx, dy = lanes(x) - ball.real, lanes(y) - ball.imag
    distances = sqrt(dx * dx + dy * dy)
    _add_side(tally.left, LEFT, ball, distances, lanes(sides))
    _add_side(tally.right, RIGHT, ball, distances, lanes(sides))


def side_stats(tally: Tally, side: int, goals: int) -> SideStats:
    sums, cycles = tally.left if side == LEFT else tally.right, max(1, int(tally.cycles))
    return SideStats(
        int(goals),
        float(sums.ball_distance) / cycles,
        100 * int(sums.in_rival_half) / cycles,
        100 * int(sums.in_rival_area) / cycles,
    )
