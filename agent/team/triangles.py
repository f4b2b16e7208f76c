"""Triangulating a formation's samples of the ball, for `Positioning`."""

import sys
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from evoleven.agent.beliefs.positioning import COLUMNS, OUTSIDE, ROWS, SQUARE, Positioning
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.team.formation import Formation
from evoleven.base.code_cache import cache_folder
from evoleven.base.errors import EvolevenError
from evoleven.base.files import write_atomically
from evoleven.base.jit import digest_of_sources
from evoleven.base.records import copy_records, new, zeroed_array

FLAT_AREA = 1e-9  # square metres


@lru_cache(maxsize=64)
def positioning_of(formation: Formation) -> Positioning:
    """The record is shared between callers: copy it or read it, but never write to it."""
    positioning, places = zeroed_array(Positioning, 1), np.array(formation.lineups)
    copy_records(positioning, _mesh_of(formation.balls))
    lineups = positioning[0]["lineups"][: len(places)]
    lineups["x"][:, :TEAM_SIZE], lineups["y"][:, :TEAM_SIZE] = places.real, places.imag
    return positioning[0]


@lru_cache(maxsize=16)
def _mesh_of(places: tuple[complex, ...]) -> Positioning:
    """All but the lineups, which are what differs between evolved formations."""
    balls = np.array(places)
    positioning: Any = new(Positioning, sample_count=len(balls))
    positioning["balls"][: len(balls)] = balls
    samples, beyond = _kept_triangulation(balls)
    if len(samples):
        positioning["triangle_count"] = len(samples)
        _fill_triangles(positioning["triangles"][: len(samples)], balls, samples, beyond)
        positioning["first_guess"] = _first_guesses(positioning["triangles"][: len(samples)])
    return positioning


def _kept_triangulation(balls: NDArray[np.complex128]) -> tuple[NDArray[Any], NDArray[Any]]:
    """From disk if that spares importing `scipy.spatial`, which is a quarter of start-up."""
    if "scipy.spatial" in sys.modules:
        return triangulate(balls)
    key = sha256(balls.tobytes() + scipy.__version__.encode()).hexdigest()[:24]
    path = cache_folder() / digest_of_sources(Path(__file__)) / f"triangles-{key}.npz"
    with suppress(Exception), np.load(path) as kept:  # a damaged one fails its checksum
        return kept["samples"], kept["beyond"]
    samples, beyond = triangulate(balls)
    np.savez(content := BytesIO(), samples=samples, beyond=beyond)
    with suppress(OSError, EvolevenError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content.getvalue())
    return samples, beyond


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
    by_column = centres.reshape(COLUMNS, ROWS)  # all at once could take over 100 MB
    return np.concatenate([_most_nearly_around(triangles, each) for each in by_column])


def _most_nearly_around(triangles: Any, centres: NDArray[Any]) -> NDArray[np.intp]:
    offsets = (centres[:, None] - triangles["last_corner"]).conj()
    first = (offsets * triangles["first_slope"]).real
    second = (offsets * triangles["second_slope"]).real
    return np.minimum(np.minimum(first, second), 1 - first - second).argmax(axis=1)
