"""Options that mean the same in every command, and how help shows their values."""

import re
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

TEAM_HELP = (
    "A built-in name (random, swarm, scripted, expert, veteran, champion), a team file, "
    "or exec:COMMAND."
)
SCENARIO_HELP = (
    "keepaway-3v2, -4v3 or -5v4, offense-1v0 to -5v4, corner, counter-attack, match, or a file."
)


class Where(StrEnum):
    EMBEDDED = "embedded"
    RCSSSERVER = "rcssserver"


Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON value.")]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Processes to work with.", show_default="all cores")
]
Modules = Annotated[
    list[str] | None,
    typer.Option(
        "--module",
        metavar="FILE",
        help="A Python file with your own features, actions or fitness. Repeatable.",
    ),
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
    int | None,
    typer.Option(
        help="The same seed gives the same result, except on rcssserver or with exec: teams.",
        show_default="1",
    ),
]
HalfTime = Annotated[
    int | None,
    typer.Option(
        help="Seconds in each half. Short halves give mostly draws, and tire nobody.",
        show_default="300",
    ),
]
Parameters = Annotated[
    list[str] | None,
    typer.Option(
        "--parameter", metavar="NAME=VALUE", help="A server parameter, such as ball_rand=0."
    ),
]
OnServer = Annotated[Where | None, typer.Option(help="Where to play.", show_default="embedded")]


_VALUE_NAMES = {"int": "N", "float": "NUMBER", "path": "PATH", "str": "TEXT"}


def name_values_plainly(command: Any) -> None:
    """Typer's help shows Python's types, such as <list[str]>, and has no setting for it."""
    for each in getattr(command, "commands", {}).values():
        name_values_plainly(each)
    for parameter in command.params:
        if hasattr(parameter, "display_type"):  # older versions show plain names already
            parameter.display_type = partial(_value_name, parameter, parameter.display_type)


def _value_name(parameter: Any, python_type: Any, ctx: Any) -> str:
    if parameter.param_type_name == "argument":
        return ""
    kind = re.sub(r"list\[| range|[]<>]", "", python_type(ctx))
    return _VALUE_NAMES.get(kind.lower(), kind)
