"""Local worker processes, any of which may be killed at any moment.

The pools of the standard library and of loky send all results down one pipe, and wait for ever
if a worker dies halfway through writing to it. Here each worker has two pipes of its own, and no
other process holds their ends, so the end of a pipe always means the end of the process beyond:

- A thread of ours that finds its worker gone starts another, and sends the job again.
- A worker that finds us gone, or its pipe closed, cleans up and ends.

The first workers are forked where multiprocessing would fork, since they then start at once with
all that is compiled. Any other is a new interpreter: forking is unsafe beside busy threads. Neither
kind runs the user's script again.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from io import FileIO
from queue import LifoQueue
from typing import Any
from weakref import WeakSet

import psutil

from evoleven.base.errors import EvolevenError
from evoleven.ga.workers import worker
from evoleven.ga.workers.interface import JOBS_AHEAD_EACH, Pending, Workers
from evoleven.ga.workers.messages import packed, unpacked

ATTEMPTS = 4

_NEW_INTERPRETER = (
    f"import sys; sys.path[:] = sys.argv[1:]; from {worker.__name__} import main; main()"
)

_our_ends: WeakSet[FileIO] = WeakSet()


def _close_our_ends() -> None:
    for end in _our_ends:
        end.close()


if hasattr(os, "fork"):
    os.register_at_fork(after_in_child=_close_our_ends)


class Processes(Workers):
    def __init__(self, count: int) -> None:
        self.count, self.jobs_ahead = count, JOBS_AHEAD_EACH * count
        chosen = multiprocessing.get_start_method(allow_none=True)
        fork = (chosen or multiprocessing.get_all_start_methods()[0]) == "fork"
        self._all = [_Process(fork) for _ in range(count)]
        self._idle: LifoQueue[_Process] = LifoQueue()
        for process in self._all:
            self._idle.put(process)
        self._threads = ThreadPoolExecutor(count, "evoleven-worker")

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Pending:
        return self._threads.submit(self._run, packed(function, arguments))

    def _run(self, job: bytes) -> Any:
        process = self._idle.get()
        try:
            return unpacked(process.answer(job))
        finally:
            self._idle.put(process)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._all:
            process.dismiss()
        for process in self._all:
            process.wait()
        self._threads.shutdown()
        for process in self._all:
            process.close_pipes()


class _Process:
    """One place in the pool, and whichever process fills it."""

    def __init__(self, fork: bool) -> None:
        self._dismissed = False
        self._changing = threading.Lock()
        self._start(fork)

    def _start(self, fork: bool) -> None:
        with _signals_held():
            (jobs_out, jobs_in), (answers_out, answers_in) = os.pipe(), os.pipe()
            self._jobs, self._answers = os.fdopen(jobs_in, "wb"), os.fdopen(answers_out, "rb")
            _our_ends.update([self._jobs.raw, self._answers.raw])  # type: ignore[list-item]
            try:
                self._process = (_forked if fork else _new_interpreter)(jobs_out, answers_in)
            finally:
                os.close(jobs_out)
                os.close(answers_in)

    def answer(self, job: bytes) -> bytes:
        for _ in range(ATTEMPTS):
            # A closed file raises ValueError.
            with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
                worker.send(self._jobs, job)
                return pickle.load(self._answers)
            with self._changing:
                if self._dismissed:
                    raise EvolevenError("the workers were closed before this job was done")
                self.close_pipes()
                status = self.wait()
                self._start(fork=False)
        raise EvolevenError(
            f"worker processes keep dying, the last with status {status}; memory may be short"
        )

    def dismiss(self) -> None:
        with self._changing, suppress(OSError):
            self._dismissed = True
            self._jobs.close()

    def wait(self) -> int | None:
        try:
            return self._process.wait(2 * worker.CLEAN_UP_SECONDS)
        except psutil.TimeoutExpired:
            self._process.kill()
            return self._process.wait()

    def close_pipes(self) -> None:
        self._answers.close()
        with suppress(OSError):  # from the part of a job that a dead worker never read
            self._jobs.close()


def _forked(jobs: int, answers: int) -> psutil.Process:
    worker.flush_output()  # or the worker would print it again
    if (pid := os.fork()) == 0:
        worker.serve(jobs, answers)
    return psutil.Process(pid)


def _new_interpreter(jobs: int, answers: int) -> psutil.Process:
    command = [sys.executable, "-c", _NEW_INTERPRETER, *map(str, sys.path)]
    return psutil.Popen(command, stdin=jobs, stdout=answers)


@contextmanager
def _signals_held() -> Iterator[None]:
    """A worker inherits this, and lets the signals in once it is ready for them."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, worker.ENDING_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
