"""An outside team against itself on both servers: do its games look the same?"""

import gzip
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import evoleven
from evoleven.arena.job import Fixture, MatchJob, MatchResult, OutsideTeam, Rules, ServerName
from evoleven.arena.play import play_job
from evoleven.base.files import write_atomically
from evoleven.base.intervals import mean_band

SERVERS: dict[str, ServerName] = {"rcssserver": "rcssserver", "serve": "embedded"}
JUDGED = ("goals", "passes", "shots", "restarts")
SHOWN = (*JUDGED, "offsides", "fouls", "yellow_cards")
BAND = 0.15


def play_missing(folder: Path, command: str, count: int, servers: list[str]) -> None:
    """`command` starts the team, and has {name} besides the usual blanks."""
    left, right = (OutsideTeam(command.replace("{name}", name)) for name in ("Left", "Right"))
    for number in range(1, count + 1):
        for server in servers:
            path = folder / server / f"game-{number:02}.rcg.gz"
            if path.exists():
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory() as logs:
                rules = Rules(SERVERS[server])
                job = MatchJob(left, right, (Fixture(number, True),), rules, Path(logs))
                [outcome] = play_job(job)
                print(path, outcome, file=sys.stderr)
                # A game with a missed cycle measures the machine, not the server.
                if isinstance(outcome, MatchResult) and outcome.log and not outcome.missed_cycles:
                    write_atomically(path, gzip.compress(outcome.log.read_bytes(), 3))


def _totals(folder: Path) -> dict[str, list[int]]:
    games = [evoleven.stats(path) for path in sorted(folder.glob("*.rcg.gz"))]
    return {name: [getattr(g.left, name) + getattr(g.right, name) for g in games] for name in SHOWN}


def _interval(values: list[int]) -> tuple[float, float, float]:
    return mean_band(values, confidence=0.9)


def report(folder: Path, count: int) -> Iterator[tuple[str, bool]]:
    real, ours = _totals(folder / "rcssserver"), _totals(folder / "serve")
    played = len(real["goals"]), len(ours["goals"])
    yield "Games: {} on rcssserver, {} on serve".format(*played), min(played) >= count
    if min(played) < 2:
        return
    for name in SHOWN:
        (mean, *_), (_, low, high) = intervals = _interval(real[name]), _interval(ours[name])
        texts = ["{:.1f} ({:.1f} to {:.1f})".format(*interval) for interval in intervals]
        overlaps = low <= mean * (1 + BAND) and high >= mean * (1 - BAND)
        band = f"band {mean * (1 - BAND):.1f} to {mean * (1 + BAND):.1f}"
        yield (
            f"{name:<13} rcssserver {texts[0]}, serve {texts[1]}, "
            + (band if name in JUDGED else "not judged"),
            overlaps or name not in JUDGED,
        )
