"""Many short games on rcssserver, two at a time, with a fault in every tenth.

Every sound game must be scored as its log has it, every faulty one must be void, and no process,
folder, open file or memory may pile up. Run as `python -m benchmarks.faults`.
"""

import argparse
import os
import shlex
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

import evoleven
from evoleven.arena.job import Contestant, Fixture, MatchJob, MatchResult, OutsideTeam, Rules
from evoleven.arena.launch import play_on_server, prepare_udp

_IDLE = (
    shlex.join([sys.executable, str(Path(__file__).with_name("idle_team.py"))]) + " {host} {port}"
)
TEAM_FAULTS = {
    "never connects": "true",
    "bad name": f"{_IDLE} --name much-too-long-for-a-name",
    **{fault: f"{_IDLE} --fault {fault}" for fault in ("bye", "vanish", "hang", "crash")},
    "ten players": f"{_IDLE} --players 10",
}
SERVER_FAULTS = {"server killed": signal.SIGKILL, "server told to end": signal.SIGTERM}
FAULTS = [*TEAM_FAULTS, *SERVER_FAULTS]
TOLERATED_GROWTH_MB = 10


class ScoredGame(NamedTuple):
    fault: str | None
    right: bool
    reason: str
    seconds: float
    worker: int
    megabytes: float
    open_files: int


def _signal_server(number: int) -> None:
    """Our own server, once its game has begun."""
    while True:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error, OSError):
                log = Path(process.cwd(), "game.rcg")
                if process.name() == "rcssserver" and log.stat().st_size > 50_000:
                    process.send_signal(number)
                    return
        time.sleep(0.05)


def _play(half_time: int, number: int) -> ScoredGame:
    fault = FAULTS[number // 10 % len(FAULTS)] if number % 10 == 9 else None
    opponent: Contestant = evoleven.load_team("random")
    if fault in TEAM_FAULTS:
        opponent = OutsideTeam(TEAM_FAULTS[fault])
    elif fault in SERVER_FAULTS:
        threading.Thread(target=_signal_server, args=[SERVER_FAULTS[fault]], daemon=True).start()
        half_time = 300
    started, fixture = time.monotonic(), Fixture(number, number % 3 > 0)
    with tempfile.TemporaryDirectory() as logs:
        rules = Rules("rcssserver", half_time)
        job = MatchJob(evoleven.load_team("scripted"), opponent, (fixture,), rules, Path(logs))
        outcome = play_on_server(job, fixture)
        if isinstance(outcome, MatchResult) and outcome.log:
            right, reason = not fault and _agrees(outcome, outcome.log, half_time), "scored"
        else:
            right, reason = bool(fault), outcome.reason
    worker = psutil.Process()
    usage = worker.pid, worker.memory_info().rss / 2**20, worker.num_fds()
    return ScoredGame(fault, right, reason, time.monotonic() - started, *usage)


def _agrees(result: MatchResult, log: Path, half_time: int) -> bool:
    """With the server's own last word on the score, read without the product's reader."""
    lines = [line.strip("()").split() for line in log.read_text().splitlines()]
    _, _, left, right, *goals = [line for line in lines if line[0] == "team"][-1]
    score = {left: int(goals[0]), right: int(goals[1])}
    ended = ["playmode", str(20 * half_time), "time_over"] in lines
    return ended and score == {"scripted": result.team.goals, "random": result.opponent.goals}


def _growth(games: list[ScoredGame]) -> tuple[float, int]:
    """The most that a worker gained after its first five games."""
    runs = [[g for g in games if g.worker == worker][5:] for worker in {g.worker for g in games}]
    ends = [(run[0], run[-1]) for run in runs if run]
    return (
        max((last.megabytes - first.megabytes for first, last in ends), default=0),
        max((last.open_files - first.open_files for first, last in ends), default=0),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--half-time", type=int, default=10, help="seconds")
    options = parser.parse_args()
    teams = map(evoleven.load_team, ("scripted", "random"))
    prepare_udp(MatchJob(*teams, (), Rules("rcssserver")))
    with tempfile.TemporaryDirectory() as folder:
        # What the games leave behind is known by this folder.
        os.environ["TMPDIR"] = tempfile.tempdir = folder
        with ProcessPoolExecutor(2) as pool:
            games = list(pool.map(partial(_play, options.half_time), range(options.games)))
        files = [path for path in Path(folder).iterdir() if not path.name.startswith("pymp")]
        processes = [
            process
            for process in psutil.process_iter(["environ", "cmdline"])
            if (process.info["environ"] or {}).get("TMPDIR") == folder
            and "multiprocessing" not in " ".join(process.info["cmdline"])
        ]
    for game in games:
        if game.fault or not game.right:
            print(f"{game.fault or 'sound':<19} {game.seconds:5.1f} s  {game.reason}")
    wrong, (megabytes, open_files) = sum(not game.right for game in games), _growth(games)
    kinds = Counter("faulty" if game.fault else "sound" for game in games)
    print(f"{kinds['sound']} sound and {kinds['faulty']} faulty games, {wrong} judged wrongly")
    print(f"Longest game {max(game.seconds for game in games):.1f} s")
    print(f"Left behind: {len(processes)} processes, {len(files)} files")
    print(f"A worker grew by at most {megabytes:.1f} MB and {open_files} open files")
    sys.exit(bool(wrong or processes or files or open_files or megabytes > TOLERATED_GROWTH_MB))


if __name__ == "__main__":
    main()
