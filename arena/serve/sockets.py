"""The server's sockets: the doors at which strangers knock, and one more for each peer."""

import selectors
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from evoleven.arena.engine.state import SENT_OFF
from evoleven.arena.serve import grammar
from evoleven.arena.serve.coaches import CoachSession
from evoleven.arena.serve.grammar import MAX_DATAGRAM, Refusal, Watch
from evoleven.arena.serve.monitors import MonitorSession
from evoleven.arena.serve.options import DEFAULT_PORT
from evoleven.arena.serve.peers import Address, Peer
from evoleven.arena.serve.players import PlayerSession
from evoleven.arena.serve.session import Session
from evoleven.arena.serve.stadium import Stadium
from evoleven.arena.serve.trainer import TrainerSession
from evoleven.base.errors import EvolevenError

Admit = Callable[[Stadium, str], Session]


def _player_or_monitor(stadium: Stadium, text: str) -> Session:
    request = grammar.greeting(text)
    if isinstance(request, Watch):
        return MonitorSession(stadium, request.version)
    return PlayerSession(stadium, request)


class Sockets:
    def __init__(self, stadium: Stadium, tell: Callable[[str], None]) -> None:
        self._stadium = stadium
        self._tell = tell
        self._selector = selectors.DefaultSelector()
        self._sessions: dict[Peer, Session] = {}
        self._refusals: set[str] = set()
        self._options = stadium.options.server
        try:
            self._open_door(self._options.port, _player_or_monitor)
            self._open_staff_door("coach_port", DEFAULT_PORT + 1, TrainerSession.admit)
            self._open_staff_door("olcoach_port", DEFAULT_PORT + 2, CoachSession)
        except EvolevenError:
            self.close()
            raise

    def _bind(self, port: int) -> socket.socket:
        link = socket.socket(type=socket.SOCK_DGRAM)
        try:
            link.bind((self._options.host, port))
        except BaseException:
            link.close()
            raise
        link.setblocking(False)
        return link

    def _open_door(self, port: int, admit: Admit) -> int:
        try:
            door = self._bind(port)
        except (OSError, TypeError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise EvolevenError(
                f"cannot listen on {self._options.host} port {port}: {cause}"
            ) from None
        self._selector.register(door, selectors.EVENT_READ, partial(self._greet, admit))
        return door.getsockname()[1]

    def _open_staff_door(self, option: str, usual: int, admit: Admit) -> None:
        """Where the usual port is taken, or may belong to another server, any free one serves."""
        port = getattr(self._options, option)
        if port is None and self._options.port == DEFAULT_PORT:
            with suppress(EvolevenError):
                self._stadium.settings[option] = self._open_door(usual, admit)
                return
        self._stadium.settings[option] = self._open_door(port or 0, admit)

    def close(self) -> None:
        for key in list(self._selector.get_map().values()):
            key.fileobj.close()  # type: ignore[union-attr]
        self._selector.close()

    def read(self, seconds: float) -> bool:
        """Wait for datagrams, and take one from each socket that has any, so none can hog it."""
        ready = self._selector.select(seconds)
        for key, _ in ready:
            key.data(key.fileobj)
        return bool(ready)

    def _greet(self, admit: Admit, door: socket.socket) -> None:
        try:
            datagram, address = door.recvfrom(MAX_DATAGRAM)
        except OSError:
            return
        for peer, session in self._sessions.items():
            if peer.address == address:
                if session.is_strict:
                    peer.send("(error only_init_allowed_on_init_port)")
                else:
                    self._take(session, datagram)
                return
        try:
            if datagram:
                self._connect(admit(self._stadium, grammar.text_of(datagram)), address)
        except Refusal as refusal:
            reply = f"(error {refusal})"
            with suppress(OSError):
                door.sendto(f"{reply}\0".encode(), address)
            if admit is _player_or_monitor and datagram.startswith(b"(init "):
                self._report_refusal(reply)

    def _report_refusal(self, reply: str) -> None:
        """Each reason once, so that nobody can flood the output."""
        if reply not in self._refusals:
            self._refusals.add(reply)
            self._tell(f"A player was refused: {reply}")

    def _connect(self, session: Session, address: Address) -> None:
        try:
            link = self._bind(0)
            link.connect(address)
        except OSError:
            raise Refusal("connection_failed") from None
        peer = session.peer
        self._hang_up(peer)
        peer.link, peer.address, peer.lost = link, address, False
        peer.done = True  # it has not been asked to think in this cycle
        self._sessions[peer] = session
        self._selector.register(link, selectors.EVENT_READ, partial(self._listen, session))
        self._tell(session.welcome())

    def _listen(self, session: Session, link: socket.socket) -> None:
        try:
            datagram = link.recv(MAX_DATAGRAM)
        except ConnectionError:
            self._drop(session.peer)
        except OSError:
            pass
        else:
            self._take(session, datagram)

    def _take(self, session: Session, datagram: bytes) -> None:
        if not datagram:
            return
        if datagram[-1] and session.is_strict:
            session.reply("(warning message_not_null_terminated)")
        try:
            session.obey(grammar.text_of(datagram))
        except Refusal as refusal:
            session.reply(f"(error {refusal})")
        if session.peer.lost:
            self._drop(session.peer)

    def _hang_up(self, peer: Peer) -> None:
        if peer.link:
            self._selector.unregister(peer.link)
            peer.link.close()
            peer.link = None

    def _drop(self, peer: Peer) -> None:
        peer.lost = True
        self._hang_up(peer)
        self._tell(self._sessions.pop(peer).part())

    def drop_departed(self) -> None:
        """Those who cannot be reached, and those who were sent off."""
        cards = self._stadium.players["cards"].tolist()
        for client in self._stadium.clients.values():
            client.lost |= cards[client.index] >= SENT_OFF
        for peer in [peer for peer in self._sessions if peer.lost]:
            self._drop(peer)
