"""What a TEAM on the command line means."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from evoleven.agent.extend.extension import ModuleSpec
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import TeamSpec, load_team
from evoleven.arena.job import Contestant, OutsideTeam
from evoleven.base.errors import EvolevenError

OUTSIDE_PREFIX = "exec:"

Playing = TypeVar("Playing", bound=Contestant)


def find_contestant(spec: TeamSpec | OutsideTeam, modules: Iterable[ModuleSpec] = ()) -> Contestant:
    """A built-in name, a team file, or exec:COMMAND. A Path is always a file."""
    if isinstance(spec, OutsideTeam):
        return spec
    if isinstance(spec, str) and spec.startswith(OUTSIDE_PREFIX):
        command = spec.removeprefix(OUTSIDE_PREFIX).strip()
        if "{port}" not in command:
            raise EvolevenError(
                f"{spec!r} needs {{port}} in its command, since each match has its own port"
            )
        return OutsideTeam(command)
    return load_team(spec, modules)


def told_apart(teams: Mapping[str, Playing], specs: Mapping[str, object]) -> dict[str, Playing]:
    """Different teams with one name, as all evolved ones have, go by how the caller gave them.

    Both mappings are by the part that a team plays, such as "opponent".
    """
    ours = [team for team in teams.values() if isinstance(team, Team)]

    def named(part: str, team: Any) -> Any:
        if not isinstance(team, Team) or all(it == team or it.name != team.name for it in ours):
            return team
        spec = specs[part]
        return replace(
            team, name=str(spec) if isinstance(spec, str | Path) else f"{team.name} ({part})"
        )

    return {part: named(part, team) for part, team in teams.items()}
