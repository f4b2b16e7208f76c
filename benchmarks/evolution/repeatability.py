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
GENERATIONS = 30
SETTINGS = "population = 12\noffspring = 16\nrescored = 4\nhalf_time = 60\ntest_games = 400\n"
# Saving every generation makes a kill during a checkpoint far likelier than in a real run.
LAUNCH = (
    "import multiprocessing, sys; multiprocessing.set_start_method(sys.argv.pop(1)); "
    "from evoleven.ga import loop; loop.CHECKPOINT_SECONDS = loop.WORK_PER_CHECKPOINT = 0; "
    "from evoleven.cli import main; main()"
)


def start(folder, *options, method="fork"):
    command = [sys.executable, "-P", "-c", LAUNCH, method, "evolve", "--no-report", "--resume"]
    command += ["--config", folder.parent / "settings.toml", "--out", folder, *options]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def wait_for_generation(folder, generation, process):
    logbook = folder / "logbook.csv"
    while not logbook.exists() or logbook.read_text().count("\n") < generation + 2:
        if process.poll() is not None:
            sys.exit(f"{folder.name}: the run ended before generation {generation}")
        time.sleep(0.01)


def killed_often(folder):
    """Kills fall all through the run: in start-up, between generations, and in the finals."""
    chance = random.Random(1)
    for generation in [*sorted(chance.choices(range(GENERATIONS), k=KILLS - 1)), GENERATIONS]:
        process = start(folder, "--workers", "2")
        wait_for_generation(folder, generation, process)
        time.sleep(chance.uniform(0, 0.15))
        process.kill()
        if process.wait() >= 0:
            sys.exit("the run ended before it could be killed")
    start(folder, "--workers", "2").wait()


def on_dask(parent):
    with dask_cluster() as (address, processes):
        start(parent / "dask", "--scheduler", address).wait()
        process = start(parent / "dask, a worker killed", "--scheduler", address)
        wait_for_generation(parent / "dask, a worker killed", GENERATIONS // 2, process)
        time.sleep(0.05)
        processes[-1].kill()
        process.wait()


def main():
    with tempfile.TemporaryDirectory() as scratch:
        parent = Path(scratch)
        (parent / "settings.toml").write_text(f"{SETTINGS}generations = {GENERATIONS}")
        start(parent / "1 worker", "--workers", "1").wait()
        for method in "fork", "spawn", "forkserver":
            start(parent / f"2 workers, {method}", "--workers", "2", method=method).wait()
        killed_often(parent / f"killed {KILLS} times")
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
