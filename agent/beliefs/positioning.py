"""A formation in compiled form: where a player belongs for any place of the ball.

The ball samples are triangulated. A lookup starts at the triangle that a coarse grid names, and
walks towards the ball, which seldom takes more than one step.
"""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.rules.vectors import dot, squared
from evoleven.agent.team.formation import MAX_SAMPLES, Formation
from evoleven.base.jit import inlined, kernel
from evoleven.base.records import Array, Record, new

MAX_TRIANGLES = 2 * MAX_SAMPLES
OUTSIDE = -1

SQUARE = 2.0  # metres
COLUMNS = 56
ROWS = 36

EDGE_TOLERANCE = 1e-9  # a weight this far below zero still counts as inside
FLAT_AREA = 1e-9  # square metres


class Triangle(Record):
    """A corner's weight grows from zero at the opposite edge to one at the corner."""

    last_corner: complex
    first_slope: complex  # the gradient of the first corner's weight
    second_slope: complex
    samples: Annotated[Array[np.int16], 3]
    beyond: Annotated[Array[np.int16], 3]  # the triangle across from each corner, or OUTSIDE


class Positioning(Record):
    sample_count: int
    triangle_count: int
    first_guess: Annotated[Array[np.int16], COLUMNS * ROWS]
    balls: Annotated[Array[complex], MAX_SAMPLES]
    places: Annotated[Array[complex], MAX_SAMPLES * TEAM_SIZE]
    triangles: Annotated[Array[Triangle], MAX_TRIANGLES]


@kernel
def required_place(positioning: Positioning, player_index: int, ball: complex) -> complex:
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
            return (
                first * _place(positioning, triangle.samples[0], player_index)
                + second * _place(positioning, triangle.samples[1], player_index)
                + third * _place(positioning, triangle.samples[2], player_index)
            )
        index = triangle.beyond[0 if first == least else 1 if second == least else 2]
        if index == OUTSIDE:
            break
    return _place(positioning, _nearest_sample(positioning, ball), player_index)


@inlined
def _place(positioning: Positioning, sample: Any, player_index: int) -> complex:
    return positioning.places[sample * TEAM_SIZE + player_index]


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


@lru_cache(maxsize=64)
def positioning_of(formation: Formation) -> Positioning:
    """The record is shared between callers: copy it or read it, but never write to it."""
    balls = np.array(formation.balls)
    positioning: Any = new(Positioning, sample_count=len(balls))
    positioning["balls"][: len(balls)] = balls
    positioning["places"][: len(balls) * TEAM_SIZE] = np.ravel(formation.lineups)
    samples, beyond = triangulate(balls)
    if len(samples):
        positioning["triangle_count"] = len(samples)
        _fill_triangles(positioning["triangles"][: len(samples)], balls, samples, beyond)
        positioning["first_guess"] = _first_guesses(positioning["triangles"][: len(samples)])
    return positioning


def triangulate(balls: NDArray[np.complex128]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each triangle's three samples, and its neighbour across from each. None for a line."""
    from scipy.spatial import Delaunay, QhullError

    try:
        mesh = Delaunay(np.column_stack([balls.real, balls.imag]))
    except QhullError:
        return np.empty((0, 3), int), np.empty((0, 3), int)
    # Samples in a row along the boundary can leave slivers without area.
    solid = np.abs(_doubled_areas(balls[mesh.simplices])) > 2 * FLAT_AREA
    # SciPy's "no neighbour" is -1, which picks the last entry.
    renumbered = np.append(np.where(solid, np.cumsum(solid) - 1, OUTSIDE), OUTSIDE)
    return mesh.simplices[solid], renumbered[mesh.neighbors[solid]]


def _doubled_areas(corners: NDArray[np.complex128]) -> NDArray[np.float64]:
    first, second, last = corners.T
    return ((first - last).conj() * (second - last)).imag


def _fill_triangles(triangles: Any, balls: Any, samples: Any, beyond: Any) -> None:
    first, second, last = balls[samples].T
    doubled_areas = _doubled_areas(balls[samples])
    triangles["last_corner"] = last
    triangles["first_slope"] = -1j * (second - last) / doubled_areas
    triangles["second_slope"] = 1j * (first - last) / doubled_areas
    triangles["samples"] = samples
    triangles["beyond"] = beyond


def _first_guesses(triangles: Any) -> NDArray[np.intp]:
    """For each square of the grid, the triangle that its centre is most nearly inside."""
    columns, rows = np.divmod(np.arange(COLUMNS * ROWS), ROWS)
    centres = SQUARE * (columns - (COLUMNS - 1) / 2 + 1j * (rows - (ROWS - 1) / 2))
    offsets = (centres[:, None] - triangles["last_corner"]).conj()
    first = (offsets * triangles["first_slope"]).real
    second = (offsets * triangles["second_slope"]).real
    return np.minimum(np.minimum(first, second), 1 - first - second).argmax(axis=1)
