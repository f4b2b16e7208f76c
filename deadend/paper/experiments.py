"""The experiments behind Tables I and II and Figure 3 of Yannakakis and Hallam (2004)."""

import math
from collections.abc import Callable
from functools import partial
from itertools import product
from operator import call
from pathlib import Path

import numpy as np
from pydantic import Field

from evoleven.base.seeds import derive_seed
from evoleven.deadend.game.dogs import FOLLOWERS, UNTRAINED, dogs_from, nets_of
from evoleven.deadend.game.measures import score
from evoleven.deadend.game.simulator import PLAYERS, ChaseSimulator, Nets
from evoleven.deadend.game.stage import PAPER_STAGE, Stage
from evoleven.deadend.game.stepping import Game
from evoleven.deadend.learn.genomes import Learning
from evoleven.deadend.learn.offline import newly_trained
from evoleven.deadend.learn.online import Adaptation, OnlineLearning
from evoleven.deadend.paper.findings import Course, Findings, Floats
from evoleven.ga.loop import run_generations
from evoleven.ga.progress import Update
from evoleven.ga.settings import RunSettings
from evoleven.ga.workers import Workers

TRIAL_STEPS = 12_500
QUICK_GAMES = 500
UNTRAINED_IN_A_JOB = 50
# A dog hunts if it ends a game this near the player, and guards if this near the exit. A team
# has a habit if this share of its dogs shows it.
NEAR_SHARE_OF_STAGE, HABIT_SHARE, HABIT_GAMES = 0.25, 0.25, 20


class Reproduction(RunSettings):
    seed: int = 1
    stage: Stage = Stage(**PAPER_STAGE)
    runs: int = Field(default=10, ge=2, le=1000)
    untrained_teams: int = Field(default=200, ge=2, le=100_000)
    generations: int = Field(default=300, ge=1, le=1_000_000)
    steps: int = Field(default=125_000, ge=1, le=10_000_000)


def _trial(settings: Reproduction, team: Nets | None, player: str, *identity: int | str) -> Floats:
    """The paper's unit of measurement: the games that end within 12,500 steps."""
    simulator = ChaseSimulator(
        settings.stage, player, derive_seed(settings.seed, player, *identity)
    )
    simulator.set_dogs(team)
    found = score(simulator.play(steps=TRIAL_STEPS)[0], settings.stage)
    return np.array([found.performance, found.interest, found.survival.value])


def _habit(team: Nets, stage: Stage, seed: int) -> str:
    """Judged against the random player, who unlike the others does not lead dogs to the exit."""
    game = Game(dogs_from(team, stage), stage=stage, seed=seed)
    near = NEAR_SHARE_OF_STAGE * max(stage.width, stage.height)
    shown = []
    for _ in range(HABIT_GAMES):
        while not game.autoplay("rm"):
            pass
        targets = game.player, stage.exits[0][:2]
        shown += [[math.dist(dog, target) <= near for target in targets] for dog in game.dogs]
        game.restart()
    hunts, guards = np.mean(shown, axis=0) >= HABIT_SHARE
    return "mix" if hunts and guards else "hunt" if hunts else "guard" if guards else "neither"


def _adapt(settings: Reproduction, team: Nets, player: str, seed: int) -> Course:
    given = {"seed": seed, "stage": settings.stage, "steps": settings.steps, "players": [player]}
    adaptation = Adaptation.model_validate(given | {"rule": "paper"})
    learning = OnlineLearning(adaptation, dogs_from(team, settings.stage), Workers())
    teams: list[Nets] = []
    logbook = run_generations(
        learning, None, lambda _: teams.append(learning.dogs.nets(settings.stage))
    )
    games, interest = np.array(logbook.select("games", "interest"), float)
    return Course(games, interest, teams)


def _train_and_adapt(settings: Reproduction, trainer: str, run: int) -> Findings:
    stage, seed = settings.stage, derive_seed(settings.seed, trainer, run)
    learning = Learning(seed=seed, stage=stage)
    team = newly_trained(learning, trainer, generations=settings.generations).nets(stage)
    found = Findings(habits=[_habit(team, stage, seed)])
    for player in PLAYERS:
        course = _adapt(settings, team, player, derive_seed(seed, player))
        early = max(1, int(np.count_nonzero(course.games <= QUICK_GAMES)) - 1)
        found.courses[trainer, player].append(course)
        for name, index in {"offline": 0, "early": early, "final": -1}.items():
            sample = _trial(settings, course.teams[index], player, name, seed)
            getattr(found, name)[trainer, player].append(sample)
    return found


def _try_baseline(settings: Reproduction, dogs: str, runs: range) -> Findings:
    found = Findings()
    for run, player in product(runs, PLAYERS):
        team = nets_of(dogs, settings.stage, derive_seed(settings.seed, run))
        found.offline[dogs, player].append(_trial(settings, team, player, dogs, run))
    return found


def _experiments(settings: Reproduction) -> dict[str, Callable[[], Findings]]:
    """By names that say all that sets them apart, so that more runs reuse the earlier ones."""
    runs, untrained = range(settings.runs), range(settings.untrained_teams)
    jobs: dict[str, Callable[[], Findings]] = {
        f"{trainer}-{run + 1}": partial(_train_and_adapt, settings, trainer, run)
        for trainer, run in product(PLAYERS, runs)
    }
    shares = [untrained[at : at + UNTRAINED_IN_A_JOB] for at in untrained[::UNTRAINED_IN_A_JOB]]
    for dogs, share in [(FOLLOWERS, runs), *product([UNTRAINED], shares)]:
        jobs[f"{dogs}-{share.start + 1}-{share.stop}"] = partial(
            _try_baseline, settings, dogs, share
        )
    return jobs


def run_experiments(
    settings: Reproduction, workers: Workers, update: Update, store: Path | None = None
) -> Findings:
    """With a `store`, each experiment is kept in that folder, and those there are not run again."""
    jobs = _experiments(settings)
    files = {name: store / f"{name}.npz" for name in jobs} if store else {}
    kept = {name: Findings.load(file) for name, file in files.items() if file.exists()}
    fresh = workers.map(call, [job for name, job in jobs.items() if name not in kept])
    found = Findings()
    for done, name in enumerate(jobs, 1):
        found.add(part := kept.get(name) or next(fresh))
        if store and name not in kept:
            store.mkdir(exist_ok=True)
            part.save(files[name])
        update(done / len(jobs), f"{done} of {len(jobs)} experiments")
    # A maximum of noisy scores flatters, so the teams at the peak play again.
    for cell, courses in found.courses.items():
        index, _ = found.peak(cell)
        for run, course in enumerate(courses):
            found.best[cell].append(_trial(settings, course.teams[index], cell[1], cell[0], run))
    return found
