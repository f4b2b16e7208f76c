"""`evoleven evolve`, `study`, `report` and `tournament`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import evoleven
from evoleven.options import (
    SCENARIO_HELP,
    TEAM_HELP,
    Config,
    HalfTime,
    Json,
    Modules,
    OnServer,
    Out,
    Parameters,
    Resume,
    Scheduler,
    Seed,
    Workers,
)
from evoleven.resuming import api_options, resumable

app = typer.Typer()

Opponents = Annotated[
    list[str] | None,
    Option(
        "--opponent",
        metavar="TEAM",
        help=f"{TEAM_HELP} Repeatable.",
        show_default="scripted, expert and champion",
    ),
]
TestGames = Annotated[int | None, Option(help="Fresh games that measure a champion.")]


@app.command()
def evolve(
    opponents: Opponents = None,
    out: Out = None,
    seed: Seed = None,
    generations: Annotated[int | None, Option(help="How long to evolve.")] = None,
    scenario: Annotated[str | None, Option(help=f"Evolve on its episodes: {SCENARIO_HELP}")] = None,
    preset: Annotated[str | None, Option(help="`paper` for the paper's own GA.")] = None,
    start: Annotated[str | None, Option(help="A team or a run to evolve from.")] = None,
    league: Annotated[
        int | None, Option(metavar="N", help="Winners join the opponents until there are N.")
    ] = None,
    win_rate: Annotated[
        str | None, Option(metavar="PERCENT", help="Aim to win this share of games, not all.")
    ] = None,
    genes: Annotated[
        list[str] | None,
        Option(help="Any of table,tactics,formation,params.", show_default="table"),
    ] = None,
    expert: Annotated[
        bool | None,
        Option(help="Full-strength players, or plain ones who are faster.", show_default="expert"),
    ] = None,
    formation: Annotated[str | None, Option(help="A built-in formation, or a file.")] = None,
    modules: Modules = None,
    server: OnServer = None,
    half_time: HalfTime = None,
    parameters: Parameters = None,
    test_games: TestGames = None,
    config: Config = None,
    resume: Resume = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    report: Annotated[bool, Option(help="Write report.html and a replay.")] = True,
    as_json: Json = False,
) -> None:
    """Evolve a team."""
    options = api_options(locals())
    from evoleven.ga.football.evolve.settings import KIND
    from evoleven.ga.football.evolve.summary import run_as_text

    with resumable(KIND, options):
        run = evoleven.evolve(**options)
    files = {"folder": str(run.path), "best": str(run.path / "best.json")}
    print(json.dumps(files | (run.result or {})) if as_json else run_as_text(run))


@app.command()
def study(
    config: Annotated[
        Path | None, Option(help="A TOML file with a [grid].", show_default="the paper's grid")
    ] = None,
    runs: Annotated[int | None, Option(help="Runs in each cell.", show_default="10")] = None,
    opponents: Opponents = None,
    out: Out = None,
    seed: Seed = None,
    modules: Modules = None,
    server: OnServer = None,
    half_time: HalfTime = None,
    parameters: Parameters = None,
    test_games: TestGames = None,
    resume: Resume = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Evolve over a grid of settings, to find which matter."""
    options = api_options(locals())
    from evoleven.ga.football.study.grid import STUDY
    from evoleven.ga.football.study.summary import study_as_text

    with resumable(STUDY, options):
        summary = evoleven.study(**options)
    print(json.dumps(summary) if as_json else study_as_text(summary))


@app.command()
def report(
    runs: Annotated[list[Path], Argument(metavar="RUN", help="Runs, or folders of runs.")],
    out: Annotated[Path | None, Option(help="The page.", show_default="report.html")] = None,
    figures: Annotated[Path | None, Option(help="Also save each figure in this folder.")] = None,
    figure_format: Annotated[str, Option("--format", help="svg, png or pdf.")] = "svg",
    as_json: Json = False,
) -> None:
    """Draw and compare the logbooks of runs on one page."""
    page = evoleven.report(runs, out, figures=figures, figure_format=figure_format)
    print(json.dumps({"page": str(page)}) if as_json else f"Open {page} in a browser.")


@app.command()
def tournament(
    teams: Annotated[list[str], Argument(metavar="TEAM", help=TEAM_HELP)],
    games: Annotated[int, Option(help="Games for each pair of teams.")] = 100,
    seed: Seed = None,
    modules: Modules = None,
    server: OnServer = None,
    half_time: HalfTime = None,
    parameters: Parameters = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Play a round robin, and rate the teams."""
    result = evoleven.tournament(**api_options(locals()))
    print(json.dumps(asdict(result)) if as_json else result)
