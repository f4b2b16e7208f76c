"""Team files: JSON that a person can read and edit. Loading one runs nothing that it names."""

import re
import reprlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from evoleven.agent.extend.extension import Extension, ModuleSpec, load_extension
from evoleven.agent.mind.table import (
    ACTION_NAMES,
    BUILT_IN_ACTIONS,
    DUTY,
    FEATURES,
    MAX_CELLS,
    Feature,
    situations,
)
from evoleven.agent.rules.pitch import ROLES
from evoleven.agent.team.builtin import BUILTIN_TEAMS, HAND_WRITTEN
from evoleven.agent.team.formation import Formation
from evoleven.agent.team.formation_file import (
    BUILTIN_FORMATIONS,
    formation_from_json,
    formation_to_json,
    load_formation,
)
from evoleven.agent.team.team import PlainTeam, PlayerFunction, Table, Tactics, Team, TeamSettings
from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.files import laid_out, read_json, validated, write_atomically
from evoleven.base.paths import user_path

FORMAT = "evoleven-team"
VERSION = 2  # which added params, keenness and more tactics. A team with none is written as 1.
EVOLVED = Path(__file__).parent / "champion"

Cells = dict[str, str]
TeamSpec = str | PathLike[str] | Team | PlainTeam | PlayerFunction


class _TeamFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal["evoleven-team"]
    version: Literal[1, 2]
    name: str
    modules: list[str] = []
    features: dict[str, list[str]]
    extra_actions: list[str] = []
    settings: TeamSettings = TeamSettings()
    tactics: Tactics | None = None
    table: Cells | None = None
    tables: dict[str, Cells] | None = None
    formation: Any = "4-4-2"
    params: list[float] = []


@cache
def builtin_team(name: str) -> Team:
    return HAND_WRITTEN[name]() if name in HAND_WRITTEN else load_team(EVOLVED / f"{name}.json")


def load_team(spec: TeamSpec, modules: Iterable[ModuleSpec] = ()) -> Team:
    """A built-in team by name, or the team in a file. `modules` are those the user has named."""
    if isinstance(spec, Team):
        return spec
    if callable(spec) or isinstance(spec, PlainTeam):
        plain = PlainTeam(spec) if callable(spec) else spec
        scripted = builtin_team("scripted")
        return scripted.replace(name=plain.name, formation=plain.formation, in_python=plain)
    if not isinstance(spec, str | PathLike):
        raise EvolevenError(f"{reprlib.repr(spec)} is not a team, nor the name or file of one")
    modules = modules or getattr(spec, "modules", ())  # a run brings its own
    if isinstance(spec, str) and spec in BUILTIN_TEAMS:
        return builtin_team(spec)
    if isinstance(spec, str) and spec.startswith("exec:"):
        raise EvolevenError(f"{spec!r} is an outside team; give a built-in name or a team file")
    path = user_path(spec)
    if path.is_dir():
        path /= "best.json"
    elif not path.exists() and not path.suffix and len(path.parts) < 2:
        hint = suggestion(str(spec).lower(), BUILTIN_TEAMS)
        raise EvolevenError(f"{str(spec)!r} is neither a built-in team nor a file; {hint}")
    return team_from_json(read_json(path), path, modules)


def save_team(team: Team, path: str | Path) -> None:
    """Write the team to `path`, replacing whatever is there."""
    write_atomically(user_path(path), team_as_text(team))


def team_as_text(team: Team) -> str:
    return laid_out(team_to_json(team)) + "\n"


def team_to_json(team: Team) -> dict[str, Any]:
    if team.in_python:
        raise EvolevenError(f"{team.name} is a player in plain Python, which no file can hold")
    names = cell_names(team.features)
    tables = [dict(zip(names, (team.actions[a] for a in t), strict=True)) for t in team.tables]
    is_keen = team.settings.keenness > 0
    version = VERSION if is_keen or team.tactics or len(team.params) else 1
    data: dict[str, Any] = {"format": FORMAT, "version": version, "name": team.name}
    if team.modules:
        data["modules"] = [Path(module.path).name for module in team.modules]
    data["features"] = {each.name: list(each.values) for each in team.features}
    if extra_actions := team.actions[len(ACTION_NAMES) :]:
        data["extra_actions"] = list(extra_actions)
    data["settings"] = team.settings.model_dump(exclude=None if is_keen else {"keenness"})
    if team.tactics:
        data["tactics"] = team.tactics.model_dump()
    formation = team.formation
    is_builtin = formation.name in BUILTIN_FORMATIONS and formation == load_formation(
        formation.name
    )
    data["formation"] = formation.name if is_builtin else formation_to_json(formation)
    if len(team.params):
        data["params"] = team.params.tolist()
    if len(tables) == 1:
        return data | {"table": tables[0]}
    return data | {"tables": dict(zip(ROLES, tables, strict=True))}


