"""Python's `%` for a whole table of numbers. A log holds three million of them.

A template may hold `%d`, `%#x` and `%g`. The last comes out as `"%g" % round(number, 4)` does,
except that it never takes an exponent, and that the last digit of a tie may differ.
"""

import re
from functools import cache
from typing import Any

import numpy as np

from evoleven.base.jit import entry_point, inlined

DECIMALS = 4
_SIGNIFICANT = 10**6  # six digits
_LARGEST = 1e14  # so that its decimals fit a whole number
_WIDEST = 20  # letters for one number

_FIELD = re.compile("%#?([dxg])")
_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)
_HEX, _MINUS, _POINT, _ZERO = b"x-.0"


def filled(template: str, rows: Any) -> list[bytes]:
    """`template % row` for each row."""
    wording, ends, forms = _parsed(template)
    numbers = np.clip(np.nan_to_num(rows), -_LARGEST, _LARGEST, order="C", dtype=float)
    assert numbers.shape[1] == len(forms), "compiled code checks no bounds"
    text = np.empty(len(numbers) * (len(wording) + _WIDEST * len(forms)), np.uint8)
    stops = np.zeros(len(numbers) + 1, np.int64)
    _fill(wording, ends, forms, numbers, text, stops)
    return [text[stops[row] : stops[row + 1]].tobytes() for row in range(len(numbers))]


def compile_numerals() -> None:
    filled("%d", [[0]])


@cache
def _parsed(template: str) -> tuple[Any, Any, Any]:
    """The text between the fields, where each piece of it ends, and each field's letter."""
    parts = [part.encode() for part in _FIELD.split(template)]
    wording, forms = (np.frombuffer(b"".join(parts[start::2]), np.uint8) for start in (0, 1))
    return wording, np.cumsum([0, *map(len, parts[::2])], dtype=np.int64), forms


@inlined
def _put_digits(text: Any, at: int, number: int, base: int, least: int) -> int:
    """At least `least` of them. Like the other `_put`s, it returns where to go on."""
    count, rest = 0, number
    while rest > 0 or count < least:
        count, rest = count + 1, rest // base
    for place in range(count):
        text[at + count - 1 - place] = _DIGITS[number % base]
        number //= base
    return at + count


@inlined
def _put_decimal(text: Any, at: int, number: float) -> int:
    scaled, decimals = abs(number) * 10**DECIMALS, DECIMALS
    while scaled >= _SIGNIFICANT and decimals > 0:
        scaled, decimals = scaled * 0.1, decimals - 1
    digits = int(scaled + 0.5)
    if number < 0.0 and digits > 0:
        text[at] = _MINUS
        at += 1
    while decimals > 0 and digits % 10 == 0:
        digits, decimals = digits // 10, decimals - 1
    at = _put_digits(text, at, digits, 10, decimals + 1)
    if decimals == 0:
        return at
    for place in range(decimals):
        text[at - place] = text[at - place - 1]
    text[at - decimals] = _POINT
    return at + 1


@inlined
def _put_hexadecimal(text: Any, at: int, number: int) -> int:
    text[at], text[at + 1] = _ZERO, _HEX
    return _put_digits(text, at + 2, number, 16, 1)


@entry_point
def _fill(wording: Any, ends: Any, forms: Any, numbers: Any, text: Any, stops: Any) -> None:
    at = 0
    for row in range(len(numbers)):
        for field in range(len(forms) + 1):
            for letter in range(ends[field], ends[field + 1]):
                text[at] = wording[letter]
                at += 1
            if field == len(forms):
                stops[row + 1] = at
            elif forms[field] == _HEX:
                at = _put_hexadecimal(text, at, int(numbers[row, field]))
            else:
                at = _put_decimal(text, at, numbers[row, field])
