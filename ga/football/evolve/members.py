"""Members of the population, and how good their few noisy games say that they are."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from evoleven.arena.job import MatchResult
from evoleven.ga.toolbox import Individual

# The paper's five statistics, as the logbook and the journals name them.
STATISTICS = ("goals_for", "goals_against", "ball_distance", "in_rival_half", "in_rival_area")
FITTING_ROUNDS = 5


class ScoredGame(NamedTuple):
    """A game that counts: it was completed, and its fitness is a finite number."""

    opponent: int
    result: MatchResult
    fitness: float

    @property
    def lead(self) -> int:
        return self.result.team.goals - self.result.opponent.goals


def statistics(result: MatchResult) -> tuple[float, ...]:
    return (result.team.goals, result.opponent.goals, *result.team[1:])


class Member(Individual):
    """`tallies` holds games and total fitness for each opponent; `totals` sums STATISTICS."""

    def __init__(self, genes: Iterable[float], number: int) -> None:
        super().__init__(genes)
        self.number = number
        self.tallies: dict[int, tuple[int, float]] = {}
        self.totals = [0.0] * len(STATISTICS)
        self.merit = 0.0  # what selection raises: the score, or its opposite in a team too strong

    @property
    def games(self) -> int:
        return sum(games for games, _ in self.tallies.values())

    @property
    def mean_fitness(self) -> float:
        return sum(total for _, total in self.tallies.values()) / self.games

    def credit(self, games: Iterable[ScoredGame]) -> None:
        for game in games:
            played, total = self.tallies.get(game.opponent, (0, 0.0))
            self.tallies[game.opponent] = (played + 1, total + game.fitness)
            self.totals = [a + b for a, b in zip(self.totals, statistics(game.result), strict=True)]

    def to_plain(self) -> dict[str, Any]:
        tallies = [[opponent, *tally] for opponent, tally in self.tallies.items()]
        own = {"number": self.number, "merit": self.merit, "totals": self.totals}
        return super().to_plain() | own | {"tallies": tallies}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Self:
        member = cls(plain["genes"], plain["number"])
        member.score, member.merit, member.totals = plain["score"], plain["merit"], plain["totals"]
        member.tallies = {opponent: (games, total) for opponent, games, total in plain["tallies"]}
        return member


def estimate_scores(
    members: Sequence[Member], prior_games: float, expected: NDArray[np.float64] | float = 0
) -> None:
    """Set each score to the fitness that the member can expect against the average opponent.

    Fitness is fitted as an opponent's level plus a member's edge, since members meet different
    opponents. Each is taken to have also played `prior_games` with its `expected` edge, so that one
    lucky game does not outrank a long good record.
    """
    opponents = sorted({opponent for member in members for opponent in member.tallies})
    table = np.array([[member.tallies.get(o, (0, 0.0)) for o in opponents] for member in members])
    games, totals = table[..., 0], table[..., 1]
    edge = prior = np.zeros(len(members)) + expected
    for _ in range(FITTING_ROUNDS):
        level = (totals - games * edge[:, None]).sum(axis=0) / games.sum(axis=0)
        earned = (totals - games * level).sum(axis=1) + prior_games * prior
        edge = earned / (games.sum(axis=1) + prior_games)
    for member, score in zip(members, level.mean() + edge, strict=True):
        member.score = score
