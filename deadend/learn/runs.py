"""Training and adaptation from start to finish, in a run folder or without one."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from deap import tools

from evoleven.base.errors import EvolevenError
from evoleven.base.seeds import derive_seed
from evoleven.deadend.game.dogs import AnyDogs, Dogs, learning_dogs, load_dogs
from evoleven.deadend.game.evaluation import ScoringSettings, play_games
from evoleven.deadend.game.measures import Score, score
from evoleven.deadend.game.own_players import slowness
from evoleven.deadend.game.rules import rules_of
from evoleven.deadend.game.simulator import AnyPlayer, compile_game
from evoleven.deadend.game.stage import Stage
from evoleven.deadend.learn import results
from evoleven.deadend.learn.basis import START, current_settings, origin_of
from evoleven.deadend.learn.offline import OfflineTraining, Training, newly_trained
from evoleven.deadend.learn.online import Adaptation, OnlineLearning
from evoleven.ga.loop import run_generations
from evoleven.ga.progress import show_progress
from evoleven.ga.runs import Row, RunFolder, is_run, load_run, open_run
from evoleven.ga.settings import RunSettings
from evoleven.ga.workers import Workers, open_workers

TRAINING, ADAPTATION, REPRODUCTION = "deadend-train", "deadend-adapt", "deadend-reproduce"
FRESH_GAMES, FRESH_GAMES_IN_PYTHON = 2000, 500
# The measure by which runs are compared, for each rule.
AIMS = {None: "performance", "paper": "interest", "band": "chase"}
# Less play than this at a time is over before other processes could have been told of it.
STEPS_WORTH_SHARING = 100_000
# Less than this in all is over before they could have started.
STEPS_WORTH_WORKERS = 20_000_000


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
        return open_run(self.out, kind, settings, self.resume, may_change, origin, current_settings)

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


def worth_workers(games: int, stage: Stage, players: Iterable[AnyPlayer]) -> bool:
    return games * rules_of(stage).straight_run * slowness(players) ** 2 >= STEPS_WORTH_WORKERS


def train(settings: Training, place: RunPlace) -> Learnt:
    def status(row: Row) -> tuple[float, str]:
        done = row["generation"] + 1
        return done / settings.generations, f"generation {done}, fitness {row['fitness_max']:g}"

    place.check_not_shortened("generations", settings.generations)
    steps = settings.population * settings.evaluation_steps * slowness([settings.player])
    with (
        place.open_workers(steps >= STEPS_WORTH_SHARING) as workers,
        place.folder(TRAINING, settings, ["generations"]) as folder,
    ):
        algorithm = OfflineTraining(settings, workers)
        return _run(algorithm, settings.player, folder, place.progress, status)


def _starting_dogs(settings: Adaptation, dogs: AnyDogs | None, place: RunPlace) -> Dogs:
    """A resumed run's own dogs, or the given ones, or as in the paper some trained off-line."""
    given = learning_dogs(dogs, settings.stage, settings.seed) if dogs else None
    if place.resume and place.out and is_run(place.out):
        state = load_run(place.out).checkpoint.state
        if state or (place.out / START).exists():
            # People may edit or delete the file. Only runs of format 1 have nothing else.
            own = (
                Dogs(**state["start"]) if "start" in (state or ()) else load_dogs(place.out / START)
            )
            if given and (given.genomes, given.effort) != (own.genomes, own.effort):
                raise EvolevenError(f"{place.out} was started with other dogs")
            return own
    return given or learning_dogs(newly_trained(settings, settings.players[0]), settings.stage, 0)


def adapt(settings: Adaptation, dogs: AnyDogs | None, place: RunPlace) -> Learnt:
    def status(row: Row) -> tuple[float, str]:
        words = f"{row['player']}: {row['performance']:.0f}% kills, chase {row['chase']:.2f}"
        return row["steps"] / algorithm.total_steps, words

    # More steps would move the moment at which the second player takes over.
    may_change = ["steps"] if len(settings.players) == 1 else []
    place.check_not_shortened("steps", settings.steps * len(settings.players))
    start = _starting_dogs(settings, dogs, place)
    measuring = worth_workers(settings.measure_games, settings.stage, settings.players)
    with (
        place.open_workers(measuring) as workers,
        place.folder(ADAPTATION, settings, may_change, **origin_of(dogs)) as folder,
    ):
        if folder and not (folder.path / START).exists():
            start.save(folder.path / START)
        algorithm = OnlineLearning(settings, start, workers)
        return _run(algorithm, settings.players[-1], folder, place.progress, status)


def _run(
    algorithm: OfflineTraining | OnlineLearning,
    player: AnyPlayer,
    folder: RunFolder | None,
    progress: bool,
    status: Callable[[Row], tuple[float, str]],
) -> Learnt:
    def keep_dogs() -> None:
        if folder:
            folder.write_best(algorithm.dogs.as_text())

    with show_progress(progress) as update:
        logbook = run_generations(algorithm, folder, lambda row: update(*status(row)), keep_dogs)
    keep_dogs()
    dogs, stage, seed = algorithm.dogs, algorithm.settings.stage, algorithm.settings.seed
    games = FRESH_GAMES if isinstance(player, str) else FRESH_GAMES_IN_PYTHON
    fresh = ScoringSettings(
        seed=derive_seed(seed, "fresh"), stage=stage, player=player, games=games
    )
    endings = play_games(dogs, fresh, algorithm.workers)
    found = score(endings, stage)
    if folder and not folder.finished:
        both = {"start": play_games(algorithm.start, fresh, algorithm.workers), "final": endings}
        # Training has no rule, and its aim is to kill.
        aim = AIMS[getattr(algorithm.settings, "rule", None)]
        result = {
            "player": str(player),
            **found.to_plain(),
            "score": getattr(found, aim),
            "score_name": f"{aim.capitalize()} on fresh games",
            "intervals": {name: results.intervals(it, stage) for name, it in both.items()},
            "lengths": results.lengths(endings, stage),
            "watch": results.games_to_watch(dogs, fresh),
        }
        folder.finish(result)
    return Learnt(dogs, str(player), found, logbook, folder.path if folder else None)
