"""The server's sockets: one that strangers greet, and one more for each player."""

import selectors
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from evoleven.arena.serve import grammar
from evoleven.arena.serve.client import Address, Client
from evoleven.arena.serve.commands import Commands
from evoleven.arena.serve.controls import Control
from evoleven.arena.serve.grammar import MAX_DATAGRAM, Refusal
from evoleven.arena.serve.options import DEFAULT_PORT
from evoleven.arena.serve.stadium import SENT_OFF, Stadium
from evoleven.base.errors import EvolevenError


class Sockets:
    def __init__(self, stadium: Stadium, tell: Callable[[str], None]) -> None:
        self._stadium = stadium
        self._tell = tell
        self._selector = selectors.DefaultSelector()
        self._options = options = stadium.options.server
        try:
            self._main = self._bind(options.port)
        except (OSError, TypeError, ValueError) as error:
            self.close()
            cause = getattr(error, "strerror", error)
            raise EvolevenError(
                f"cannot listen on {options.host} port {options.port}: {cause}"
            ) from None
        self._selector.register(self._main, selectors.EVENT_READ, self._greet)
        usual = options.port == DEFAULT_PORT
        self._turn_away("trainer", options.coach_port or (usual and DEFAULT_PORT + 1))
        self._turn_away("coach", options.olcoach_port or (usual and DEFAULT_PORT + 2))

    def _bind(self, port: int) -> socket.socket:
        link = socket.socket(type=socket.SOCK_DGRAM)
        try:
            link.bind((self._options.host, port))
        except BaseException:
            link.close()
            raise
        link.setblocking(False)
        return link

    def _turn_away(self, role: str, port: int) -> None:
        """A courtesy, so a busy port is no reason to stop."""

        def refuse(link: socket.socket) -> None:
            with suppress(OSError):
                link.sendto(f"(error unsupported_{role})\0".encode(), link.recvfrom(1)[1])

        if port:
            with suppress(OSError):
                self._selector.register(self._bind(port), selectors.EVENT_READ, refuse)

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

    def _greet(self, main: socket.socket) -> None:
        try:
            datagram, address = main.recvfrom(MAX_DATAGRAM)
        except OSError:
            return
        for client in self._stadium.connected:
            if client.address == address:
                client.send("(error only_init_allowed_on_init_port)")
                return
        try:
            if datagram:
                self._admit(
                    self._stadium.seat(grammar.greeting(grammar.text_of(datagram))), address
                )
        except Refusal as refusal:
            with suppress(OSError):
                main.sendto(f"(error {refusal})\0".encode(), address)

    def _admit(self, client: Client, address: Address) -> None:
        try:
            link = self._bind(0)
            link.connect(address)
        except OSError:
            raise Refusal("connection_failed") from None
        self._hang_up(client)
        client.link, client.address, client.lost = link, address, False
        client.done = True  # it has not been asked to think in this cycle
        listener = partial(self._listen, client, Commands(self._stadium, client))
        self._selector.register(link, selectors.EVENT_READ, listener)
        if client.index in self._stadium.clients:
            self._tell(f"A player ({client.team} {client.number}) reconnected.")
        else:
            self._tell(
                f"A new (v{client.version}) player ({client.team} {client.number}) connected."
            )
        self._stadium.welcome(client)

    def _listen(self, client: Client, commands: Commands, link: socket.socket) -> None:
        try:
            datagram = link.recv(MAX_DATAGRAM)
        except ConnectionError:
            client.lost = True
        except OSError:
            return
        else:
            if datagram:
                commands.obey(datagram)
        if client.lost:
            self._drop(client)

    def _hang_up(self, client: Client) -> None:
        if client.link:
            self._selector.unregister(client.link)
            client.link.close()
            client.link = None

    def _drop(self, client: Client) -> None:
        self._hang_up(client)
        self._stadium.control(Control.LEAVE, client.index)
        self._tell(f"A player disconnected : ({client.team} {client.number})")

    def drop_departed(self) -> None:
        """Those who cannot be reached, and those who were sent off."""
        cards = self._stadium.cards.tolist()
        for client in self._stadium.connected:
            if client.lost or cards[client.index] >= SENT_OFF:
                self._drop(client)
