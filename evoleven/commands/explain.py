"""`evoleven explain`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

import evoleven
from evoleven.options import Json, Modules, Workers

app = typer.Typer()


@app.command()
def explain(
    team: Annotated[str, typer.Argument(help="A built-in name, a team file or a run's folder.")],
    other: Annotated[str | None, typer.Argument(help="A team to compare it with.")] = None,
    opponent: Annotated[str, typer.Option(help="Whom the games are played against.")] = "scripted",
    cells: Annotated[int, typer.Option(help="How many of the most used cells to change.")] = 10,
    games: Annotated[int, typer.Option(help="Games for each changed cell.")] = 48,
    show_all: Annotated[bool, typer.Option("--all", help="List the rare rules too.")] = False,
    seed: Annotated[int, typer.Option(help="The same seed gives the same games.")] = 1,
    half_time: Annotated[int, typer.Option(help="Seconds in a half.")] = 300,
    workers: Workers = None,
    modules: Modules = None,
    as_json: Json = False,
) -> None:
    """Say what a team's table does, which cells matter, or how two teams differ."""
    result = evoleven.explain(
        team,
        other,
        opponent=opponent,
        games=games,
        cells=cells,
        seed=seed,
        half_time=half_time,
        workers=workers,
        modules=modules or (),
        progress=True,
    )
    if as_json:
        print(json.dumps(asdict(result)))
    else:
        print(evoleven.explanation_as_text(result, show_all))
