"""How dogs did: the chase, and the paper's performance P and interest I with its three parts.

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
from evoleven.deadend.game.state import KILL, TIME_UP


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
    time_ups: int
    steps: int
    median_seconds: float
    instant_games: int  # that ended within a second
    performance: float
    chase: float
    observed: Interest
    survival: Interest

    @property
    def interest(self) -> float:
        return self.observed.value

    @property
    def wins(self) -> int:
        return self.games - self.kills

    def to_plain(self) -> dict[str, Any]:
        derived = {"wins": self.wins, "interest": self.interest}
        readings = {"observed": self.observed._asdict(), "survival": self.survival._asdict()}
        return {**vars(self), **derived, **readings}


def _interest(endings: Endings, stage: Stage, winners_life: int, span: int) -> Interest:
    parts = interest_parts(endings, stage.block, stage.interest_exponents, winners_life, span)
    weights = stage.interest_weights
    return Interest(math.fsum(map(mul, weights, parts)) / sum(weights), *parts)


def _observed(endings: Endings, stage: Stage) -> Interest:
    """A lifetime is a game's length, however it ended, and varies within its block's range."""
    return _interest(endings, stage, 0, 0)


def _survival(endings: Endings, stage: Stage) -> Interest:
    """A player who wins lives for the whole step limit, and the range is fixed."""
    return _interest(
        endings, stage, stage.step_limit, stage.step_limit - stage.steps(stage.shortest_life)
    )


def score(endings: Endings, stage: Stage) -> Score:
    """The measures of at least one game."""
    kills = int(np.count_nonzero(endings["outcome"] == KILL))
    return Score(
        games=len(endings),
        kills=kills,
        time_ups=int(np.count_nonzero(endings["outcome"] == TIME_UP)),
        steps=int(endings["steps"].sum()),
        median_seconds=float(np.median(endings["steps"])) / stage.steps_per_second,
        instant_games=int(np.count_nonzero(endings["steps"] <= stage.steps_per_second)),
        chase=float(endings["chase"].mean()),
        performance=100 * kills / len(endings),
        observed=_observed(endings, stage),
        survival=_survival(endings, stage),
    )
