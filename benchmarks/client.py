"""The UDP client on the rcssserver that is on PATH.

python -m benchmarks.client accuracy      beliefs against the server's log, and command counts
python -m benchmarks.client loss          a real-time game with a tenth of the datagrams dropped
python -m benchmarks.client cpu COMMAND   our CPU against an outside team's, in one game
python -m benchmarks.client plain         the plain Python example against `random`
"""

import asyncio
import gzip
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import psutil
import typer

from benchmarks.unreliable_network import HOST, dropping, unreliable_port
from evoleven.agent.client import TeamReport, play_team, prepare, run
from evoleven.agent.client.player import ClientPlayer
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import LEFT, TEAM_SIZE
from evoleven.agent.team.team_file import load_team
from evoleven.arena.job import Rules
from evoleven.arena.launch.servers import LOG, rcssserver_command
from evoleven.arena.launch.venue import free_ports
from evoleven.arena.logs.game_log import GameLog
from evoleven.arena.logs.reader import read_log
from examples.plain_player import player

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

SCRIPTED = load_team("scripted")


@contextmanager
def rcssserver(half_time: int, *options: str) -> Iterator[tuple[int, Path, subprocess.Popen]]:
    port = free_ports()
    arguments, environment = rcssserver_command(port, Rules(half_time=half_time), 1, True)
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [*arguments, *options],
            cwd=folder,
            env=os.environ | environment,
            stdout=subprocess.DEVNULL,
        ) as process,
    ):
        try:
            yield port, Path(folder, LOG), process
        finally:
            process.kill()


async def play_both(one, other, port: int) -> list[TeamReport]:
    return await asyncio.gather(
        play_team(one, HOST, port, name="One"), play_team(other, HOST, port, name="Other")
    )


def describe(report: TeamReport) -> None:
    counts = ", ".join(f"{name} {report.executed[name]}/{n}" for name, n in report.sent.items())
    print(
        f"{report.name}: {report.goals_for}-{report.goals_against} at cycle {report.time}, "
        f"finished {report.finished}, lost players {len(report.lost_players)}, "
        f"missed cycles {report.missed_cycles}, errors {report.errors}, "
        f"bad messages {report.bad_messages}\n  counted/sent: {counts}"
    )


@app.command()
def accuracy(half_time: int = 300, recording: Path | None = None) -> None:
    """With --recording, also keep what the right team's player 10 received, for the tests."""
    prepare(SCRIPTED)
    rows, received = [], []
    receive = ClientPlayer.receive

    def listen_in(self: ClientPlayer, datagram: bytes) -> bytes:
        reply = receive(self, datagram)
        percept, world = self.senses.percept, self.mind.world
        index = self.number - 1 + (0 if self.senses.side == LEFT else TEAM_SIZE)
        if self.number == 10:
            received.append((self, datagram.decode()))
        if reply and percept.mode == Mode.PLAY_ON:
            seen = percept.view_width * percept.saw, percept.located, percept.pos, percept.face
            thinks = world.updated_at == world.steps
            rows.append((percept.time, index, thinks, *seen, world.me.pos))
        return reply

    with (
        rcssserver(half_time) as (port, path, server),
        patch.object(ClientPlayer, "receive", listen_in),
    ):
        reports = run(play_both(SCRIPTED, SCRIPTED, port))
        server.wait()
        log = read_log(path)
    for report in reports:
        describe(report)
    _compare(np.array(rows).T, log)
    if recording:
        _keep([text for who, text in received if who.senses.side != LEFT], log, recording)


def _frames_in_play(log: GameLog) -> dict[int, int]:
    return {int(log.time[frame]): int(frame) for frame in np.flatnonzero(log.mode == "play_on")}


