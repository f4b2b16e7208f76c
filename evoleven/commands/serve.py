"""`evoleven serve`."""

import json
import sys
from functools import partial
from typing import Annotated

import typer

import evoleven
from evoleven.options import Json

app = typer.Typer()


# rcssserver's options may start with dashes.
@app.command(context_settings={"ignore_unknown_options": True})
def serve(
    options: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[server::NAME=VALUE] [player::NAME=VALUE]...",
            help="Such as server::port=6000 server::synch_mode=true server::half_time=300.",
        ),
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on; 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    seed: Annotated[
        int | None, typer.Option(min=0, help="For noise and player types.", show_default="random")
    ] = None,
    as_json: Json = False,
) -> None:
    """Serve one simulated game over rcssserver's protocol."""
    tell = partial(print, file=sys.stderr if as_json else sys.stdout, flush=True)
    game = evoleven.serve(*options or (), seed=seed, host=host, on_event=tell)
    if as_json:
        print(json.dumps(game._asdict(), default=str))
        return
    print(
        f"{game.left or 'Nobody'} {game.left_goals} - {game.right_goals} {game.right or 'Nobody'}"
    )
    if game.shoot_out:
        print("On penalties: {} - {}".format(*game.shoot_out))
    if game.log:
        print(f"The log is {game.log}")
