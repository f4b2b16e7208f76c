"""Writing a message's text in compiled code."""

from typing import Annotated, Any

import numpy as np

from evoleven.base.jit import inlined, kernel
from evoleven.base.records import Array, Record

_CAPACITY = 4096  # a sight of everything takes under 3,500
_MOST_DECIMALS = 3
SPACE, OPEN, CLOSE, _MINUS, _POINT, _ZERO = b" ()-.0"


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
def put_number(text: Text, value: float) -> None:
    """A space, then the value to three decimals without trailing zeros."""
    put(text, SPACE)
    point = 10**_MOST_DECIMALS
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
