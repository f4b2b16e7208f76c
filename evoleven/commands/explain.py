"""`evoleven explain`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

import evoleven
from evoleven.options import HalfTime, Json, Modules, Seed, Workers
from evoleven.resuming import api_options

app = typer.Typer()


@app.command()
def explain(
    team: Annotated[str, typer.Argument(help="A built-in name, a team file or a run's folder.")],
    other: Annotated[str | None, typer.Argument(help="A team to compare it with.")] = None,
    opponent: Annotated[str, typer.Option(help="Whom the games are played against.")] = "scripted",
    cells: Annotated[int, typer.Option(help="How many of the most used cells to change.")] = 10,
    games: Annotated[int, typer.Option(help="Games for each changed cell.")] = 48,
    show_all: Annotated[bool, typer.Option("--all", help="List the rare rules too.")] = False,
    seed: Seed = None,
    half_time: HalfTime = None,
    workers: Workers = None,
    modules: Modules = None,
    as_json: Json = False,
) -> None:
    """Put a team's table in words, or compare two teams."""
    options = api_options(locals())
    del options["show_all"]
    result = evoleven.explain(**options)
    if as_json:
        print(json.dumps(asdict(result)))
    else:
        print(evoleven.explanation_as_text(result, show_all))
