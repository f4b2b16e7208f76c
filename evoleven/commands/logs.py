"""`evoleven stats` and `evoleven replay`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

import evoleven
from evoleven.base.paths import numbered
from evoleven.options import Json

app = typer.Typer()

Logs = Annotated[
    list[Path],
    typer.Argument(metavar="LOG", help="Game logs (.rcg), ours or rcssserver's, plain or gzip."),
]


@app.command()
def stats(
    logs: Logs,
    totals: Annotated[bool, typer.Option("--totals", help="Only each team's totals.")] = False,
    as_json: Json = False,
) -> None:
    """Print the statistics of game logs, and of several their totals."""
    from evoleven.arena.logs.stats import stats_as_text
    from evoleven.arena.logs.totals import totals_as_text

    found = evoleven.stats(logs)
    if totals:
        print(json.dumps(asdict(found)["teams"]) if as_json else totals_as_text(found))
        return
    _show(logs, [asdict(it) if as_json else stats_as_text(it) for it in found.logs], as_json)
    if len(logs) > 1 and not as_json:
        print(f"\nAll {len(logs)} logs:\n{totals_as_text(found)}")


@app.command()
def replay(
    logs: Logs,
    out: Annotated[
        Path | None,
        typer.Option(
            help="The page to write. Later ones get -2, -3.", show_default="beside the log"
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Turn game logs into pages that play them in a browser."""
    pages = [evoleven.replay(log, out and numbered(out, at)) for at, log in enumerate(logs, 1)]
    told = [{"page": str(page)} if as_json else f"Open {page} in a browser." for page in pages]
    _show(logs, told, as_json)


def _show(logs: list[Path], results: list[Any], as_json: bool) -> None:
    from evoleven.base.outputs import printable

    if len(logs) == 1:
        print(json.dumps(results[0]) if as_json else results[0])
    elif as_json:
        print(json.dumps([{"log": str(log), **it} for log, it in zip(logs, results, strict=True)]))
    else:
        print(*map("{}:\n{}".format, map(printable, map(str, logs)), results), sep="\n\n")
