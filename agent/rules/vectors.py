"""Plane geometry. A vector is a complex number, so multiplying by a unit vector rotates it.

Angles are in degrees, clockwise on the pitch because +y points down.
"""

import math

import numpy as np

from evoleven.base.jit import inlined

COMPASS_POINTS = 128
COMPASS = np.exp(2j * np.pi * np.arange(COMPASS_POINTS) / COMPASS_POINTS).round(15)


@inlined
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inlined
def wrap(angle: float) -> float:
    """The same direction, between -180 and 180."""
    return angle - 360.0 * np.rint(angle * (1 / 360))


@inlined
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@inlined
def squared(vector: complex) -> float:
    return dot(vector, vector)


@inlined
def length(vector: complex) -> float:
    """As abs(vector), which guards against overflow at several times the cost."""
    return math.sqrt(squared(vector))


@inlined
def resized(vector: complex, size: float) -> complex:
    """`vector` at another length. One too short to have a direction counts as +x."""
    norm = length(vector)
    return vector * (size / norm) if norm > 1e-12 else complex(size)


@inlined
def capped(vector: complex, limit: float) -> complex:
    return resized(vector, limit) if squared(vector) > limit * limit else vector


@inlined
def seen_from(vector: complex, heading: complex) -> complex:
    """`vector` in the frame whose +x is the unit vector `heading`."""
    return vector * heading.conjugate()


@inlined
def unit(angle: float) -> complex:
    """The unit vector in a direction: the nearest compass point, turned by a short series."""
    point = np.rint(angle * (COMPASS_POINTS / 360))
    rest = (angle - point * (360 / COMPASS_POINTS)) * (math.pi / 180)
    square = rest * rest
    cosine = 1.0 + square * (square * (1 / 24) - 0.5)
    sine = rest * (1.0 + square * (square * (1 / 120) - 1 / 6))
    return COMPASS[int(point) & (COMPASS_POINTS - 1)] * complex(cosine, sine)


@inlined
def arctangent(ratio: float) -> float:
    """Degrees, to within 0.001, for a ratio between -1 and 1."""
    square = ratio * ratio
    tail = 10.32236 + square * (square * 1.19433 - 4.87909)
    return ratio * (57.28812 + square * (square * tail - 18.92507))


@inlined
def direction(vector: complex) -> float:
    """A vector's direction to within 0.001 degrees, at a fifth of the cost of `exact_direction`."""
    x, y = abs(vector.real), abs(vector.imag)
    first_quadrant = 45.0 + arctangent((y - x) / (y + x + 1e-300))
    return math.copysign(90.0 + math.copysign(90.0 - first_quadrant, -vector.real), vector.imag)


@inlined
def exact_direction(vector: complex) -> float:
    return math.degrees(math.atan2(vector.imag, vector.real))
