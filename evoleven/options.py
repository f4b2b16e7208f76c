"""Options that mean the same in every command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

TEAM_HELP = (
    "A built-in name (random, swarm, scripted, expert, champion), a team file, or exec:COMMAND."
)


class Server(StrEnum):
    EMBEDDED = "embedded"
    RCSSSERVER = "rcssserver"


Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON value.")]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Processes to work with.", show_default="all cores")
]
Modules = Annotated[
    list[str] | None,
    typer.Option("--module", help="A Python file with your own features, actions or fitness."),
]
Config = Annotated[Path | None, typer.Option(help="A TOML file of settings. Options override it.")]
Out = Annotated[
    Path | None, typer.Option(help="The folder to write.", show_default="a new one in runs/")
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Continue in --out, or in the newest folder.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")
]
Seed = Annotated[
    int | None, typer.Option(help="Decides everything that is random.", show_default="1")
]
HalfTime = Annotated[int | None, typer.Option(help="Seconds in each half.", show_default="300")]
OnServer = Annotated[Server | None, typer.Option(help="Where to play.", show_default="embedded")]
