"""What a TEAM on the command line means."""

from collections.abc import Iterable
from pathlib import Path

from evoleven.agent.extend.extension import ModuleSpec
from evoleven.agent.team.team_file import load_team
from evoleven.arena.job import Contestant, OutsideTeam
from evoleven.base.errors import EvolevenError

OUTSIDE_PREFIX = "exec:"


def find_contestant(
    spec: str | Path | Contestant, modules: Iterable[ModuleSpec] = ()
) -> Contestant:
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
