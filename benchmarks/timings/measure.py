"""One row's figures, in a process of its own: `measure KIND NAME FILE`."""

import gc
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.timings.inputs import EVOLEVEN, companions
from benchmarks.timings.rows import ROWS, Row

GROWTH = 10


class Cost(NamedTuple):
    seconds: float  # of CPU
    megabytes: float  # the process's peak so far


def _megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def _command(row: Row, size: int) -> Cost:
    with companions:
        process = subprocess.Popen([*EVOLEVEN, *row.job(size).split()])
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the command failed")
    return Cost(usage.ru_utime + usage.ru_stime, _megabytes(usage))


def _call(row: Row, size: int, first: bool = False) -> Cost:
    """The first call is charged with all that the process has done."""
    with companions:
        call, start = row.job(size), 0.0
        if not first:
            gc.collect()
            start = time.process_time()
        call()
        seconds = time.process_time() - start
    return Cost(seconds, _megabytes(resource.getrusage(resource.RUSAGE_SELF)))


def main(kind: str, name: str, out: str) -> None:
    [row] = (each for each in ROWS[kind] if each.name == name)
    sizes = row.size, GROWTH * row.size
    if kind == "Command":
        costs = [_command(row, size) for size in sizes]
    else:
        costs = [_call(row, row.size, first=True), *(_call(row, size) for size in sizes)]
    Path(out).write_text(json.dumps(costs))
    gc.freeze()  # or leaving would take longer than most rows


if __name__ == "__main__":
    main(*sys.argv[1:])
