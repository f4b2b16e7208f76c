"""Where jobs run: in this process, in local processes, or on a Dask cluster.

Every executor's `map` yields results in the order of the jobs, so nothing that a caller computes
depends on the number of workers or on their timing.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from typing import Any

from evoleven.base.errors import EvolevenError

MAX_WORKERS = 1024
MAX_RESTARTS = 3
CLEAN_UP_SECONDS = 5.0
CONNECT_SECONDS = 10


class Workers(Executor):
    """Runs jobs in this process."""

    count = 1
    max_jobs_each = 64  # into which it pays to split a worker's share of one piece of work

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future

    def map(self, fn: Callable[..., Any], *iterables: Iterable[Any], **_: Any) -> Iterator[Any]:
        return map(fn, *iterables)


@contextmanager
def open_workers(workers: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """`workers` local processes (all cores by default), or the Dask cluster at `scheduler`.

    Leaving the block ends whatever is still running.
    """
    if scheduler is not None and workers is not None:
        raise EvolevenError("give either workers or a scheduler: a cluster brings its own workers")
    count = available_cores() if workers is None else workers
    if not 1 <= count <= MAX_WORKERS:
        raise EvolevenError(f"workers must be from 1 to {MAX_WORKERS}, not {count}")
    if scheduler is not None:
        executor: Workers = _Cluster(scheduler)
    else:
        executor = _Processes(count) if count > 1 else Workers()
    try:
        yield executor
    finally:
        executor.shutdown()


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Processes(Workers):
    def __init__(self, count: int) -> None:
        self.count = count
        self._start()

    def _start(self) -> None:
        self._listen, self._stop = multiprocessing.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(self.count, None, _start_worker, (self._listen,))
        # Workers that fork do it here, before the caller starts a progress thread.
        self._pool.submit(int)

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._pool.submit(_run_job, fn, *args, **kwargs)

    def map(self, fn: Callable[..., Any], *iterables: Iterable[Any], **_: Any) -> Iterator[Any]:
        jobs = list(zip(*iterables, strict=False))
        done = 0
        for _attempt in range(MAX_RESTARTS + 1):
            try:
                futures = [self.submit(fn, *job) for job in jobs[done:]][::-1]
                while futures:
                    yield futures.pop().result()
                    done += 1
                return
            except BrokenProcessPool:
                self.shutdown()
                self._start()
        raise EvolevenError(
            "worker processes keep dying: memory may be short, or a script that calls Evoleven "
            'may lack `if __name__ == "__main__":`'
        )

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        self._stop.send(None)
        self._pool.shutdown(wait, cancel_futures=cancel_futures)


class _Stopped(KeyboardInterrupt):
    """Unwinds a job, so that it ends the servers and teams that it started.

    An event loop would log an exception of any other kind, and play on.
    """


def _start_worker(stop: Connection) -> None:
    # Ctrl-C reaches the whole process group, and the parent alone decides what follows.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, args=(stop,), daemon=True).start()


def _end_with_parent(stop: Connection) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel, stop])
    # Dying halfway through sending a result would leave the parent waiting for the rest.
    deadline = time.monotonic() + CLEAN_UP_SECONDS
    while parent.is_alive() and not _in_job() and time.monotonic() < deadline:
        time.sleep(0.02)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(CLEAN_UP_SECONDS)
    os._exit(1)


def _in_job() -> bool:
    return signal.getsignal(signal.SIGTERM) is _unwind


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise _Stopped


def _run_job(fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    try:
        signal.signal(signal.SIGTERM, _unwind)
        try:
            return fn(*args, **kwargs)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
    except _Stopped:
        os._exit(1)


class _Cluster(Workers):
    max_jobs_each = 2  # a Dask task costs some 10 ms

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise EvolevenError("a scheduler needs Dask: pip install 'evoleven[cluster]'") from None
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise EvolevenError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        if not self._client.nthreads():
            print(f"Waiting for a worker. Start one with: dask worker {address}", file=sys.stderr)
            self._client.wait_for_workers(1)
        self.count = max(1, sum(self._client.nthreads().values()))

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._client.get_executor(pure=False).submit(fn, *args, **kwargs)

    def map(self, fn: Callable[..., Any], *iterables: Iterable[Any], **_: Any) -> Iterator[Any]:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        # Dask would search plain arguments for futures, field by field. It leaves these alone.
        jobs = [_Job(fn, arguments) for arguments in zip(*iterables, strict=False)]
        try:
            futures = self._client.map(_Job.run, jobs, pure=False)[::-1]
            while futures:
                yield futures.pop().result()
        except (KilledWorker, FutureCancelledError) as error:
            raise EvolevenError(f"the Dask cluster lost a job: {error}".splitlines()[0]) from None

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        self._client.close()


class _Job:
    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self._function, self._arguments = function, arguments

    def run(self) -> Any:
        try:
            return self._function(*self._arguments)
        except (EvolevenError, RecursionError) as error:
            # Dask cannot send back a deep traceback: it garbles the error, or never delivers it.
            error.__context__ = None
            raise error.with_traceback(None) from None
