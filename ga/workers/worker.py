"""The life of a local worker: answer each job from one pipe on another, until the first closes.

A message is a pickle of bytes, so one that was cut short cannot pass for a whole one.
"""

import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO, NoReturn

from evoleven.ga.workers.messages import answer_to

CLEAN_UP_SECONDS = 5.0
ENDING_SIGNALS = {signal.SIGINT, signal.SIGTERM}


class _Stopped(KeyboardInterrupt):
    """Unwinds a job, so that it ends the servers and teams that it started.

    An event loop would log an exception of any other kind, and play on.
    """


def send(pipe: BinaryIO, message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def flush_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):  # there is none, or it is closed
            stream.flush()


def main() -> NoReturn:
    """Serve on standard input and output. What jobs print goes to standard error."""
    jobs, answers = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve(jobs, answers)


def serve(jobs: int, answers: int) -> NoReturn:
    stopped = False

    def unwind(*_: object) -> None:
        nonlocal stopped
        if not stopped:
            stopped = True
            raise _Stopped

    try:
        # Ctrl-C reaches the whole process group, and the parent alone decides what follows.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, unwind)
        signal.set_wakeup_fd(-1)  # or the parent's event loop would take our signals for its own
        waiting: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=_listen, args=(os.fdopen(jobs, "rb"), waiting), daemon=True).start()
        if hasattr(signal, "pthread_sigmask"):
            signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDING_SIGNALS)
        pipe = os.fdopen(answers, "wb")
        # A job that was cut short may still return something, which must not count.
        while (answer := answer_to(waiting.get())) and not stopped:
            flush_output()
            send(pipe, answer)
    finally:
        os._exit(1)


def _listen(pipe: BinaryIO, waiting: SimpleQueue[bytes]) -> None:
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            waiting.put(pickle.load(pipe))
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(CLEAN_UP_SECONDS)
    os._exit(1)
