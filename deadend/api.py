"""The functions behind the `evoleven deadend` commands."""

from pathlib import Path
from typing import Any

from evoleven.base.errors import EvolevenError
from evoleven.base.paths import optional_path, unused_path
from evoleven.deadend.game import evaluation
from evoleven.deadend.game.dogs import (
    FOLLOWERS,
    Dogs,
    DogsSource,
    find_dogs,
    load_dogs,
    own_settings,
)
from evoleven.deadend.game.measures import Interest, Score
from evoleven.deadend.game.stepping import Game
from evoleven.deadend.learn import runs
from evoleven.deadend.learn.learner import Learner
from evoleven.deadend.learn.offline import Training, newly_trained
from evoleven.deadend.learn.online import Adaptation
from evoleven.deadend.learn.runs import Learnt, RunPlace
from evoleven.deadend.ui import saved_game
from evoleven.ga.runs import recorded_settings
from evoleven.ga.settings import Model, load_settings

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
    return runs.train(*_run_request(Training, runs.TRAINING, out, {}, **options))


def adapt(dogs: DogsSource | None = None, out: Location = None, **options: Any) -> Learnt:
    """Let dogs learn on-line against computer players. Without `dogs`, some are trained first."""
    found = None if dogs is None else find_dogs(dogs)
    chosen, place = _run_request(Adaptation, runs.ADAPTATION, out, own_settings(found), **options)
    return runs.adapt(chosen, found, place)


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
    chosen = load_settings(
        evaluation.ScoringSettings, settings, optional_path(config), own_settings(found)
    )
    if film := optional_path(animation):
        from evoleven.deadend.ui.animation import save_animation

        save_animation(film, found, chosen, animated_games)
    with RunPlace(workers=workers).open_workers(
        chosen.games >= runs.GAMES_WORTH_SHARING
    ) as executor:
        return evaluation.evaluate(found, chosen, executor)


def reproduce(out: Location = None, **options: Any) -> dict[str, Any]:
    """Run the paper's experiments. With `out`, write the tables, figure and verdicts there."""
    from evoleven.deadend.paper import reproduction

    request = _run_request(reproduction.Reproduction, runs.REPRODUCTION, out, {}, **options)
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
    from evoleven.deadend.ui.window import Window

    file = optional_path(save)
    found = saved_game.dogs_to_meet(dogs, file)
    chosen = load_settings(
        saved_game.PlaySettings, settings, optional_path(config), own_settings(found)
    )
    # Only dogs that trained against the random player have learnt to hunt all over the stage.
    game = Game(found or newly_trained(chosen, "rm"), stage=chosen.stage, seed=chosen.seed)
    slot = (file or unused_path(Path("dogs.json"))) if learn and found != FOLLOWERS else None
    Window(game, chosen, slot).run()
    return game, slot if slot and slot.exists() else None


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
        defaults = recorded_settings(place.out, kind) or defaults
    return load_settings(model, settings, optional_path(config), defaults), place
