"""The functions behind the `evoleven deadend` commands."""

from pathlib import Path
from typing import Any

from evoleven.base.errors import EvolevenError
from evoleven.base.paths import optional_path, unused_path
from evoleven.deadend.game.choices import choose_settings
from evoleven.deadend.game.dogs import (
    FOLLOWERS,
    Dogs,
    DogsSource,
    find_dogs,
    load_dogs,
    own_settings,
)
from evoleven.deadend.game.evaluation import ScoringSettings, play_games
from evoleven.deadend.game.measures import Interest, Score, score
from evoleven.deadend.game.stage import PAPER_STAGE
from evoleven.deadend.game.stepping import Game
from evoleven.deadend.learn import runs
from evoleven.deadend.learn.basis import current_settings
from evoleven.deadend.learn.breeding import novice_dogs
from evoleven.deadend.learn.learner import Learner
from evoleven.deadend.learn.offline import Training
from evoleven.deadend.learn.online import Adaptation
from evoleven.deadend.learn.runs import Learnt, RunPlace
from evoleven.deadend.ui import saved_game
from evoleven.ga.runs import load_run, recorded_settings
from evoleven.ga.settings import Model

__all__ = [
    "Dogs",
    "Game",
    "Interest",
    "Learner",
    "Learnt",
    "Score",
    "adapt",
    "evaluate",
    "load_dogs",
    "play",
    "reproduce",
    "train",
]

Location = str | Path | None


def train(out: Location = None, **options: Any) -> Learnt:
    """Train dogs off-line to kill, as the paper does. With `out`, keep the run in that folder."""
    return _reported(runs.train(*_run_request(Training, runs.TRAINING, out, {}, **options)))


def adapt(dogs: DogsSource | None = None, out: Location = None, **options: Any) -> Learnt:
    """Let dogs learn on-line against players. Without `dogs`, some are trained first."""
    found = None if dogs is None else find_dogs(dogs)
    chosen, place = _run_request(Adaptation, runs.ADAPTATION, out, own_settings(found), **options)
    return _reported(runs.adapt(chosen, found, place))


def evaluate(
    dogs: DogsSource = FOLLOWERS,
    *,
    animation: Location = None,
    animated_games: int = 5,
    config: Location = None,
    workers: int | None = None,
    **settings: Any,
) -> Score:
    """Score dogs on fresh games, and with `animation` also save a few games as a GIF."""
    found = find_dogs(dogs)
    chosen = choose_settings(ScoringSettings, settings, optional_path(config), own_settings(found))
    if film := optional_path(animation):
        from evoleven.deadend.ui.animation import save_animation

        save_animation(film, found, chosen, animated_games)
    worth_it = runs.worth_workers(chosen.games, chosen.stage, [chosen.player])
    with RunPlace(workers=workers).open_workers(worth_it) as executor:
        return score(play_games(found, chosen, executor), chosen.stage)


def reproduce(out: Location = None, **options: Any) -> dict[str, Any]:
    """Run the paper's experiments. With `out`, write the tables, figure and verdicts there."""
    from evoleven.deadend.paper import reproduction

    request = _run_request(
        reproduction.Reproduction, runs.REPRODUCTION, out, {"stage": PAPER_STAGE}, **options
    )
    return reproduction.reproduce(*request)


def play(
    dogs: DogsSource | None = None,
    *,
    save: Location = None,
    learn: bool = True,
    config: Location = None,
    **settings: Any,
) -> tuple[Game, Path | None]:
    """Open the window. Returns the game as the person left it, and the file of saved dogs."""
    from evoleven.deadend.ui.window import ChaseWindow

    file = optional_path(save)
    found = saved_game.dogs_to_meet(dogs, file)
    chosen = choose_settings(
        saved_game.PlaySettings, settings, optional_path(config), own_settings(found)
    )
    game = Game(found or novice_dogs(chosen), stage=chosen.stage, seed=chosen.seed)
    slot = None
    if learn and found != FOLLOWERS:
        slot = saved_game.SaveSlot(file or unused_path(Path("dogs.json")))
    ChaseWindow(game, chosen, slot).run()
    return game, slot.path if slot and slot.path.exists() else None


def _reported(learnt: Learnt) -> Learnt:
    if learnt.path:
        from evoleven.deadend.ui.report import (
            write_dead_end_report,  # Matplotlib is slow to import.
        )

        write_dead_end_report([load_run(learnt.path)], learnt.path / "report.html")
    return learnt


def _run_request(
    model: type[Model],
    kind: str,
    out: Location,
    defaults: dict[str, Any],
    /,
    *,
    config: Location = None,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **settings: Any,
) -> tuple[Model, RunPlace]:
    """What to run, and where. A resumed run's own settings take the place of `defaults`."""
    place = RunPlace(optional_path(out), resume, workers, scheduler, progress)
    if resume:
        if place.out is None:
            raise EvolevenError("resuming needs the run's folder: give out")
        defaults = current_settings(recorded_settings(place.out, kind)) or defaults
    return choose_settings(model, settings, optional_path(config), defaults), place
