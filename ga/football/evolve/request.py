"""What a user asks for, in a file, in flags and in a resumed run, as one set of settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evoleven.agent.team.builtin import BUILTIN_TEAMS
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import load_team
from evoleven.arena.contestants import OUTSIDE_PREFIX
from evoleven.base.errors import EvolevenError
from evoleven.base.files import validated
from evoleven.base.paths import user_path
from evoleven.ga.football.evolve.settings import EvolveSettings
from evoleven.ga.settings import merged, read_toml, source_of

_PATH_SETTINGS = ("opponents", "start", "formation", "modules")


def requested(
    flags: Mapping[str, Any], file: Path | None
) -> tuple[dict[str, Any], dict[str, Team]]:
    """The file's settings under the flags as plain data, and any teams given as objects."""
    teams: dict[str, Team] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, Team):
            name = f"<{value.name}>"
            while teams.setdefault(name, value) != value:
                name += "'"
            return name
        if isinstance(value, list | tuple):
            return [plain(each) for each in value]
        return str(value) if isinstance(value, Path) else value

    in_file = _beside(read_toml(file), file.parent) if file else {}
    given = merged(in_file, {name: plain(it) for name, it in flags.items() if it is not None})
    if isinstance(modules := given.get("modules"), str | list):
        listed = [modules] if isinstance(modules, str) else modules
        given["modules"] = [str(user_path(str(each)).resolve()) for each in listed]
    return given, teams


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
        raise EvolevenError(f"this run uses {names}; to resume, name it again with --module")
    outside = OUTSIDE_PREFIX in str([recorded.get("opponents"), recorded.get("grid")])
    if outside and "opponents" not in given and "grid" not in given:
        raise EvolevenError("this run starts an outside team; to resume, name its opponents again")


def evolve_settings(
    flags: Mapping[str, Any], file: Path | None, recorded: Mapping[str, Any]
) -> tuple[EvolveSettings, dict[str, Team]]:
    given, teams = requested(flags, file)
    check_code_is_named(recorded, given)
    source = source_of(flags, file)
    settings = validated(EvolveSettings, merged(recorded, given), source)
    if recorded:
        return settings, teams
    settings.refuse_unused()
    if settings.start and settings.expert is None:
        # Other defaults follow from the budget.
        start = teams.get(settings.start) or load_team(settings.start, settings.modules)
        is_expert = bool(start.tactics) or settings.genes == "tactics"
        settings = validated(EvolveSettings, given | {"expert": is_expert}, source)
    return settings, teams
