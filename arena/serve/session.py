"""One peer's conversation with the server, from the welcome to the parting."""

from abc import ABC, abstractmethod

from evoleven.arena.serve.peers import Peer
from evoleven.arena.serve.stadium import Stadium


class Session(ABC):
    """Made from a stranger's greeting, which it may turn down with a Refusal."""

    def __init__(self, stadium: Stadium, peer: Peer) -> None:
        self.stadium = stadium
        self.peer = peer

    @property
    def is_strict(self) -> bool:
        """Whether datagrams must end in a NUL, and come to the peer's own port."""
        return self.peer.version >= 8

    def reply(self, message: str) -> None:
        self.peer.send(message)

    @abstractmethod
    def welcome(self) -> str:
        """The peer has its socket. Returns the line that the server prints."""

    @abstractmethod
    def obey(self, text: str) -> None:
        """May raise a Refusal, which is passed on as an error."""

    @abstractmethod
    def part(self) -> str:
        """The peer has gone. Returns the line that the server prints."""
