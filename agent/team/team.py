"""A team as plain data: its tables, formation and settings."""

import reprlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from math import prod
from operator import index
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, create_model

from evoleven.agent.beliefs.tactics import GENES, USUAL_STAMINA_FLOOR
from evoleven.agent.beliefs.world import World
from evoleven.agent.extend.extension import (
    Extension,
    ModuleSpec,
    UserModule,
    addition_of,
    load_extension,
    whereabouts,
)
from evoleven.agent.mind.table import (
    ACTION_NAMES,
    BUILT_IN_ACTIONS,
    DUTY,
    FEATURES,
    MAX_ACTIONS,
    MAX_CELLS,
    Feature,
)
from evoleven.agent.rules.command import Command
from evoleven.agent.rules.pitch import ROLES
from evoleven.agent.team.formation import Formation
from evoleven.agent.team.formation_file import load_formation
from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.files import validated

MAX_PARAMS = 100_000

Table = tuple[int, ...]
PlayerFunction = Callable[[World], Command]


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
    keenness: float = Field(default=0.0, ge=0, le=1, description="How much harder players think")


_GENE_FIELDS: dict[str, Any] = {
    name: (float, Field(default=float(gene), ge=gene.low, le=gene.high))
    for name, gene in GENES.items()
}
Tactics: Any = create_model(
    "Tactics", __config__=TeamSettings.model_config, __module__=__name__, **_GENE_FIELDS
)


@dataclass(frozen=True)
class PlainTeam:
    """Eleven players who each ask `player`, a plain Python function, what to do.

    With `hand_coded`, the goalie and all restarts are played for you, as they are for a table.
    """

    player: PlayerFunction
    formation: str | Path | Formation = "4-4-2"
    hand_coded: bool = True

    @property
    def name(self) -> str:
        return getattr(self.player, "__name__", "")


@dataclass(frozen=True)
class Team:
    """`tables` holds one table that all field players share, or one for each of ROLES.

    `features` are the paper's first four or all five, perhaps `duty`, then the user's. `actions`
    are the paper's nine, then any others. `modules` are the user's files that define theirs.
    With `Tactics`, the players are experts. Settings and tactics may be given as dictionaries, and
    a formation by its name. `params` are numbers for the user's functions to read.
    """

    name: str
    tables: tuple[Table, ...] = field(repr=False)
    formation: Formation = field(default_factory=lambda: load_formation("4-4-2"), repr=False)
    settings: TeamSettings = field(default_factory=TeamSettings)
    features: tuple[Feature, ...] = FEATURES
    actions: tuple[str, ...] = ACTION_NAMES
    modules: tuple[UserModule, ...] = ()
    tactics: Any = field(default=None, repr=False)
    params: NDArray[np.float64] = field(default=(), repr=False, compare=False)  # type: ignore[arg-type]
    in_python: PlainTeam | None = field(default=None, repr=False)  # asked in place of the table

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Team):
            return NotImplemented
        rest = {"params": None}
        return vars(self) | rest == vars(other) | rest and np.array_equal(self.params, other.params)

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

    def replace(self, **changes: Any) -> "Team":
        """A copy with another `name`, `formation`, `tactics`, `params` and so on."""
        for name in changes.keys() - (known := [each.name for each in fields(self)]):
            raise EvolevenError(f"a team has no {name!r}; {suggestion(name, known)}")
        return replace(self, **changes)

    def using(self, *modules: ModuleSpec, **instead: str | Callable[..., Any]) -> "Team":
        """With these functions or files, and with `best_play=mine` in each cell that has it."""
        functions = [each for each in instead.values() if callable(each)]
        team = self.extended(load_extension([*modules, *functions]))
        swaps = {}
        for old, new in instead.items():
            if (mark := addition_of(new)) and mark.kind != "action":
                raise EvolevenError(f"{whereabouts(mark.function, mark.kind)} is not an action")
            swaps[team._action_number(old)] = team._action_number(mark.name if mark else str(new))
            if not any(team._action_number(old) in table for table in team.tables):
                raise EvolevenError(f"no cell of {self.name} has {old}, so nothing would change")
        return replace(team, tables=tuple(tuple(swaps.get(a, a) for a in t) for t in team.tables))

    def _action_number(self, name: str) -> int:
        if name not in self.actions:
            hint = suggestion(name, self.actions)
            raise EvolevenError(f"{self.name} has no action {name!r}; {hint}")
        return self.actions.index(name)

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
        if not isinstance(self.formation, str | Path | Formation):
            raise EvolevenError("a team's formation is a Formation, or the name of one")
        self._settle("formation", load_formation(self.formation))
        self._settle("params", _checked_params(self.params))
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


def _checked_params(given: Any) -> NDArray[np.float64]:
    """A copy that nobody can change."""
    params = real_numbers(given, "params")
    if len(params) > MAX_PARAMS:
        raise EvolevenError(f"{len(params):,} params; the limit is {MAX_PARAMS:,}")
    for at in np.flatnonzero(~np.isfinite(params))[:1]:
        raise EvolevenError(f"params[{at}] is {params[at]}; it must be a finite number")
    params.flags.writeable = False
    return params


def real_numbers(given: Any, name: str) -> NDArray[np.float64]:
    with suppress(TypeError, ValueError):
        if (numbers := np.asarray(given)).ndim == 1 and numbers.dtype.kind in "biuf":
            return numbers.astype(np.float64)
    raise EvolevenError(f"{name} must be a flat list of numbers, not {reprlib.repr(given)}")


def _checked(model: Any, value: Any, name: str) -> Any:
    """Even a model is checked again, since Pydantic's `model_copy` checks nothing."""
    return validated(model, vars(value) if isinstance(value, BaseModel) else value, name)
