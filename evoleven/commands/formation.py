"""`evoleven formation`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import evoleven
from evoleven.options import Json

app = typer.Typer()


@app.command()
def formation(
    source: Annotated[
        str, typer.Argument(metavar="FORMATION", help="4-4-2, 4-3-3, 3-5-2, or a formation file.")
    ],
    out: Annotated[Path | None, typer.Option(help="A .png or .svg picture to draw.")] = None,
    as_json: Json = False,
) -> None:
    """Check a formation and draw it. With --json, print it in Evoleven's own form."""
    from evoleven.agent.team.formation_file import formation_to_json

    loaded = evoleven.load_formation(source)
    if out is not None:
        evoleven.draw_formation(loaded, out)
    content = formation_to_json(loaded)
    if as_json:
        print(json.dumps(content))
        return
    print(f"{loaded.name!r} has {len(loaded.balls)} ball samples. At a kick-off:")
    for number, (role, (x, y)) in enumerate(zip(content["roles"], content["start"], strict=True)):
        print(f"{number + 1:>4}  {role:<11}{x:>7.1f}{y:>7.1f}")
    print(f"Drawn in {out}." if out else "Add --out picture.png to draw it.")
