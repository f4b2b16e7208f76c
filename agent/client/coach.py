"""An expert team's coach, who gives out player types before the kick-off and then leaves."""

import asyncio
from contextlib import suppress
from typing import Any

from agent.client.link import RETRY, Address
from agent.client.setup import Setup
from agent.expert.scouting import kind_of_rank
from agent.protocol.orders import BYE, coach_init_text, substitution_text

_TRIES = 3


class Coach:
    """Where the server takes no coach, it assigns the types itself and the team plays on."""

    def __init__(self, setup: Setup, stream: Any) -> None:
        self._setup, self._stream = setup, stream
        self._peer: Address | None = None

    async def join(self, host: str) -> None:
        """Call once a player is in, since the server then says where coaches join."""
        for _ in range(_TRIES):
            with suppress(TimeoutError, OSError):
                async with asyncio.timeout(RETRY):
                    while not self._setup.is_complete:
                        await asyncio.sleep(0.002)
                    if self._setup.coach_port:
                        door = host, self._setup.coach_port
                        await self._stream.send(coach_init_text(self._setup.name), door)
                        reply, sender = await self._stream.recv()
                        self._peer = sender if reply.startswith(b"(init ") else None
                    return

    async def substitute(self, number: int, rank: int) -> None:
        if self._peer and rank >= 0:
            kinds: Any = self._setup.kinds()
            text = substitution_text(number, kind_of_rank(self._setup.server, kinds, rank))
            await self._stream.send(text, self._peer)

    async def leave(self) -> None:
        if self._peer:
            await self._stream.send(BYE, self._peer)
        self._stream.close()
