"""A whole team's game: joining the server, and one watchdog."""

import asyncio
import socket
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

import asyncio_dgram

from evoleven.agent.client.coach import ClientCoach
from evoleven.agent.client.link import NO_ROOM, Address, Link, TeamRefused, bound_for
from evoleven.agent.client.minds import new_minds
from evoleven.agent.client.player import ClientPlayer
from evoleven.agent.client.rejoining import rejoin, score_if_gone
from evoleven.agent.client.report import TeamReport, report_on
from evoleven.agent.client.setup import Setup
from evoleven.agent.protocol.orders import checked_name, init_text, wire_name
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.team.team import Team
from evoleven.base.errors import EvolevenError

TICK = 0.25  # seconds between the watchdog's looks
SILENCE = 5.0  # seconds without a cycle, after which the server is taken to be gone
_LAST_WORDS = 1.0  # seconds for the rest to hear that time is over, once one player has


async def _resolve(host: str, port: int) -> Address:
    if not 0 < port < 2**16:
        raise EvolevenError(f"the port must be from 1 to 65535, not {port}")
    try:
        # rcssserver speaks IPv4 only, while `localhost` often means IPv6 first.
        return await asyncio.to_thread(socket.gethostbyname, host), port
    except (OSError, UnicodeError):
        raise EvolevenError(f"cannot find the host {host!r}") from None


def _cycles_felt(links: Sequence[Link]) -> int:
    return sum(link.player.cycles_felt for link in links)


async def _join(
    links: Sequence[Link], coach: ClientCoach | None, name: str, patience: float, silence: float
) -> bool:
    """One at a time, because the server numbers players as they arrive."""
    for link in links:
        first = link is links[0]
        if not await link.join(init_text(name, goalie=first), patience if first else silence):
            return False
        # The last player starts the count to the kick-off, so all else is done before.
        if coach and link in links[-2:] and links[0].player.time <= 0:
            await coach.assign(range(2, link.player.number + 1))
    return True


async def _come_back(
    links: Sequence[Link], server: Address, refusal: TeamRefused, silence: float
) -> bool:
    """Our goalie's place is taken: by ourselves before a crash, or else by another team."""
    with closing(await asyncio_dgram.from_socket(bound_for(server))) as stream:
        goals = await score_if_gone(stream, server, refusal.team)
    if goals is None:
        raise refusal
    for link in links:
        link.player.game.goals = dict(goals)
    return await rejoin(links, refusal.team, silence)


async def _watch(links: Sequence[Link], silence: float) -> None:
    """Return when the game is over or the server has gone quiet."""
    # Looks are counted instead of seconds, so that a pause of our own is not held against it.
    quiet_looks, cycles = 0, 0
    ends = [link.ended for link in links]
    while quiet_looks < silence / TICK:
        ended, _ = await asyncio.wait(ends, timeout=TICK, return_when=asyncio.FIRST_COMPLETED)
        for end in ended:
            if error := end.result():
                raise error
        if ended:
            await asyncio.wait(ends, timeout=_LAST_WORDS)
            return
        before, cycles = cycles, _cycles_felt(links)
        quiet_looks = quiet_looks + 1 if cycles == before else 0


async def play_team(
    team: Team,
    host: str = "127.0.0.1",
    port: int = 6000,
    *,
    name: str | None = None,
    on_ready: Callable[[], object] | None = None,
    patience: float = 10.0,
    silence: float = SILENCE,
    sockets: Sequence[socket.socket] | None = None,
) -> TeamReport:
    """Play until time is over, or the server has been silent for `silence` seconds.

    `on_ready` is called once all eleven are in. `patience` is how many seconds to wait for a server
    that has yet to start. `sockets` are bound ones for the players and then the coach, and are
    closed at the end.
    """
    links: list[Link] = []
    coach = None
    try:
        setup = Setup(wire_name(team.name) if name is None else checked_name(name))
        server = await _resolve(host, port)
        for index, mind in enumerate(new_minds(team)):
            link = Link(ClientPlayer(index + 1, setup, mind), setup, server)
            links.append(await link.open(sockets[index] if sockets else bound_for(server)))
        if team.tactics:
            bound = sockets[TEAM_SIZE] if sockets else bound_for(server)
            stream = await asyncio_dgram.from_socket(bound)
            coach = ClientCoach(
                setup, stream, server, team.formation.roles, partial(_cycles_felt, links)
            )
        try:
            answered = await _join(links, coach, setup.name, patience, silence)
        except TeamRefused as refusal:
            if refusal.reason != NO_ROOM or setup.side:
                raise
            answered = await _come_back(links, server, refusal, silence)
        if not answered:
            raise EvolevenError(f"no answer from a server at {host}:{port}; is it running?")
        if coach:
            await coach.leave()
        if on_ready:
            on_ready()
        await _watch(links, silence)
        if coach and coach.failure:
            links[0].player.server_errors[coach.failure] += 1
        return report_on(setup, [link.player for link in links])
    finally:
        for link in links:
            link.leave()
        if coach:
            await coach.close()
        for unused in (sockets or ())[len(links) + bool(coach) :]:
            unused.close()
        await asyncio.sleep(0)  # transports close in the loop's next turn
