"""A team's record over some games, with 95% intervals."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, Self

import numpy as np

from evoleven.arena.job import MatchResult, Outcome, SideStats, VoidMatch
from evoleven.base.errors import EvolevenError
from evoleven.base.intervals import mean_band, share_band

Interval = tuple[float, float]


@dataclass(frozen=True)
class WinRecord:
    games: int
    wins: int
    draws: int
    losses: int
    goals_for: int
    goals_against: int
    win_rate: float
    goal_difference: float  # a game
    goal_difference_interval: Interval | None  # one game gives none

    @classmethod
    def of(cls, results: Iterable[MatchResult]) -> Self:
        """A shoot-out decides who won, and adds no goals."""
        played = [((each.team.goals, each.opponent.goals), each.verdict) for each in results]
        scores, verdicts = zip(*played, strict=True)
        margins = [ours - theirs for ours, theirs in scores]
        wins, games = verdicts.count(1), len(scores)
        band = mean_band(margins, step=1) if games > 1 else None
        return cls(
            games=games,
            wins=wins,
            draws=verdicts.count(0),
            losses=verdicts.count(-1),
            goals_for=sum(ours for ours, _ in scores),
            goals_against=sum(theirs for _, theirs in scores),
            win_rate=wins / games,
            goal_difference=fmean(margins),
            goal_difference_interval=(float(band.low), float(band.high)) if band else None,
        )

    @property
    def win_rate_interval(self) -> Interval:
        return share_band(self.wins, self.games)[1:]

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"win_rate_interval": self.win_rate_interval}

    def __str__(self) -> str:
        text = (
            f"won {self.wins}, drew {self.draws}, lost {self.losses}; "
            f"goals {self.goals_for}-{self.goals_against}"
        )
        if self.goal_difference_interval is None:
            return text
        low, high = self.win_rate_interval
        worst, best = self.goal_difference_interval
        return (
            f"{text}\nwins {self.win_rate:.0%} (95% interval {low:.0%} to {high:.0%}), "
            f"goal difference {self.goal_difference:+.2f} a game ({worst:+.2f} to {best:+.2f})"
        )


@dataclass(frozen=True)
class Series:
    """Games between two teams, from the first one's side. Void games are in no total."""

    record: WinRecord
    results: list[MatchResult]
    void: list[VoidMatch]

    @classmethod
    def of_outcomes(cls, outcomes: Sequence[Outcome]) -> Self:
        results = [each for each in outcomes if isinstance(each, MatchResult)]
        void = [each for each in outcomes if isinstance(each, VoidMatch)]
        if not results:
            raise EvolevenError(f"no game could be scored: {void[0].reason}")
        return cls(WinRecord.of(results), results, void)

    def as_json(self) -> dict[str, Any]:
        games = [
            {
                "seed": result.fixture.seed,
                "side": "left" if result.fixture.left else "right",
                "team": result.team._asdict(),
                "opponent": result.opponent._asdict(),
                "shoot_out": result.shoot_out,
                "verdict": result.verdict,
                "real_time": result.real_time,
                "missed_cycles": result.missed_cycles,
                "server_errors": result.server_errors,
                "log": result.log and str(result.log),
            }
            for result in self.results
        ]
        return {
            **self.record.as_json(),
            "void": [each.reason for each in self.void],
            "results": games,
        }

    def _shoot_outs(self) -> list[str]:
        scores = [result.shoot_out for result in self.results if result.shoot_out]
        if not scores:
            return []
        won = sum(result.verdict > 0 for result in self.results if result.shoot_out)
        scored, conceded = map(sum, zip(*scores, strict=True))
        level = sum(ours == theirs for ours, theirs in scores)
        by_lot = f"; {level} ended level, and went by lot" if level else ""
        return [
            f"of those, shoot-outs won {won}, lost {len(scores) - won}; "
            f"penalties {scored}-{conceded}{by_lot}"
        ]

    def __str__(self) -> str:
        ours = SideStats(*np.mean([result.team for result in self.results], axis=0))
        lines = [
            str(self.record),
            *self._shoot_outs(),
            f"the ball was {ours.ball_distance:.1f} m from its players, in the rival half "
            f"{ours.in_rival_half:.0f}% of the time, in its area {ours.in_rival_area:.0f}%",
            *(f"void, and not scored: {each.reason}" for each in self.void),
        ]
        if log := self.results[0].log:
            lines.append(f"watch a game with: evoleven replay {shlex.quote(str(log))}")
        return "\n".join(lines)
