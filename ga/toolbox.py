"""DEAP's building blocks, made safe to checkpoint and to repeat."""

import math
import random
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any, Self

import numpy as np
from deap import base, tools

from evoleven.base.errors import EvolevenError
from evoleven.base.seeds import derive_seed

# Runs in the threads of one Dask worker share the generator, and have to take turns.
_GLOBAL_RANDOM = threading.RLock()


class Fitness(base.Fitness):
    weights = (1.0,)


class Individual(list[Any]):
    """A list of genes with a fitness to maximise, as DEAP's operators expect."""

    def __init__(self, genes: Iterable[Any] = (), score: float | None = None) -> None:
        super().__init__(genes)
        self.fitness = Fitness()
        if score is not None:
            self.score = score

    @property
    def score(self) -> float:
        return self.fitness.values[0]

    @score.setter
    def score(self, value: float) -> None:
        # DEAP would rank NaN above every number.
        if not math.isfinite(value):
            raise EvolevenError(f"a fitness must be a finite number, not {value}")
        self.fitness.values = (float(value),)

    def to_plain(self) -> dict[str, Any]:
        return {"genes": list(self), "score": self.score if self.fitness.valid else None}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Self:
        return cls(plain["genes"], plain["score"])


@contextmanager
def seeded(*identity: int | str) -> Iterator[None]:
    """Within the block, DEAP's operators draw from a stream that follows from `identity` alone.

    A checkpoint therefore needs no generator state, and the caller's own stream is left alone.
    """
    with _GLOBAL_RANDOM:
        before = random.getstate()
        random.seed(derive_seed(*identity))
        try:
            yield
        finally:
            random.setstate(before)


def fitness_summary(population: Sequence[Individual]) -> dict[str, float]:
    """The logbook columns that every report draws."""
    statistics = tools.Statistics(attrgetter("score"))
    for name, function in {"max": np.max, "mean": np.mean, "min": np.min, "std": np.std}.items():
        statistics.register(f"fitness_{name}", function)
    return {name: float(value) for name, value in statistics.compile(population).items()}
