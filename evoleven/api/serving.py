"""The simulator as a server that any RoboCup client can join."""

from collections.abc import Callable

from evoleven.arena.serve.options import parse_options
from evoleven.arena.serve.server import ServedGame, Server

__all__ = ["ServedGame", "serve"]


def serve(
    *options: str,
    seed: int | None = None,
    on_event: Callable[[str], None] | None = None,
    **server_options: object,
) -> ServedGame:
    """Serve one game, and return when it is over.

    `options` are in rcssserver's syntax, such as "player::random_seed=1". Those of the `server`
    section may be keywords too: `serve(port=6100, synch_mode=True)`. `on_event` gets a line of
    text when the server is listening, and for each player who comes or goes.
    """
    if seed is not None:
        server_options["random_seed"] = seed
    return Server(parse_options(options, server_options), on_event or (lambda _: None)).run()
