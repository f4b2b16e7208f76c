"""A team as plain data: its tables, formation and settings."""

from dataclasses import dataclass, field
from math import prod
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from evoleven.agent.expert.tactics import GENES
from evoleven.agent.mind.table import ACTION_NAMES, FEATURES, ROLES, Feature
from evoleven.agent.team.formation import Formation, load_formation
from evoleven.base.errors import EvolevenError

MAX_CELLS = 20_000
# It is ours, so a team with tactics may use its features and actions without naming it.
EXPERT_MODULE = Path(__file__).resolve().parents[1] / "expert" / "additions.py"

Table = tuple[int, ...]


class TeamSettings(BaseModel):
    """The real-valued part of a team."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    middle_width: float = Field(default=35.0, ge=0, le=105, description="Metres of the middle band")
    nearby: float = Field(
        default=10.0, ge=1, le=40, description="Metres that count for an advantage"
    )
    pass_arrival_speed: float = Field(default=1.2, ge=0.3, le=2.5, description="Metres a cycle")
    drive_cycles: float = Field(default=4.0, ge=1, le=12, description="Cycles between touches")
    stamina_floor: float = Field(
        default=4500.0, ge=2500, le=8000, description="Kept back for the ball"
    )


_GENE_FIELDS: dict[str, Any] = {
    name: (float, Field(default=float(gene), ge=gene.low, le=gene.high))
    for name, gene in GENES.items()
}
Tactics: Any = create_model(
    "Tactics", __config__=TeamSettings.model_config, __module__=__name__, **_GENE_FIELDS
)


@dataclass(frozen=True)
class UserModule:
    """A user's Python file. It carries its text, so that a worker elsewhere needs no copy."""

    path: str
    source: str = field(repr=False)
    # A digest of the values that its features and actions use, such as weights from a file
    values: str = field(default="", repr=False)


@dataclass(frozen=True)
class Team:
    """`tables` holds one table that all field players share, or one for each of ROLES.

    `features` are the first four or all five of the built-in ones, then the user's. `actions` are
    the built-in ones, then the user's. `modules` are the user's files that define theirs.
    With `Tactics`, the players are experts.
    """

    name: str
    tables: tuple[Table, ...] = field(repr=False)
    formation: Formation = field(default_factory=lambda: load_formation("4-4-2"), repr=False)
    settings: TeamSettings = field(default_factory=TeamSettings)
    features: tuple[Feature, ...] = FEATURES
    actions: tuple[str, ...] = ACTION_NAMES
    modules: tuple[UserModule, ...] = ()
    tactics: Any = field(default=None, repr=False)

    @property
    def cells(self) -> int:
        return prod(len(feature.values) for feature in self.features)

    @property
    def own_modules(self) -> tuple[UserModule, ...]:
        """Those that a user has to name."""
        return tuple(each for each in self.modules if each.path != str(EXPERT_MODULE))

    def __post_init__(self) -> None:
        # Compiled code checks no bounds, so no team may exist that would send it astray.
        if self.features[:4] != FEATURES[:4] or self.actions[: len(ACTION_NAMES)] != ACTION_NAMES:
            raise EvolevenError("a team's features and actions must start with the built-in ones")
        if any(feature in FEATURES for feature in self.features[5:]):
            raise EvolevenError("the built-in features must come before all others")
        if self.cells > MAX_CELLS:
            raise EvolevenError(f"the features give {self.cells} cells; the limit is {MAX_CELLS}")
        if len(self.tables) not in (1, len(ROLES)):
            raise EvolevenError(f"a team has one table, or one for each of {', '.join(ROLES)}")
        for table in self.tables:
            if len(table) != self.cells:
                raise EvolevenError(f"a table has {len(table)} cells instead of {self.cells}")
            if not set(table) <= set(range(len(self.actions))):
                raise EvolevenError(f"a table's actions must be 0 to {len(self.actions) - 1}")
