"""Off-line training, as in Yannakakis and Hallam (2004): clones of one genome learn to kill."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from deap import base, tools
from pydantic import Field

from evoleven.base.seeds import derive_seed
from evoleven.deadend.game.choices import PlayerSetting
from evoleven.deadend.game.dogs import Dogs, dogs_from, random_genome
from evoleven.deadend.game.own_players import slowness
from evoleven.deadend.game.simulator import AnyPlayer, ChaseSimulator, Nets
from evoleven.deadend.game.stage import Stage
from evoleven.deadend.game.state import ESCAPE, KILL, TIME_UP
from evoleven.deadend.learn.genomes import Learning, instinct, mutate
from evoleven.ga.loop import run_generations
from evoleven.ga.runs import Row
from evoleven.ga.toolbox import Individual, fitness_summary, seeded
from evoleven.ga.workers import Workers


def _paper_or(paper: int, chase: Callable[[Stage], int]) -> Callable[[dict[str, Any]], int]:
    """A default that is the paper's on a grid, and otherwise suits a game of hundreds of steps."""
    return lambda given: chase(given["stage"]) if given["stage"].any_direction else paper


def _generations(given: dict[str, Any]) -> int:
    return _paper_or(300, lambda _: 150)(given) // slowness([given["player"]])


class Training(Learning):
    player: PlayerSetting = "cb"
    generations: int = Field(default_factory=_generations, ge=1, le=1_000_000)
    population: int = Field(default=40, ge=2, le=10_000)
    parent_share: float = Field(default=0.2, gt=0, lt=1)
    evaluation_steps: int = Field(
        default_factory=_paper_or(125, lambda stage: stage.step_limit), ge=1, le=1_000_000
    )
    kill_reward: float = Field(default=1, ge=0, le=1e6)
    # Where wins cost, dogs learn to block the exit, since a stalled game is a win seldom paid for.
    win_penalty: float = Field(
        validate_default=True, default_factory=_paper_or(1, lambda _: 0), ge=0, le=1e6
    )


def _fitness(settings: Training, genomes: Nets, seeds: list[int]) -> list[float]:
    simulator = ChaseSimulator(settings.stage, settings.player)
    counts = simulator.count_outcomes(genomes, seeds, settings.evaluation_steps)
    wins = counts[:, ESCAPE] + counts[:, TIME_UP]
    return (settings.kill_reward * counts[:, KILL] - settings.win_penalty * wins).tolist()


class OfflineTraining:
    """A `evoleven.ga.loop.Algorithm`. Parents are scored again each generation, and win ties."""

    def __init__(self, settings: Training, workers: Workers) -> None:
        self.settings, self.workers = settings, workers
        self.population: list[Individual] = []
        limit = settings.weight_limit
        self.toolbox = toolbox = base.Toolbox()
        if settings.stage.any_direction:  # where a random net hardly ever catches anyone
            toolbox.register("genome", instinct, settings.stage, limit)
        else:
            toolbox.register("genome", random_genome, settings.stage.genome_length, limit)
        toolbox.register("individual", tools.initIterate, Individual, toolbox.genome)
        toolbox.register("population", tools.initRepeat, list, toolbox.individual)
        toolbox.register("clone", Individual)
        toolbox.register("mutate", mutate, rate=settings.mutation_rate, limit=limit)
        parents = max(1, round(settings.population * settings.parent_share))
        toolbox.register("select", tools.selBest, k=min(parents, settings.population - 1))

    def step(self, generation: int) -> Row:
        with seeded(self.settings.seed, "breed", generation):
            size = self.settings.population
            self.population = self._bred() if generation else self.toolbox.population(size)
        self._evaluate(generation)
        return fitness_summary(self.population)

    def _bred(self) -> list[Individual]:
        toolbox = self.toolbox
        parents = toolbox.select(self.population)
        places = range(self.settings.population - len(parents))
        clones = [toolbox.clone(parents[place % len(parents)]) for place in places]
        return parents + [toolbox.mutate(clone)[0] for clone in clones]

    def _evaluate(self, generation: int) -> None:
        genomes: Nets = np.array(self.population)
        seeds = [derive_seed(self.settings.seed, generation, i) for i in range(len(genomes))]
        size = -(-len(genomes) // self.workers.count)
        shares = [slice(start, start + size) for start in range(0, len(genomes), size)]
        scores = self.workers.map(
            partial(_fitness, self.settings),
            [genomes[share] for share in shares],
            [seeds[share] for share in shares],
        )
        every = (score for share in scores for score in share)
        for individual, score in zip(self.population, every, strict=True):
            individual.score = score

    def finished(self, generation: int) -> bool:
        return generation >= self.settings.generations

    @property
    def dogs(self) -> Dogs:
        """The fittest genome of the last generation."""
        return dogs_from(np.array(tools.selBest(self.population, 1)), self.settings.stage)

    @property
    def start(self) -> Dogs:
        """The fittest genome of the first generation."""
        again = OfflineTraining(self.settings, self.workers)
        again.step(0)
        return again.dogs

    def state(self) -> Any:
        return [individual.to_plain() for individual in self.population]

    def restore(self, state: Any) -> None:
        self.population = [Individual.from_plain(plain) for plain in state]


def newly_trained(settings: Learning, player: AnyPlayer, **others: Any) -> Dogs:
    """The dogs from which on-line learning starts, trained here and now."""
    shared = settings.model_dump(include=set(Learning.model_fields))
    chosen = Training.model_validate(shared | others | {"player": player})
    training = OfflineTraining(chosen, Workers())
    run_generations(training)
    return training.dogs
