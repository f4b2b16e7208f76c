"""`evoleven team` and `evoleven export`."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import evoleven
from evoleven.base.paths import user_path
from evoleven.options import Json, Modules

if TYPE_CHECKING:
    from evoleven.agent.client import TeamReport

app = typer.Typer()

OwnTeam = Annotated[str, typer.Argument(metavar="TEAM", help="A built-in name, or a team file.")]


@app.command()
def team(
    spec: OwnTeam = "scripted",
    host: Annotated[str, typer.Option(help="Where the server runs.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="Its players' port.")] = 6000,
    name: Annotated[
        str | None, typer.Option(help="The name to play under.", show_default="the team's")
    ] = None,
    wait: Annotated[
        float, typer.Option(min=0, help="Seconds to wait for the server to start.")
    ] = 10,
    silence: Annotated[
        float, typer.Option(help="Seconds to wait for a server that has fallen silent.")
    ] = 5,
    modules: Modules = None,
    as_json: Json = False,
) -> None:
    """Connect 11 players to a running server."""

    def announce() -> None:
        typer.echo(f"11 players are on {host}:{port}. Ctrl-C takes them off.", err=True)

    try:
        report = evoleven.connect(
            spec,
            host,
            port,
            name=name,
            modules=modules or (),
            wait=wait,
            silence=silence,
            on_ready=announce,
        )
    except evoleven.ServerLost as lost:
        if as_json:
            typer.echo(_as_json(lost.report))
        raise
    typer.echo(_as_json(report) if as_json else _summary(report))


def _as_json(report: "TeamReport") -> str:
    fields = {key: value for key, value in vars(report).items() if key != "visits"}
    return json.dumps(fields | {"side": _side(report)})


def _side(report: "TeamReport") -> str:
    return "left" if report.side > 0 else "right"


def _penalties(report: "TeamReport") -> str:
    if not report.shoot_out:
        return ""
    ours, theirs = report.shoot_out
    verb = "won" if ours > theirs else "lost" if ours < theirs else "drew"
    return f", and {verb} {ours}-{theirs} on penalties,"


def _summary(report: "TeamReport") -> str:
    lines = [
        f"{report.name} finished {report.goals_for}-{report.goals_against}{_penalties(report)} "
        f"on the {_side(report)}, after {report.time} cycles.",
        f"Missed cycles: {report.missed_cycles}. Server errors: {report.server_errors}. "
        f"Bad messages: {report.bad_messages}.",
    ]
    lines += [f"  {count} x {error}" for error, count in report.errors.items()]
    lines += [f"The server stopped answering player {number}." for number in report.lost_players]
    return "\n".join(lines)


@app.command()
def export(
    spec: OwnTeam,
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    standalone: Annotated[
        bool, typer.Option("--standalone", help="Include all that it needs on any Linux host.")
    ] = False,
    modules: Modules = None,
    as_json: Json = False,
) -> None:
    """Write a team with start and kill scripts for match runners."""
    evoleven.export_team(spec, folder, modules=modules or (), standalone=standalone)
    scripts = {name: str(user_path(folder).absolute() / name) for name in ("start", "kill")}
    text = f"Exported. To play: {shlex.quote(scripts['start'])} -h HOST -p PORT"
    typer.echo(json.dumps(scripts) if as_json else text)
