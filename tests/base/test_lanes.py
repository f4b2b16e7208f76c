import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from evoleven.base import lanes as ops
from evoleven.base.jit import entry_point, kernel
from evoleven.base.lanes import LANES, lanes, store, where

VALUES = arrays(np.float32, LANES, elements=st.floats(-100, 100, width=32))


@kernel
def every_operation(first, second, out, whole):
    a, b = lanes(first), lanes(second)
    positive = abs(b) + 0.5
    mask = ((a < b) & ~(a == 0.0)) | (b > 50)
    store(out[0], where(mask, a * b - 1.0, 2.0 - a / positive))
    store(out[1], ops.sqrt(positive))
    store(out[2], ops.exponent(positive))
    store(out[3], ops.mantissa(positive))
    store(whole, ops.rint(a))
    store(out[4], lanes(whole))
    chosen = 0
    for lane in ops.each_bit(ops.bits(mask)):
        chosen += lane * lane
    first_set = ops.lowest_bit(ops.bits(mask) | 1 << LANES)
    return ops.bits(mask), ops.count(mask), chosen, first_set, ops.least(a), ops.total(ops.rint(b))


@entry_point
def compiled(first, second, out, whole):
    return every_operation(first, second, out, whole)


@given(VALUES, VALUES)
def test_compiled_lanes_agree_with_numpy(first, second):
    outputs = []
    for function in (every_operation, compiled):
        out, whole = np.zeros((5, LANES), np.float32), np.zeros(LANES, np.int32)
        outputs.append((function(first, second, out, whole), out.tolist(), whole.tolist()))
    assert outputs[0] == outputs[1]
