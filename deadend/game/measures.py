"""The paper's measures: performance P, and interest I with its three parts.

The paper gives no formula for the parts, so there are two readings of a player's lifetime.
"""

import math
from dataclasses import dataclass
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from evoleven.deadend.game.interest import interest_parts
from evoleven.deadend.game.simulator import Endings
from evoleven.deadend.game.stage import Stage
from evoleven.deadend.game.state import KILL


class Interest(NamedTuple):
    """I, and the parts that the paper calls T, S and E{Hn}."""

    value: float
    challenge: float
    variety: float
    roaming: float


@dataclass(frozen=True)
class Score:
    """How a team did. `observed` and `survival` are the two readings of interest."""

    games: int
    kills: int
    steps: int
    performance: float
    observed: Interest
    survival: Interest

    @property
    def interest(self) -> float:
        return self.observed.value

    @property
    def wins(self) -> int:
        return self.games - self.kills

    def to_plain(self) -> dict[str, Any]:
        names = ("games", "kills", "wins", "steps", "performance", "interest")
        readings = {"observed": self.observed._asdict(), "survival": self.survival._asdict()}
        return {**{name: getattr(self, name) for name in names}, **readings}


def kills_in(results: Endings) -> int:
    return int(np.count_nonzero(results["outcome"] == KILL))


def _interest(results: Endings, stage: Stage, winners_life: int, span: int) -> Interest:
    parts = interest_parts(results, stage.block, stage.interest_exponents, winners_life, span)
    weights = stage.interest_weights
    return Interest(math.fsum(map(mul, weights, parts)) / sum(weights), *parts)


def observed_interest(results: Endings, stage: Stage) -> Interest:
    """A lifetime is a game's length, however it ended, and varies within its block's range."""
    return _interest(results, stage, 0, 0)


def survival_interest(results: Endings, stage: Stage) -> Interest:
    """A player who wins lives for the whole step limit, and the range is fixed."""
    return _interest(results, stage, stage.step_limit, stage.step_limit - stage.shortest_life)


def score(results: Endings, stage: Stage) -> Score:
    """The measures of at least one game."""
    kills = kills_in(results)
    return Score(
        games=len(results),
        kills=kills,
        steps=int(results["steps"].sum()),
        performance=100 * kills / len(results),
        observed=observed_interest(results, stage),
        survival=survival_interest(results, stage),
    )
