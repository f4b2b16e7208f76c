"""Where members meet opponents. Every game is journalled here, and failed ones go no further."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from evoleven.arena.job import Contestant, Fixture, MatchJob, MatchResult, Outcome, Rules, VoidMatch
from evoleven.base.errors import EvolevenError
from evoleven.base.seeds import derive_seed
from evoleven.ga.football.evolve.fitness import GameFitness
from evoleven.ga.football.evolve.genome import Genome
from evoleven.ga.football.evolve.members import STATISTICS, Member, ScoredGame, statistics
from evoleven.ga.football.matches import play_all
from evoleven.ga.runs import Row
from evoleven.ga.workers import Workers

MAX_FAILURES_IN_A_ROW = 100


class Pairing(NamedTuple):
    member: Member
    opponent: int  # an index into the pool
    games: int


@dataclass
class Scorer:
    workers: Workers
    genome: Genome
    pool: list[Contestant]
    rules: Rules
    fitness: GameFitness
    seed: int
    journal: Callable[[list[Row]], None] = field(default=lambda rows: None)
    played: int = 0
    failed: int = 0
    failed_in_a_row: int = 0
    last_failure: str = ""

    def play(
        self, pairings: Sequence[Pairing], stage: str, generation: int
    ) -> list[list[ScoredGame]]:
        """The games of each pairing that count. No two games of a run share a seed."""
        jobs, number = [], self.played
        for member, opponent, games in pairings:
            numbers = range(number, number := number + games)
            # Sides alternate within a pairing, and from one generation to the next.
            fixtures = tuple(
                Fixture(derive_seed(self.seed, stage, n), (n + generation) % 2 == 0)
                for n in numbers
            )
            team = self.genome.team(member)
            jobs.append(MatchJob(team, self.pool[opponent], fixtures, self.rules))
        self.played = number
        counted: list[list[ScoredGame]] = []
        rows: list[Row] = []
        for pairing, outcomes in zip(pairings, play_all(self.workers, jobs), strict=True):
            place = {"generation": generation, "stage": stage, "member": pairing.member.number}
            counted.append([])
            for outcome in outcomes:
                fitness, failure = self._judge(outcome)
                rows.append(place | _journal_row(pairing.opponent, outcome, fitness, failure))
                if isinstance(outcome, MatchResult) and fitness is not None:
                    counted[-1].append(ScoredGame(pairing.opponent, outcome, fitness))
        self.journal(rows)
        if self.failed_in_a_row >= MAX_FAILURES_IN_A_ROW:
            raise self.nothing_counted()
        return counted

    def nothing_counted(self) -> EvolevenError:
        return EvolevenError(f"the last {self.failed_in_a_row} games failed: {self.last_failure}")

    def _judge(self, outcome: Outcome) -> tuple[float | None, str]:
        if isinstance(outcome, VoidMatch):
            self.last_failure = outcome.reason
        elif math.isfinite(fitness := self.fitness(outcome)):
            self.failed_in_a_row = 0
            return fitness, ""
        else:
            self.last_failure = f"the fitness function returned {fitness}"
        self.failed += 1
        self.failed_in_a_row += 1
        return None, self.last_failure


def _journal_row(opponent: int, outcome: Outcome, fitness: float | None, failure: str) -> dict:
    names = (*STATISTICS, *(f"opponent_{name}" for name in STATISTICS[2:]), "fitness")
    row = {"opponent": opponent, "seed": outcome.fixture.seed}
    side = {"side": "left" if outcome.fixture.left else "right"}
    values = dict.fromkeys(names)
    if isinstance(outcome, MatchResult):
        numbers = (*statistics(outcome), *outcome.opponent[1:], fitness)
        values = {n: v if v is None else round(v, 4) for n, v in zip(names, numbers, strict=True)}
    return {**row, **side, **values, "failure": failure}
