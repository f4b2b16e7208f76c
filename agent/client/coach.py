"""An expert team's coach, who gives out player types before the kick-off and then leaves.

rcssserver crashes if it writes several messages to a coach whose socket has closed. So the socket
stays open for as long as the team plays, and whatever still arrives is answered with `(bye)`.

Any datagram may be lost or late, and the server refuses the repeat of a request that it has
granted. So a refusal proves nothing: the coach repeats each request until it is seen to be met.
"""

import asyncio
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from asyncio_dgram import TransportClosed

from evoleven.agent.client.link import ALREADY_IN, Address, send
from evoleven.agent.client.setup import Setup
from evoleven.agent.client.thinking import compiled_kind_of_rank
from evoleven.agent.protocol.orders import BYE, coach_init_text, substitution_text
from evoleven.agent.team.scouting import rank_of

_RETRY = 0.1  # seconds; the kick-off may follow soon after the last player
_TRIES = 10  # while the server runs
_PAUSE_TRIES = 50  # while it stands still

# What comes only from the port that the server has opened for us.
_FROM_OUR_PORT = (b"(init ", b"(server_param ", b"(change_player_type ", ALREADY_IN)
_GRANTED = re.compile(rb"\(ok change_player_type (\d{1,2}) ")


class ClientCoach:
    """`pulse` gives a number that changes for as long as the server is running."""

    def __init__(
        self,
        setup: Setup,
        stream: Any,
        server: Address,
        roles: Sequence[int],
        pulse: Callable[[], int],
    ) -> None:
        self._setup, self._stream, self._server, self._roles = setup, stream, server, roles
        self._pulse = pulse
        self._peer: Address | None = None
        self._wanted: dict[int, int] = {}  # types by number
        self._granted: set[int] = set()
        self._refused = False
        self._gone = False
        self._heard = asyncio.Event()
        self._listening = asyncio.create_task(self._listen())

    @property
    def failure(self) -> str:
        """Why the server, and not the coach, assigned the types. Empty if all went well."""
        if not self._unmet():
            return ""
        return "coach_could_not_change_player_types" if self._peer else "coach_could_not_join"

    async def assign(self, numbers: Iterable[int]) -> None:
        """Give these players their types. They must have joined."""
        setup, (host, port) = self._setup, self._server
        door = host, setup.port("olcoach_port")
        if not door[1]:
            return
        kinds = setup.kinds()
        for number in numbers:
            if kind := compiled_kind_of_rank(setup.server, kinds, rank_of(self._roles, number)):
                self._wanted[number] = kind
        # Behind a forwarded port, the coaches' port that the server names may be another's.
        if setup.port("port") == port:
            init = coach_init_text(setup.name)
            await self._repeat(lambda: [] if self._peer or self._refused else [init], door)
        if self._peer:
            await self._repeat(self._unmet, self._peer)

    def _unmet(self) -> list[bytes]:
        return [
            substitution_text(number, kind)
            for number, kind in self._wanted.items()
            if number not in self._granted and self._setup.type_id(number) != kind
        ]

    async def _repeat(self, unmet: Callable[[], list[bytes]], to: Address) -> None:
        tries = paused = 0
        while unmet() and tries < _TRIES and paused < _PAUSE_TRIES:
            before = self._pulse()
            for request in () if paused else unmet():
                await send(self._stream, request, to)
            with suppress(TimeoutError):
                async with asyncio.timeout(_RETRY):
                    while unmet():
                        self._heard.clear()
                        await self._heard.wait()
            tries, paused = (tries, paused + 1) if self._pulse() == before else (tries + 1, 0)

    async def _listen(self) -> None:
        with suppress(TransportClosed):
            while True:
                with suppress(OSError):
                    self._hear(*await self._stream.recv())
                    if self._gone:
                        await self.leave()

    def _hear(self, datagram: bytes, sender: Address) -> None:
        """A server with several addresses may answer from another than the one that we asked."""
        if sender[1] == self._setup.port("olcoach_port"):
            self._refused = True
        elif self._peer is None and datagram.startswith(_FROM_OUR_PORT):
            self._peer = sender
        elif sender == self._peer and (granted := _GRANTED.match(datagram)):
            self._granted.add(int(granted[1]))
        self._heard.set()

    async def leave(self) -> None:
        self._gone = True
        await send(self._stream, BYE, self._peer)

    async def close(self) -> None:
        self._listening.cancel()
        await self.leave()
        self._stream.close()
