"""What the paper's experiments find, and the file that keeps one experiment's share."""

import io
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from evoleven.base.errors import EvolevenError
from evoleven.base.files import write_atomically
from evoleven.deadend.game.simulator import Nets

Floats = NDArray[np.float64]
# A row and a column of a table: the dogs, and the player they face. Trained dogs go by the name
# of the player that they were trained against.
TableCell = tuple[str, str]

# The first columns of a sample, which has a row for each run. The third is survival interest.
PERFORMANCE, INTEREST = range(2)

_SAMPLES = ("offline", "early", "best", "final")


class Course(NamedTuple):
    """One run of the on-line rule, at each of its measurements."""

    games: Floats
    interest: Floats
    teams: list[Nets]


def _samples() -> dict[TableCell, list[Any]]:
    return defaultdict(list)


@dataclass
class Findings:
    """Every sample is from fresh games. `best` is at the peak of the runs' mean curve."""

    offline: dict[TableCell, list[Floats]] = field(default_factory=_samples)
    early: dict[TableCell, list[Floats]] = field(default_factory=_samples)
    best: dict[TableCell, list[Floats]] = field(default_factory=_samples)
    final: dict[TableCell, list[Floats]] = field(default_factory=_samples)
    courses: dict[TableCell, list[Course]] = field(default_factory=_samples)
    habits: list[str] = field(default_factory=list)

    def peak(self, cell: TableCell) -> tuple[int, float]:
        """Which measurement after the start has the highest mean interest, and that mean."""
        means = np.mean([course.interest for course in self.courses[cell]], axis=0)
        index = 1 + int(means[1:].argmax())
        return index, float(means[index])

    def add(self, other: "Findings") -> None:
        self.habits += other.habits
        for name in (*_SAMPLES, "courses"):
            for cell, values in getattr(other, name).items():
                getattr(self, name)[cell] += values

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"habits": np.array(self.habits, str)}
        for name in _SAMPLES:
            arrays |= {_key(name, cell): rows for cell, rows in getattr(self, name).items()}
        for cell, courses in self.courses.items():
            for name, rows in zip(Course._fields, zip(*courses, strict=True), strict=True):
                arrays[_key(name, cell)] = rows
        np.savez_compressed(content := io.BytesIO(), **arrays)
        write_atomically(path, content.getvalue())

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file, np.load(file) as arrays:
                found = cls(habits=arrays["habits"].tolist())
                for name, dogs, player in (key.split() for key in arrays if key != "habits"):
                    cell = dogs, player
                    if name in _SAMPLES:
                        getattr(found, name)[cell] = list(arrays[_key(name, cell)])
                    elif name == "teams":
                        parts = (arrays[_key(part, cell)] for part in Course._fields)
                        found.courses[cell] = list(map(Course, *parts))
        except (BadZipFile, EOFError, KeyError, ValueError, zlib.error):
            raise EvolevenError(
                f"{path}: damaged; delete it to run that experiment again"
            ) from None
        return found


def _key(name: str, cell: TableCell) -> str:
    return " ".join((name, *cell))
