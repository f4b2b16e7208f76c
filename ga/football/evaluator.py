"""The one way to play many games: for users' own searches, and for ours.

`play` and `map` are for users. Evolution, studies and tournaments choose their own seeds, and hand
finished jobs to `stream`, `outcomes` or `submit`.
"""

import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from itertools import chain, combinations, count, islice, repeat
from math import ceil
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple, Self

from evoleven.agent.extend.extension import ModuleSpec, load_extension, sendable
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import TeamSpec
from evoleven.arena.contestants import find_contestant
from evoleven.arena.embedded.match import compile_loop
from evoleven.arena.job import (
    NO_VISITS,
    Contestant,
    MatchJob,
    MatchResult,
    Outcome,
    Rules,
    ServerName,
    VoidMatch,
    fixtures,
)
from evoleven.arena.parameters import changed_parameters
from evoleven.arena.play import play_job, prepare
from evoleven.arena.scenarios.files import ScenarioSpec, load_scenario
from evoleven.arena.scenarios.keepers import scenario_team
from evoleven.base.errors import EvolevenError
from evoleven.base.paths import user_path
from evoleven.base.seeds import derive_seed
from evoleven.ga.football.games import Games, blank_games, enter
from evoleven.ga.workers import Workers, open_workers, worker_count

MAX_BATCH_GAMES = 64

Teams = TeamSpec | Iterable[TeamSpec]

# While `map` works on an item: the seeds of the calls that are made for it.
_ITEM_SEEDS: ContextVar[Iterator[int] | None] = ContextVar("item_seeds", default=None)


class _Meeting(NamedTuple):
    """One team's games against one opponent, and where their results belong."""

    row: int
    opponent: int
    columns: range
    mirrored: Sequence[int] = ()  # their columns in the opponent's own row, if it has one


class Evaluator:
    """Workers that stay alive: `workers` local processes, or the Dask cluster at `scheduler`.

    Each call plays new games, and an evaluator with the same `seed` repeats them all.
    """

    def __init__(
        self, workers: int | None = None, scheduler: str | None = None, seed: int = 1
    ) -> None:
        self._home = os.getpid()  # a copy, pickled or forked, plays in the process that it is in
        self._seeds = _seeds_from(_whole(seed, "seed", 0))
        self._count, self._scheduler = worker_count(workers, scheduler), scheduler
        self._workers: Workers | None = None
        self._exits = ExitStack()
        self._close = weakref.finalize(self, self._exits.close)
        if scheduler is not None:
            self.started()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the workers, and whatever they are still playing."""
        self._close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Evaluator, (1,), {"_home": None}

    @property
    def workers(self) -> Workers:
        """Local ones start at their first job, so that forked ones inherit what it compiled."""
        if self._home != os.getpid() or _ITEM_SEEDS.get():
            return Workers()
        if not self._close.alive:
            raise EvolevenError("this evaluator is closed; use it inside its `with` block")
        self.started()
        assert self._workers
        return self._workers

    def started(self) -> Self:
        if self._workers is None:
            self._workers = self._exits.enter_context(open_workers(self._count, self._scheduler))
        return self

    def play(
        self,
        teams: Teams,
        opponent: Teams | None = None,
        games: int = 1,
        seed: int | None = None,
        *,
        scenario: ScenarioSpec | None = None,
        shared_seeds: bool = True,
        half_time: int = Rules.half_time,
        parameters: Mapping[str, Any] | None = None,
        server: ServerName = "embedded",
        modules: Iterable[ModuleSpec] = (),
        visits: bool = True,
        log: str | Path | None = None,
    ) -> Games:
        """Each team plays `games` games, against one opponent or against a list of them in turn.

        With no opponent, each pair of the teams plays `games`. A `seed` gives the same games at
        every call, and they are those of `match` with that seed. With a `scenario`, a game is one
        of its episodes, and no opponent means the scenario's own.
        """
        games, code = _whole(games, "games", 1), load_extension(modules).modules
        find = find_contestant if scenario is None else scenario_team
        if scenario is not None:
            scenario = load_scenario(scenario, modules=code)
            opponent = scenario.lineups[1 - scenario.side].team if opponent is None else opponent
        half_time, changes = _whole(half_time, "half_time", 1), changed_parameters(parameters)
        rules = Rules(server, half_time, changes=changes, scenario=scenario)
        ours = _contestants(teams, find, code)
        pool = ours if opponent is None else _contestants(opponent, find, code)
        if len(pool) < 1 + (opponent is None):
            raise EvolevenError("there is nobody to play: give an opponent, or two teams or more")
        played = blank_games(ours, games * (len(ours) - 1 if opponent is None else 1), visits)
        seed = self._next_seed() if seed is None else _whole(seed, "seed", 0)
        folder = user_path(log).absolute() if log else None
        meetings = (
            _pairs(len(ours), games)
            if opponent is None
            else _turns(len(ours), len(pool), games, seed)
        )
        jobs = []
        for row, rival, columns, _ in meetings:
            identity: list[Any] = [rival] * (len(pool) > 1) + ["team", row] * (not shared_seeds)
            chosen = fixtures(len(columns), seed, "match", *identity)
            # Teams may share a name as well as their seeds.
            logs = folder / str(row) / str(rival) if folder and len(meetings) > 1 else folder
            jobs.append(MatchJob(ours[row], pool[rival], chosen, rules, logs, details=True))
        for job in {_code_of(job): job for job in jobs}.values():
            prepare(job)
        outcomes = self.stream(jobs, visits)
        for row, rival, columns, mirrored in meetings:
            for game, (column, outcome) in enumerate(zip(columns, outcomes, strict=False)):
                if isinstance(outcome, VoidMatch):
                    raise EvolevenError(f"a game of team {row} was void: {outcome.reason}")
                enter(played, (row, column), rival, outcome, 0)
                if mirrored:
                    enter(played, (rival, mirrored[game]), row, outcome, 1)
        return played

    def map(self, function: Callable[..., Any], *iterables: Iterable[Any]) -> list[Any]:
        """Like Python's, on the workers. `function` may call `play`, for new games each time."""
        items = list(zip(_seeds_from(self._next_seed()), *iterables, strict=False))
        compile_loop()
        if (workers := self.workers).sends:
            sendable(function.func if isinstance(function, partial) else function, "function")
        size = ceil(len(items) / (workers.count * workers.max_jobs_each)) or 1
        shares = (items[first : first + size] for first in range(0, len(items), size))
        return list(chain.from_iterable(workers.map(_apply, repeat(function), shares)))

    def _next_seed(self) -> int:
        if not _ITEM_SEEDS.get() and self._home != os.getpid():  # all would play the same games
            raise EvolevenError(
                "a copy of an evaluator cannot choose new games; use evaluator.map, or give a seed"
            )
        return next(_ITEM_SEEDS.get() or self._seeds)

    def stream(self, jobs: Sequence[MatchJob], visits: bool = True) -> Iterator[Outcome]:
        """Every game's outcome in order, as soon as it is known. Its `visits` can take 0.5 MB."""
        if (workers := self.workers).sends:
            _check_sendable(jobs)
        return chain.from_iterable(
            workers.map(_play_batch, _batches(jobs, workers), repeat(visits))
        )

    def outcomes(self, jobs: Sequence[MatchJob]) -> list[list[Outcome]]:
        """Each job's outcomes, in the order of its fixtures."""
        return _by_job(jobs, self.stream(jobs))

    def submit(self, jobs: Sequence[MatchJob]) -> "Submitted":
        return Submitted(self.workers, jobs)


