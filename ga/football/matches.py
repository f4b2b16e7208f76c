"""Playing many jobs on the workers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from math import ceil

from evoleven.arena.job import MatchJob, Outcome
from evoleven.arena.play import play_job
from evoleven.ga.workers import Workers

MAX_BATCH_GAMES = 64


def play_all(workers: Workers, jobs: Sequence[MatchJob]) -> list[list[Outcome]]:
    """Each job's outcomes, in the order of its fixtures."""
    outcomes = play_each(workers, jobs)
    return [list(islice(outcomes, len(job.fixtures))) for job in jobs]


def play_each(workers: Workers, jobs: Sequence[MatchJob]) -> Iterator[Outcome]:
    """Every game's outcome in order, as soon as it is known."""
    return chain.from_iterable(workers.map(_play_batch, _batches(jobs, workers)))


def _play_batch(batch: Sequence[MatchJob]) -> list[Outcome]:
    return [outcome for job in batch for outcome in play_job(job)]


def _batches(jobs: Sequence[MatchJob], workers: Workers) -> Iterator[list[MatchJob]]:
    """Large batches first and small ones last: few messages, and workers that finish together."""
    left = sum(len(job.fixtures) for job in jobs)
    smallest = ceil(left / (workers.count * workers.max_jobs_each))
    batch: list[MatchJob] = []
    room = 0
    for job in jobs:
        waiting = job.fixtures
        while waiting:
            room = room or min(
                max(smallest, ceil(left / (2 * workers.count))), MAX_BATCH_GAMES, left
            )
            room = 1 if job.over_udp else room  # those take seconds each
            taken, waiting = waiting[:room], waiting[room:]
            batch.append(replace(job, fixtures=taken))
            left, room = left - len(taken), room - len(taken)
            if not room:
                yield batch
                batch = []
