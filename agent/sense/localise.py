"""Where a player stands and faces, by weighted least squares over the flags and lines in a sight.

The server rounds a direction to a degree, and a landmark's distance to 1% and then to 0.1 m. So a
flag's error is known along and across the line of sight, and each is weighted by its own variance.
A closed-form fit gives a first pose, close enough for one linearised step to finish.
"""

import cmath
import math
from typing import Annotated

import numpy as np

from evoleven.agent.protocol.reports import FIRST_LINE, FLAG, LINE, Seen, Sight
from evoleven.agent.rules.flags import LINES
from evoleven.agent.rules.vectors import unit
from evoleven.base.jit import inlined, kernel
from evoleven.base.records import Array, Record

# Widths of the rounding steps. All errors are uniform, so the common factor of 1/12 drops out.
_ANGLE_STEP = math.radians(1)
_LOG_STEP = 0.01
_DISTANCE_STEP = 0.1

_LINE_NORMALS = np.array([line.normal for line in LINES.values()])
_LINE_DISTANCES = np.array([line.distance for line in LINES.values()])


class Fit(Record):
    """The normal equations for corrections to x, y and the face, and the pose that they correct."""

    places: Annotated[Array[complex], FIRST_LINE]
    pos: complex
    face: complex
    xx: float
    xy: float
    xa: float
    yy: float
    ya: float
    aa: float
    x: float
    y: float
    a: float


@inlined
def bearing(seen: Seen) -> complex:
    return unit(seen.direction)


@inlined
def _range_variance(distance: float) -> float:
    return (_LOG_STEP * distance) ** 2 + _DISTANCE_STEP**2


@kernel
def _face_from_line(sight: Sight) -> complex:
    """Zero unless one line shows, which is then taken to be seen from inside the pitch."""
    face, lines = 0j, 0
    for index in range(sight.count):
        seen = sight.objects[index]
        if seen.kind == LINE and seen.direction != 0:
            to_normal = bearing(seen) * (1j if seen.direction < 0 else -1j)
            face = _LINE_NORMALS[seen.landmark - FIRST_LINE] * to_normal.conjugate()
            lines += 1
    return face if lines == 1 else 0j


@kernel
def _first_pose(sight: Sight, fit: Fit) -> bool:
    """Turn and shift the flags as seen onto their places."""
    total, places, offsets, products, count = 0.0, 0j, 0j, 0j, 0
    for index in range(sight.count):
        seen = sight.objects[index]
        if seen.kind == FLAG:
            weight = 1 / _range_variance(seen.distance)
            offset = seen.distance * bearing(seen)
            total += weight
            places += weight * fit.places[seen.landmark]
            offsets += weight * offset
            products += weight * fit.places[seen.landmark] * offset.conjugate()
            count += 1
    if count == 0:
        return False
    face = products - places * offsets.conjugate() / total if count > 1 else _face_from_line(sight)
    if abs(face) < 1e-9:
        return False
    fit.face = face / abs(face)
    fit.pos = (places - fit.face * offsets) / total
    return True


@kernel
def _add(fit: Fit, shift: complex, twist: float, residual: float, variance: float) -> None:
    """One measurement, whose residual is `shift` dot the move, plus `twist` times the turn."""
    x, y, weight = shift.real, shift.imag, 1 / variance
    fit.xx += weight * x * x
    fit.xy += weight * x * y
    fit.xa += weight * x * twist
    fit.yy += weight * y * y
    fit.ya += weight * y * twist
    fit.aa += weight * twist * twist
    fit.x += weight * x * residual
    fit.y += weight * y * residual
    fit.a += weight * twist * residual


@kernel
def _add_flag(fit: Fit, seen: Seen) -> None:
    ray = fit.face * bearing(seen)
    miss = (fit.places[seen.landmark] - fit.pos) * ray.conjugate() - seen.distance
    _add(fit, ray, 0.0, miss.real, _range_variance(seen.distance))
    across = (_ANGLE_STEP * max(seen.distance, 1.0)) ** 2
    _add(fit, 1j * ray, seen.distance, miss.imag, across)


@kernel
def _add_line(fit: Fit, seen: Seen) -> None:
    """A line gives its own direction, and the distance at which the line of sight crosses it."""
    normal = _LINE_NORMALS[seen.landmark - FIRST_LINE]
    along = 1j * normal * (fit.face * bearing(seen)).conjugate()
    _add(fit, 0j, 1.0, cmath.phase(along * along) / 2, _ANGLE_STEP**2)
    slant = fit.face * normal.conjugate()
    reach = (fit.pos * normal.conjugate()).real + seen.distance * slant.real
    miss = _LINE_DISTANCES[seen.landmark - FIRST_LINE] - reach
    variance = _range_variance(seen.distance) * max(slant.real**2, 0.01)
    _add(fit, normal, -seen.distance * slant.imag, miss, variance)


@kernel
def _correct(fit: Fit) -> bool:
    """Solve the normal equations, by eliminating the turn."""
    xx, xy = fit.xx - fit.xa * fit.xa / fit.aa, fit.xy - fit.xa * fit.ya / fit.aa
    yy = fit.yy - fit.ya * fit.ya / fit.aa
    x, y = fit.x - fit.xa * fit.a / fit.aa, fit.y - fit.ya * fit.a / fit.aa
    determinant = xx * yy - xy * xy
    if determinant < 1e-9:
        return False
    move = complex(yy * x - xy * y, xx * y - xy * x) / determinant
    fit.pos += move
    fit.face *= cmath.rect(1.0, (fit.a - fit.xa * move.real - fit.ya * move.imag) / fit.aa)
    return True


@kernel
def localise(sight: Sight, fit: Fit) -> bool:
    """Whether the sight was enough to give `fit.pos` and `fit.face`."""
    if not _first_pose(sight, fit):
        return False
    fit.xx = fit.xy = fit.xa = fit.yy = fit.ya = fit.x = fit.y = fit.a = 0.0
    fit.aa = 1e-9  # never divided by as zero, even with flags seen at no distance
    for index in range(sight.count):
        seen = sight.objects[index]
        if seen.kind == FLAG:
            _add_flag(fit, seen)
        elif seen.kind == LINE:
            _add_line(fit, seen)
    return _correct(fit)
