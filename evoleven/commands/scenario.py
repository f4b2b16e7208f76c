"""`evoleven scenario`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import evoleven
from evoleven.options import SCENARIO_HELP, Json, Modules, OnServer, Seed

app = typer.Typer()


@app.command()
def scenario(
    name: Annotated[str, Argument(metavar="SCENARIO", help=SCENARIO_HELP)],
    team: Annotated[str | None, Option(help="Plays the learners' side.")] = None,
    opponent: Annotated[str | None, Option(help="Plays the other side.")] = None,
    cycle: Annotated[int | None, Option(help="SCENARIO is a log; start at this cycle.")] = None,
    episodes: int = 100,
    seed: Seed = None,
    server: OnServer = None,
    modules: Modules = None,
    save: Annotated[Path | None, Option(help="Write it to this new file, to edit.")] = None,
    replay: Annotated[Path | None, Option(help="Write a page of the first episode.")] = None,
    as_json: Json = False,
) -> None:
    """Play episodes of a small task, such as keepaway."""
    if save and save.exists():
        raise evoleven.EvolevenError(f"{save} exists; choose another name")
    spec = name if cycle is None else {"log": name, "cycle": cycle}
    loaded = evoleven.load_scenario(spec, modules=modules or (), team=team, opponent=opponent)
    if save:
        evoleven.save_scenario(loaded, save)
    options: Any = {"seed": seed, "server": server, "replay": replay}
    given = {key: value for key, value in options.items() if value is not None}
    played = evoleven.play_scenario(loaded, episodes=episodes, **given)
    print(json.dumps(played.as_json()) if as_json else played)
