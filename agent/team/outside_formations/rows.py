"""The lines of a text formation file, read one at a time with errors that say where."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from math import isfinite
from pathlib import Path

from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.team.formation import MAX_SAMPLES
from evoleven.base.errors import EvolevenError

PLAYER_NUMBERS = range(1, TEAM_SIZE + 1)

_COMMENT = re.compile("#|//")


def _words(line: str, delimiter: str | None) -> list[str]:
    """A spreadsheet may quote cells, and fills short rows up with empty ones."""
    if delimiter is None:
        return line.split()
    try:
        cells = [cell.strip() for cell in next(csv.reader([line.strip()], delimiter=delimiter), [])]
    except csv.Error:
        return [line]
    while cells and not cells[-1]:
        cells.pop()
    return cells


class Rows:
    """Each row is a line's words. Comments and blank lines are left out."""

    def __init__(self, text: str, path: Path, delimiter: str | None = None) -> None:
        self.path = path
        self._line = 0
        self._rows: Iterator[tuple[int, list[str]]] = (
            (number, words)
            for number, line in enumerate(text.split("\n"), 1)
            if (words := _words(_COMMENT.split(line, maxsplit=1)[0], delimiter))
        )
        self._next = next(self._rows, None)

    def peek(self) -> list[str]:
        return self._next[1] if self._next else []

    def error(self, cause: str) -> EvolevenError:
        return EvolevenError(f"{self.path}: line {self._line}: {cause}")

    def take(self, *start: object, more: int | None = None) -> list[str]:
        """The words after `start`, which the next row must begin with: `more` of them, if given."""
        begins = [str(word) for word in start]
        expected = f"a line starting {' '.join(begins)!r}" if begins else "another line"
        if self._next is None:
            raise EvolevenError(f"{self.path}: the file ends where {expected} should be")
        (self._line, words), self._next = self._next, next(self._rows, None)
        if [word.lower() for word in words[: len(begins)]] != [word.lower() for word in begins]:
            raise self.error(f"expected {expected}")
        if more is not None and len(words) != len(begins) + more:
            raise self.error(f"{len(words)} words instead of {len(begins) + more}")
        return words[len(begins) :]

    def method(self, heading: str, known: Iterable[str]) -> str:
        """The one of the `known` that follows the heading."""
        method, names = " ".join(self.take(heading)), {name.lower(): name for name in known}
        if method.lower() not in names:
            raise self.error(
                f"unknown method {method[:40]!r}; choose from {', '.join(names.values())}"
            )
        return names[method.lower()]

    def make_room(self, samples: int) -> None:
        if samples == MAX_SAMPLES:
            raise self.error(f"more than the limit of {MAX_SAMPLES} samples")

    def finish(self) -> None:
        if self._next:
            self._line = self._next[0]
            raise self.error("text after the end of the formation")

    def numbers(self, words: Sequence[str]) -> list[float]:
        return [self._number(word) for word in words]

    def place(self, words: Sequence[str]) -> complex:
        return complex(*self.numbers(words))

    def places(self, words: Sequence[str]) -> list[complex]:
        return [self.place(words[x : x + 2]) for x in range(0, len(words), 2)]

    def _number(self, word: str) -> float:
        try:
            if isfinite(number := float(word)):
                return number
        except ValueError:
            pass
        raise self.error(f"{word[:40]!r} is not a number")
