"""`evoleven deadend train`, `adapt`, `evaluate`, `reproduce` and `play`."""

import json
import re
import shlex
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

import evoleven
from evoleven.base.errors import EvolevenError
from evoleven.options import Config, Json, Out, Resume, Scheduler, Seed, Workers
from evoleven.resuming import api_options, resumable

if TYPE_CHECKING:
    from evoleven.deadend import Learnt, Score

app = typer.Typer()
group = typer.Typer(help="Dead End: dogs that learn to give a good chase.", no_args_is_help=True)
app.add_typer(group, name="deadend")

DOGS_HELP = "A dogs file, a run folder, followers or untrained."
PLAYER_HELP = "rm, ea, cb, or your own function as FILE.py or FILE.py:FUNCTION."
PlayerOption = Annotated[str | None, Option(help=PLAYER_HELP, show_default="cb")]
StageOption = Annotated[
    str | None,
    Option(
        help="open, pillars, rooms, streets, paper, or a stage file.",
        show_default="the dogs' own, or open",
    ),
]
PresetOption = Annotated[str | None, Option(help="paper, for the paper's stage and on-line rule.")]
Changes = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Any other setting, as in dog_count=4. Repeatable."),
]
BAND_HELP = "The kill rates to stay between, in percent."


@group.command()
def train(
    player: PlayerOption = None,
    out: Out = None,
    seed: Seed = None,
    generations: Annotated[
        int | None, Option(help="How long to train.", show_default="300")
    ] = None,
    stage: StageOption = None,
    preset: PresetOption = None,
    changes: Changes = None,
    config: Config = None,
    resume: Resume = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Train dogs off-line to kill, as the paper does."""
    options = _api_options(locals())
    from evoleven.deadend.learn.runs import TRAINING

    with resumable(TRAINING, options):
        _print_learnt(evoleven.deadend.train(**options), "adapt", as_json)


@group.command()
def adapt(
    dogs: Annotated[str | None, Option(help=DOGS_HELP, show_default="newly trained")] = None,
    players: Annotated[
        list[str] | None,
        Option("--player", help=f"{PLAYER_HELP} Repeat to switch mid-run.", show_default="cb"),
    ] = None,
    rule: Annotated[str | None, Option(help="band, or paper.", show_default="band")] = None,
    band: Annotated[
        str | None, Option(metavar="LOW-HIGH", help=BAND_HELP, show_default="40-90")
    ] = None,
    steps: Annotated[
        int | None, Option(help="Steps against each player.", show_default="250,000 s of play")
    ] = None,
    out: Out = None,
    seed: Seed = None,
    stage: StageOption = None,
    preset: PresetOption = None,
    changes: Changes = None,
    config: Config = None,
    resume: Resume = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Let dogs learn on-line to give a good chase, within a band of kill rates."""
    options = _api_options(locals())
    from evoleven.deadend.learn.runs import ADAPTATION

    with resumable(ADAPTATION, options):
        _print_learnt(evoleven.deadend.adapt(**options), "play", as_json)


@group.command()
def evaluate(
    dogs: Annotated[str, Option(help=DOGS_HELP)] = "followers",
    player: PlayerOption = None,
    games: Annotated[int | None, Option(help="Games to play.", show_default="10000")] = None,
    animation: Annotated[Path | None, Option(help="Also save some games as this GIF.")] = None,
    animated_games: Annotated[int, Option(help="Games in the animation.")] = 5,
    seed: Seed = None,
    stage: StageOption = None,
    preset: PresetOption = None,
    changes: Changes = None,
    config: Config = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Measure the kill rate, chase and interest of dogs."""
    options = _api_options(locals())
    del options["progress"]
    score = evoleven.deadend.evaluate(**options)
    print(json.dumps(score.to_plain()) if as_json else _score_as_text(score))


@group.command()
def reproduce(
    runs: Annotated[int | None, Option(help="Runs in each cell.", show_default="10")] = None,
    out: Out = None,
    seed: Seed = None,
    preset: PresetOption = None,
    changes: Changes = None,
    config: Config = None,
    resume: Resume = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Run the paper's experiments, and say which of its claims held."""
    options = _api_options(locals())
    from evoleven.deadend.learn.runs import REPRODUCTION

    with resumable(REPRODUCTION, options):
        result = evoleven.deadend.reproduce(**options)
    folder = options["out"]
    text = f"{result.pop('text')}\n\nOpen {folder / 'report.html'} in a browser."
    print(json.dumps({"folder": str(folder), **result}) if as_json else text)


@group.command()
def play(
    dogs: Annotated[
        str | None, Option(help=DOGS_HELP, show_default="those in --save, or new ones")
    ] = None,
    save: Annotated[
        Path | None,
        Option(help="Where the dogs are kept.", show_default="dogs.json, if that is free"),
    ] = None,
    band: Annotated[
        str | None, Option(metavar="LOW-HIGH", help=BAND_HELP, show_default="40-60")
    ] = None,
    pace: Annotated[
        float | None, Option(help="Steps a second.", show_default="the stage's own")
    ] = None,
    learn: Annotated[bool, Option(help="Let the dogs adapt to you.")] = True,
    seed: Seed = None,
    stage: StageOption = None,
    preset: PresetOption = None,
    changes: Changes = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Flee with the arrow keys from dogs that adapt to you."""
    options = _api_options(locals())
    del options["progress"]
    game, saved = evoleven.deadend.play(**options)
    interest = game.score.interest if game.score else None
    result = {"kills": game.kills, "wins": game.wins, "interest": interest}
    text = f"Kills: {game.kills}. Escapes: {game.wins}."
    if saved:
        text += f"\nMeet these dogs again: evoleven deadend play --save {shlex.quote(str(saved))}"
    print(json.dumps(result | {"saved": saved and str(saved)}) if as_json else text)


def _api_options(arguments: dict[str, Any]) -> dict[str, Any]:
    """As `api_options`, with --band and --set read."""
    given = api_options(arguments)
    if "band" in given:
        given["band"] = _band(given["band"])
    changes = dict(map(_change, given.pop("changes", ())))
    if clash := changes.keys() & (arguments.keys() | {"progress", "stage"}):
        raise EvolevenError(f"{clash.pop()} cannot be given with --set; see --help")
    from evoleven.deadend.game.stage import Stage

    # Near misses go to the stage too, which then suggests the right spelling.
    known = [*Stage.model_fields, "step_limit"]
    names = [name for name in changes if get_close_matches(name, known, cutoff=0.8)]
    stage = {name: changes.pop(name) for name in names}
    if "stage" in given:
        stage["base"] = given["stage"]
    return given | changes | ({"stage": stage} if stage else {})


def _band(text: str) -> tuple[float, float]:
    number = r"\s*(\d+(?:\.\d+)?)\s*%?\s*"
    match = re.fullmatch(rf"{number}(?:-|\N{{EN DASH}}|,|:|\.\.|to){number}", text)
    if not match:
        raise EvolevenError(f"--band takes two kill rates in percent, as in 40-60, not {text!r}")
    return float(match[1]), float(match[2])


def _change(text: str) -> tuple[str, Any]:
    """A value is read as TOML, and is otherwise a word."""
    name, equals, value = map(str.strip, text.partition("="))
    if not equals:
        raise EvolevenError(f"--set takes NAME=VALUE, not {text!r}")
    name = name.removeprefix("stage.").replace("-", "_")
    try:
        return name, tomllib.loads(f"value = {value}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return name, value


def _score_as_text(score: "Score") -> str:
    lines = [
        f"Performance {score.performance:.1f}: {score.kills} kills in {score.games} games",
        f"Chase {score.chase:.3f}: the median game lasted {score.median_seconds:.1f} s, "
        f"{score.instant_games} ended within 1 s and {score.time_ups} ran out of time",
    ]
    for name, reading in ("observed", score.observed), ("survival", score.survival):
        lines.append(
            f"Interest {reading.value:.3f} by the {name} reading: challenge "
            f"{reading.challenge:.3f}, variety {reading.variety:.3f}, roaming {reading.roaming:.3f}"
        )
    return "\n".join(lines)


def _print_learnt(learnt: "Learnt", next_command: str, as_json: bool) -> None:
    best = f"{learnt.path}/best.json"
    if as_json:
        files = {"folder": str(learnt.path), "best": best}
        print(json.dumps(files | {"player": learnt.player} | learnt.score.to_plain()))
    else:
        print(f"On fresh games against {learnt.player}:\n{_score_as_text(learnt.score)}")
        print(f"Open {learnt.path}/report.html in a browser to watch some games.")
        print(f"Next: evoleven deadend {next_command} --dogs {shlex.quote(best)}")
