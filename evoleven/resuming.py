"""What the commands that write a run folder share."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from evoleven.base.errors import EvolevenError
from evoleven.base.paths import user_path

# Options that say how or how far to go on, and not what a run is.
_NOT_DEFINING = {
    "out",
    "resume",
    "workers",
    "scheduler",
    "progress",
    "report",
    "generations",
    "runs",
}


def api_options(arguments: dict[str, Any]) -> dict[str, Any]:
    """A command's arguments are named as in the API, and those left out take its defaults."""
    given = {name: it for name, it in arguments.items() if it is not None and name != "as_json"}
    if "server" in given:
        given["server"] = given["server"].value
    if "parameters" in given:
        given["parameters"] = dict(each.partition("=")[::2] for each in given["parameters"])
    return given | {"progress": True}


@contextmanager
def resumable(kind: str, options: dict[str, Any]) -> Iterator[None]:
    """Settles the folder, and on Ctrl-C says how to go on."""
    from evoleven.ga.runs import default_folder, is_run

    if chosen_here := "out" not in options:
        options["out"] = default_folder(kind, options["resume"])
    else:
        options["out"] = user_path(options["out"])
        if options["resume"] and not options["out"].exists():
            _allow_fresh_start(options)
    try:
        yield
    except KeyboardInterrupt:
        if is_run(options["out"]):
            print("Stopped. Continue with:", _same_command(options, chosen_here), file=sys.stderr)
        raise typer.Exit(130) from None
    finally:
        if chosen_here and not any(options["out"].iterdir()):
            os.removedirs(options["out"])


def _allow_fresh_start(options: dict[str, Any]) -> None:
    """A job that is restarted until it ends gives --resume from the first, with its settings."""
    if options.keys() <= _NOT_DEFINING:
        raise EvolevenError(f"{options['out']}: no such folder, so there is no run to resume")
    print(f"{options['out']} does not exist yet, so a new run starts there.", file=sys.stderr)


def _same_command(options: dict[str, Any], chosen_here: bool) -> str:
    """Every word is given again, so each option still overrides the same file."""
    added = ["--resume"] * (not options["resume"]) + ["--out", str(options["out"])] * chosen_here
    return shlex.join(["evoleven", *sys.argv[1:], *added])
