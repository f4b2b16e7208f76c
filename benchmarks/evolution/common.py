"""What the evolution benchmarks share: their folder, a loopback Dask cluster, and the command."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

EVOLEVEN = [sys.executable, "-P", "-m", "evoleven"]


def parser(description, name):
    options = argparse.ArgumentParser(description=description)
    about = "where the runs are kept; run again to resume, or delete it to measure afresh"
    options.add_argument("--out", type=Path, default=Path("runs/benchmarks") / name, help=about)
    return options


def verdict(holds):
    print("HOLDS" if holds else "MISSED")
    sys.exit(not holds)


@contextmanager
def dask_cluster(workers=2, preload=None) -> Iterator[tuple[str, list[subprocess.Popen]]]:
    """A scheduler's address, and its process followed by the workers' processes."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "scheduler.json")
        shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        shared += ["--scheduler-file", file]
        worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", scratch]
        worker += ["--preload", preload] if preload else []
        processes = [
            subprocess.Popen(
                [sys.executable, "-P", "-m", "dask", *role, *shared], stderr=subprocess.DEVNULL
            )
            for role in [["scheduler", "--port", "0"], *[worker] * workers]
        ]
        try:
            yield _address_when_ready(file, workers), processes
        finally:
            for process in processes:
                process.kill()
                process.wait()


def _address_when_ready(file, workers):
    from distributed import Client

    deadline = time.monotonic() + 120
    while not (file.exists() and file.read_text().endswith("}")):
        if time.monotonic() > deadline:
            raise TimeoutError("the Dask scheduler did not start")
        time.sleep(0.1)
    address = json.loads(file.read_text())["address"]
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(workers, timeout=120)
    return address
