"""Compiled reading of words and numbers from a datagram.

A reader takes a position and returns the next one. On bad text that is FAILED, from which every
later read fails too, so a caller checks once, at its end.
"""

from evoleven.base.jit import inlined, kernel

FAILED = 1 << 30
LARGEST_NUMBER = 1e9

OPEN, CLOSE, SPACE, QUOTE = b'() "'
_PLUS, _MINUS, _POINT, _ZERO, _NINE, _EXPONENT = b"+-.09e"


@inlined
def byte_at(data: bytes, at: int) -> int:
    return int(data[at]) if at < len(data) else 0


@inlined
def skip_spaces(data: bytes, at: int) -> int:
    while byte_at(data, at) == SPACE:
        at += 1
    return at


@inlined
def expect(data: bytes, at: int, wanted: int) -> int:
    return skip_spaces(data, at + 1) if byte_at(data, at) == wanted else FAILED


@inlined
def _fold(key: int, byte: int) -> int:
    return (key * 131 + byte) & (2**54 - 1)


def key_of(text: str) -> int:
    """The number by which compiled code knows a text."""
    key = 0
    for byte in text.encode():
        key = _fold(key, byte)
    return key


@kernel
def read_word(data: bytes, at: int) -> tuple[int, int]:
    """The key of the text up to the next space or bracket."""
    key = 0
    while byte_at(data, at) > SPACE and data[at] != OPEN and data[at] != CLOSE:
        key = _fold(key, data[at])
        at += 1
    return key, skip_spaces(data, at)


@kernel
def read_until(data: bytes, at: int, end: int) -> tuple[int, int]:
    """The key of the text up to `end`, which is passed over too."""
    key = 0
    while byte_at(data, at) != 0 and data[at] != end:
        key = _fold(key, data[at])
        at += 1
    return key, expect(data, at, end)


@inlined
def at_number(data: bytes, at: int) -> bool:
    return _ZERO <= byte_at(data, at) <= _NINE or byte_at(data, at) == _MINUS


@inlined
def _read_digits(data: bytes, at: int, value: float) -> tuple[float, int]:
    start = at
    while _ZERO <= byte_at(data, at) <= _NINE and at < start + 24:
        value = 10 * value + (data[at] - _ZERO)
        at += 1
    return value, at if at > start else FAILED


@kernel
def read_number(data: bytes, at: int) -> tuple[float, int]:
    negative = byte_at(data, at) == _MINUS
    value, at = _read_digits(data, at + negative, 0.0)
    if byte_at(data, at) == _POINT:
        point = at
        value, at = _read_digits(data, at + 1, value)
        value /= 10.0 ** min(at - point - 1, 24)
    if byte_at(data, at) == _EXPONENT:
        sign = byte_at(data, at + 1)
        power, at = _read_digits(data, at + 1 + (sign in (_MINUS, _PLUS)), 0.0)
        value *= 10.0 ** (min(power, 99.0) * (-1 if sign == _MINUS else 1))
    if value > LARGEST_NUMBER or byte_at(data, at) not in (SPACE, CLOSE):
        return 0.0, FAILED
    return -value if negative else value, skip_spaces(data, at)


@kernel
def leave_group(data: bytes, at: int) -> int:
    """Pass over the rest of the bracket that `at` is in."""
    depth = 1
    while depth > 0:
        byte = byte_at(data, at)
        if byte == 0:
            return FAILED
        depth += int(byte == OPEN) - int(byte == CLOSE)
        at += 1
    return skip_spaces(data, at)
