"""Players whose every command is given from outside, on either server, one cycle at a time."""

import socket
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress

from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.arena.launch.keeper import HOST
from evoleven.arena.launch.servers import find_rcssserver
from evoleven.arena.launch.venue import free_ports, open_venue
from evoleven.arena.serve.options import parse_options
from evoleven.arena.serve.server import Server

# After the players: the left team's coach, the right team's, and the trainer.
STAFF = LEFT_COACH, RIGHT_COACH, TRAINER = PLAYERS, PLAYERS + 1, PLAYERS + 2
# The outcome of these can depend on who is served first.
_ORDERED = ("(kick", "(tackle", "(catch", "(move")
_COMMON = [
    "server::synch_mode=true",
    "server::auto_mode=true",
    "server::fullstate_l=true",
    "server::game_logging=false",
    "server::text_logging=false",
    "server::nr_extra_halfs=0",
    "server::penalty_shoot_outs=false",
    "server::connect_wait=12",
    "server::kick_off_wait=6",
    "server::game_over_wait=100000",
]


def _greeting(index: int, version: int) -> tuple[str, int]:
    """And how far its port is from the players'."""
    if index == TRAINER:
        return f"(init (version {version}))", 1
    if index in STAFF:
        return f"(init {'LR'[index - LEFT_COACH]} (version {version}))", 2
    goalie = " (goalie)" * (index % TEAM_SIZE == 0)
    return f"(init {'LR'[index // TEAM_SIZE]} (version {version}){goalie})", 0


class Lockstep:
    """Players 0-10 are on the left and 11-21 on the right. Each team's first is its goalie."""

    def __init__(self, sockets: Sequence[socket.socket], port: int) -> None:
        self._sockets = sockets
        self._port = port
        self._addresses: dict[int, tuple[str, int]] = {}
        self._inboxes: dict[int, list[str]] = {}

    def join(self, members: Sequence[int], version: int = 19) -> dict[int, list[str]]:
        """Returns what each was told on joining. The first always speaks version 19.

        The server waits for the first player's `(done)`, so the rest join in one cycle.
        """
        self._wait_for_server()
        for index in members:
            link, (greeting, door) = (
                self._sockets[index],
                _greeting(index, version if index else 19),
            )
            link.settimeout(10)
            link.sendto(f"{greeting}\0".encode(), (HOST, self._port + door))
            reply = b""
            while not reply.startswith(b"(init"):
                reply, self._addresses[index] = link.recvfrom(8192)
            if index:
                self._send(index, "(eye on)" if index in STAFF else "(score)")
            self._read(index, ("(ok eye", "(score") if index else "(think)")
        welcomes, self._inboxes = self._inboxes, {}
        self._send(0, "(done)")
        self._collect()
        return welcomes

    def _wait_for_server(self) -> None:
        probe = self._sockets[PLAYERS]
        probe.settimeout(0.02)
        for _ in range(500):
            probe.sendto(b"hello\0", (HOST, self._port))
            with suppress(TimeoutError):
                probe.recv(100)
                return
        raise TimeoutError("the server does not answer")

    def _send(self, index: int, text: str) -> None:
        self._sockets[index].sendto(text.encode() + b"\0", self._addresses[index])

    def _read(self, index: int, last: str | tuple[str, ...]) -> None:
        inbox = self._inboxes.setdefault(index, [])
        while not (message := self._sockets[index].recv(8192)[:-1].decode()).startswith(last):
            inbox.append(message)

    def cycle(self, commands: Mapping[int, str]) -> dict[int, list[str]]:
        """Send the commands, end the cycle, and return all that each player was then told."""
        if (
            any(word in text for text in commands.values() for word in _ORDERED)
            or commands.keys() & STAFF
        ):
            for index, text in commands.items():
                if index in STAFF:
                    self._send(index, text)
                self._send(index, "(team_names)" if index in STAFF else "(score)" + text)
                self._read(index, ("(score", "(ok team_names"))
            commands = {}
        for index in self._addresses:
            self._send(index, commands.get(index, "") + "(done)")
        return self._collect()

    def _collect(self) -> dict[int, list[str]]:
        self._read(0, "(think)")
        for index in list(self._addresses)[1:]:
            label = f"((p {'lr'[index >= TEAM_SIZE]} {index % TEAM_SIZE + 1} "
            if index in STAFF or label in "".join(self._inboxes[0]):
                self._read(index, "(think)")
            else:
                del self._addresses[index]  # sent off
        inboxes, self._inboxes = self._inboxes, {}
        return inboxes


def _ports(first: int) -> list[str]:
    names = ("port", "coach_port", "olcoach_port")
    return [f"server::{name}={first + step}" for step, name in enumerate(names)]


@contextmanager
def on_rcssserver(options: Sequence[str]) -> Iterator[Lockstep]:
    with open_venue(private_network=True) as venue:
        ports = _ports(venue.port)
        command = [find_rcssserver(), *ports, "server::synch_micro_sleep=100", *_COMMON, *options]
        venue.start_server(command, {"RCSS_CONF_DIR": "."})
        yield Lockstep(venue.sockets, venue.port)


@contextmanager
def on_serve(options: Sequence[str]) -> Iterator[Lockstep]:
    port = free_ports()
    server = Server(parse_options([*_ports(port), *_COMMON, *options]), lambda _: None)
    thread = threading.Thread(target=server.run)
    thread.start()
    with ExitStack() as stack:
        stack.callback(thread.join)
        sockets = [
            stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in range(TRAINER + 1)
        ]
        stack.callback(server.stop)
        for link in sockets:
            link.bind((HOST, 0))
        yield Lockstep(sockets, port)


SERVERS = {"rcssserver": on_rcssserver, "serve": on_serve}
