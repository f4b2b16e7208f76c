"""`evoleven match`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import evoleven
from evoleven.options import (
    TEAM_HELP,
    HalfTime,
    Json,
    Modules,
    OnServer,
    Parameters,
    Scheduler,
    Seed,
    Workers,
)
from evoleven.resuming import api_options

app = typer.Typer()


@app.command()
def match(
    team: Annotated[str, Argument(help=TEAM_HELP)],
    opponent: Annotated[str, Argument(help="Another such team.")],
    games: Annotated[int, Option(help="How many to play, on alternating sides.")] = 1,
    seed: Seed = None,
    server: OnServer = None,
    half_time: HalfTime = None,
    parameters: Parameters = None,
    knockout: Annotated[
        bool, Option("--knockout", help="Settle a draw by extra time, and then by penalties.")
    ] = False,
    watch: Annotated[bool, Option("--watch", help="Draw each game here as it is played.")] = False,
    speed: Annotated[float, Option(help="Of --watch, in times real time.")] = 2,
    log: Annotated[Path | None, Option(metavar="DIR", help="Keep each game's log here.")] = None,
    modules: Modules = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Play games between two teams."""
    options = api_options(locals())
    options["progress"] = games > 1
    series = evoleven.match(**options)
    from evoleven.base.outputs import printable

    heading = printable(f"{team} against {opponent}")
    print(json.dumps(series.as_json()) if as_json else f"{heading}: {series}")
