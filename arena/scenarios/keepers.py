"""Keepers as teams. Their params move the genes of `Keeping`: 0 is the default, and ±4 an end."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from evoleven.agent.beliefs.budget import PLAIN, Budget
from evoleven.agent.beliefs.tactics import Gene
from evoleven.agent.extend.extension import ModuleSpec
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import builtin_team, load_team
from evoleven.arena.scenarios.task import Keeping
from evoleven.base.errors import EvolevenError
from evoleven.base.records import new

KEEPING_GENES = {name: gene for name, gene in vars(Keeping).items() if isinstance(gene, Gene)}
_DEFAULTS = np.array(list(KEEPING_GENES.values()))
_SCALES = np.array([(gene.high - gene.low) / 8 for gene in KEEPING_GENES.values()])
_LARGEST_PARAM = 1000.0

TAKERS = "takers"
KEEPERS: dict[str, dict[str, float]] = {
    "hand-coded": {},
    "always-hold": {"hold_beyond": 0.0},
    "random-keepers": {
        **dict.fromkeys(("hold_score", "room_score", "angle_score"), 0.0),
        "hold_beyond": 200.0,
        "whim": 1.0,
    },
}


KEEPAWAY_TEAMS = (*KEEPERS, TAKERS)


def _plain_but(**changes: float) -> Budget:
    return new(Budget, **{name: PLAIN[name] for name in Budget.__annotations__} | changes)  # type: ignore[index]


# Nobody dribbles. Takers watch the ball, and need not race their mates for it.
_COMMON = {"dribble_headings": 0, "normal_view_within": 50.0, "rethink_cycles": 8}
BUDGETS = (
    _plain_but(**_COMMON, involved_within=50.0, shielding_angles=6),
    _plain_but(**_COMMON, involved_within=0.0, scans_within=0.0, idle_study_cycles=8),
)


@cache
def keepaway_team(name: str) -> Team:
    if name == TAKERS:
        return builtin_team("scripted").replace(name=name)
    values = np.array(list((KEEPING_GENES | KEEPERS[name]).values()))
    return builtin_team("scripted").replace(name=name, params=(values - _DEFAULTS) / _SCALES)


def scenario_team(spec: Any, modules: Iterable[ModuleSpec] = ()) -> Team:
    """As `load_team`, which does not know keepaway's teams."""
    is_keepaway = isinstance(spec, str) and spec in KEEPAWAY_TEAMS
    return keepaway_team(spec) if is_keepaway else load_team(spec, modules)


def keeping_of(team: Team) -> tuple[float, ...]:
    if len(team.params) != len(KEEPING_GENES):
        raise EvolevenError(
            f"{team.name} cannot keep the ball in keepaway: give {', '.join(KEEPERS)}, a team "
            f"with {len(KEEPING_GENES)} params, or one with actions of its own"
        )
    return tuple(_DEFAULTS + _SCALES * np.clip(team.params, -_LARGEST_PARAM, _LARGEST_PARAM))
