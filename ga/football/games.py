"""Many teams' games as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.rules.pitch import ROLES, TEAM_SIZE
from evoleven.agent.team.team import Team
from evoleven.arena.chronicle import MAP_COLUMNS, MAP_ROWS
from evoleven.arena.job import Contestant, MatchResult
from evoleven.base.errors import EvolevenError

MAX_BYTES = 2**31

_STATISTICS = {
    **dict.fromkeys(("ball_distance", "in_rival_half", "in_rival_area", "possession"), float),
    **dict.fromkeys(("passes", "shots"), int),
}
_NUMBERS = {
    **dict.fromkeys(("goals_for", "goals_against", "seed", "opponent"), int),
    "left": bool,
    "reward": float,
    "cycles": int,
    "ending": object,
    "log": object,
    **_STATISTICS,
    **{f"opponent_{name}": kind for name, kind in _STATISTICS.items()},
}


@dataclass(frozen=True, repr=False, eq=False)
class Games:
    """Each array has a row for each team and a column for each game.

    See docs/guides/using-your-own-algorithm.md.
    """

    goals_for: NDArray[np.int64]
    goals_against: NDArray[np.int64]
    ball_distance: NDArray[np.float64]
    in_rival_half: NDArray[np.float64]
    in_rival_area: NDArray[np.float64]
    possession: NDArray[np.float64]
    passes: NDArray[np.int64]
    shots: NDArray[np.int64]
    opponent_ball_distance: NDArray[np.float64]
    opponent_in_rival_half: NDArray[np.float64]
    opponent_in_rival_area: NDArray[np.float64]
    opponent_possession: NDArray[np.float64]
    opponent_passes: NDArray[np.int64]
    opponent_shots: NDArray[np.int64]
    opponent: NDArray[np.int64]
    seed: NDArray[np.int64]
    left: NDArray[np.bool_]
    log: NDArray[np.object_]
    reward: NDArray[np.float64]  # these three are filled for a scenario
    cycles: NDArray[np.int64]
    ending: NDArray[np.object_]
    ball_place: NDArray[np.float64]
    places: NDArray[np.float64]
    ball_map: NDArray[np.int32]
    player_map: NDArray[np.int32]
    visits: NDArray[np.int32]

    @property
    def goal_difference(self) -> NDArray[np.int64]:
        return self.goals_for - self.goals_against

    def __repr__(self) -> str:
        teams, games = self.goals_for.shape
        return f"Games({teams} teams, {games} games each)"


def blank_games(teams: Sequence[Contestant], games: int, visits: bool) -> Games:
    cells = max((each.cells for each in teams if isinstance(each, Team) and visits), default=0)
    layout: dict[str, Any] = _NUMBERS | {
        "ball_place": (float, 2),
        "places": (float, (TEAM_SIZE, 2)),
        "ball_map": (np.int32, (MAP_COLUMNS, MAP_ROWS)),
        "player_map": (np.int32, (MAP_COLUMNS, MAP_ROWS)),
        "visits": (np.int32, (len(ROLES), cells)),
    }
    size = len(teams) * games * sum(np.dtype(kind).itemsize for kind in layout.values())
    if size > MAX_BYTES:
        raise EvolevenError(
            f"the results would take {size / 2**30:.1f} GB, and the limit is {MAX_BYTES >> 30}; "
            "play fewer games in one call, or give visits=False"
        )
    return Games(**{name: np.zeros((len(teams), games), kind) for name, kind in layout.items()})


def enter(games: Games, at: tuple[int, int], opponent: int, result: MatchResult, side: int) -> None:
    """Fill one entry, for the result's team if `side` is 0 and for its opponent if 1."""
    assert result.details
    order = -1 if side else 1
    (ours, theirs), (details, rivals) = (
        (result.team, result.opponent)[::order],
        result.details[::order],
    )
    values = {
        "goals_for": ours.goals,
        "goals_against": theirs.goals,
        "opponent": opponent,
        "seed": result.fixture.seed,
        "left": result.fixture.left != bool(side),
        "log": result.log,
        **(result.episode._asdict() if result.episode else {}),
        **{
            name: getattr(details, name)
            for name in ("ball_place", "places", "ball_map", "player_map")
        },
    }
    for prefix, stats, more in ("", ours, details), ("opponent_", theirs, rivals):
        known = stats._asdict() | more._asdict()
        values |= {prefix + name: known[name] for name in _STATISTICS}
    for name, value in values.items():
        getattr(games, name)[at] = value
    roles, cells = details.visits.shape
    games.visits[at][:roles, :cells] = details.visits
