"""A staircase, as in psychophysics: a step harder after each loss, and easier after each win.

Steps are weighted so that they cancel only at the aim. The dial's range is finite, so while it is
not at an end, the share of rounds won cannot stay away from the aim, whoever is playing.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

GeneArray = NDArray[np.float64]

# The nth step is at least this over n, since at first nothing is known of the player.
FIRST_STEP = 0.5
# The weight of the latest round in the lean.
RECENCY = 0.2
# A lean of this many standard deviations is no chance: the player has changed. Steps then grow by
# this many times the lean that is left over.
SURPRISE, HASTE = 1.7, 10


@dataclass
class Dial:
    """`shift` is added to the opponents' genes. It is in shares of each gene's range."""

    aim: float
    agility: float
    shift: GeneArray
    rounds: int = 0
    # The aim, less the share of recent rounds that the opponents won.
    lean: float = 0.0

    @property
    def surprise(self) -> float:
        """How much of the lean is beyond chance."""
        by_chance = math.sqrt(self.aim * (1 - self.aim) * RECENCY / (2 - RECENCY))
        return max(abs(self.lean) - SURPRISE * by_chance, 0.0)

    def turn(self, won: float, harder: GeneArray, genes: GeneArray) -> None:
        """`genes` are those being shifted, from 0 to 1. The shift never takes them past an end."""
        error = self.aim - won
        self.rounds += 1
        self.lean += RECENCY * (error - self.lean)
        step = max(self.agility * (1 + HASTE * self.surprise), FIRST_STEP / self.rounds)
        self.shift = (genes + self.shift + step * error * harder).clip(0, 1) - genes

    def to_plain(self) -> dict[str, Any]:
        return {**vars(self), "shift": self.shift.tolist()}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Dial":
        return cls(**{**plain, "shift": np.array(plain["shift"])})
