"""A team as plain data: its tables, formation and settings."""

from dataclasses import dataclass, field, replace
from math import prod
from operator import index
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from evoleven.agent.beliefs.tactics import GENES, USUAL_STAMINA_FLOOR
from evoleven.agent.extend.extension import Extension, UserModule, load_extension
from evoleven.agent.mind.table import (
    ACTION_NAMES,
    BUILT_IN_ACTIONS,
    DUTY,
    FEATURES,
    MAX_ACTIONS,
    MAX_CELLS,
    Feature,
)
from evoleven.agent.rules.pitch import ROLES
from evoleven.agent.team.formation import Formation, load_formation
from evoleven.base.errors import EvolevenError
from evoleven.base.files import validated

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
        default=USUAL_STAMINA_FLOOR, ge=2500, le=8000, description="Kept back for the ball"
    )


_GENE_FIELDS: dict[str, Any] = {
    name: (float, Field(default=float(gene), ge=gene.low, le=gene.high))
    for name, gene in GENES.items()
}
Tactics: Any = create_model(
    "Tactics", __config__=TeamSettings.model_config, __module__=__name__, **_GENE_FIELDS
)


@dataclass(frozen=True)
class Team:
    """`tables` holds one table that all field players share, or one for each of ROLES.

    `features` are the paper's first four or all five, perhaps `duty`, then the user's. `actions`
    are the paper's nine, then any others. `modules` are the user's files that define theirs.
    With `Tactics`, the players are experts. Settings and tactics may be given as dictionaries, and
    a formation by its name.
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
    def own_features(self) -> tuple[Feature, ...]:
        """Those that its modules define, which may have the name of `duty`."""
        defined = Extension(self.modules).features
        return tuple(each for each in self.features if each in defined)

    @property
    def own_actions(self) -> tuple[str, ...]:
        """Those that its modules define, which may have the names of the finer built-in ones."""
        defined = Extension(self.modules).actions
        return tuple(each for each in self.actions if each in defined)

    def extended(self, extension: Extension) -> "Team":
        """With all these features and actions too. It plays as before, until it evolves."""
        if taken := _built_in_extras(self) & {
            *extension.actions,
            *(f.name for f in extension.features),
        }:
            raise EvolevenError(f"{self.name} has a built-in {min(taken)!r}; rename your function")
        added = tuple(each for each in extension.features if each not in self.features)
        copies = prod(len(each.values) for each in added)
        features = self.features + added
        actions = tuple(dict.fromkeys(self.actions + extension.actions))
        return replace(
            self,
            tables=tuple(tuple(a for a in table for _ in range(copies)) for table in self.tables),
            features=features,
            actions=actions,
            modules=load_extension(self.modules + extension.modules).modules_for(features, actions),
        )

    def __post_init__(self) -> None:
        self._settle("settings", _checked(TeamSettings, self.settings, "settings"))
        if self.tactics is not None:
            self._settle("tactics", _checked(Tactics, self.tactics, "tactics"))
        if isinstance(self.formation, str | Path):
            self._settle("formation", load_formation(self.formation))
        if not isinstance(self.formation, Formation):
            raise EvolevenError("a team's formation is a Formation, or the name of one")
        try:
            self._settle("tables", tuple(tuple(map(index, table)) for table in self.tables))
        except TypeError:
            raise EvolevenError("a team's tables are a list of lists of whole numbers") from None
        for name in ("features", "actions", "modules"):
            self._settle(name, tuple(getattr(self, name)))
        self._check_table()

    def _settle(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _check_table(self) -> None:
        # Compiled code checks no bounds, so no team may exist that would send it astray.
        if self.features[:4] != FEATURES[:4] or self.actions[: len(ACTION_NAMES)] != ACTION_NAMES:
            raise EvolevenError("a team's features and actions must start with the built-in ones")
        own = self.own_features
        built_in = tuple(
            each for each in (*FEATURES, DUTY) if each in self.features and each not in own
        )
        for name in _built_in_extras(self) - {DUTY.name, *BUILT_IN_ACTIONS}:
            raise EvolevenError(f"none of the team's modules defines {name!r}")
        if self.features != built_in + own:
            raise EvolevenError("the built-in features must come before all others")
        if len(self.actions) > MAX_ACTIONS:
            raise EvolevenError(f"{len(self.actions)} actions; the limit is {MAX_ACTIONS}")
        if self.cells > MAX_CELLS:
            raise EvolevenError(f"the features give {self.cells} cells; the limit is {MAX_CELLS}")
        if len(self.tables) not in (1, len(ROLES)):
            raise EvolevenError(f"a team has one table, or one for each of {', '.join(ROLES)}")
        for table in self.tables:
            if len(table) != self.cells:
                raise EvolevenError(f"a table has {len(table)} cells instead of {self.cells}")
            if not set(table) <= set(range(len(self.actions))):
                raise EvolevenError(f"a table's actions must be 0 to {len(self.actions) - 1}")


def _built_in_extras(team: Team) -> set[str]:
    """The names beyond the paper's that the team's modules do not define."""
    features = {*team.features} - {*FEATURES, *team.own_features}
    return {each.name for each in features} | {*team.actions} - {*ACTION_NAMES, *team.own_actions}


def _checked(model: Any, value: Any, name: str) -> Any:
    """Even a model is checked again, since Pydantic's `model_copy` checks nothing."""
    return validated(model, vars(value) if isinstance(value, BaseModel) else value, name)
