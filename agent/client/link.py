"""One player's socket. The server answers each player from a port of its own.

A player is asyncio's own protocol, and so answers a datagram as it arrives. Through a stream, as
the coach has, every datagram would also pass a queue and wake a task.
"""

import asyncio
import socket
from contextlib import suppress
from typing import Any, Self

from asyncio_dgram import TransportClosed

from evoleven.agent.client.player import ClientPlayer
from evoleven.agent.client.setup import Setup
from evoleven.agent.protocol import events
from evoleven.agent.protocol.orders import BYE
from evoleven.base.errors import EvolevenError

Address = tuple[str, int]

RETRY = 0.25  # seconds between repeats of `init`
ALREADY_IN = b"(error only_init_allowed_on_init_port)"  # the answer to a repeat, from our own port

NO_ROOM = "no_more_player_or_goalie_or_illegal_client_version"
_REFUSALS = {
    "no_more_team": "two other teams are there already",
    NO_ROOM: (
        "a team of that name is there already (choose another name), or the server is older than 18"
    ),
}


class TeamRefused(EvolevenError):
    def __init__(self, team: str, reason: str) -> None:
        super().__init__(f"the server refused the team {team}: {_REFUSALS.get(reason, reason)}")
        self.team, self.reason = team, reason

    def __reduce__(self) -> tuple[object, ...]:
        return TeamRefused, (self.team, self.reason)


async def send(stream: Any, datagram: bytes, to: Address | None) -> None:
    """For an asyncio-dgram stream."""
    # Some systems raise here, or in `recv`, that nobody listened to an earlier datagram.
    with suppress(OSError, TransportClosed):
        if to:
            await stream.send(datagram, to)


def bound_for(server: Address) -> socket.socket:
    """A socket that only this machine can reach, unless the server is on another."""
    bound = socket.socket(type=socket.SOCK_DGRAM)
    bound.bind(("127.0.0.1" if server[0].startswith("127.") else "0.0.0.0", 0))
    return bound


class Link(asyncio.DatagramProtocol):
    """Carries datagrams between a player and their socket."""

    _transport: asyncio.DatagramTransport

    def __init__(self, player: ClientPlayer, setup: Setup, front_door: Address) -> None:
        self.player = player
        self._setup = setup
        self._front_door = front_door
        self._peer: Address | None = None
        self._loop = asyncio.get_running_loop()
        self._deadline: asyncio.TimerHandle | None = None
        self._answered = asyncio.Event()
        self._refusal: Exception | None = None
        # Done when the player has heard that time is over, or their mind has raised an error.
        self.ended: asyncio.Future[Exception | None] = self._loop.create_future()

    async def open(self, bound: socket.socket) -> Self:
        self._transport, _ = await self._loop.create_datagram_endpoint(lambda: self, sock=bound)
        return self

    async def join(self, greeting: bytes, patience: float) -> bool:
        tries = 0  # counted, so that a pause of our own uses up no patience
        while self._peer is None:
            self._refusal = None
            self._answered.clear()
            self._transport.sendto(greeting, self._front_door)
            with suppress(TimeoutError):
                async with asyncio.timeout(RETRY):
                    await self._answered.wait()
            tries += 1
            if self._peer is None and self._refusal:
                raise self._refusal
            if tries * RETRY >= patience:
                break
        return self._peer is not None

    def datagram_received(self, datagram: bytes, sender: Any) -> None:
        player = self.player
        try:
            if sender == self._peer:
                if reply := player.receive(datagram):
                    self._transport.sendto(reply, sender)
                elif player.finished:
                    self._end(None)
                if player.awaits_see or self._deadline:
                    self._keep_deadline()
            elif self._peer is None:
                self._greet(datagram, sender)
            else:
                player.bad_messages += sender != self._front_door
        except Exception as error:
            if self._peer:
                self._end(error)
            else:
                self._refusal = error
                self._answered.set()

    def _greet(self, datagram: bytes, sender: Address) -> None:
        """A server with several addresses may answer from another than the one that we asked."""
        event = events.parse(datagram)
        is_welcome = isinstance(event, events.Admitted) or datagram.startswith(ALREADY_IN)
        if isinstance(event, events.ServerError) and sender[1] == self._front_door[1]:
            if not is_welcome:
                raise TeamRefused(self._setup.name, event.reason)
        elif is_welcome or sender[0] == self._front_door[0]:
            # If the welcome was lost, the first sound `sense_body` shows that we are in.
            self.player.receive(datagram)
            if is_welcome or self.player.time >= 0:
                self._peer = sender
                self._answered.set()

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
        if self._peer:
            self._transport.sendto(BYE, self._peer)
        self._transport.close()
