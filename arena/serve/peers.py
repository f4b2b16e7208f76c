"""Those who talk to the server, each through a socket of their own."""

import socket
from dataclasses import dataclass, field
from typing import Any

from evoleven.agent.rules.pitch import LEFT, RIGHT, TEAM_SIZE
from evoleven.arena.engine.actions import Leg
from evoleven.arena.engine.state import NO_ONE

LETTERS = {LEFT: "l", RIGHT: "r"}
VERSIONS = range(7, 20)

Address = tuple[str, int]


@dataclass(eq=False, kw_only=True)
class Peer:
    version: int
    link: socket.socket | None = None
    address: Address | None = None
    lost: bool = False  # it has said goodbye, or the system says that nobody listens at `address`
    done: bool = False

    def send(self, message: str) -> None:
        self.send_bytes(f"{message}\0".encode("latin-1"))

    def send_bytes(self, datagram: bytes | memoryview) -> None:
        if self.link:
            try:
                self.link.send(datagram)
            except ConnectionError:
                self.lost = True
            except OSError:
                pass  # a full buffer loses a datagram, as a network may


@dataclass(eq=False, kw_only=True)
class Client(Peer):
    """A player. It outlives its connection, so that one who reconnects finds all as it was."""

    index: int
    team: str
    goalie: bool
    head: Any  # its Head
    heeded: int = NO_ONE  # as in the Head, which Python reads far more slowly
    # The sides that it hears in full, and those whose unheard messages it is told of
    complete_ears: set[int] = field(default_factory=lambda: {LEFT, RIGHT})
    partial_ears: set[int] = field(default_factory=set)
    languages: range = range(1)  # the versions of the coach's language that it knows
    legs: dict[str, Leg] = field(default_factory=dict)  # that are to dash at the next step

    def __post_init__(self) -> None:
        self.side = LEFT if self.index < TEAM_SIZE else RIGHT
        self.number = self.index % TEAM_SIZE + 1

    @property
    def label(self) -> str:
        return f'(p "{self.team}" {self.number}{" goalie" * self.goalie})'

    @property
    def languages_known(self) -> str:
        return f"{self.languages.start} {self.languages.stop - 1}"


@dataclass(eq=False, kw_only=True)
class Coach(Peer):
    """A team's coach or, with the side NOBODY, the trainer."""

    side: int
    watching: bool = False
    listening: bool = True

    def tell_languages(self, client: Client) -> None:
        if self.version >= 8:
            self.send(f"(clang (ver {client.label} {client.languages_known}))")