def _compare(columns: np.ndarray, log: GameLog) -> None:
    frames = _frames_in_play(log)
    columns = columns[:, np.isin(columns[0].real, list(frames))]
    times, index, thinks, width, located = columns[:5].real.astype(int)
    pos, face, believed = columns[5:] * np.where(index < TEAM_SIZE, 1, -1)
    at = [frames[each] for each in times], index
    true_face = np.exp(1j * np.radians(log.body[at] + log.neck[at]))
    for value, name in enumerate(["narrow", "normal", "wide"], 1):
        chosen = (width == value) & (located == 1)
        print(
            f"{name}: {chosen.sum()} of {(width == value).sum()} sights located, mean errors "
            f"{abs(pos - log.place[at])[chosen].mean():.3f} m and "
            f"{abs(np.angle(face / true_face, deg=True))[chosen].mean():.3f} degrees"
        )
    errors = abs(believed - log.place[at])
    print(
        f"believed place: mean error {errors[thinks == 1].mean():.3f} m in the cycles in which a "
        f"player thinks, and {errors.mean():.3f} m in all {len(errors)} cycles of open play"
    )


def _keep(datagrams: list[str], log: GameLog, path: Path) -> None:
    index = TEAM_SIZE + 9
    truth = {
        cycle: {
            "face": round(float(log.body[frame, index] + log.neck[frame, index]), 3),
            "ball": [log.ball[frame].real, log.ball[frame].imag],
            "ball_velocity": [log.ball_velocity[frame].real, log.ball_velocity[frame].imag],
            "players": [[round(p.real, 2), round(p.imag, 2)] for p in log.place[frame]],
        }
        for cycle, frame in _frames_in_play(log).items()
    }
    path.write_bytes(gzip.compress(json.dumps({"datagrams": datagrams, "truth": truth}).encode()))


@app.command()
def loss(half_time: int = 300, share: float = 0.1) -> None:
    """One team plays through the bad network, and the other directly."""

    async def play(port: int) -> list[TeamReport]:
        async with unreliable_port(port, dropping(share, 1), dropping(share, 2)) as bad_port:
            return await asyncio.gather(
                play_team(SCRIPTED, HOST, bad_port, name="Lossy"),
                play_team(SCRIPTED, HOST, port, name="Direct"),
            )

    prepare(SCRIPTED)
    with rcssserver(half_time, "server::synch_mode=false") as (port, _, _):
        for report in run(play(port)):
            describe(report)


@app.command()
def plain(half_time: int = 300) -> None:
    teams = load_team(player), load_team("random")
    for team in teams:
        prepare(team)
    with rcssserver(half_time) as (port, _, _):
        for report in run(play_both(*teams, port)):
            describe(report)


@app.command()
def cpu(command: str, half_time: int = 300, team: str = "champion", right: bool = False) -> None:
    """COMMAND starts the outside team, with {host}, {port} and {coach_port} filled in.

    The team that starts first plays on the left.
    """
    prepare(load_team(team))
    with rcssserver(half_time) as (port, _, server):
        evoleven = [sys.executable, "-P", "-m", "evoleven"]
        start_ours = partial(subprocess.Popen, [*evoleven, "team", team, "--port", str(port)])
        start_theirs = partial(
            subprocess.Popen,
            command.format(host=HOST, port=port, coach_port=port + 2),
            shell=True,
            start_new_session=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        first = start_theirs() if right else start_ours()
        time.sleep(2)
        ours, theirs = (start_ours(), first) if right else (first, start_theirs())
        try:
            their_seconds, memory = _sample_while(server, theirs.pid, psutil.Process(ours.pid))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(theirs.pid, signal.SIGKILL)
        _, status, usage = os.wait4(ours.pid, 0)
    if status:
        sys.exit("our team did not finish")
    seconds = usage.ru_utime + usage.ru_stime
    print(
        f"ours, with its start: {seconds:.2f} CPU s and {memory / 1e6:.0f} MB; "
        f"theirs: {their_seconds:.1f} CPU s; ratio 1/{their_seconds / seconds:.1f}"
    )


def _sample_while(
    server: subprocess.Popen, session: int, ours: psutil.Process
) -> tuple[float, int]:
    """Their CPU time, and our largest memory. Start scripts leave no one process to wait for."""
    seconds, memory = {}, 0
    while server.poll() is None:
        memory = max(memory, ours.memory_info().rss)
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == session:
                    seconds[pid] = sum(psutil.Process(pid).cpu_times()[:2])
        time.sleep(0.5)
    return sum(seconds.values()), memory


if __name__ == "__main__":
    app()
