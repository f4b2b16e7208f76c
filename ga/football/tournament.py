"""A round robin, rated on Elo's scale by the Bradley-Terry model."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoleven.arena.job import Contestant, MatchJob, MatchResult, Rules, fixtures
from evoleven.arena.series import WinRecord
from evoleven.base.errors import EvolevenError
from evoleven.base.intervals import Band, band_around
from evoleven.base.outputs import table_as_text
from evoleven.ga.football.evaluator import Evaluator
from evoleven.ga.progress import Update

MAX_TEAMS = 100
GROUP = 8  # teams; group plays group, so that a worker is sent, and keeps ready, only a few
ELO_PER_LOGIT = 400 / np.log(10)
PRIOR_GAMES = 1.0  # drawn, shared over a team's opponents, so that an unbeaten team stays finite


@dataclass(frozen=True)
class Standing:
    """One team's rating in a tournament, with its 95% interval, and its record."""

    team: str
    rating: float
    interval: tuple[float, float]
    wins: int
    draws: int
    losses: int
    goals_for: int
    goals_against: int


@dataclass(frozen=True)
class Tournament:
    """`standings` are best first. `pairs` holds each pair's record, from its first team's side."""

    standings: list[Standing]
    pairs: list[dict[str, Any]]
    void: int

    def __str__(self) -> str:
        rows = [["Team", "Rating", "95% interval", "Won-drawn-lost", "Goals"]]
        for it in self.standings:
            interval = "{:+.0f} to {:+.0f}".format(*it.interval)
            record, goals = (
                f"{it.wins}-{it.draws}-{it.losses}",
                f"{it.goals_for}-{it.goals_against}",
            )
            rows.append([it.team, f"{it.rating:+.0f}", interval, record, goals])
        return table_as_text(rows) + (f"\n{self.void} void games are left out." * bool(self.void))


def round_robin(
    teams: Sequence[Contestant], games: int, seed: int, rules: Rules
) -> dict[tuple[int, int], MatchJob]:
    if not 2 <= len(teams) <= MAX_TEAMS:
        raise EvolevenError(f"a tournament takes 2 to {MAX_TEAMS} teams, not {len(teams)}")
    if not 1 <= games <= 100_000:
        raise EvolevenError(f"each pair plays 1 to 100000 games, not {games}")
    pairs = sorted(combinations(range(len(teams)), 2), key=lambda it: [at // GROUP for at in it])
    return {
        (a, b): MatchJob(teams[a], teams[b], fixtures(games, seed, "tournament", a, b), rules)
        for a, b in pairs
    }


def play_tournament(
    names: Sequence[str],
    jobs: dict[tuple[int, int], MatchJob],
    evaluator: Evaluator,
    update: Update,
) -> Tournament:
    counts = np.zeros((len(names), len(names), 3), int)  # wins, draws and losses of row to column
    goals = np.zeros((len(names), len(names)), int)
    outcomes = evaluator.stream(list(jobs.values()), visits=False)
    pairs: dict[tuple[int, int], dict[str, Any]] = {}
    void = 0
    for (a, b), job in jobs.items():
        update(len(pairs) / len(jobs), f"{names[a]} against {names[b]}")
        played = list(islice(outcomes, len(job.fixtures)))
        results = [each for each in played if isinstance(each, MatchResult)]
        if not results:
            reason = getattr(played[0], "reason", "")
            raise EvolevenError(f"every game of {names[a]} against {names[b]} was void: {reason}")
        void += len(played) - len(results)
        record = WinRecord.of(results).as_json()
        pairs[a, b] = {"team": names[a], "opponent": names[b], **record}
        counts[a, b] = record["wins"], record["draws"], record["losses"]
        counts[b, a] = counts[a, b, ::-1]
        goals[a, b], goals[b, a] = record["goals_for"], record["goals_against"]
    rated, low, high = np.round(ratings(counts), 1).tolist()
    totals = np.column_stack([counts.sum(axis=1), goals.sum(axis=1), goals.sum(axis=0)]).tolist()
    standings = [
        Standing(name, rated[i], (low[i], high[i]), *totals[i]) for i, name in enumerate(names)
    ]
    in_order = [pairs[each] for each in sorted(pairs)]
    return Tournament(sorted(standings, key=lambda each: -each.rating), in_order, void)


def ratings(counts: NDArray[Any]) -> Band:
    """The likeliest ratings, with a mean of 0, by Newton's method. A draw is half a win."""
    size = len(counts)
    prior = PRIOR_GAMES / (size - 1) * (1 - np.eye(size))
    games = counts.sum(axis=2) + prior
    points = counts[..., 0] + (counts[..., 1] + prior) / 2
    strength = np.zeros(size)
    for _ in range(200):
        expected = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        weights = games * expected * (1 - expected)
        curvature = np.diag(weights.sum(axis=1)) - weights
        covariance = np.linalg.pinv(curvature, 1e-12, hermitian=True)  # which leaves the mean at 0
        step = covariance @ (points - games * expected).sum(axis=1)
        strength += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break
    return band_around(ELO_PER_LOGIT * strength, ELO_PER_LOGIT * np.sqrt(covariance.diagonal()))
