"""A scenario's players on a server: the UDP client, with minds that start afresh each episode."""

import socket
from math import inf

from evoleven.agent.beliefs.world import equip
from evoleven.agent.client.link import Address, Link
from evoleven.agent.client.minds import Mind
from evoleven.agent.client.player import ClientPlayer
from evoleven.agent.client.setup import Setup
from evoleven.agent.client.thinking import Decision
from evoleven.agent.protocol.orders import init_text
from evoleven.agent.rules.command import wait
from evoleven.agent.rules.params import PlayerType, ServerParams
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.sense.percept import Percept
from evoleven.arena.scenario import SIDES
from evoleven.arena.scenarios.policy import PolicyPlayer
from evoleven.base.errors import EvolevenError
from evoleven.base.records import Array, copy_records

NEW_KEEPAWAY_EPISODE = b"training Keepaway"
JOIN_PATIENCE = 30.0  # seconds


class EpisodeMind(Mind):
    """It stands still until `starts_at`. At its next sight it forgets all, and plays."""

    def __init__(self, side: PolicyPlayer, number: int) -> None:
        compiled, index = side.compiled, side.side * TEAM_SIZE + number - 1
        super().__init__(side.as_team(), compiled.sides["playbook"][side.side : side.side + 1])
        self._fresh = compiled.fresh["worlds"][0, index : index + 1].copy()
        self.talks = bool(self._fresh["budget"]["talks"][0])
        self.starts_at: float | None = inf

    def equip(self, number: int, server: ServerParams, kind: PlayerType) -> None:
        equip(self._fresh[0], server, kind)

    def decide(self, percepts: Array[Percept]) -> Decision:
        if self.starts_at is not None:
            if percepts[0].time < self.starts_at or not percepts[0].saw:
                self.speech = b""
                return *wait(), 0.0, 0
            copy_records(self._worlds, self._fresh)
            self.starts_at = None
        return super().decide(percepts)


class _EpisodePlayer(ClientPlayer):
    mind: EpisodeMind

    def receive(self, datagram: bytes) -> bytes:
        if datagram.startswith(b"(hear") and NEW_KEEPAWAY_EPISODE in datagram:
            self.mind.starts_at = 0
            return b""
        return super().receive(datagram)


async def join_side(
    side: PolicyPlayer, server: Address, sockets: list[socket.socket], links: list[Link]
) -> None:
    """Add the side's players to `links`.

    The server numbers players as they arrive, so a number to be skipped joins and leaves again.
    """
    setup, numbers = Setup(SIDES[side.side]), side.scenario.lineups[side.side].numbers
    for number in range(1, max(numbers, default=0) + 1):
        player = _EpisodePlayer(number, setup, EpisodeMind(side, number))
        links.append(await Link(player, setup, server).open(sockets[number]))
        if not await links[-1].join(init_text(setup.name, number == 1), JOIN_PATIENCE):
            raise EvolevenError(f"rcssserver did not answer within {JOIN_PATIENCE:g} s")
        if number not in numbers:
            links.pop().leave()
