"""Distributions of genes that move towards their best samples, one for each kind of gene.

A run with several kinds draws each sample from all of them, and updates each by the same ranks.
Real genes run from 0 to 1.
"""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from deap import cma
from numpy.random import Generator
from numpy.typing import NDArray

from evoleven.ga.toolbox import Individual

Genes = NDArray[np.float64]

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


class Correlated:
    """DEAP's CMA-ES (Hansen and Ostermeier), whose cost grows with the square of the genes."""

    _STATE = ("centroid", "sigma", "pc", "ps", "C", "B", "BD", "diagD", "update_count")

    def __init__(self, start: Sequence[float] | Genes, spread: float, count: int) -> None:
        self._strategy = cma.Strategy(start, spread, lambda_=count)

    @property
    def centre(self) -> Genes:
        return self._strategy.centroid

    def sample(self, generator: Generator, count: int) -> Genes:
        """DEAP's own `generate` draws from NumPy's global generator, which a run cannot own."""
        steps = generator.standard_normal((count, self._strategy.dim)) @ self._strategy.BD.T
        return np.clip(self.centre + self._strategy.sigma * steps, 0, 1)

    def update(self, ranked: Genes) -> None:
        self._strategy.update([Individual(genes, -rank) for rank, genes in enumerate(ranked)])

    def state(self) -> dict[str, Any]:
        return {name: np.asarray(getattr(self._strategy, name)).tolist() for name in self._STATE}

    def restore(self, state: dict[str, Any]) -> None:
        self._strategy = cma.Strategy(state["centroid"], 1, lambda_=self._strategy.lambda_)
        for name, value in state.items():
            setattr(self._strategy, name, np.array(value) if isinstance(value, list) else value)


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
