"""The games behind an explanation, and what can honestly be said of their scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.team.team import Team
from evoleven.arena.job import MatchJob, MatchResult, Rules, fixtures
from evoleven.base.intervals import CONFIDENCE, difference_band, mean_band
from evoleven.ga.football.evaluator import Evaluator
from evoleven.ga.progress import Update


@dataclass(frozen=True)
class Estimate:
    """Goals a game, with a 95% interval."""

    mean: float
    low: float
    high: float
    games: int


@dataclass(frozen=True)
class Trial:
    """Games that `teams` share equally, each on both sides in turn."""

    label: str
    teams: Sequence[Team]
    opponent: Team
    games: int  # at least


@dataclass(frozen=True)
class Scores:
    goal_differences: NDArray[np.int64]
    visits: NDArray[np.int64]  # by role and cell

    def estimate(self) -> Estimate:
        mean, low, high = map(float, mean_band(self.goal_differences, step=1))
        return Estimate(mean, low, high, len(self.goal_differences))

    def gain_over(self, baseline: "Scores", comparisons: int) -> Estimate:
        """Welch's interval, widened by Bonferroni's rule so that all comparisons hold at once."""
        confidence = 1 - (1 - CONFIDENCE) / comparisons
        band = difference_band(self.goal_differences, baseline.goal_differences, 1, confidence)
        gain, low, high = map(float, band)
        return Estimate(gain, low, high, len(self.goal_differences))


@dataclass(frozen=True)
class Bench:
    evaluator: Evaluator
    rules: Rules
    seed: int

    def play(self, trials: Sequence[Trial], update: Update) -> list[Scores]:
        jobs = [(index, job) for index, trial in enumerate(trials) for job in self._jobs(trial)]
        owners = [index for index, job in jobs for _ in job.fixtures]
        differences: list[list[int]] = [[] for _ in trials]
        visits: list[Any] = [0] * len(trials)
        results = self.evaluator.stream([job for _, job in jobs])
        for done, (index, result) in enumerate(zip(owners, results, strict=True), 1):
            assert isinstance(result, MatchResult), "embedded table teams always finish"
            differences[index].append(result.team.goals - result.opponent.goals)
            visits[index] += result.visits
            update(done / len(owners), trials[index].label)
        return [Scores(np.array(each), v) for each, v in zip(differences, visits, strict=True)]

    def _jobs(self, trial: Trial) -> Iterator[MatchJob]:
        share = 2 * ceil(trial.games / (2 * len(trial.teams)))
        for index, team in enumerate(trial.teams):
            games = fixtures(share, "explain", self.seed, trial.label, index)
            yield MatchJob(team, trial.opponent, games, self.rules)
