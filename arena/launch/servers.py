"""How each server is started for one match. Both run in the match's own folder."""

import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import evoleven
from evoleven.arena.job import Rules
from evoleven.base.errors import EvolevenError

LOG = "game.rcg"
COMMAND_LOG = "game.rcl"

# Cycles from the last player's arrival to the kick-off, of 50 ms each in synch mode. Outside teams
# get five seconds, in which their coaches connect and choose player types.
_KICK_OFF_WAIT = 8
_KICK_OFF_WAIT_FOR_COACHES = 100
REAL_TIME = {"synch_mode": "false", "kick_off_wait": 50}
_FOREVER = 10**9
# rcssserver polls for `(done)`, by default so often that polling is much of its work.
_POLL_MICROSECONDS = 300

# rcssserver does not say who failed to answer, but this log shows who did answer.
LOG_COMMANDS = {
    "text_logging": "true",
    "text_log_dir": ".",
    "text_log_fixed": "true",
    "text_log_fixed_name": Path(COMMAND_LOG).stem,
}


class ServerCommand(NamedTuple):
    arguments: list[str]
    environment: dict[str, str]


def find_rcssserver() -> str:
    if found := shutil.which("rcssserver"):
        return str(Path(found).absolute())
    raise EvolevenError(
        "rcssserver is not on PATH. Get version 19 from https://github.com/rcsoccersim/rcssserver "
        "and build it as its README says, or play with --server embedded"
    )


def _options(port: int, rules: Rules, **more: object) -> list[str]:
    options = {
        "port": port,
        "coach_port": port + 1,
        "olcoach_port": port + 2,
        "synch_mode": "true",
        "auto_mode": "true",
        "connect_wait": _FOREVER,
        "game_over_wait": 2,
        **rules.parameters,
        "text_logging": "false",
        "game_log_dir": ".",
        "game_log_fixed": "true",
        "game_log_fixed_name": Path(LOG).stem,
        **more,
    }
    return [f"server::{name}={value}" for name, value in options.items()]


def rcssserver_command(
    port: int, rules: Rules, seed: int, outside_team: bool, **more: object
) -> ServerCommand:
    """The seed fixes only the player types: rcssserver's noise cannot be seeded."""
    own = {
        "kick_off_wait": _KICK_OFF_WAIT_FOR_COACHES if outside_team else _KICK_OFF_WAIT,
        "synch_micro_sleep": _POLL_MICROSECONDS,
        "landmark_file": "none",  # rather than the one in the user's home
        "verbose": int(outside_team),  # which is how it reports a refusal
    }
    options = _options(port, rules, **own | more)
    arguments = [find_rcssserver(), *options, f"player::random_seed={seed % 2**31}"]
    return ServerCommand(arguments, {"RCSS_CONF_DIR": "."})


def serve_command(port: int, rules: Rules, seed: int, **more: object) -> ServerCommand:
    own = {"kick_off_wait": _KICK_OFF_WAIT_FOR_COACHES, "random_seed": seed}
    options = _options(port, rules, **own | more)
    packages = str(Path(evoleven.__file__).parents[1])
    return ServerCommand(
        [sys.executable, "-P", "-m", "evoleven.arena.serve", *options], {"PYTHONPATH": packages}
    )
