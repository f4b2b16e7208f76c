"""Where jobs run: in this process, in local processes, or on a Dask cluster."""

import multiprocessing
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from evoleven.base.errors import EvolevenError
from evoleven.ga.workers.cluster import Cluster
from evoleven.ga.workers.interface import Pending, Workers
from evoleven.ga.workers.processes import Processes

__all__ = ["Pending", "Workers", "available_cores", "open_workers", "worker_count"]

MAX_WORKERS = 1024


@contextmanager
def open_workers(workers: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """`workers` local processes (all cores by default), or the Dask cluster at `scheduler`.

    Leaving the block ends whatever is still running.
    """
    count = worker_count(workers, scheduler)
    if count is None:
        chosen: Workers = Cluster(str(scheduler))
    else:
        chosen = Processes(count) if count > 1 else Workers()
    with closing(chosen):
        yield chosen


def worker_count(workers: int | None, scheduler: str | None) -> int | None:
    """How many local processes to start, or None for a cluster."""
    if scheduler is not None and workers is not None:
        raise EvolevenError("give either workers or a scheduler: a cluster brings its own workers")
    count = available_cores() if workers is None else workers
    if count not in range(1, MAX_WORKERS + 1):
        raise EvolevenError(f"workers must be from 1 to {MAX_WORKERS}, not {count!r}")
    return int(count) if scheduler is None else None


def available_cores() -> int:
    """One inside a worker of the user's own pool, which has shared the cores out already."""
    if multiprocessing.current_process().daemon:
        return 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
