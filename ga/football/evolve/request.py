"""What a user asks for, in a file, in flags and in a resumed run, as one set of settings."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evoleven.agent.extend.extension import fitness, load_extension, read_module
from evoleven.agent.team.builtin import BUILTIN_TEAMS
from evoleven.agent.team.formation import Formation
from evoleven.agent.team.team import PlainTeam, Team
from evoleven.agent.team.team_file import load_team
from evoleven.arena.contestants import OUTSIDE_PREFIX
from evoleven.arena.scenarios.files import load_scenario, scenario_to_json
from evoleven.arena.scenarios.keepers import KEEPAWAY_TEAMS, keepaway_team
from evoleven.base.errors import EvolevenError
from evoleven.base.files import merged, validated
from evoleven.base.paths import user_path
from evoleven.ga.football.evolve.inputs import Objects, extension_of
from evoleven.ga.football.evolve.settings import EvolveSettings
from evoleven.ga.settings import read_toml, source_of

_PATH_SETTINGS = ("opponents", "start", "formation", "modules", "scenario")


def requested(flags: Mapping[str, Any], file: Path | None) -> tuple[dict[str, Any], Objects]:
    """The file's settings under the flags as plain data, and whatever was given as an object."""
    objects: dict[str, Any] = {}

    def named(value: Any, name: str) -> str:
        while objects.setdefault(name, value) != value:
            name += "'"
        return name

    def plain(value: Any, setting: str) -> Any:
        if isinstance(value, list | tuple):
            return [plain(each, setting) for each in value]
        if setting == "grid" and isinstance(value, Mapping):
            return {name: plain(levels, name) for name, levels in value.items()}
        if setting == "modules" and callable(value):
            return named(module := read_module(value), module.path)
        brings_code = callable(value) or isinstance(value, PlainTeam)
        if setting in ("opponents", "start") and (brings_code or getattr(value, "modules", False)):
            value = load_team(value)
        if isinstance(value, Team | Formation):
            return named(value, f"<{value.name}>")
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    flags = {name: it for name, it in flags.items() if it is not None}
    if callable(score := flags.get("fitness")):
        flags["modules"] = [*_listed(flags.get("modules", [])), fitness(score)]
        del flags["fitness"]
    in_file = _beside(read_toml(file), file.parent) if file else {}
    given = merged(in_file, {name: plain(it, name) for name, it in flags.items()})
    if isinstance(modules := given.get("modules"), str | list):
        paths = map(str, _listed(modules))
        given["modules"] = [it if it in objects else str(user_path(it).resolve()) for it in paths]
    if "scenario" in given:
        code = load_extension([objects.get(it, it) for it in given.get("modules", ())]).modules
        scenario = load_scenario(given["scenario"], modules=code)
        given["scenario"] = scenario_to_json(scenario)
        objects |= {"<left>": scenario.left.team, "<right>": scenario.right.team}
        objects |= {name: keepaway_team(name) for name in KEEPAWAY_TEAMS}
    return given, objects


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _beside(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Paths in a settings file are relative to that file."""

    def located(value: Any) -> Any:
        if isinstance(value, list):
            return [located(each) for each in value]
        if not isinstance(value, str) or value in BUILTIN_TEAMS or value.startswith(OUTSIDE_PREFIX):
            return value
        return str((folder / value).resolve()) if (folder / value).exists() else value

    found = {name: located(settings[name]) for name in _PATH_SETTINGS if name in settings}
    if isinstance(settings.get("grid"), dict):
        found["grid"] = _beside(settings["grid"], folder)
    return settings | found


def check_code_is_named(recorded: Mapping[str, Any], given: Mapping[str, Any]) -> None:
    """A run folder may come from anyone, so resuming runs only code that the user names again."""
    if recorded.get("modules") and "modules" not in given:
        names = ", ".join(recorded["modules"])
        raise EvolevenError(
            f"this run uses {names}; to resume, name it again with --module or modules="
        )
    outside = OUTSIDE_PREFIX in str([recorded.get("opponents"), recorded.get("grid")])
    if outside and "opponents" not in given and "grid" not in given:
        raise EvolevenError("this run starts an outside team; to resume, name its opponents again")


def evolve_settings(
    flags: Mapping[str, Any], file: Path | None, recorded: Mapping[str, Any]
) -> tuple[EvolveSettings, Objects]:
    given, objects = requested(flags, file)
    check_code_is_named(recorded, given)
    if recorded.get("scenario") and "scenario" not in given:
        given, objects = requested({**flags, "scenario": recorded["scenario"]}, file)
    source = source_of(flags, file)
    settings = validated(EvolveSettings, merged(recorded, given), source)
    if recorded:
        return settings, objects
    settings.refuse_unused()
    if settings.start and settings.expert is None:
        # Other defaults follow from the budget.
        start = objects.get(settings.start) or load_team(
            settings.start, extension_of(settings, objects).modules
        )
        is_expert = bool(start.tactics) or "tactics" in settings.genes
        settings = validated(EvolveSettings, given | {"expert": is_expert}, source)
    return settings, objects
