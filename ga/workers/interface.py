"""What every kind of workers offers, and the simplest kind."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import islice
from typing import Any, Protocol

JOBS_AHEAD_EACH = 32  # so that one slow job leaves no worker idle, and an endless list no burden


class Pending(Protocol):
    """A submitted job."""

    def result(self) -> Any:
        """Wait for the job's value, or raise its error. If its worker dies, another does it."""

    def done(self) -> bool: ...

    def cancel(self) -> object:
        """Drop the job if it has not begun."""


class Workers:
    """Runs jobs in this process. Other kinds change `submit` and `close`."""

    count = 1
    max_jobs_each = 64  # into which it pays to split a worker's share of one piece of work
    jobs_ahead = 1

    @property
    def sends(self) -> bool:
        """Whether jobs leave this process."""
        return type(self) is not Workers

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Pending:
        future: Future[Any] = Future()
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future

    def map(self, function: Callable[..., Any], *iterables: Iterable[Any]) -> Iterator[Any]:
        """Results in the order of the jobs, so that timing changes nothing for the caller."""
        unsent = (self.submit(function, *job) for job in zip(*iterables, strict=False))
        sent: deque[Pending] = deque()
        try:
            while True:
                sent.extend(islice(unsent, self.jobs_ahead - len(sent)))
                if not sent:
                    return
                yield sent.popleft().result()
        finally:
            for pending in sent:
                pending.cancel()

    def close(self) -> None:
        """End whatever is still running."""
