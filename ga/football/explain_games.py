"""The games behind an explanation, and what can honestly be said of their scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from agent.team import Team
from arena.job import MatchJob, MatchResult, Rules, fixtures
from arena.play import play_job
from ga.progress import Update
from ga.report.groups import CONFIDENCE, mean_band
from ga.workers import Workers

GAMES_A_JOB = 8


@dataclass(frozen=True)
class Estimate:
    """Goals a game, with a 95% interval."""

    mean: float
    low: float
    high: float
    games: int


@dataclass(frozen=True)
class Series:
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
        mean, low, high = map(float, mean_band(self.goal_differences))
        return Estimate(mean, low, high, len(self.goal_differences))

    def gain_over(self, baseline: "Scores", comparisons: int) -> Estimate:
        """Welch's interval, widened by Bonferroni's rule so that all comparisons hold at once."""
        samples = (self.goal_differences, baseline.goal_differences)
        sizes = np.array([len(sample) for sample in samples])
        # Even where every game ended alike, the next might differ by a goal.
        variances = np.maximum([sample.var(ddof=1) for sample in samples], 1 / sizes) / sizes
        freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
        level = 1 - (1 - CONFIDENCE) / (2 * comparisons)
        margin = float(stdtrit(freedom, level) * np.sqrt(variances.sum()))
        gain = float(samples[0].mean() - samples[1].mean())
        return Estimate(gain, gain - margin, gain + margin, len(samples[0]))


@dataclass(frozen=True)
class Bench:
    workers: Workers
    rules: Rules
    seed: int

    def play(self, series: Sequence[Series], update: Update) -> list[Scores]:
        jobs = [(index, job) for index, each in enumerate(series) for job in self._jobs(each)]
        differences: list[list[int]] = [[] for _ in series]
        visits: list[Any] = [0] * len(series)
        outcomes = self.workers.map(play_job, [job for _, job in jobs])
        for done, ((index, _), results) in enumerate(zip(jobs, outcomes, strict=True), 1):
            for result in results:
                assert isinstance(result, MatchResult), "embedded table teams always finish"
                differences[index].append(result.team.goals - result.opponent.goals)
                visits[index] += result.visits
            update(done / len(jobs), series[index].label)
        return [Scores(np.array(each), v) for each, v in zip(differences, visits, strict=True)]

    def _jobs(self, series: Series) -> list[MatchJob]:
        share = 2 * -(-series.games // (2 * len(series.teams)))
        return [
            MatchJob(team, series.opponent, games[start : start + GAMES_A_JOB], self.rules)
            for index, team in enumerate(series.teams)
            for games in [fixtures(share, "explain", self.seed, series.label, index)]
            for start in range(0, share, GAMES_A_JOB)
        ]
