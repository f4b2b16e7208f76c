"""One player's socket. The server answers each player from a port of its own."""

import asyncio
from contextlib import suppress
from typing import Any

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
    # Some systems raise here, or in `recv`, that nobody listened to an earlier datagram.
    with suppress(OSError, TransportClosed):
        if to:
            await stream.send(datagram, to)


class Link:
    """Carries datagrams between a player and their asyncio-dgram stream."""

    def __init__(
        self, player: ClientPlayer, setup: Setup, stream: Any, front_door: Address
    ) -> None:
        self.player = player
        self._setup = setup
        self._stream = stream
        self._front_door = front_door
        self._peer: Address | None = None
        self._loop = asyncio.get_running_loop()
        self._deadline: asyncio.TimerHandle | None = None
        self._playing: asyncio.Task[None] | None = None
        self._acting: asyncio.Task[None] | None = None
        # Done when the player has heard that time is over, or their mind has raised an error.
        self.ended: asyncio.Future[Exception | None] = self._loop.create_future()

    async def join(self, greeting: bytes, patience: float) -> bool:
        tries = 0  # counted, so that a pause of our own uses up no patience
        while self._peer is None:
            try:
                async with asyncio.timeout(RETRY):
                    await self._knock(greeting)
            except TimeoutError:
                tries += 1
                if self._peer is None and tries * RETRY >= patience:
                    return False
        self._playing = asyncio.create_task(self._play())
        return True

    async def _knock(self, greeting: bytes) -> None:
        await send(self._stream, greeting, self._front_door)
        while self._peer is None:
            with suppress(OSError):
                self._greet(*await self._stream.recv())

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

    async def _play(self) -> None:
        player, stream = self.player, self._stream
        while True:
            try:
                datagram, sender = await stream.recv()
                if sender != self._peer:
                    player.bad_messages += sender != self._front_door
                elif reply := self._reply_to(datagram):
                    await stream.send(reply, sender)
            except OSError:
                continue
            except TransportClosed:
                return

    def _reply_to(self, datagram: bytes) -> bytes:
        player = self.player
        try:
            reply = player.receive(datagram)
        except Exception as error:
            self._end(error)
            return b""
        if not reply and player.finished:
            self._end(None)
        if player.awaits_see or self._deadline:
            self._keep_deadline()
        return reply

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
                self._acting = asyncio.create_task(send(self._stream, reply, self._peer))
        except Exception as error:
            self._end(error)

    def _end(self, error: Exception | None) -> None:
        if not self.ended.done():
            self.ended.set_result(error)

    async def leave(self) -> None:
        for pending in self._deadline, self._playing, self._acting:
            if pending:
                pending.cancel()
        await send(self._stream, BYE, self._peer)
        self._stream.close()
