"""Training and adaptation from start to finish, in a run folder or without one."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from deap import tools

from evoleven.base.errors import EvolevenError
from evoleven.base.seeds import derive_seed
from evoleven.deadend.game.dogs import AnyDogs, Dogs, dogs_from, learning_team, load_dogs
from evoleven.deadend.game.evaluation import ScoringSettings, evaluate
from evoleven.deadend.game.measures import Score
from evoleven.deadend.game.simulator import Nets, PlayerName, compile_game
from evoleven.deadend.learn.basis import START
from evoleven.deadend.learn.offline import OfflineTraining, Training, newly_trained
from evoleven.deadend.learn.online import Adaptation, OnlineLearning
from evoleven.ga.loop import run_generations
from evoleven.ga.progress import show_progress
from evoleven.ga.runs import Row, RunFolder, is_run, load_run, open_run
from evoleven.ga.settings import RunSettings
from evoleven.ga.workers import Workers, open_workers

TRAINING, ADAPTATION, REPRODUCTION = "deadend-train", "deadend-adapt", "deadend-reproduce"
FRESH_GAMES = 2000
# Less play than this at a time is over before other processes could have been told of it.
STEPS_WORTH_SHARING, GAMES_WORTH_SHARING = 100_000, 50_000


@dataclass(frozen=True)
class Learnt:
    """The dogs that a run ended with, and their score on fresh games against `player`."""

    dogs: Dogs
    player: str
    score: Score
    logbook: tools.Logbook = field(repr=False)
    path: Path | None


@dataclass(frozen=True)
class RunPlace:
    """Where and how a run goes on. None of it changes the result."""

    out: Path | None = None
    resume: bool = False
    workers: int | None = None
    scheduler: str | None = None
    progress: bool = False

    def folder(
        self, kind: str, settings: RunSettings, may_change: Collection[str] = (), **origin: str
    ) -> AbstractContextManager[RunFolder | None]:
        if self.out is None:
            return nullcontext()
        return open_run(self.out, kind, settings, self.resume, may_change, origin)

    def check_not_shortened(self, unit: str, asked: int) -> None:
        """A run cannot unlearn, so a smaller length would only mislabel its dogs."""
        if not (self.resume and self.out and is_run(self.out)):
            return
        if logbook := load_run(self.out).logbook:
            done = logbook[-1]["steps"] if unit == "steps" else len(logbook)
            if asked < done:
                raise EvolevenError(f"{self.out} has already run {done} {unit}")

    @contextmanager
    def open_workers(self, worth_sharing: bool) -> Iterator[Workers]:
        """Open them before the folder, whose lock forked workers must not inherit."""
        alone = self.workers is None and self.scheduler is None and not worth_sharing
        if not alone:
            compile_game()
        with open_workers(1 if alone else self.workers, self.scheduler) as workers:
            yield workers


def train(settings: Training, place: RunPlace) -> Learnt:
    def status(row: Row) -> tuple[float, str]:
        done = row["generation"] + 1
        return done / settings.generations, f"generation {done}, fitness {row['fitness_max']:g}"

    place.check_not_shortened("generations", settings.generations)
    worth_sharing = settings.population * settings.evaluation_steps >= STEPS_WORTH_SHARING
    with (
        place.open_workers(worth_sharing) as workers,
        place.folder(TRAINING, settings, ["generations"]) as folder,
    ):
        algorithm = OfflineTraining(settings, workers)
        return _run(algorithm, settings.player, folder, place.progress, status)


def _starting_team(settings: Adaptation, dogs: AnyDogs | None, place: RunPlace) -> Nets:
    """A resumed run's own dogs, or the given ones, or as in the paper some trained off-line."""
    if place.resume and place.out and (place.out / START).exists():
        team = load_dogs(place.out / START).team(settings.stage)
        if dogs and not np.array_equal(team, learning_team(dogs, settings.stage, settings.seed)):
            raise EvolevenError(f"{place.out} was started with other dogs")
        return team
    dogs = dogs or newly_trained(settings, settings.players[0])
    return learning_team(dogs, settings.stage, settings.seed)


def adapt(settings: Adaptation, dogs: AnyDogs | None, place: RunPlace) -> Learnt:
    def status(row: Row) -> tuple[float, str]:
        words = f"{row['player']}: {row['performance']:.0f}% kills, interest {row['interest']:.2f}"
        return row["steps"] / algorithm.total_steps, words

    # More steps would move the moment at which the second player takes over.
    may_change = ["steps"] if len(settings.players) == 1 else []
    place.check_not_shortened("steps", settings.steps * len(settings.players))
    team = _starting_team(settings, dogs, place)
    origin = {} if isinstance(dogs, Dogs) else {"dogs": dogs or "newly trained"}
    with (
        place.open_workers(settings.measure_games >= GAMES_WORTH_SHARING) as workers,
        place.folder(ADAPTATION, settings, may_change, **origin) as folder,
    ):
        if folder and not (folder.path / START).exists():
            dogs_from(team, settings.stage).save(folder.path / START)
        algorithm = OnlineLearning(settings, team, workers)
        return _run(algorithm, settings.players[-1], folder, place.progress, status)


def _run(
    algorithm: OfflineTraining | OnlineLearning,
    player: PlayerName,
    folder: RunFolder | None,
    progress: bool,
    status: Callable[[Row], tuple[float, str]],
) -> Learnt:
    with show_progress(progress) as update:
        logbook = run_generations(algorithm, folder, lambda row: update(*status(row)))
    stage, seed = algorithm.settings.stage, derive_seed(algorithm.settings.seed, "fresh")
    dogs = dogs_from(algorithm.team, stage)
    fresh = ScoringSettings(seed=seed, stage=stage, player=player, games=FRESH_GAMES)
    score = evaluate(dogs, fresh, Workers())
    if folder:
        folder.write_best(dogs.as_text())
        aim = "performance" if isinstance(algorithm, OfflineTraining) else "interest"
        ranking = {"score": getattr(score, aim), "score_name": f"{aim.capitalize()} on fresh games"}
        folder.finish({"player": player, **score.to_plain(), **ranking})
        from evoleven.ga.report import write_report  # Matplotlib is slow to import.

        write_report([load_run(folder.path)], folder.path / "report.html")
    return Learnt(dogs, player, score, logbook, folder.path if folder else None)
