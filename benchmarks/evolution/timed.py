"""`evoleven`, with the time inside each match job added to the file $MATCH_TIMES.

Dask workers preload this file, and local workers inherit or import it.
"""

import os
import time
from pathlib import Path

from evoleven.arena.play import play_job
from evoleven.cli import main
from evoleven.ga.football import evaluator


def timed_job(job):
    wall, cpu = time.perf_counter(), time.thread_time()
    outcomes = play_job(job)
    with Path(os.environ["MATCH_TIMES"]).open("a") as file:
        print(time.perf_counter() - wall, time.thread_time() - cpu, file=file)
    return outcomes


evaluator.play_job = timed_job

if __name__ == "__main__":
    main()
