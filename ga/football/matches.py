"""Playing many jobs on the workers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat
from math import ceil

from evoleven.arena.job import NO_VISITS, MatchJob, Outcome, VoidMatch
from evoleven.arena.play import play_job
from evoleven.ga.workers import Workers

MAX_BATCH_GAMES = 64


def play_all(workers: Workers, jobs: Sequence[MatchJob]) -> list[list[Outcome]]:
    """Each job's outcomes, in the order of its fixtures."""
    return _by_job(jobs, play_each(workers, jobs))


def _by_job(jobs: Sequence[MatchJob], outcomes: Iterator[Outcome]) -> list[list[Outcome]]:
    return [list(islice(outcomes, len(job.fixtures))) for job in jobs]


class Submitted:
    """Jobs that the workers play while the caller goes on."""

    def __init__(self, workers: Workers, jobs: Sequence[MatchJob]) -> None:
        self._jobs = jobs
        self._batches = [
            workers.submit(_play_batch, each, True) for each in _batches(jobs, workers)
        ]

    def outcomes(self) -> list[list[Outcome]]:
        return _by_job(self._jobs, chain.from_iterable(each.result() for each in self._batches))

    def cancel(self) -> None:
        for batch in self._batches:
            batch.cancel()


def play_each(workers: Workers, jobs: Sequence[MatchJob], visits: bool = True) -> Iterator[Outcome]:
    """Every game's outcome in order, as soon as it is known. Its `visits` can take 0.5 MB."""
    return chain.from_iterable(workers.map(_play_batch, _batches(jobs, workers), repeat(visits)))


def _play_batch(batch: Sequence[MatchJob], visits: bool) -> list[Outcome]:
    return [
        each if visits or isinstance(each, VoidMatch) else replace(each, visits=NO_VISITS)
        for job in batch
        for each in play_job(job)
    ]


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
