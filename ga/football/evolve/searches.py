"""Distributions of genes that move towards their best samples, one for each kind of gene.

A run with several kinds draws each sample from all of them, and updates each by the same ranks.
Real genes run from 0 to 1.
"""

from typing import Any, Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Genes = NDArray[np.float64]

STRIDE = 0.45  # spreads, by which luck alone moves each gene in a first step
SLOWING_STEPS = 40
RECENCY = 5  # the average is over about the last of so many parts of the path
ODDS_STEP = 0.5
LEAST_ODDS = 0.002  # so that no useful action is ever ruled out


class Search(Protocol):
    @property
    def centre(self) -> Genes: ...

    def sample(self, generator: Generator, count: int) -> Genes: ...

    def update(self, ranked: Genes) -> None:
        """The samples, best first."""

    def state(self) -> dict[str, Any]: ...

    def restore(self, state: dict[str, Any]) -> None: ...


class Climbing:
    """For scores that are mostly luck: simultaneous perturbation (Spall) with averaging (Polyak).

    A sample has every gene one `spread` above or below the climber's. The climber steps towards
    good samples and away from bad ones, so every game counts. Luck makes it stagger, and so the
    centre is an average of its latest places.
    """

    def __init__(self, start: Genes, spread: float) -> None:
        self.centre, self._climber, self._spread, self._steps = start, start, spread, 0

    def sample(self, generator: Generator, count: int) -> Genes:
        signs = generator.choice([-1, 1], (count, len(self.centre)))
        return np.clip(self._climber + self._spread * signs, 0, 1)

    def update(self, ranked: Genes) -> None:
        worths = np.linspace(1, -1, len(ranked))
        stride = STRIDE / np.sqrt(1 + self._steps / SLOWING_STEPS) / np.linalg.norm(worths)
        self._climber = np.clip(self._climber + stride * (worths @ ranked), 0, 1)
        share = RECENCY / (self._steps + RECENCY)
        self.centre = self.centre + share * (self._climber - self.centre)
        self._steps += 1

    def state(self) -> dict[str, Any]:
        places = {"centroid": self.centre.tolist(), "climber": self._climber.tolist()}
        return places | {"update_count": self._steps}

    def restore(self, state: dict[str, Any]) -> None:
        """A version 1 run has no climber."""
        self.centre, self._steps = np.array(state["centroid"]), state["update_count"]
        self._climber = np.array(state.get("climber", self.centre))


class Separable:
    """The separable natural evolution strategy (Schaul, Glasmachers and Schmidhuber)."""

    def __init__(self, start: Genes, spread: float) -> None:
        self.centre, self._spreads = start, np.full(len(start), spread)

    def sample(self, generator: Generator, count: int) -> Genes:
        return np.clip(
            generator.normal(self.centre, self._spreads, (count, len(self.centre))), 0, 1
        )

    def update(self, ranked: Genes) -> None:
        steps, worths = (ranked - self.centre) / self._spreads, _worths(len(ranked))
        rate = (3 + np.log(len(self.centre))) / (5 * np.sqrt(len(self.centre)))
        self.centre = np.clip(self.centre + self._spreads * (worths @ steps), 0, 1)
        self._spreads = self._spreads * np.exp(rate / 2 * (worths @ steps**2))

    def state(self) -> dict[str, Any]:
        return {"centre": self.centre.tolist(), "spreads": self._spreads.tolist()}

    def restore(self, state: dict[str, Any]) -> None:
        self.centre, self._spreads = np.array(state["centre"]), np.array(state["spreads"])


class Categorical:
    """Odds for each action in each cell. At first, a share `spread` of cells are redrawn."""

    def __init__(self, start: Genes, spread: float, applies: NDArray[np.bool_]) -> None:
        self._least = LEAST_ODDS * applies
        self._odds = min(spread, 0.5) * applies / applies.sum(axis=1, keepdims=True)
        self._odds[np.arange(len(start)), start.astype(int)] += 1 - min(spread, 0.5)

    @property
    def centre(self) -> Genes:
        return self._odds.argmax(axis=1).astype(float)

    def sample(self, generator: Generator, count: int) -> Genes:
        draws = generator.random((count, len(self._odds), 1))
        return (draws > self._odds.cumsum(axis=1)[:, :-1]).sum(axis=2).astype(float)

    def update(self, ranked: Genes) -> None:
        for actions, worth in zip(ranked.astype(int), _worths(len(ranked)), strict=True):
            self._odds[np.arange(len(actions)), actions] += ODDS_STEP * worth
        odds = np.maximum(self._odds, self._least)
        self._odds = odds / odds.sum(axis=1, keepdims=True)

    def state(self) -> dict[str, Any]:
        return {"odds": self._odds.tolist()}

    def restore(self, state: dict[str, Any]) -> None:
        self._odds = np.array(state["odds"])


def _worths(count: int) -> Genes:
    """By rank, best first. They add up to 0, so genes that do not matter only drift."""
    weights = np.maximum(0, np.log(count / 2 + 1) - np.log(np.arange(1, count + 1)))
    return weights / weights.sum() - 1 / count
