"""A player as the server knows them, apart from what the engine holds."""

import socket
from dataclasses import dataclass, field

from evoleven.agent.rules.pitch import LEFT, RIGHT, TEAM_SIZE
from evoleven.arena.engine.state import LONG_AGO

LETTERS = {LEFT: "l", RIGHT: "r"}

Address = tuple[str, int]


@dataclass(eq=False)
class Client:
    """It outlives its connection, so that a player who reconnects finds things as they were."""

    index: int
    team: str
    version: int
    goalie: bool
    link: socket.socket | None = None
    address: Address | None = None
    lost: bool = False  # the system has said that nobody listens at `address`
    done: bool = False

    says: int = 0
    attention: "Client | None" = None
    attention_changes: int = 0
    # The sides that it hears in full, and those whose unheard messages it is told of
    complete_ears: set[int] = field(default_factory=lambda: {LEFT, RIGHT})
    partial_ears: set[int] = field(default_factory=set)

    focus_distance: float = 0.0
    focus_angle: float = 0.0
    focus_changes: int = 0
    arm_target: complex = 0j
    pointed_at: int = LONG_AGO
    points: int = 0

    def __post_init__(self) -> None:
        self.side = LEFT if self.index < TEAM_SIZE else RIGHT
        self.number = self.index % TEAM_SIZE + 1

    def send(self, message: str | bytes) -> None:
        if self.link:
            try:
                self.link.send((message.encode() if isinstance(message, str) else message) + b"\0")
            except ConnectionError:
                self.lost = True
            except OSError:
                pass  # a full buffer loses a datagram, as a network may
