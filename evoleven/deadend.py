"""Dead End: a predator/prey game whose dogs learn to be interesting.

`Game` and `Learner` are for a game's own loop, and the functions are the `evoleven deadend`
commands. Their `settings` are those of docs/deadend.md, and override the TOML file `config`.
"""

from pathlib import Path
from typing import Any

from deadend import evaluation, runs, saved_game
from deadend.dogs import FOLLOWERS, Dogs, DogsSource, find_dogs, load_dogs, own_settings
from deadend.game import Game
from deadend.learner import Learner
from deadend.measures import Interest, Score
from deadend.offline import Training, newly_trained
from deadend.online import Adaptation
from deadend.runs import Learnt, Place
from evoleven_base.errors import EvolevenError
from evoleven_base.paths import unused_path, user_path
from ga.runs import recorded_settings
from ga.settings import load_settings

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


def train(
    out: Location = None,
    *,
    config: Location = None,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **settings: Any,
) -> Learnt:
    """Train dogs off-line to kill, as the paper does. With `out`, keep the run in that folder."""
    place = Place(_path(out), resume, workers, scheduler, progress)
    recorded = _recorded(place, runs.TRAINING)
    return runs.train(load_settings(Training, settings, _path(config), recorded), place)


def adapt(
    dogs: DogsSource | None = None,
    out: Location = None,
    *,
    config: Location = None,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **settings: Any,
) -> Learnt:
    """Let dogs learn on-line against computer players. Without `dogs`, some are trained first."""
    place = Place(_path(out), resume, workers, scheduler, progress)
    found = None if dogs is None else find_dogs(dogs)
    recorded = _recorded(place, runs.ADAPTATION) or own_settings(found)
    return runs.adapt(load_settings(Adaptation, settings, _path(config), recorded), found, place)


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
    chosen = load_settings(evaluation.Evaluation, settings, _path(config), own_settings(found))
    if film := _path(animation):
        from deadend.animation import save_animation

        save_animation(film, found, chosen, animated_games)
    with Place(workers=workers).open_workers(chosen.games >= runs.GAMES_WORTH_SHARING) as executor:
        return evaluation.evaluate(found, chosen, executor)


def reproduce(
    out: Location = None,
    *,
    config: Location = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """Run the paper's experiments. With `out`, write the tables, figure and verdicts there."""
    from deadend import reproduction

    chosen = load_settings(reproduction.Reproduction, settings, _path(config))
    return reproduction.reproduce(chosen, Place(_path(out), False, workers, scheduler, progress))


def play(
    dogs: DogsSource | None = None,
    *,
    save: Location = None,
    learn: bool = True,
    config: Location = None,
    **settings: Any,
) -> tuple[Game, Path | None]:
    """Open the window. Returns the game as the person left it, and the file of saved dogs."""
    from deadend.window import Window

    found = saved_game.dogs_to_meet(dogs, _path(save))
    chosen = load_settings(saved_game.PlaySettings, settings, _path(config), own_settings(found))
    # Only dogs that trained against the random player have learnt to hunt all over the stage.
    game = Game(found or newly_trained(chosen, "rm"), stage=chosen.stage, seed=chosen.seed)
    slot = (_path(save) or unused_path(Path("dogs.json"))) if learn and found != FOLLOWERS else None
    Window(game, chosen, slot).run()
    return game, slot if slot and slot.exists() else None


def _path(location: Location) -> Path | None:
    return user_path(location) if location else None


def _recorded(place: Place, kind: str) -> dict[str, Any]:
    if not place.resume:
        return {}
    if place.out is None:
        raise EvolevenError("resuming needs the run's folder: give out")
    return recorded_settings(place.out, kind)
