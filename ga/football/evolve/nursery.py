"""The children that have been bred and not yet placed, whose games the workers are playing."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from evoleven.arena.job import Outcome
from evoleven.ga.football.evaluator import Submitted
from evoleven.ga.football.evolve.members import Member
from evoleven.ga.football.evolve.scorer import Pairing, Scorer


@dataclass
class Birth:
    """A child's games, and with them any that a member of the population plays again."""

    child: Member
    pairings: list[Pairing]
    games: Submitted | None = None


class Nursery:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._births: deque[Birth] = deque()

    def __len__(self) -> int:
        return len(self._births)

    def add(self, child: Member, pairings: list[Pairing]) -> None:
        self._births.append(Birth(child, pairings))

    def take_eldest(self, wanted: int) -> tuple[Birth, list[list[Outcome]]]:
        """Only the first `wanted` are played, since a run that is about to end needs no more."""
        for birth in islice(self._births, wanted):
            if birth.games is None:
                jobs = self._scorer.jobs(birth.pairings, "child", birth.child.number)
                birth.games = self._scorer.evaluator.submit(jobs)
        eldest = self._births.popleft()
        assert eldest.games
        return eldest, eldest.games.outcomes()

    def stop_games(self) -> None:
        for birth in self._births:
            if birth.games:
                birth.games.cancel()
                birth.games = None

    def to_plain(self) -> list[Any]:
        return [
            [[list(each.member), each.member.number, *each[1:]] for each in birth.pairings]
            for birth in self._births
        ]

    def restore(self, plain: Sequence[Any], population: Sequence[Member]) -> None:
        members = {member.number: member for member in population}
        for pairings in plain:
            restored = [
                Pairing(members.setdefault(number, Member(genes, number)), *rest)
                for genes, number, *rest in pairings
            ]
            self.add(restored[0].member, restored)
