"""Options that mean the same in every command."""

from enum import StrEnum
from typing import Annotated

import typer

TEAM_HELP = "A built-in name (random, swarm, scripted), a team file, or exec:COMMAND."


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
