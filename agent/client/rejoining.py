"""Taking the team's places again after a crash.

A server keeps a player's place for a `reconnect`, but would hand over a living player's just as
readily. So we first look at the pitch as a monitor does, to see that the team is really gone.
rcssserver may never notice that players on its own host have died, and goes on showing them. Ours
turn their necks in every cycle, so then the sign is that the counts of those turns stand still.
"""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from evoleven.agent.client.link import Address, Link, TeamRefused, send
from evoleven.agent.protocol.orders import init_text, reconnect_text
from evoleven.agent.rules.pitch import LEFT, RIGHT, TEAM_SIZE

_NOTICED_WITHIN = 3.0  # seconds, in which a server finds that nobody listens any more
_STILL_CYCLES = 20  # in a row, in which no neck of a dead team has turned
_TEAMS = re.compile(rb"\(show \d+ \(pm \d+\) \(tm (\S+) (\S+) (\d{1,6}) (\d{1,6})[ )]")
_PLAYER = re.compile(rb"\(\(([lr]) \d+\) \d+ (0x[0-9a-f]{1,8}|0) .*?\(c(?: \d+){5} (\d{1,9})")


async def score_if_gone(stream: Any, server: Address, name: str) -> dict[int, int] | None:
    """Each side's goals, if the server has a team of that name with nobody alive."""
    monitor_port, still_cycles = None, 0
    last_turns: list[int] = []
    await send(stream, b"(dispinit version 4)\0", server)
    try:
        with suppress(TimeoutError, OSError):
            async with asyncio.timeout(_NOTICED_WITHIN):
                while True:
                    show, sender = await stream.recv()
                    if teams := _TEAMS.match(show):
                        monitor_port = sender
                        side = {teams[1]: b"l", teams[2]: b"r"}.get(name.encode())
                        ours = [rest for each, *rest in _PLAYER.findall(show) if each == side]
                        turns = [int(count) for state, count in ours if int(state, 16) & 1]
                        still_cycles = still_cycles + 1 if any(turns) and turns == last_turns else 0
                        last_turns = turns
                        if ours and (not turns or still_cycles >= _STILL_CYCLES):
                            return {LEFT: int(teams[3]), RIGHT: int(teams[4])}
        return None
    finally:
        await send(stream, b"(dispbye)\0", monitor_port)


async def rejoin(links: Sequence[Link], name: str, patience: float) -> bool:
    """Whether the server went on answering. A team that crashed while joining has places free."""
    waiting, numbers = list(links), set(range(1, TEAM_SIZE + 1))
    with suppress(TeamRefused):
        while waiting:
            if not await waiting[-1].join(init_text(name, goalie=False), patience):
                return False
            numbers.discard(waiting.pop().player.number)
    for link, number in zip(waiting, sorted(numbers), strict=True):
        link.player.number = number
    # All at once, since the server takes them only while the ball is out of play.
    return all(await asyncio.gather(*(_reconnect(link, name, patience) for link in waiting)))


async def _reconnect(link: Link, name: str, patience: float) -> bool:
    player = link.player
    while True:
        try:
            return await link.join(reconnect_text(name, player.number), patience)
        except TeamRefused as refusal:
            if refusal.reason == "red_carded_player":
                player.is_sent_off = True
                return True
            if refusal.reason != "cannot_reconnect_while_playon":
                raise
        await asyncio.sleep(0.02)
