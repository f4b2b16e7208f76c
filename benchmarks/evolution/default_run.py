"""`evoleven evolve` with default settings on 2 workers: strength, time, memory and overhead.

Overhead is the share of the two cores' time that is not spent inside matches, from the command's
start to its exit. Its CPU figure leaves out idle time, and so holds on a busy machine too.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import nullcontext, suppress
from pathlib import Path

import numpy as np
import psutil
from common import EVOLEVEN, dask_cluster, parser, verdict

WORKERS = 2
TIMED = str(Path(__file__).with_name("timed.py").resolve())


def cpu_seconds(processes):
    return sum(sum(psutil.Process(each.pid).cpu_times()[:2]) for each in processes)


def memory_of(process):
    with suppress(psutil.Error):
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    return 0


def measure(folder, seed, on_dask, generations):
    shutil.rmtree(folder, ignore_errors=True)
    times = folder.with_suffix(".times").resolve()
    times.write_text("")
    os.environ["MATCH_TIMES"] = str(times)
    with dask_cluster(WORKERS, TIMED) if on_dask else nullcontext((None, [])) as (address, cluster):
        where = ["--scheduler", address] if on_dask else ["--workers", str(WORKERS)]
        command = [sys.executable, "-P", TIMED, "evolve", "--json", "--seed", str(seed), *where]
        command += ["--generations", str(generations)] if generations else []
        start, before, memory = time.perf_counter(), sum(os.times()[2:4]) + cpu_seconds(cluster), 0
        process = psutil.Popen([*command, "--out", folder], stdout=subprocess.PIPE)
        while process.poll() is None:
            memory = max(memory, memory_of(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(1)
        wall = time.perf_counter() - start
        cpu = sum(os.times()[2:4]) + cpu_seconds(cluster) - before
    result = json.loads(process.stdout.read())
    match_wall, match_cpu = np.loadtxt(times).sum(axis=0)
    overhead = {"wall": 1 - match_wall / (WORKERS * wall), "cpu": 1 - match_cpu / cpu}
    return {"wall": wall, "cpu": cpu, "memory": memory, "overhead": overhead, "result": result}


def main():
    options = parser(__doc__, "default")
    options.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    options.add_argument("--dask", action="store_true", help="use a loopback Dask cluster")
    options.add_argument("--generations", type=int, help="a shorter run has more overhead")
    arguments = options.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    compiling = [*EVOLEVEN, "match", "scripted", "random", "--games", "1"]
    subprocess.run(compiling, check=True, capture_output=True)
    holds = True
    for seed in arguments.seeds:
        folder = arguments.out / f"{'dask' if arguments.dask else 'local'}-{seed}"
        if arguments.generations:
            folder = folder.with_name(f"{folder.name}-for-{arguments.generations}")
        saved = folder.with_suffix(".json")
        if not saved.exists():
            saved.write_text(
                json.dumps(measure(folder, seed, arguments.dask, arguments.generations))
            )
        it = json.loads(saved.read_text())
        *_, record = it["result"]["records"]
        low, high = record["goal_difference_interval"]
        print(
            f"seed {seed}: {record['wins']}-{record['draws']}-{record['losses']}, "
            f"goal difference {record['goal_difference']:+.2f} ({low:+.2f} to {high:+.2f}), "
            f"{it['wall']:.0f} s, {it['cpu']:.0f} CPU s, {it['memory'] / 1e6:.0f} MB, overhead "
            f"{it['overhead']['wall']:.1%} of wall and {it['overhead']['cpu']:.1%} of CPU time"
        )
        holds &= low > 0 and it["overhead"]["wall"] < (0.2 if arguments.dask else 0.1)
        holds &= arguments.dask or (it["wall"] <= 120 and it["memory"] < 1e9)
    verdict(holds)


if __name__ == "__main__":
    main()
