"""Our end of the keeper: a private folder, ports, sockets and programs for one match."""

import asyncio
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.arena.launch import keeper
from evoleven.arena.launch.keeper import HOST, NEWS
from evoleven.base.errors import EvolevenError
from evoleven.base.outputs import printable

SERVER = "server"
SOCKETS_A_TEAM = TEAM_SIZE + 1  # the last is the coach's
_SOCKETS = 2 * SOCKETS_A_TEAM + 1
_PORTS = range(10_000, 32_000)  # below those that systems hand to clients


class Void(Exception):
    """The match cannot be scored. The message says why."""


class Refused(Void):
    """The server turned a team away."""


class Ended(NamedTuple):
    """A program and all that it started have ended."""

    name: str
    status: int


@dataclass
class Venue:
    folder: Path
    port: int  # for players; the next two are the trainer's and the coaches'
    sockets: list[socket.socket]  # of the match's network, each team's and then a spare
    _control: socket.socket
    _keeper: subprocess.Popen[bytes]
    _groups: dict[str, int] = field(default_factory=dict)
    _before_server: Sequence[str] = ()

    def start_server(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        environment = {**os.environ, **environment}
        command = [*self._before_server, *command]
        self._order(name=SERVER, output=None, args=command, cwd=str(self.folder), env=environment)

    def start_team(self, name: str, command: str) -> None:
        for blank, value in {"host": HOST, "port": self.port, "coach_port": self.port + 2}.items():
            command = command.replace(f"{{{blank}}}", str(value))
        self._order(name=name, output=str(self.folder / name), args=command, shell=True)

    def is_kept(self) -> bool:
        return self._keeper.poll() is None

    def last_words(self, name: str) -> str:
        """The last line that a team printed."""
        lines = tail(self.folder / name).strip().splitlines()
        return printable(lines[-1][:200]) if lines else ""

    async def events(self) -> AsyncIterator[str | Ended]:
        """The server's lines, and the ends of programs."""
        reader = asyncio.StreamReader(limit=2**20)
        pipe, _ = await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader), self._keeper.stdout
        )
        try:
            async for raw in reader:
                line = raw.decode(errors="replace").strip()
                if not line.startswith(NEWS + '{"name"'):
                    yield line
                elif "group" in (news := json.loads(line.removeprefix(NEWS))):
                    self._groups[news["name"]] = news["group"]
                else:
                    self._groups.pop(news["name"], None)
                    yield Ended(**news)
        finally:
            pipe.close()

    def _order(self, **order: object) -> None:
        try:
            self._control.sendall(json.dumps(order).encode() + b"\n")
        except ConnectionError:
            raise Void("the process that starts the match's programs has ended") from None

    def _close(self) -> None:
        for each in self.sockets:
            each.close()
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        if self._keeper.wait() != 0:
            for group in self._groups.values():
                keeper.end_group(group)


@contextmanager
def open_venue(private_network: bool) -> Iterator[Venue]:
    """On leaving, or on this process's death, all that was started in the venue ends.

    With `private_network`, no other host can reach the server.
    """
    if os.name != "posix":
        raise EvolevenError("matches over UDP need Linux or macOS; on Windows, use WSL")
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix="evoleven-"))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        control, keepers_end = socket.socketpair()
        stack.enter_context(control)
        network = "private" if private_network else "shared"
        with keepers_end:
            process = subprocess.Popen(
                [sys.executable, "-P", keeper.__file__, str(folder), str(_SOCKETS), network],
                stdin=keepers_end.fileno(),
                stdout=subprocess.PIPE,
                process_group=0,  # out of reach of a signal to our whole group
            )
        venue = Venue(folder, free_ports(), [], control, process)
        stack.enter_context(process)
        stack.callback(venue._close)
        is_private, handles, _, _ = socket.recv_fds(control, 1, _SOCKETS)
        venue.sockets += [socket.socket(fileno=handle) for handle in handles]
        if len(handles) < _SOCKETS:
            raise EvolevenError("could not open the players' sockets; are too many files open?")
        for each in venue.sockets:
            each.set_inheritable(False)
        if private_network and not any(is_private):
            venue._before_server = _confining_command()
        yield venue


@cache
def _confining_command() -> Sequence[str]:
    command = sys.executable, "-I", "-S", str(Path(__file__).with_name("confine.py"))
    if subprocess.run(command, capture_output=True).returncode:
        raise EvolevenError(
            "rcssserver would answer every host that can reach this machine, and this system gives "
            "no way to prevent that. On a network that you trust, or behind a firewall, set "
            "EVOLEVEN_NETWORK=shared"
        )
    return command


def free_ports() -> int:
    """The first of three in a row, as many teams take the coaches' port to be the players' + 2."""
    for first in random.SystemRandom().sample(_PORTS, 100):
        with ExitStack() as stack, suppress(OSError):
            for port in range(first, first + 3):
                stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind((HOST, port))
            return first
    raise EvolevenError("found no three free UDP ports in a row")


def tail(path: Path, size: int = 16_384) -> str:
    """The end of a file that another program is writing, if it exists yet."""
    try:
        with path.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            return file.read().decode(errors="replace")
    except FileNotFoundError:
        return ""
