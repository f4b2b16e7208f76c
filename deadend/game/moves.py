"""A player's move, as people write one."""

import math
import reprlib
from collections.abc import Sequence
from typing import Any

from evoleven.base.errors import EvolevenError, suggestion
from evoleven.deadend.game.stage import Point

# A name, or (x, y) as a share of top speed.
PlayerMove = str | Sequence[float]

_UPRIGHT, _SIDEWAYS = {"up": 1.0, "down": -1.0}, {"left": -1.0, "right": 1.0}
MOVES: dict[str, Point] = {
    "stay": (0.0, 0.0),
    **{name: (0.0, y) for name, y in _UPRIGHT.items()},
    **{name: (x, 0.0) for name, x in _SIDEWAYS.items()},
    **{f"{a}-{b}": (x, y) for a, y in _UPRIGHT.items() for b, x in _SIDEWAYS.items()},
}


def read_move(move: Any) -> Point:
    if isinstance(move, str):
        if move not in MOVES:
            raise EvolevenError(f"{reprlib.repr(move)} is not a move; {suggestion(move, MOVES)}")
        return MOVES[move]
    try:
        x, y = move
        length = math.hypot(x, y)
    except (TypeError, ValueError, OverflowError):
        length = math.nan
    if not math.isfinite(length):
        raise EvolevenError(
            f'{reprlib.repr(move)} is not a move; give a name such as "up", or two numbers (x, y)'
        )
    return (float(x), float(y)) if length <= 1 else (float(x) / length, float(y) / length)
