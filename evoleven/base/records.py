"""Named records for compiled code.

A `Record` subclass only declares fields. Its values are NumPy records, which compiled code passes
by address without reference counts, and whose fields plain Python reads by the same names.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, Protocol, TypeVar, get_args, get_type_hints, overload

import numpy as np

_WORD = 8
_REGISTER = 32  # bytes; a vector load that straddles two cache lines is slow

Item = TypeVar("Item", covariant=True)


class Array(Protocol[Item]):
    """An array field, declared with its length: `Annotated[Array[float], 22]`."""

    @overload
    def __getitem__(self, index: int, /) -> Item: ...
    @overload
    def __getitem__(self, index: slice, /) -> Any: ...
    def __setitem__(self, index: Any, value: Any, /) -> None: ...
    def __iter__(self) -> Iterator[Item]: ...
    def __len__(self) -> int: ...


class Record:
    """Fields are int, float, complex, bool, NumPy scalars, records, or arrays of these."""


Kind = TypeVar("Kind", bound=Record)


def _alignment(field: np.dtype[Any]) -> int:
    if field.base.names:
        return max(_WORD, *(_alignment(field.base[name]) for name in field.base.names))
    is_lanes = field.base == np.float32 and field.itemsize % _REGISTER == 0
    return _REGISTER if is_lanes else min(_WORD, field.base.itemsize)


@cache
def dtype_of(kind: type) -> np.dtype[Any]:
    if not issubclass(kind, Record):
        return np.dtype(kind)
    names, formats, offsets, end = [], [], [], 0
    for name, hint in get_type_hints(kind, include_extras=True).items():
        if hasattr(np.record, name):
            raise TypeError(f"{kind.__name__}.{name} would be hidden by NumPy's own attribute")
        array, *shape = get_args(hint) or [None]
        field = np.dtype((dtype_of(get_args(array)[0]), tuple(shape))) if array else dtype_of(hint)
        names.append(name)
        formats.append(field)
        # NumPy's own align=True takes a nested record for bytes, and leaves it unaligned.
        offsets.append(end + -end % _alignment(field))
        end = offsets[-1] + field.itemsize
    layout = {
        "names": names,
        "formats": formats,
        "offsets": offsets,
        "itemsize": end + -end % max([_WORD, *map(_alignment, formats)]),
    }
    return np.dtype((np.record, layout))


@cache
def _defaults(kind: type) -> Any:
    blank = np.zeros(1, dtype_of(kind))
    for name, hint in get_type_hints(kind).items():
        item = get_args(hint)[0] if get_args(hint) else hint
        if hasattr(kind, name):
            blank[name] = getattr(kind, name)
        elif issubclass(item, Record):
            blank[name] = _defaults(item)[0]
    return blank


def new_array(kind: type, length: int) -> Any:
    """`length` records, each field at its declared default or else zero."""
    records = zeroed_array(kind, length)
    rows = records.view(np.uint8).reshape(length, records.itemsize)
    rows[:] = _defaults(kind).view(np.uint8)
    return records


def zeroed_array(kind: type, length: int) -> Any:
    """Quick for large records, since the system gives untouched pages for nothing."""
    size = dtype_of(kind).itemsize * length
    memory = np.zeros(size + _REGISTER, np.uint8)
    start = -memory.ctypes.data % _REGISTER
    return memory[start : start + size].view(dtype_of(kind))


def copy_records(target: Any, source: Any) -> None:
    """As bytes, which is many times quicker than NumPy's assignment, field by field."""
    np.frombuffer(target, np.uint8)[:] = np.frombuffer(source, np.uint8)


def new(kind: type[Kind], **fields: Any) -> Kind:
    record = new_array(kind, 1)[0]
    for name, value in fields.items():
        record[name] = value
    return record
