"""Writing a message's text in compiled code."""

from typing import Annotated, Any

import numpy as np

from evoleven.base.jit import inlined, kernel
from evoleven.base.records import Array, Record

_CAPACITY = 4096  # a sight of everything takes under 3,500
_SIGNIFICANT = 6
SPACE, OPEN, CLOSE, _MINUS, _POINT, _ZERO, END = b" ()-.0\0"


class Label(Record):
    length: int
    letters: Annotated[Array[np.uint8], 32]


class Text(Record):
    length: int
    letters: Annotated[Array[np.uint8], _CAPACITY]


def set_label(label: Any, text: str) -> None:
    label.length = len(text)
    label.letters[: len(text)] = list(text.encode("ascii"))


@inlined
def put(text: Text, letter: int) -> None:
    if text.length < _CAPACITY:
        text.letters[text.length] = letter
        text.length += 1


@kernel
def put_label(text: Text, label: Label) -> None:
    for place in range(label.length):
        put(text, int(label.letters[place]))


@kernel
def put_number(text: Text, value: float, decimals: int = 3) -> None:
    """A space, then the value without trailing zeros."""
    put(text, SPACE)
    point = 10**decimals
    rest = int(np.rint(abs(value) * point))
    if value < 0.0 and rest:
        put(text, _MINUS)
    unit = point
    while unit * 10 <= rest:
        unit *= 10
    while rest or unit >= point:
        if unit * 10 == point:
            put(text, _POINT)
        put(text, _ZERO + rest // unit)
        rest %= unit
        unit //= 10


@kernel
def put_significant(text: Text, value: float) -> None:
    """To six significant digits, as C++ writes a number, but with at most six decimals."""
    decimals, bound = _SIGNIFICANT, 1.0
    while decimals and abs(value) >= bound:
        decimals, bound = decimals - 1, bound * 10.0
    put_number(text, value, decimals)


@kernel
def put_words(text: Text, words: Any) -> None:
    """`words` comes from `letters`."""
    for place in range(len(words)):
        put(text, words[place])


def letters(words: str) -> Any:
    """A constant that compiled code can read."""
    return np.frombuffer(words.encode("ascii"), np.uint8)
