"""Putting a team on a server that is already running, here or through someone else's runner."""

from collections.abc import Callable, Iterable
from pathlib import Path

from evoleven.agent.client import TeamReport, play_team, prepare, run
from evoleven.agent.client.report import ServerLost
from evoleven.agent.extend.extension import ModuleSpec
from evoleven.agent.team import export
from evoleven.agent.team.team import PlainTeam
from evoleven.agent.team.team_file import TeamSpec, load_team
from evoleven.base.errors import EvolevenError
from evoleven.base.paths import user_path

__all__ = ["PlainTeam", "ServerLost", "TeamReport", "connect", "export_team"]


def connect(
    team: TeamSpec = "scripted",
    host: str = "127.0.0.1",
    port: int = 6000,
    *,
    name: str | None = None,
    modules: Iterable[ModuleSpec] = (),
    wait: float = 10.0,
    silence: float = 5.0,
    on_ready: Callable[[], object] | None = None,
) -> TeamReport:
    """Connect eleven players, and play until time is over. A silent server raises `ServerLost`.

    `team` is a built-in name, a team file, a Team, or a plain function from the world to a command.
    `wait` is how many seconds to keep trying a server that has yet to start, and `silence` how many
    to wait for one that has stopped. A team that is started again after a crash reconnects.
    """
    if not silence > 0:
        raise EvolevenError(f"silence must be more than 0 seconds, not {silence}")
    playing = load_team(team, modules)
    report = run(
        play_team(playing, host, port, name=name, patience=wait, silence=silence, on_ready=on_ready)
    )
    if not report.finished:
        raise ServerLost(
            f"the server at {host}:{port} fell silent at cycle {report.time}, "
            f"with the score at {report.goals_for}-{report.goals_against}",
            report,
        )
    return report


def export_team(
    team: TeamSpec,
    folder: str | Path,
    *,
    modules: Iterable[ModuleSpec] = (),
    standalone: bool = False,
) -> None:
    """Write the team, its modules, and `start` and `kill` scripts into a new folder.

    With `standalone` the folder also holds a runtime, so it needs no Python installed.
    """
    loaded = load_team(team, modules)
    if not standalone:
        prepare(loaded)  # now, since a match runner will not wait for a compiler
    export.export_team(loaded, user_path(folder), standalone)
