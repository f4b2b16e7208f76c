"""Dogs as the genes of an `OpponentLearner`: every net's weights, and then the effort."""

import cmath
import random
from collections.abc import Callable
from typing import Any

import numpy as np
from deap import tools

from evoleven.deadend.game.dogs import MIN_EFFORT, Dogs, dogs_from
from evoleven.deadend.game.simulator import ChaseSimulator
from evoleven.deadend.game.stage import Stage
from evoleven.deadend.game.state import (
    FROM_DOG_X,
    FROM_PLAYER_X,
    KILL,
    NEURON_WEIGHTS,
    OUTPUTS,
)
from evoleven.deadend.learn.genomes import Learning, instinct
from evoleven.ga.opponents.dial import GeneArray
from evoleven.ga.opponents.learner import OpponentLearner
from evoleven.ga.toolbox import seeded

# The odds of each way in which a mutation changes dogs.
CHANGES = {"instinct": 4, "swerve": 3, "nudge": 2, "copy": 1}
WHOLE_PACK = 0.3
# A nudge moves this share of a net's weights, with this deviation.
NUDGED, NUDGE = 0.2, 0.4
# The deviation of a swerve, in radians.
SWERVE = 0.7
NOVICE_EFFORT = 0.6


def dog_learner(
    dogs: Dogs,
    settings: Learning,
    band: tuple[float, float],
    play: Callable[[GeneArray, int], Any],
    **options: Any,
) -> OpponentLearner:
    stage, weights = settings.stage, dogs.nets(settings.stage).ravel()
    limits = np.maximum(np.abs(weights), settings.weight_limit)
    learner = OpponentLearner(
        np.append(weights, dogs.effort),
        np.append(-limits, MIN_EFFORT),
        np.append(limits, 1),
        harder=np.append(np.zeros_like(weights), 1),
        band=band,
        play=play,
        seed=settings.seed,
        **options,
    )
    learner.toolbox.register("mate", tools.cxTwoPoint)
    learner.toolbox.register("mutate", _mutate, stage=stage, limit=settings.weight_limit)
    return learner


def novice_dogs(settings: Learning) -> Dogs:
    """A pack of instincts at an easy pace, which gives a newcomer a chase from the first game."""
    stage = settings.stage
    with seeded(settings.seed, "novices"):
        nets = [instinct(stage, settings.weight_limit) for _ in range(stage.dog_count)]
    return dogs_from(np.array(nets), stage, NOVICE_EFFORT)


def dogs_of(genes: GeneArray, stage: Stage) -> Dogs:
    return dogs_from(genes[:-1].reshape(stage.dog_count, -1), stage, genes[-1])


def field(simulator: ChaseSimulator, genes: GeneArray) -> None:
    simulator.set_dogs(genes[:-1].reshape(simulator.stage.dog_count, -1), genes[-1])


def result_of(ending: Any) -> tuple[bool, float]:
    return bool(ending["outcome"] == KILL), float(ending["chase"])


def _mutate(genes: list[float], stage: Stage, limit: float) -> tuple[list[float]]:
    """All of the dogs, or some of them, undergo one change."""
    count, length = stage.dog_count, stage.genome_length
    some = count if random.random() < WHOLE_PACK else int((count + 1) ** random.random())
    [change] = random.choices(list(CHANGES), list(CHANGES.values()))
    nets = np.reshape(genes[:-1], (count, length))
    dogs = random.sample(range(count), some)
    if change == "instinct":
        nets[dogs] = instinct(stage, limit)
    elif change == "copy":
        nets[dogs] = random.choice(nets)
    elif change == "nudge":
        nets[dogs] += tools.mutGaussian([0.0] * length, 0, NUDGE, NUDGED)[0]
    if change in ("instinct", "swerve"):
        _swerve(nets, dogs, stage)
    genes[:-1] = nets.ravel().tolist()
    return (genes,)


def _swerve(nets: GeneArray, dogs: list[int], stage: Stage) -> None:
    """Turns the way in which dogs sense the player, those on the left opposite to the others."""
    angle, starts = random.gauss(0, SWERVE), stage.starts
    for dog in dogs:
        turn = cmath.rect(1, angle if starts[dog][0] < stage.width / 2 else -angle)
        senses = nets[dog, :-OUTPUTS].reshape(-1, NEURON_WEIGHTS)[:, FROM_PLAYER_X:FROM_DOG_X]
        senses[:] = senses @ [[turn.real, turn.imag], [-turn.imag, turn.real]]
