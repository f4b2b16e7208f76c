"""A team as a vector of numbers, and back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evoleven.agent.beliefs.tactics import GENES
from evoleven.agent.extend.extension import ModuleSpec
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH, PITCH_MARGIN, ROLES, TEAM_SIZE
from evoleven.agent.team.team import Team, real_numbers
from evoleven.agent.team.team_file import TeamSpec, cell_names, load_team
from evoleven.base.errors import EvolevenError, suggestion

PARAM_LIMIT = 4.0  # or twice the team's own value, if that is larger

Vector = NDArray[np.float64]


class _Table:
    """A gene is the number of a cell's action, and is rounded to the nearest."""

    def __init__(self, team: Team) -> None:
        self.team = team
        size = len(team.tables) * team.cells
        self.low, self.high = np.zeros(size), np.full(size, len(team.actions) - 1.0)

    def names(self) -> list[str]:
        tables = ["table"] if len(self.team.tables) == 1 else [f"table.{role}" for role in ROLES]
        return [f"{table}[{cell}]" for table in tables for cell in cell_names(self.team.features)]

    def read(self, team: Team) -> ArrayLike | None:
        ours = self.team
        fits = team.features == ours.features and ours.actions[: len(team.actions)] == team.actions
        return team.tables * (len(ours.tables) // len(team.tables)) if fits else None

    def changes(self, genes: Vector) -> dict[str, Any]:
        return {"tables": np.rint(genes).astype(int).reshape(-1, self.team.cells).tolist()}


class _Tactics:
    def __init__(self, team: Team) -> None:
        if not team.tactics:
            raise EvolevenError(f"{team.name} is a plain team and has no tactics; try expert")
        self.low, self.high = np.array([(gene.low, gene.high) for gene in GENES.values()]).T

    def names(self) -> list[str]:
        return [f"tactics.{name}" for name in GENES]

    def read(self, team: Team) -> ArrayLike | None:
        return team.tactics and list(vars(team.tactics).values())

    def changes(self, genes: Vector) -> dict[str, Any]:
        return {"tactics": dict(zip(GENES, genes.tolist(), strict=True))}


class _Formation:
    """x and y of each field player, at a kick-off and then for each sample of the ball."""

    def __init__(self, team: Team) -> None:
        self.formation = team.formation
        edge = np.array([HALF_LENGTH, HALF_WIDTH]) + PITCH_MARGIN
        high = np.tile(edge, (1 + len(self.formation.balls), TEAM_SIZE - 1, 1))
        self.low = -high.ravel()
        high[0, :, 0] = 0
        self.high = high.ravel()

    def names(self) -> list[str]:
        balls = (f"ball({ball.real:g},{ball.imag:g})" for ball in self.formation.balls)
        players = range(2, TEAM_SIZE + 1)
        return [
            f"formation.{at}.{n}.{xy}" for at in ("start", *balls) for n in players for xy in "xy"
        ]

    def read(self, team: Team) -> ArrayLike | None:
        formation = team.formation
        places = np.array([formation.start, *formation.lineups], complex)[:, 1:].copy()
        return places.view(float) if formation.balls == self.formation.balls else None

    def changes(self, genes: Vector) -> dict[str, Any]:
        old, fields = self.formation, genes.view(complex).reshape(-1, TEAM_SIZE - 1).tolist()
        rows = zip((old.start, *old.lineups), fields, strict=True)
        start, *lineups = ((lineup[0], *field) for lineup, field in rows)
        if (start, tuple(lineups)) == (old.start, old.lineups):
            return {}
        return {"formation": replace(old, name="evolved", start=start, lineups=tuple(lineups))}


class _Params:
    def __init__(self, team: Team) -> None:
        if not len(team.params):
            raise EvolevenError(
                "the team has no params; give it some with team.replace() or in its file"
            )
        self.high = np.maximum(PARAM_LIMIT, 2 * abs(team.params))
        self.low = -self.high

    def names(self) -> list[str]:
        return [f"params[{index}]" for index in range(len(self.low))]

    def read(self, team: Team) -> ArrayLike | None:
        return team.params

    def changes(self, genes: Vector) -> dict[str, Any]:
        return {"params": genes}


_PARTS: dict[str, Any] = {
    "table": _Table,
    "tactics": _Tactics,
    "formation": _Formation,
    "params": _Params,
}
GENE_KINDS = tuple(_PARTS)


def gene_kinds(genes: str | Iterable[str]) -> list[str]:
    """From a list, or from words with commas or plus signs between them. The order is kept."""
    listed = [genes] if isinstance(genes, str) or not isinstance(genes, Iterable) else genes
    text = " ".join(map(str, listed)).lower().replace(",", " ").replace("+", " ")
    kinds = list(dict.fromkeys(text.split()))
    for kind in kinds or [""]:
        if kind not in GENE_KINDS:
            raise EvolevenError(f"no genes are called {kind!r}; {suggestion(kind, GENE_KINDS)}")
    return kinds


class Genome:
    """The teams that differ from `team` in these `genes` alone, as vectors from `low` to `high`.

    `parts` gives each kind's slice of a vector. `params_range` replaces the params' own bounds.
    """

    def __init__(
        self,
        team: TeamSpec,
        genes: str | Sequence[str] = ("table",),
        *,
        params_range: tuple[ArrayLike, ArrayLike] | None = None,
        modules: Iterable[ModuleSpec] = (),
    ) -> None:
        self.team = load_team(team, modules)
        self._parts = {kind: _PARTS[kind](self.team) for kind in gene_kinds(genes)}
        ends = np.cumsum([0, *(len(part.low) for part in self._parts.values())]).tolist()
        self.parts = dict(zip(self._parts, map(slice, ends, ends[1:]), strict=True))
        self.low: Vector = np.concatenate([part.low for part in self._parts.values()])
        self.high: Vector = np.concatenate([part.high for part in self._parts.values()])
        if params_range is not None:
            self._bound_params(params_range)

    def _bound_params(self, bounds: Any) -> None:
        try:
            at = self.parts["params"]
            self.low[at], self.high[at] = bounds
            sound = bool(((self.low < self.high) & np.isfinite(self.high - self.low)).all())
        except (KeyError, TypeError, ValueError):
            sound = False
        if not sound:
            raise EvolevenError("params_range is a low and a higher bound, for genes with params")

    def __len__(self) -> int:
        return len(self.low)

    def __repr__(self) -> str:
        return f"Genome({self.team.name!r}, {list(self.parts)}, {len(self)} genes)"

    @cached_property
    def names(self) -> list[str]:
        return [name for part in self._parts.values() for name in part.names()]

    def encode(self, team: TeamSpec | None = None) -> Vector:
        """The vector of `team`, or of the genome's own."""
        team = self.team if team is None else load_team(team, self.team.modules)
        vector = np.empty(len(self))
        for kind, part in self._parts.items():
            if (genes := part.read(team)) is None or np.size(genes) != len(part.low):
                raise EvolevenError(
                    f"{team.name} and {self.team.name} differ in the shape of their {kind}"
                )
            vector[self.parts[kind]] = np.ravel(genes)
        return vector

    def decode(self, vector: ArrayLike, name: str | None = None) -> Team:
        genes = real_numbers(vector, "a vector")
        if len(genes) != len(self):
            raise EvolevenError(f"the vector's length is {len(genes)}, not {len(self)}")
        for at in np.flatnonzero(~((self.low <= genes) & (genes <= self.high)))[:1]:
            value = "NaN" if np.isnan(genes[at]) else repr(float(genes[at]))
            raise EvolevenError(
                f"gene {at}, {self.names[at]}, is {value}; "
                f"its bounds are {self.low[at]:g} and {self.high[at]:g}"
            )
        changes: dict[str, Any] = {"name": name or self.team.name}
        for kind, part in self._parts.items():
            changes |= part.changes(genes[self.parts[kind]])
        return replace(self.team, **changes)
