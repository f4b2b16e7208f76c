"""The landmarks that a `see` names, with their places on the pitch as the left team knows it."""

from typing import NamedTuple

from evoleven.agent.rules.params import ServerParams
from evoleven.agent.rules.pitch import (
    HALF_LENGTH,
    HALF_WIDTH,
    PENALTY_AREA_X,
    PENALTY_AREA_Y,
    PITCH_MARGIN,
)

_ENDS = {"l": -1, "r": 1}
_SIDES = {"t": -1, "b": 1}


class Line(NamedTuple):
    """A boundary line: the direction in which it lies from the centre spot, and how far."""

    normal: complex
    distance: float


LINES = {
    "l l": Line(-1 + 0j, HALF_LENGTH),
    "l r": Line(1 + 0j, HALF_LENGTH),
    "l t": Line(-1j, HALF_WIDTH),
    "l b": Line(1j, HALF_WIDTH),
}


def flags(goal_width: float = ServerParams.goal_width) -> dict[str, complex]:
    """The 53 flags and two goals, by the name between the brackets, such as `f p l t`."""
    outer_x, outer_y = HALF_LENGTH + PITCH_MARGIN, HALF_WIDTH + PITCH_MARGIN
    places = {"f c": 0j}
    for side, y in _SIDES.items():
        places[f"f c {side}"] = complex(0, y * HALF_WIDTH)
        places[f"f {side} 0"] = complex(0, y * outer_y)
    for end, x in _ENDS.items():
        places[f"g {end}"] = complex(x * HALF_LENGTH, 0)
        places[f"f p {end} c"] = complex(x * PENALTY_AREA_X, 0)
        places[f"f {end} 0"] = complex(x * outer_x, 0)
        for side, y in _SIDES.items():
            places[f"f {end} {side}"] = complex(x * HALF_LENGTH, y * HALF_WIDTH)
            places[f"f g {end} {side}"] = complex(x * HALF_LENGTH, y * goal_width / 2)
            places[f"f p {end} {side}"] = complex(x * PENALTY_AREA_X, y * PENALTY_AREA_Y)
            for metres in (10, 20, 30, 40, 50):
                places[f"f {side} {end} {metres}"] = complex(x * metres, y * outer_y)
            for metres in (10, 20, 30):
                places[f"f {end} {side} {metres}"] = complex(x * outer_x, y * metres)
    return places
