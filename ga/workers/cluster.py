"""Workers on a Dask cluster, whose scheduler itself gives a dead worker's jobs to another."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from evoleven.base.errors import EvolevenError
from evoleven.ga.workers.interface import JOBS_AHEAD_EACH, Pending, Workers
from evoleven.ga.workers.messages import answer_to, packed, unpacked

CONNECT_SECONDS = 10
SILENCE_SECONDS = 2  # after which we ask whether any worker is left


class Cluster(Workers):
    max_jobs_each = 2  # a Dask task costs some 10 ms

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise EvolevenError("a scheduler needs Dask: pip install 'evoleven[cluster]'") from None
        self._address = address
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise EvolevenError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self.count = self.wait_for_threads()
        self.jobs_ahead = JOBS_AHEAD_EACH * self.count

    def wait_for_threads(self) -> int:
        """How many jobs the cluster runs at once, as soon as that is one or more."""
        with self.scheduler_needed():
            while not (threads := sum(self._client.nthreads().values())):
                hint = f"Start one with: dask worker {self._address}"
                print("Waiting for a worker.", hint, file=sys.stderr, flush=True)
                self._client.wait_for_workers(1)
        return threads

    @contextmanager
    def scheduler_needed(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # Dask's error for a lost scheduler depends on how far it has got with noticing.
            if self._client.status == "running" and not isinstance(error, OSError):
                raise
            raise EvolevenError(f"lost the Dask scheduler at {self._address}") from None

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Pending:
        job = packed(function, arguments)
        with self.scheduler_needed():
            return _Submitted(self, self._client.submit(answer_to, job, pure=False))

    def close(self) -> None:
        self._client.close()


class _Submitted:
    def __init__(self, cluster: Cluster, future: Any) -> None:
        self._cluster, self._future = cluster, future

    def result(self) -> Any:
        from distributed import KilledWorker

        while True:
            try:
                with self._cluster.scheduler_needed(), suppress(TimeoutError):
                    answer = self._future.result(SILENCE_SECONDS)
                    break
            except (KilledWorker, CancelledError) as loss:
                cause = str(loss).partition("\n")[0]
                raise EvolevenError(f"the Dask cluster lost a job: {cause}") from None
            self._cluster.wait_for_threads()
        return unpacked(answer)

    def done(self) -> bool:
        return self._future.done()

    def cancel(self) -> None:
        self._future.release()
