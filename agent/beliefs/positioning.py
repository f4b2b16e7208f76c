"""A formation in compiled form: where a player belongs for any place of the ball.

The ball samples are triangulated. A lookup starts at the triangle that a coarse grid names, and
walks towards the ball, which seldom takes more than one step.
"""

from typing import Annotated, Any

import numpy as np

from evoleven.agent.rules.pitch import MAX_SAMPLES
from evoleven.agent.rules.vectors import dot, squared
from evoleven.agent.sense.percept import SLOTS
from evoleven.base.jit import inlined
from evoleven.base.lanes import Lanes, lanes
from evoleven.base.records import Array, Record

MAX_TRIANGLES = 2 * MAX_SAMPLES
OUTSIDE = -1

SQUARE = 2.0  # metres
COLUMNS = 56
ROWS = 36

EDGE_TOLERANCE = 1e-9  # a weight this far below zero still counts as inside


class Triangle(Record):
    """A corner's weight grows from zero at the opposite edge to one at the corner."""

    last_corner: complex
    first_slope: complex  # the gradient of the first corner's weight
    second_slope: complex
    samples: Annotated[Array[np.int16], 3]
    beyond: Annotated[Array[np.int16], 3]  # the triangle across from each corner, or OUTSIDE


class Places(Record):
    x: Annotated[Array[np.float32], SLOTS]
    y: Annotated[Array[np.float32], SLOTS]


class Positioning(Record):
    lineups: Annotated[Array[Places], MAX_SAMPLES]
    sample_count: int
    triangle_count: int
    first_guess: Annotated[Array[np.int16], COLUMNS * ROWS]
    balls: Annotated[Array[complex], MAX_SAMPLES]
    triangles: Annotated[Array[Triangle], MAX_TRIANGLES]


@inlined
def required_places(positioning: Positioning, ball: complex) -> tuple[Lanes, Lanes]:
    """Linear inside a triangle of samples, and the nearest sample's place outside them all."""
    index: Any = positioning.first_guess[_square_of(ball)]
    for _ in range(positioning.triangle_count):
        triangle = positioning.triangles[index]
        offset = ball - triangle.last_corner
        first = dot(triangle.first_slope, offset)
        second = dot(triangle.second_slope, offset)
        third = 1.0 - first - second
        least = min(first, second, third)
        if least >= -EDGE_TOLERANCE:
            a, b, c = (
                _corner(positioning, triangle, 0),
                _corner(positioning, triangle, 1),
                _corner(positioning, triangle, 2),
            )
            x = lanes(a.x) * first + lanes(b.x) * second + lanes(c.x) * third
            return x, lanes(a.y) * first + lanes(b.y) * second + lanes(c.y) * third
        index = triangle.beyond[0 if first == least else 1 if second == least else 2]
        if index == OUTSIDE:
            break
    nearest = positioning.lineups[_nearest_sample(positioning, ball)]
    return lanes(nearest.x), lanes(nearest.y)


def required_place(positioning: Positioning, player_index: int, ball: complex) -> complex:
    x, y = required_places(positioning, ball)
    return complex(x[player_index], y[player_index])


@inlined
def _corner(positioning: Positioning, triangle: Triangle, corner: int) -> Places:
    return positioning.lineups[int(triangle.samples[corner])]


@inlined
def _square_of(ball: complex) -> int:
    column = min(max(int(ball.real / SQUARE + COLUMNS / 2), 0), COLUMNS - 1)
    row = min(max(int(ball.imag / SQUARE + ROWS / 2), 0), ROWS - 1)
    return column * ROWS + row


@inlined
def _nearest_sample(positioning: Positioning, ball: complex) -> int:
    nearest, least = 0, 1e30
    for sample in range(positioning.sample_count):
        gap = squared(positioning.balls[sample] - ball)
        if gap < least:
            nearest, least = sample, gap
    return nearest
