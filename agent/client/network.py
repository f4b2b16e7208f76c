"""The sockets: joining a server, relaying each player's datagrams, and one watchdog."""

import asyncio
import socket
import sys
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import asyncio_dgram

from agent.client.minds import PlainTeam, new_minds
from agent.client.player import Player
from agent.client.report import TeamReport, report_on
from agent.client.setup import Setup
from agent.pitch import TEAM_SIZE
from agent.protocol import events
from agent.protocol.orders import BYE, checked_name, init_text, wire_name
from agent.team import Team
from evoleven_base.errors import EvolevenError

Address = tuple[str, int]
Result = TypeVar("Result")

TICK = 0.25  # seconds between repeats of `init`, and between the watchdog's looks
SILENCE = 5.0  # seconds without a cycle, after which the server is taken to be gone
_LAST_WORDS = 1.0  # seconds for the rest to hear that time is over, once one player has

_REFUSALS = {
    "no_more_team": "two other teams are there already",
    "no_more_player_or_goalie_or_illegal_client_version": (
        "a team of that name is there already (choose another name), or the server is older than 18"
    ),
}


def run(coroutine: Coroutine[Any, Any, Result]) -> Result:
    """As asyncio.run, on the fastest event loop that this system has."""
    if sys.platform == "win32":
        return asyncio.run(coroutine)
    import uvloop

    return uvloop.run(coroutine)


class _Link:
    """A player and their socket. The server answers each player from a port of its own."""

    def __init__(self, player: Player, setup: Setup, stream: Any, front_door: Address) -> None:
        self.player = player
        self._setup = setup
        self._stream = stream
        self._front_door = front_door
        self._peer: Address | None = None

    async def join(self, goalie: bool, patience: float) -> bool:
        for _ in range(max(round(patience / TICK), 1)):
            # Some systems report here that nobody listened to the last try.
            with suppress(TimeoutError, ConnectionError):
                await self._stream.send(init_text(self._setup.name, goalie), self._front_door)
                async with asyncio.timeout(TICK):
                    while self._peer is None:
                        await self._greet(*await self._stream.recv())
                return True
        return False

    async def _greet(self, datagram: bytes, sender: Address) -> None:
        event = events.parse(datagram)
        if isinstance(event, events.ServerError) and sender == self._front_door:
            self.player.handle(event)
            if self.player.server_errors:
                reason = _REFUSALS.get(event.reason, event.reason)
                raise EvolevenError(f"the server refused the team {self._setup.name}: {reason}")
        elif isinstance(event, events.Admitted) or sender[0] == self._front_door[0]:
            # If the welcome was lost, the first sound `sense_body` shows that we are in.
            reply = self.player.receive(datagram)
            if isinstance(event, events.Admitted) or self.player.time >= 0:
                self._peer = sender
                if reply:
                    await self._stream.send(reply, sender)

    async def relay(self) -> None:
        player, stream, peer = self.player, self._stream, self._peer
        while not player.finished:
            try:
                if player.awaits_see:
                    datagram, sender = await self._receive_soon()
                else:
                    datagram, sender = await stream.recv()
                if sender == peer:
                    reply = player.receive(datagram)
                else:
                    player.bad_messages += sender != self._front_door
                    continue
            except TimeoutError:
                reply = player.act_now()
            except OSError:
                continue  # the report of an earlier datagram's loss; the watchdog judges silence
            if reply:
                with suppress(OSError):
                    await stream.send(reply, peer)

    async def _receive_soon(self) -> tuple[bytes, Address]:
        async with asyncio.timeout(self._setup.see_patience):
            return await self._stream.recv()

    async def leave(self) -> None:
        if self._peer:
            with suppress(OSError):
                await self._stream.send(BYE, self._peer)
        self._stream.close()


async def _resolve(host: str, port: int) -> Address:
    if not 0 < port < 2**16:
        raise EvolevenError(f"the port must be from 1 to 65535, not {port}")
    try:
        # rcssserver speaks IPv4 only, while `localhost` often means IPv6 first.
        return await asyncio.to_thread(socket.gethostbyname, host), port
    except (OSError, UnicodeError):
        raise EvolevenError(f"cannot find the host {host!r}") from None


async def _open(server: Address, given: socket.socket | None) -> Any:
    if given:
        return await asyncio_dgram.from_socket(given)
    return await asyncio_dgram.bind(("127.0.0.1" if server[0].startswith("127.") else "0.0.0.0", 0))


async def _watch(players: Sequence[Player], relays: Sequence[asyncio.Task[None]]) -> None:
    """Return when the game is over or the server has gone quiet."""
    # Looks are counted instead of seconds, so that a pause of our own is not held against it.
    quiet_looks, cycles = 0, 0
    while quiet_looks < SILENCE / TICK:
        ended, _ = await asyncio.wait(relays, timeout=TICK, return_when=asyncio.FIRST_COMPLETED)
        for relay in ended:
            relay.result()
        if ended:
            await asyncio.wait(relays, timeout=_LAST_WORDS)
            return
        before, cycles = cycles, sum(player.cycles_felt for player in players)
        quiet_looks = quiet_looks + 1 if cycles == before else 0


async def play_team(
    team: Team | PlainTeam,
    host: str = "127.0.0.1",
    port: int = 6000,
    *,
    name: str | None = None,
    on_ready: Callable[[], object] | None = None,
    patience: float = 10.0,
    sockets: Sequence[socket.socket] | None = None,
) -> TeamReport:
    """Play until time is over or the server falls silent.

    `on_ready` is called once all eleven are in. `patience` is how many seconds to wait for a server
    that has yet to start. `sockets` are eleven bound ones to use, and are closed at the end.
    """
    links: list[_Link] = []
    relays: list[asyncio.Task[None]] = []
    try:
        setup = Setup(wire_name(team.name) if name is None else checked_name(name))
        server = await _resolve(host, port)
        for index, mind in enumerate(new_minds(team)):
            stream = await _open(server, sockets[index] if sockets else None)
            links.append(_Link(Player(index + 1, setup, mind), setup, stream, server))
        # One at a time, because the server numbers players as they arrive.
        for link in links:
            if not await link.join(goalie=not relays, patience=SILENCE if relays else patience):
                raise EvolevenError(f"no answer from a server at {host}:{port}; is it running?")
            relays.append(asyncio.create_task(link.relay()))
        if on_ready:
            on_ready()
        players = [link.player for link in links]
        await _watch(players, relays)
        return report_on(setup, players)
    finally:
        for relay in relays:
            relay.cancel()
        for link in links:
            await link.leave()
        for unused in (sockets or ())[len(links) : TEAM_SIZE]:
            unused.close()
        await asyncio.gather(*relays, return_exceptions=True)
