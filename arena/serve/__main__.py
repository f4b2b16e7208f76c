"""The server alone, as the launcher starts it."""

import sys
from functools import partial

from evoleven.arena.serve.options import parse_options
from evoleven.arena.serve.server import Server
from evoleven.base.errors import EvolevenError

try:
    Server(parse_options(sys.argv[1:]), partial(print, flush=True)).run()
except EvolevenError as error:
    sys.exit(f"Error: {error}")
