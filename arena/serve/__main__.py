"""The server alone, as the launcher starts it."""

import atexit
import gc
import sys
from functools import partial

from evoleven.base.errors import EvolevenError


def main() -> None:
    # Searching the libraries' objects for garbage would be much of starting and ending.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from evoleven.arena.serve.options import parse_options
    from evoleven.arena.serve.server import Server

    try:
        Server(parse_options(sys.argv[1:]), partial(print, flush=True)).run()
    except EvolevenError as error:
        sys.exit(f"Error: {error}")


main()
