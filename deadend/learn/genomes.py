"""The paper's genome and its mutation, which every learning rule shares.

Like DEAP's own operators, these draw from `random`: call them within `evoleven.ga.toolbox.seeded`.
"""

import random
from typing import Any

from pydantic import Field

from evoleven.deadend.game.stage import Stage
from evoleven.ga.settings import RunSettings


class Learning(RunSettings):
    """The settings that off-line and on-line learning have in common."""

    seed: int = 1
    stage: Stage = Stage()
    weight_limit: float = Field(default=5, gt=0, le=1000)
    mutation_rate: float = Field(default=0.01, ge=0, le=1)


def mutate(genome: Any, rate: float, limit: float) -> tuple[Any]:
    """Redraws each weight with probability `rate`, in place."""
    for index in range(len(genome)):
        if random.random() < rate:
            genome[index] = random.uniform(-limit, limit)
    return (genome,)
