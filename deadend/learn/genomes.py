"""What every way of learning shares: its settings, the paper's mutation, and instincts.

Like DEAP's own operators, these draw from `random`: call them within `evoleven.ga.toolbox.seeded`.
"""

import random
from typing import Any

import numpy as np
from pydantic import Field

from evoleven.deadend.game.stage import Stage
from evoleven.deadend.game.state import (
    FROM_DOG_X,
    FROM_EXIT_X,
    FROM_PLAYER_X,
    NEURON_WEIGHTS,
    OUTPUTS,
    TO_X,
)
from evoleven.deadend.game.stepping import ChaseSettings

# An instinct's pulls towards the player, the exit and the nearest dog are drawn from these ranges.
PULLS = {FROM_PLAYER_X: (0.3, 1.0), FROM_EXIT_X: (-0.5, 1.0), FROM_DOG_X: (-0.5, 0.2)}


class Learning(ChaseSettings):
    """The settings that off-line and on-line learning have in common."""

    weight_limit: float = Field(default=5, gt=0, le=1000)
    mutation_rate: float = Field(default=0.01, ge=0, le=1)


def mutate(genome: Any, rate: float, limit: float) -> tuple[Any]:
    """Redraws each weight with probability `rate`, in place."""
    for index in range(len(genome)):
        if random.random() < rate:
            genome[index] = random.uniform(-limit, limit)
    return (genome,)


def instinct(stage: Stage, limit: float) -> list[float]:
    """A net that adds up three pulls: a hunter or a guard, which chance seldom finds."""
    neurons = np.zeros((max(stage.hidden, OUTPUTS), NEURON_WEIGHTS))
    for sense, between in PULLS.items():
        neurons[:OUTPUTS, sense : sense + 2] = random.uniform(*between) * np.eye(OUTPUTS)
    neurons[:OUTPUTS, TO_X:] = limit * np.eye(OUTPUTS)
    return [*neurons[: stage.hidden].ravel().tolist(), 0.0, 0.0]
