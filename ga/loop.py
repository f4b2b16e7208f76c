"""The loop that every algorithm runs in: a step, a logbook row, and now and then a checkpoint.

Resuming is exact because a step depends only on the saved state and on its generation's number.
"""

import time
from collections.abc import Callable
from typing import Any, Protocol

from deap import tools

from evoleven.ga.runs import Row, RunFolder

CHECKPOINT_SECONDS = 1.0
WORK_PER_CHECKPOINT = 50  # so that a slow disk or a long logbook costs at most 2% of a run


class Algorithm(Protocol):
    def step(self, generation: int) -> Row:
        """Run one generation, of which 0 is the first, and give its logbook row."""

    def finished(self, generation: int) -> bool:
        """Whether to stop instead of running this generation."""

    def state(self) -> Any:
        """All that the next step depends on, as JSON data."""

    def restore(self, state: Any) -> None: ...


def run_generations(
    algorithm: Algorithm,
    folder: RunFolder | None = None,
    on_generation: Callable[[Row], object] | None = None,
    on_checkpoint: Callable[[], object] | None = None,
) -> tools.Logbook:
    """Run to the end, from the folder's checkpoint if it has one. No folder, no saving."""
    logbook = folder.checkpoint.logbook() if folder else tools.Logbook()
    if folder and logbook:
        algorithm.restore(folder.checkpoint.state)
    due = time.monotonic()
    while not algorithm.finished(generation := len(logbook)):
        logbook.record(generation=generation, **algorithm.step(generation))
        if folder and (start := time.monotonic()) >= due:
            folder.save(algorithm.state(), logbook)
            if on_checkpoint:
                on_checkpoint()
            cost = time.monotonic() - start
            due = start + max(CHECKPOINT_SECONDS, WORK_PER_CHECKPOINT * cost)
        if on_generation:
            on_generation(logbook[-1])
    if folder:
        folder.save(algorithm.state(), logbook)
    return logbook
