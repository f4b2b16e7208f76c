"""Where members meet opponents. Every game is journalled here, and failed ones go no further."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import NamedTuple

from evoleven.arena.job import Contestant, Fixture, MatchJob, MatchResult, Outcome, Rules, VoidMatch
from evoleven.base.errors import EvolevenError
from evoleven.base.seeds import derive_seed
from evoleven.ga.football.evaluator import Evaluator
from evoleven.ga.football.evolve.fitness import GameFitness
from evoleven.ga.football.evolve.genome import TableGenome
from evoleven.ga.football.evolve.members import STATISTICS, Member, ScoredGame, statistics
from evoleven.ga.runs import Row

MAX_FAILURES_IN_A_ROW = 100
MIRROR = -1  # in place of an opponent's index


class Pairing(NamedTuple):
    member: Member
    opponent: int  # an index into the pool
    games: int
    left_first: bool


def pair(member: Member, opponent: int, games: int) -> Pairing:
    """Sides alternate from member to member, and through a member's games with an opponent."""
    played, _ = member.tallies.get(opponent, (0, 0.0))
    return Pairing(member, opponent, games, (member.number + played) % 2 == 0)


@dataclass
class Scorer:
    evaluator: Evaluator
    genome: TableGenome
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
        """The games of each pairing that count."""
        jobs = self.jobs(pairings, stage, self.played)
        return self.score(pairings, self.evaluator.outcomes(jobs), stage, generation)

    def jobs(self, pairings: Sequence[Pairing], *identity: int | str) -> list[MatchJob]:
        """No two calls of a run may have the same `identity`, from which the seeds follow."""
        jobs = []
        for index, (member, opponent, games, left_first) in enumerate(pairings):
            seeds = (derive_seed(self.seed, *identity, index, game) for game in range(games))
            sides = cycle((left_first, not left_first))
            fixtures = tuple(map(Fixture, seeds, sides))
            jobs.append(
                MatchJob(self.genome.team(member), self.pool[opponent], fixtures, self.rules)
            )
        return jobs

    def score(
        self,
        pairings: Sequence[Pairing],
        played: Sequence[Sequence[Outcome]],
        stage: str,
        generation: int,
    ) -> list[list[ScoredGame]]:
        self.played += sum(map(len, played))
        counted: list[list[ScoredGame]] = []
        rows: list[Row] = []
        for pairing, outcomes in zip(pairings, played, strict=True):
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
