"""The inputs of the rows, by size.

Files are made in the working folder when first asked for, and by another process, so that making
them adds to no row's time or memory.
"""

import json
import random
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import wraps
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import evoleven

EVOLEVEN = [sys.executable, "-P", "-m", "evoleven"]
SHORT: dict[str, Any] = {"half_time": 10, "workers": 1}
SMALL_RUN: dict[str, Any] = {"population": 16, "offspring": 16, "test_games": 10}

companions = ExitStack()  # programs that a row needs beside it, and whose time is not counted
_numbers = count()


def fresh(suffix: str = "") -> str:
    """A name for an output."""
    return f"out/{next(_numbers)}{suffix}"


def _kept(suffix: str) -> Callable[[Callable[[int, Path], object]], Callable[[int], str]]:
    def decorate(make: Callable[[int, Path], object]) -> Callable[[int], str]:
        @wraps(make)
        def path_of(size: int) -> str:
            path = Path(f"{make.__name__}-{size}{suffix}")
            if not path.exists():
                maker = get_context("fork").Process(target=make, args=(size, path))
                maker.start()
                maker.join()
            return str(path)

        return path_of

    return decorate


@_kept(".rcg")
def log(cycles: int, path: Path) -> None:
    [game] = evoleven.match("champion", "expert", half_time=cycles // 20, log="out").results
    assert game.log
    game.log.rename(path)


@_kept("")
def run(generations: int, path: Path) -> None:
    evoleven.evolve(path, generations=generations, report=False, **SMALL_RUN, **SHORT)


@_kept(".json")
def formation(samples: int, path: Path) -> None:
    from evoleven.agent.team.formation_file import formation_to_json

    chance, usual = random.Random(1), evoleven.load_formation("4-4-2")
    balls = tuple(complex(chance.uniform(-52, 52), chance.uniform(-34, 34)) for _ in range(samples))
    lineups = tuple(chance.choices(usual.lineups, k=samples))
    path.write_text(json.dumps(formation_to_json(replace(usual, balls=balls, lineups=lineups))))


@_kept(".json")
def team(params: int, path: Path) -> None:
    evoleven.save_team(evoleven.load_team("champion").replace(params=[0.1] * params), path)


@_kept(".json")
def scenario(params: int, path: Path) -> None:
    evoleven.save_scenario(evoleven.load_scenario("keepaway-3v2", team=team(params)), path)


@_kept("")
def league(teams: int, path: Path) -> None:
    """No two share a table, tactics or a formation's lineups."""
    chance, genome = random.Random(1), evoleven.Genome("expert", ["table", "tactics", "formation"])
    path.mkdir()
    for number in range(teams):
        vector = list(map(chance.uniform, genome.low, genome.high))
        evoleven.save_team(genome.decode(vector, f"team {number}"), path / f"{number}.json")


def rivals(teams: int) -> list[str]:
    return [f"{league(teams)}/{number}.json" for number in range(teams)]


@_kept(".toml")
def settings(generations: int, path: Path) -> None:
    values = {"generations": generations, "half_time": SHORT["half_time"], **SMALL_RUN}
    path.write_text("".join(f"{name} = {value}\n" for name, value in values.items()))


@_kept(".toml")
def grid(generations: int, path: Path) -> None:
    shared = Path(settings(generations)).read_text()
    path.write_text(f"{shared}runs = 2\n[grid]\nmutation_rate = [0.1, 0.5]\n")


@_kept("")
def dogs(generations: int, path: Path) -> None:
    evoleven.deadend.train(path, generations=generations, workers=1)


def _start(*arguments: str) -> None:
    quiet: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    companions.callback(companions.enter_context(subprocess.Popen(arguments, **quiet)).kill)


def _game(cycles: int) -> tuple[int, list[str]]:
    from evoleven.arena.launch.venue import free_ports

    port = free_ports()
    options = {"port": port, "half_time": cycles // 20, "nr_extra_halfs": 0, "kick_off_wait": 3}
    options |= {"synch_mode": 1, "auto_mode": 1, "penalty_shoot_outs": 0, "game_logging": 0}
    options |= {"connect_wait": 10**6, "game_over_wait": 2}
    return port, [f"server::{name}={value}" for name, value in options.items()]


def _join(port: int, name: str) -> None:
    _start(*EVOLEVEN, "team", "scripted", "--port", str(port), "--name", name, "--wait", "300")


def waiting_server(cycles: int) -> int:
    """The port of a game that lacks one team."""
    port, options = _game(cycles)
    _start(*EVOLEVEN, "serve", *options)
    _join(port, "Rival")
    return port


def waiting_teams(cycles: int) -> list[str]:
    """The options of a server that two teams are knocking at."""
    port, options = _game(cycles)
    _join(port, "One")
    _join(port, "Other")
    return options