def _whole(value: Any, name: str, least: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise EvolevenError(f"{name} must be a whole number, {least} or more, not {value!r}")
    return int(value)


def _seeds_from(seed: int) -> Iterator[int]:
    return map(partial(derive_seed, seed, "call"), count())


def _contestants(
    teams: Any, find: Callable[..., Contestant], modules: Iterable[ModuleSpec]
) -> list[Contestant]:
    several = isinstance(teams, Iterable) and not isinstance(teams, str)
    return [find(each, modules) for each in (teams if several else [teams])]


def _check_sendable(jobs: Sequence[MatchJob]) -> None:
    teams = (each for job in jobs for each in (job.team, job.opponent) if isinstance(each, Team))
    for player in {id(it.in_python): it.in_python.player for it in teams if it.in_python}.values():
        sendable(player, "player")


def _code_of(job: MatchJob) -> object:
    """Jobs that agree in this need the same things compiled."""
    teams = (each for each in (job.team, job.opponent) if isinstance(each, Team))
    return job.over_udp, *((each.modules, each.features, each.actions) for each in teams)


def _pairs(teams: int, games: int) -> list[_Meeting]:
    def columns(rival: int) -> range:
        return range(rival * games, (rival + 1) * games)

    return [_Meeting(a, b, columns(b - 1), columns(a)) for a, b in combinations(range(teams), 2)]


def _turns(teams: int, pool: int, games: int, seed: int) -> list[_Meeting]:
    """If the games do not go round evenly, the seed says who is met first."""
    first = derive_seed(seed, "first") % pool if games % pool else 0
    return [
        _Meeting(row, (first + turn) % pool, range(turn, games, pool))
        for row in range(teams)
        for turn in range(min(pool, games))
    ]


def _apply(function: Callable[..., Any], items: Sequence[tuple[Any, ...]]) -> list[Any]:
    results = []
    for seed, *arguments in items:
        outer = _ITEM_SEEDS.set(_seeds_from(seed))
        try:
            results.append(function(*arguments))
        finally:
            _ITEM_SEEDS.reset(outer)
    return results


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


def _play_batch(batch: Sequence[MatchJob], visits: bool) -> list[Outcome]:
    outcomes = (each for job in batch for each in play_job(job))
    return [it if visits or isinstance(it, VoidMatch) else _without_visits(it) for it in outcomes]


def _without_visits(result: MatchResult) -> MatchResult:
    details = tuple(each._replace(visits=NO_VISITS) for each in result.details)
    return replace(result, visits=NO_VISITS, details=details)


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
