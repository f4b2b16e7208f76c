"""Shoot-outs: how often a team wins them, and how often each side scores.

    python -m benchmarks.penalties champion 'exec:...' --server rcssserver --count 40

Each game has halves of one second, in which nobody can score, and then goes to penalties.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import evoleven
from evoleven.arena.logs.reader import read_log
from evoleven.base.intervals import share_band


def _share(count: int, total: int) -> str:
    return "{} of {}, {:.0%} (95% interval {:.0%} to {:.0%})".format(
        count, total, *share_band(count, total)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("team")
    parser.add_argument("opponent")
    parser.add_argument("--server", default="embedded")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--log", type=Path, help="keeps the logs here")
    options = vars(parser.parse_args())
    games = options.pop("count")
    with tempfile.TemporaryDirectory() as folder:
        options["log"] = options["log"] or folder
        series = evoleven.match(**options, games=games, half_time=1, knockout=True)
        taken, scored = Counter(), Counter()
        for result in series.results:
            log = read_log(result.log)
            calls = Counter(log.mode[log.mode_changes()])
            for index, side in enumerate("lr" if result.fixture.left else "rl"):
                taken[index] += calls[f"penalty_setup_{side}"]
                scored[index] += result.shoot_out[index]
    print(f"Shoot-outs won: {_share(series.record.wins, series.record.games)}")
    print(f"Penalties scored: {_share(scored[0], taken[0])}")
    print(f"Penalties conceded: {_share(scored[1], taken[1])}")


if __name__ == "__main__":
    main()
