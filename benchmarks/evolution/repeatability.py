"""One small run, done in every way that must not change a byte of its files.

The ways: 1 or 2 workers, each start method, 20 SIGKILLs, Dask, and Dask with a worker killed.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import dask_cluster, verdict

KILLS = 20
FILES = ("best.json", "logbook.csv", "matches.csv", "final_matches.csv", "result.json")
SETTINGS = "generations = 120\npopulation = 12\noffspring = 16\nrescored = 4\nhalf_time = 60\n"
LAUNCH = (
    "import multiprocessing, sys; multiprocessing.set_start_method(sys.argv.pop(1)); "
    "from evoleven.cli import main; main()"
)


def start(folder, *options, method="fork"):
    command = [sys.executable, "-P", "-c", LAUNCH, method, "evolve", "--no-report", "--resume"]
    command += ["--config", folder.parent / "settings.toml", "--out", folder, *options]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def saved_at(folder):
    checkpoint = folder / "checkpoint.json"
    return checkpoint.stat().st_mtime_ns if checkpoint.exists() else None


def wait_for_checkpoint(folder, process):
    before = saved_at(folder)
    while saved_at(folder) == before and process.poll() is None:
        time.sleep(0.005)


def killed_often(folder, seconds):
    """Kills fall at random within `seconds` of a new checkpoint, or else during start-up."""
    chance = random.Random(1)
    for kill in range(KILLS):
        process = start(folder, "--workers", "2")
        if chance.random() < 0.8:
            wait_for_checkpoint(folder, process)
        time.sleep(chance.uniform(0, seconds))
        process.kill()
        if process.wait() >= 0:
            sys.exit(f"the run ended by itself after {kill} kills")
    start(folder, "--workers", "2").wait()


def on_dask(parent):
    with dask_cluster() as (address, processes):
        start(parent / "dask", "--scheduler", address).wait()
        process = start(parent / "dask, a worker killed", "--scheduler", address)
        for _ in range(2):
            wait_for_checkpoint(parent / "dask, a worker killed", process)
        if process.poll() is not None:
            sys.exit("the run on Dask ended before a worker could be killed")
        processes[-1].kill()
        process.wait()


def main():
    with tempfile.TemporaryDirectory() as scratch:
        parent = Path(scratch)
        (parent / "settings.toml").write_text(SETTINGS)
        start(parent / "1 worker", "--workers", "1").wait()
        for method in "fork", "spawn", "forkserver":
            start(parent / f"2 workers, {method}", "--workers", "2", method=method).wait()
        killed_often(parent / f"killed {KILLS} times", seconds=1.2)
        on_dask(parent)
        same = {
            folder.name: all(
                (folder / name).read_bytes() == (parent / "1 worker" / name).read_bytes()
                for name in FILES
            )
            for folder in sorted(parent.iterdir())
            if folder.is_dir() and folder.name != "1 worker"
        }
    for way, identical in same.items():
        print(f"{way}: {'identical to' if identical else 'DIFFERENT from'} 1 worker")
    verdict(all(same.values()))


if __name__ == "__main__":
    main()
