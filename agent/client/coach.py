"""An expert team's coach, who gives out player types before the kick-off and then leaves."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from evoleven.agent.client.link import RETRY, Address
from evoleven.agent.client.setup import Setup
from evoleven.agent.expert.scouting import kind_of_rank, rank_of
from evoleven.agent.protocol.orders import BYE, coach_init_text, substitution_text

_TRIES = 8


class Coach:
    """If the coach fails, the server assigns the types, and `failure` says why."""

    def __init__(self, setup: Setup, stream: Any, server: Address, roles: Sequence[int]) -> None:
        self._setup, self._stream, self._server, self._roles = setup, stream, server, roles
        self._peer: Address | None = None
        self._gone = False
        self.failure = ""

    async def welcome(self, number: int) -> None:
        """Call as each player gets in, since the kick-off may soon follow the last."""
        if self._gone or self.failure:
            return
        if self._peer is None:
            await self._join()
        if self._peer and (rank := rank_of(self._roles, number)) >= 0:
            kinds: Any = self._setup.kinds()
            text = substitution_text(number, kind_of_rank(self._setup.server, kinds, rank))
            if not await self._ask(text, self._peer, b"(ok change_player_type %d " % number):
                self.failure = "coach_could_not_change_player_types"

    async def _join(self) -> None:
        setup, (host, port) = self._setup, self._server
        with suppress(TimeoutError):
            async with asyncio.timeout(_TRIES * RETRY):
                while not setup.is_complete:
                    await asyncio.sleep(0.002)
        if setup.is_complete and not setup.port("olcoach_port"):
            await self.leave()  # this server takes no coach
            return
        # Behind a forwarded port, the coaches' port that the server names may be another's.
        if setup.is_complete and setup.port("port") == port:
            door = host, setup.port("olcoach_port")
            self._peer = await self._ask(coach_init_text(setup.name), door, b"(init ")
        if self._peer is None:
            self.failure = "coach_could_not_join"

    async def _ask(self, text: bytes, to: Address, wanted: bytes) -> Address | None:
        """Who gave the wanted answer, if anyone did."""
        for _ in range(_TRIES):
            with suppress(TimeoutError, OSError):
                async with asyncio.timeout(RETRY):
                    await self._stream.send(text, to)
                    while True:
                        reply, sender = await self._stream.recv()
                        if sender[0] == to[0] and reply.startswith(wanted):
                            return sender
                        if sender[0] == to[0] and reply.startswith((b"(error", b"(warning")):
                            return None
        return None

    async def leave(self) -> None:
        if not self._gone:
            self._gone = True
            with suppress(OSError):
                if self._peer:
                    await self._stream.send(BYE, self._peer)
            self._stream.close()
