"""The mind behind a UDP player, which a table or a plain Python function guides."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.beliefs.world import World, equip
from evoleven.agent.client.thinking import Decision, decide
from evoleven.agent.extend.mistakes import checked_command
from evoleven.agent.mind.playbook import ALWAYS_ASKS, ASKS_IN_PLAY, Playbook
from evoleven.agent.mind.think import order
from evoleven.agent.protocol.orders import heed_text, say_text
from evoleven.agent.rules.command import Command
from evoleven.agent.rules.params import PlayerType, ServerParams
from evoleven.agent.rules.pitch import ROLES, TEAM_SIZE
from evoleven.agent.sense.percept import Percept
from evoleven.agent.sense.perception import feel, look, new_senses, percepts_in
from evoleven.agent.team.compiled import budget_of, fill_playbook, new_world, think_address
from evoleven.agent.team.formation import load_formation
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import builtin_team
from evoleven.base.records import Array, new, new_array

PlayerFunction = Callable[[World], Command]


@dataclass(frozen=True)
class PlainTeam:
    """Eleven players who each ask `player`, a plain Python function, what to do.

    With `hand_coded`, the goalie and all restarts are played for you, as they are for a table.
    """

    player: PlayerFunction
    formation: str | Path = "4-4-2"
    hand_coded: bool = True

    @property
    def name(self) -> str:
        return getattr(self.player, "__name__", "")


class Mind:
    """`player` is the Python function, if any, that is asked in place of the table."""

    def __init__(
        self, team: Team, playbooks: Array[Playbook], player: PlayerFunction | None
    ) -> None:
        self._team, self._playbooks, self._player = team, playbooks, player
        self._worlds, self._think = new_array(World, 1), think_address()
        self._visits: Any = np.zeros(team.cells, np.int64)
        self._heeded: int | None = None
        self.world = self._worlds[0]
        self.talks = bool(budget_of(team.tactics).talks)
        self.speech = b""  # the commands of the voice and ears that go with the last decision

    def equip(self, number: int, server: ServerParams, kind: PlayerType) -> None:
        if self.world.number != number:
            team = self._team
            self._worlds[0] = new_world(team.formation, team.settings, team.tactics, number)
        equip(self.world, server, kind)

    def visits(self) -> NDArray[np.int64]:
        by_role = np.zeros((len(ROLES), self._team.cells), np.int64)
        by_role[self.world.role] = self._visits
        return by_role

    def decide(self, percepts: Array[Percept]) -> Decision:
        asks, decision, message, heed = decide(
            self._worlds, percepts, self._playbooks, self._visits, self._think
        )
        if asks and self._player:
            order(self.world, checked_command(self._player(self.world), self._player, "player"))
            return self.decide(percepts)
        if self.talks:
            self.speech = say_text(message) if message else b""
            if heed != self._heeded:
                self.speech += heed_text(heed)
                self._heeded = heed
        return decision


def _new_minds(team: Team | PlainTeam, count: int) -> list[Mind]:
    playbooks: Any = new_array(Playbook, 1)
    player = None
    if isinstance(team, PlainTeam):
        playbooks["asks"], player = ASKS_IN_PLAY if team.hand_coded else ALWAYS_ASKS, team.player
        team = replace(builtin_team("scripted"), formation=load_formation(team.formation))
    fill_playbook(playbooks, team)
    return [Mind(team, playbooks, player) for _ in range(count)]


def prepare(team: Team | PlainTeam) -> None:
    """Compile all that the team needs, since a server waits for nobody. It runs no user's code."""
    box = new_senses("")
    feel(b"", box)
    look(b"", box)
    if isinstance(team, PlainTeam):
        team = replace(team, hand_coded=True)
    [mind] = _new_minds(team, 1)
    mind.equip(1, new(ServerParams), new(PlayerType))
    mind.decide(percepts_in(box))


def new_minds(team: Team | PlainTeam) -> list[Mind]:
    prepare(team)
    return _new_minds(team, TEAM_SIZE)
