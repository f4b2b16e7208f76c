"""One player's socket. The server answers each player from a port of its own."""

import asyncio
from contextlib import suppress
from typing import Any

from evoleven.agent.client.player import Player
from evoleven.agent.client.setup import Setup
from evoleven.agent.protocol import events
from evoleven.agent.protocol.orders import BYE, init_text
from evoleven.base.errors import EvolevenError

Address = tuple[str, int]

RETRY = 0.25  # seconds between repeats of `init`

_REFUSALS = {
    "no_more_team": "two other teams are there already",
    "no_more_player_or_goalie_or_illegal_client_version": (
        "a team of that name is there already (choose another name), or the server is older than 18"
    ),
}


class Link(asyncio.DatagramProtocol):
    """Joins through an asyncio-dgram stream, then answers straight from its transport.

    Waking a task for each of a game's 180,000 datagrams would add a third to the team's CPU time.
    """

    def __init__(self, player: Player, setup: Setup, stream: Any, front_door: Address) -> None:
        self.player = player
        self._setup = setup
        self._stream = stream
        self._transport = stream._transport
        self._front_door = front_door
        self._peer: Address | None = None
        self._loop = asyncio.get_running_loop()
        self._deadline: asyncio.TimerHandle | None = None
        # Done when the player has heard that time is over, or their mind has raised an error.
        self.ended: asyncio.Future[Exception | None] = self._loop.create_future()

    async def join(self, goalie: bool, patience: float) -> bool:
        tries = 0  # counted, so that a pause of our own uses up no patience
        while self._peer is None:
            try:
                async with asyncio.timeout(RETRY):
                    await self._knock(goalie)
            except TimeoutError:
                tries += 1
                if self._peer is None and tries * RETRY >= patience:
                    return False
        self._transport.set_protocol(self)
        while not self._stream._recvq.empty():
            self.datagram_received(*self._stream._recvq.get_nowait())
        return True

    async def _knock(self, goalie: bool) -> None:
        # Some systems raise here, or in `recv`, that nobody listened to an earlier try.
        with suppress(OSError):
            await self._stream.send(init_text(self._setup.name, goalie), self._front_door)
        while self._peer is None:
            with suppress(OSError):
                self._greet(*await self._stream.recv())

    def _greet(self, datagram: bytes, sender: Address) -> None:
        event = events.parse(datagram)
        if isinstance(event, events.ServerError) and sender == self._front_door:
            self.player.handle(event)
            if self.player.server_errors:
                reason = _REFUSALS.get(event.reason, event.reason)
                raise EvolevenError(f"the server refused the team {self._setup.name}: {reason}")
        elif isinstance(event, events.Admitted) or sender[0] == self._front_door[0]:
            # If the welcome was lost, the first sound `sense_body` shows that we are in.
            self.player.receive(datagram)
            if isinstance(event, events.Admitted) or self.player.time >= 0:
                self._peer = sender

    def datagram_received(self, datagram: bytes, sender: Any) -> None:
        player = self.player
        if sender != self._peer:
            player.bad_messages += sender != self._front_door
            return
        try:
            reply = player.receive(datagram)
        except Exception as error:
            self._end(error)
            return
        if reply:
            self._transport.sendto(reply, sender)
        elif player.finished:
            self._end(None)
        if player.awaits_see or self._deadline:
            self._keep_deadline()

    def _keep_deadline(self) -> None:
        if not self.player.awaits_see and self._deadline:
            self._deadline.cancel()
            self._deadline = None
        elif not self._deadline:
            self._deadline = self._loop.call_later(self._setup.see_patience, self._act_unseeing)

    def _act_unseeing(self) -> None:
        self._deadline = None
        try:
            if reply := self.player.act_now():
                self._transport.sendto(reply, self._peer)
        except Exception as error:
            self._end(error)

    def _end(self, error: Exception | None) -> None:
        if not self.ended.done():
            self.ended.set_result(error)

    def leave(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        if self._peer and not self._transport.is_closing():
            self._transport.sendto(BYE, self._peer)
        self._stream.close()