def team_from_json(data: Any, source: str | Path, modules: Iterable[ModuleSpec] = ()) -> Team:
    """Errors name `source`, and a formation's path is relative to it."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise EvolevenError(f'{source}: not a team file; it lacks "format": "{FORMAT}"')
    if isinstance(version := data.get("version"), int) and version > VERSION:
        raise EvolevenError(f"{source}: written in format {version}; upgrade Evoleven to read it")
    file = validated(_TeamFile, data, source)
    extension = load_extension(modules)
    formation = _formation(file.formation, Path(source))
    try:
        return _team(file, formation, extension)
    except EvolevenError as error:
        raise EvolevenError(f"{source}: {error}") from None


def _formation(entry: Any, source: Path) -> Formation:
    if not isinstance(entry, str):
        return formation_from_json(entry, f"{source}: formation")
    beside = source.parent / entry
    is_name = entry in BUILTIN_FORMATIONS or not (beside.exists() or beside.suffix)
    try:
        return load_formation(entry if is_name else str(beside))
    except EvolevenError as error:
        raise EvolevenError(f"{source}: formation: {error}") from None


def _team(file: _TeamFile, formation: Formation, extension: Extension) -> Team:
    listed = [Feature(_word(k), tuple(map(_word, v))) for k, v in file.features.items()]
    if file.tactics and not file.modules:
        extension = _for_names_not_built_in(extension, listed, file.extra_actions)
    # Tools may sort a file's keys. Cells are named, so any order of features means the same.
    ranks = {
        each: rank for rank, each in enumerate((*FEATURES, DUTY)) if each not in extension.features
    }
    features = tuple(sorted(listed, key=lambda each: ranks.get(each, len(ranks))))
    actions = ACTION_NAMES + tuple(map(_word, file.extra_actions))
    _check_defined(features, actions, extension, file.modules)
    if (cells := prod(len(each.values) for each in features)) > MAX_CELLS:
        raise EvolevenError(f"the features give {cells} cells; the limit is {MAX_CELLS}")
    tables = tuple(_table(place, each, features, actions) for place, each in _tables(file))
    modules = extension.modules_for(features, actions)
    team = Team(file.name, tables, formation, file.settings, features, actions, modules)
    return team.replace(tactics=file.tactics, params=file.params)


def _for_names_not_built_in(
    extension: Extension, features: list[Feature], actions: list[str]
) -> Extension:
    """A module that was named for another team must not take over this one's `mark`."""
    others = {*features} - {DUTY}, {*map(_word, actions)} - {*BUILT_IN_ACTIONS}
    return Extension(extension.modules_for(*others))


def _check_defined(
    features: Sequence[Feature], actions: Sequence[str], extension: Extension, needed: list[str]
) -> None:
    for names in ([each.name for each in features], actions):
        for name, count in Counter(names).most_common(1):
            if count > 1:
                raise EvolevenError(f"{name!r} is named twice")
    # If the file names modules and none is here, a `mark` in it may well be theirs.
    forgotten = needed and not extension.modules_for(features, actions)
    ours, our_actions = (
        (FEATURES, ACTION_NAMES) if forgotten else ((*FEATURES, DUTY), BUILT_IN_ACTIONS)
    )
    known = {each.name: each.values for each in ours + extension.features}
    missing = [("feature", each.name) for each in features if each.name not in known]
    missing += [("action", a) for a in actions if a not in our_actions + extension.actions]
    if missing:
        kind, name = min(missing, key=lambda it: it[1] in (DUTY.name, *BUILT_IN_ACTIONS))
        files = ", ".join(map(repr, needed)) or "the module that defines it"
        raise EvolevenError(
            f"the team needs {files} for its {kind} {name!r}; name that file with --module, "
            "or with modules= in Python"
        )
    for name, values in features:
        if values != known[name]:
            raise EvolevenError(
                f"features: {name} has the values {list(values)} here, "
                f"but is defined with {list(known[name])}"
            )


def _tables(file: _TeamFile) -> list[tuple[str, Cells]]:
    if file.table is not None and file.tables is None:
        return [("table", file.table)]
    by_role = {_word(role): cells for role, cells in (file.tables or {}).items()}
    if file.table is not None or sorted(map(_word, file.tables or ())) != sorted(ROLES):
        raise EvolevenError(f'give either "table", or "tables" for {", ".join(ROLES)}')
    return [(f"tables.{role}", by_role[role]) for role in ROLES]


def _table(place: str, cells: Cells, features: Sequence[Feature], actions: Sequence[str]) -> Table:
    names = cell_names(features)
    indices = {_cell_key(name): index for index, name in enumerate(names)}
    chosen: dict[int, int] = {}
    for cell, action in cells.items():
        index = indices.get(_cell_key(cell))
        if index is None:
            raise EvolevenError(f"{place}: {cell!r}: {_fault_in(cell, features)}")
        if index in chosen:
            raise EvolevenError(f"{place}: the cell {cell!r} appears twice")
        if _word(action) not in actions:
            hint = suggestion(_word(action), actions)
            raise EvolevenError(f"{place}: {cell!r}: no action is called {action!r}; {hint}")
        chosen[index] = actions.index(_word(action))
    for index, name in enumerate(names):
        if index not in chosen:
            raise EvolevenError(f"{place}: the cell {name!r} is missing")
    return tuple(chosen[index] for index in range(len(names)))


def _fault_in(cell: str, features: Sequence[Feature]) -> str:
    terms = [f"{each.name}={value}" for each in features for value in each.values]
    for term in _cell_key(cell):
        if term not in terms:
            return f"no feature has {term!r}; {suggestion(term, terms)}"
    return f"a cell gives one value to each of {', '.join(each.name for each in features)}"


def cell_names(features: Sequence[Feature]) -> list[str]:
    return [" ".join(map("=".join, each.items())) for each in situations(features)]


def _cell_key(name: str) -> tuple[str, ...]:
    """The same whatever the order, case and spacing of its terms."""
    spaced = " ".join(name.lower().replace(",", " ").split())
    return tuple(sorted(re.sub(r" ?= ?", "=", spaced).split()))


def _word(text: str) -> str:
    return "_".join(text.lower().split())
