"""Measure the simulator against the rcssserver on PATH. See docs/results/fidelity.md.

What rcssserver did is kept in the folder, so a second run plays only what is missing.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import evoleven
from benchmarks.fidelity import games, scenes, spreads, transfer

PARTS = ("scenes", "spreads", "games", "transfer")


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fidelity", description=__doc__)
    add = parser.add_argument
    add("folder", type=Path)
    add("--only", nargs="+", choices=PARTS, default=PARTS)
    add("--scenes", type=int, default=70)
    add("--rounds", type=int, default=2, help="of the drills with noise")
    add("--games", type=int, default=20, help="on each server, and of each team")
    add("--outside", help="starts a team; has {host}, {port}, {coach_port} and {name}")
    add("--play-on", nargs="+", choices=list(games.SERVERS), default=list(games.SERVERS))
    add("--teams", nargs="+", default=[], help="team files, besides the ladder")
    add("--no-ladder", action="store_true")
    add("--workers", type=int)
    return parser.parse_args()


def _findings(part: str, options: argparse.Namespace) -> Iterator[tuple[str, bool]]:
    folder = options.folder / part if part in ("scenes", "transfer") else options.folder
    folder.mkdir(parents=True, exist_ok=True)
    if part == "scenes":
        return scenes.report(folder, options.scenes)
    if part == "spreads":
        return spreads.report(folder, options.rounds)
    if part == "games":
        if options.outside:
            games.play_missing(folder, options.outside, options.games, options.play_on)
        return games.report(folder, options.games)
    teams = [] if options.no_ladder else transfer.ladder(folder)
    teams += map(evoleven.load_team, options.teams)
    return transfer.report(folder, teams, options.games, options.workers)


def main() -> None:
    options, misses = _arguments(), 0
    for part in options.only:
        print(f"\n{part.capitalize()}")
        for line, holds in _findings(part, options):
            print(f"{'    ' if holds else 'MISS'} {line}", flush=True)
            misses += not holds
    sys.exit(misses > 0)


if __name__ == "__main__":
    main()
