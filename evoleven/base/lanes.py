"""24 float32 values that compiled code handles at once, in vector registers.

Numba vectorises loops this short unreliably, and its array expressions allocate. `lanes(array)`
loads values that then take arithmetic, comparisons and the functions below as a NumPy array does.
In plain Python they are NumPy arrays, so a kernel that uses them still runs uncompiled.
"""

import operator
from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import alloca_once_value, get_or_insert_function, pack_array, unpack_tuple
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 24

Lanes = Any
Mask = Any


def lanes(array: Any) -> Lanes:
    """The first 24 values of a contiguous float32 or int32 array."""
    return array[:LANES].astype(np.float32)


def store(array: Any, values: Lanes) -> None:
    array[:LANES] = values


def where(mask: Mask, chosen: Lanes | float, otherwise: Lanes | float) -> Lanes:
    return np.where(mask, chosen, otherwise).astype(np.float32)


def smaller(a: Lanes, b: Lanes | float) -> Lanes:
    return where(a < b, a, b)


def larger(a: Lanes, b: Lanes | float) -> Lanes:
    return where(a > b, a, b)


def bits(mask: Mask) -> int:
    """Bit n is set where lane n is."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def count(mask: Mask) -> int:
    return int(mask.sum())


def least(values: Lanes) -> float:
    return float(values.min())


def total(values: Lanes) -> float:
    return float(values.sum())


def lowest_bit(word: int) -> int:
    """The first lane in a non-zero result of `bits`."""
    return (word & -word).bit_length() - 1


def each_bit(word: int) -> Iterator[int]:
    """The lanes that are set in a result of `bits`, for a `for` loop."""
    return (lane for lane in range(word.bit_length()) if word >> lane & 1)


def sqrt(values: Lanes) -> Lanes:
    return np.sqrt(values)


def rint(values: Lanes) -> Lanes:
    return np.rint(values)


def exponent(values: Lanes) -> Lanes:
    """The whole part of the base-2 logarithm of positive values."""
    return (np.frexp(values)[1] - 1).astype(np.float32)


def mantissa(values: Lanes) -> Lanes:
    """Positive values, scaled by a power of two to between 1 and 2."""
    return np.frexp(values)[0] * 2


_WIDTH = 8
_REGISTERS = LANES // _WIDTH
_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), _WIDTH)
_INTS = ir.VectorType(_INT, _WIDTH)
_MANTISSA_BITS = 23
_EXPONENT_BIAS = 127


class _LanesType(types.Type):
    pass


_LANES, _MASK = _LanesType("lanes"), _LanesType("mask")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        register = _FLOATS if kind == _LANES else _INTS
        super().__init__(manager, kind, ir.ArrayType(register, _REGISTERS))


def _registers(context: Any, builder: Any, kind: Any, value: Any) -> list[Any]:
    if kind in (_LANES, _MASK):
        return unpack_tuple(builder, value, _REGISTERS)
    number = context.cast(builder, value, kind, types.float32)
    single = builder.insert_element(_FLOATS(ir.Undefined), number, _INT(0))
    return [builder.shuffle_vector(single, single, _INTS(0))] * _REGISTERS


def _define(function: Any, result: Any, *operands: Any) -> Callable[[Any], Any]:
    """Give `function` a compiled meaning for operands of these Numba types, or classes of them."""

    def accepts(given: tuple[Any, ...]) -> bool:
        return len(given) == len(operands) and all(
            isinstance(kind, wanted) if isinstance(wanted, type) else kind == wanted
            for kind, wanted in zip(given, operands, strict=True)
        )

    def typed(*given: Any) -> Any:
        return result if accepts(given) else None

    typers = (lambda a: typed(a), lambda a, b: typed(a, b), lambda a, b, c: typed(a, b, c))
    type_callable(function)(lambda _context: typers[len(operands) - 1])
    return lower_builtin(function, *operands)


def _lanewise(function: Any, result: Any, forms: list[Any], emit: Callable[..., Any]) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        typed = zip(signature.args, values, strict=True)
        operands = [_registers(context, builder, kind, value) for kind, value in typed]
        return pack_array(builder, [emit(builder, *each) for each in zip(*operands, strict=True)])

    for form in forms:
        _define(function, result, *form)(lower)


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, register: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS])
        callee = get_or_insert_function(builder.module, kind, f"llvm.{name}.v{_WIDTH}f32")
        return builder.call(callee, [register])

    return emit


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.sext(builder.fcmp_ordered(sign, a, b), _INTS)


def _flags(builder: Any, mask: Any) -> Any:
    return builder.icmp_signed("<", mask, _INTS(0))


def _select(builder: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    return builder.select(_flags(builder, mask), chosen, otherwise)


def _extreme(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


def _exponent(builder: Any, register: Any) -> Any:
    biased = builder.lshr(builder.bitcast(register, _INTS), _INTS(_MANTISSA_BITS))
    return builder.sitofp(builder.sub(biased, _INTS(_EXPONENT_BIAS)), _FLOATS)


def _mantissa(builder: Any, register: Any) -> Any:
    fraction = builder.and_(builder.bitcast(register, _INTS), _INTS(2**_MANTISSA_BITS - 1))
    return builder.bitcast(builder.or_(fraction, _INTS(_EXPONENT_BIAS << _MANTISSA_BITS)), _FLOATS)


_PAIRS = [(_LANES, _LANES), (_LANES, types.Number), (types.Number, _LANES)]
for _function, _emit in {
    operator.add: ir.IRBuilder.fadd,
    operator.sub: ir.IRBuilder.fsub,
    operator.mul: ir.IRBuilder.fmul,
    operator.truediv: ir.IRBuilder.fdiv,
}.items():
    _lanewise(_function, _LANES, _PAIRS, _emit)
for _function, _sign in {operator.lt: "<", operator.gt: ">", operator.eq: "=="}.items():
    _lanewise(_function, _MASK, _PAIRS, _comparison(_sign))
_lanewise(operator.and_, _MASK, [(_MASK, _MASK)], ir.IRBuilder.and_)
_lanewise(operator.or_, _MASK, [(_MASK, _MASK)], ir.IRBuilder.or_)
_lanewise(operator.invert, _MASK, [(_MASK,)], ir.IRBuilder.not_)
_lanewise(where, _LANES, [(_MASK, *pair) for pair in [*_PAIRS, (types.Number,) * 2]], _select)
_lanewise(smaller, _LANES, _PAIRS, _extreme("<"))
_lanewise(larger, _LANES, _PAIRS, _extreme(">"))
_lanewise(abs, _LANES, [(_LANES,)], _llvm("fabs"))
_lanewise(sqrt, _LANES, [(_LANES,)], _llvm("sqrt"))
_lanewise(rint, _LANES, [(_LANES,)], _llvm("rint"))
_lanewise(exponent, _LANES, [(_LANES,)], _exponent)
_lanewise(mantissa, _LANES, [(_LANES,)], _mantissa)


def _addresses(context: Any, builder: Any, kind: Any, array: Any) -> list[Any]:
    register = {types.float32: _FLOATS, types.int32: _INTS}[kind.dtype]
    data = context.make_array(kind)(context, builder, array).data
    starts = [builder.gep(data, [_INT(_WIDTH * index)]) for index in range(_REGISTERS)]
    return [builder.bitcast(start, register.as_pointer()) for start in starts]


@_define(lanes, _LANES, types.Array)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    [kind] = signature.args
    loaded = [builder.load(at, align=4) for at in _addresses(context, builder, kind, values[0])]
    if kind.dtype == types.int32:
        loaded = [builder.sitofp(register, _FLOATS) for register in loaded]
    return pack_array(builder, loaded)


# Otherwise LLVM turns a choice between old and new values into a masked store, slow on AMD.
_opaque = _llvm("arithmetic.fence")


@_define(store, types.none, types.Array, _LANES)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    registers = unpack_tuple(builder, values[1], _REGISTERS)
    for register, at in zip(registers, _addresses(context, builder, kind, values[0]), strict=True):
        whole = kind.dtype == types.int32
        builder.store(
            builder.fptosi(register, _INTS) if whole else _opaque(builder, register), at, align=4
        )
    return context.get_dummy_value()


@_define(bits, types.int64, _MASK)
def _bits(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    word = ir.IntType(64)
    parts = []
    for index, mask in enumerate(unpack_tuple(builder, values[0], _REGISTERS)):
        part = builder.zext(builder.bitcast(_flags(builder, mask), ir.IntType(_WIDTH)), word)
        parts.append(builder.shl(part, word(_WIDTH * index)))
    return reduce(builder.or_, parts)


@_define(count, types.int64, _MASK)
def _count(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.ctpop(_bits(context, builder, signature, values))


@_define(lowest_bit, types.int64, types.int64)
def _lowest_bit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.cttz(values[0], ir.IntType(1)(0))


class _BitsType(types.SimpleIteratorType):
    pass


_BITS = _BitsType("bits", types.int64)


@register_model(_BitsType)
class _BitsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.IntType(64).as_pointer())


@_define(each_bit, _BITS, types.int64)
def _each_bit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return alloca_once_value(builder, values[0])


@lower_builtin("iternext", _BitsType)
@iternext_impl(RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    word = builder.load(values[0])
    result.set_valid(builder.icmp_unsigned("!=", word, word.type(0)))
    result.yield_(_lowest_bit(context, builder, None, [word]))
    builder.store(builder.and_(word, builder.sub(word, word.type(1))), values[0])


def _reduction(function: Any, combine: Callable[..., Any]) -> None:
    @_define(function, types.float64, _LANES)
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        register = reduce(partial(combine, builder), unpack_tuple(builder, values[0], _REGISTERS))
        for distance in (4, 2, 1):
            swap = _INTS([lane ^ distance for lane in range(_WIDTH)])
            register = combine(builder, register, builder.shuffle_vector(register, register, swap))
        return builder.fpext(builder.extract_element(register, _INT(0)), ir.DoubleType())


_reduction(total, ir.IRBuilder.fadd)
_reduction(least, _extreme("<"))
