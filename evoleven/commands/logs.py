"""`evoleven stats` and `evoleven replay`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import evoleven
from evoleven.options import Json

app = typer.Typer()

Log = Annotated[Path, typer.Argument(help="An .rcg game log, ours or rcssserver's, plain or gzip.")]


@app.command()
def stats(log: Log, as_json: Json = False) -> None:
    """Print the statistics of a game log."""
    from evoleven.arena.logs.stats import stats_as_text

    result = evoleven.stats(log)
    print(json.dumps(asdict(result)) if as_json else stats_as_text(result))


@app.command()
def replay(
    log: Log,
    out: Annotated[
        Path | None, typer.Option(help="The page to write.", show_default="beside the log")
    ] = None,
    as_json: Json = False,
) -> None:
    """Turn a game log into a page that plays it in a browser."""
    page = evoleven.replay(log, out)
    print(json.dumps({"page": str(page)}) if as_json else f"Open {page} in a browser.")
