import cmath
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoleven.agent.rules.vectors import direction, unit, wrap

ANGLES = st.floats(-720, 720)


@given(ANGLES)
def test_unit_vectors_are_exact(angle):
    assert unit(angle) == pytest.approx(cmath.rect(1, math.radians(angle)), abs=1e-12)


@given(ANGLES, st.floats(0.01, 150))
def test_directions_are_within_a_thousandth_of_a_degree(angle, length):
    assert abs(wrap(direction(cmath.rect(length, math.radians(angle))) - angle)) < 1e-3
