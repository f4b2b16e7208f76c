"""The mind behind a UDP player, which a table or a plain Python function guides."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.beliefs.world import World
from evoleven.agent.client.thinking import (
    Decision,
    compiled_equip,
    compiled_kind_of_rank,
    decide,
    direct,
)
from evoleven.agent.extend.mistakes import ask
from evoleven.agent.extend.params import with_params
from evoleven.agent.mind.playbook import Playbook
from evoleven.agent.mind.think import order
from evoleven.agent.protocol.orders import heed_text, say_text
from evoleven.agent.rules.params import PlayerType, ServerParams
from evoleven.agent.rules.pitch import ROLES, TEAM_SIZE
from evoleven.agent.sense.percept import Percept
from evoleven.agent.sense.perception import feel, hear_mate, look, new_senses
from evoleven.agent.team.compiled import budget_of, fill_playbook, new_world, think_address
from evoleven.agent.team.team import Team
from evoleven.base.records import Array, new, new_array


@cache
def readers() -> list[Callable[[bytes, Any], int]]:
    """`feel`, `look` and `hear_mate`."""
    box = new_senses("")
    return [direct(each, b"", box) for each in (feel, look, hear_mate)]


class Mind:
    def __init__(self, team: Team, playbooks: Array[Playbook]) -> None:
        self._team, self._playbooks = team, playbooks
        self._worlds, self._think = new_array(World, 1), think_address()
        self._visits: Any = np.zeros(team.cells, np.int64)
        self._decide = direct(
            decide, self._worlds, new_array(Percept, 1), playbooks, self._visits, self._think
        )
        self._heeded: int | None = None
        self.world = with_params(self._worlds)[0]
        self.talks = bool(budget_of(team.tactics).talks)
        self.speech = b""  # the commands of the voice and ears that go with the last decision

    def equip(self, number: int, server: ServerParams, kind: PlayerType) -> None:
        if self.world.number != number:
            team = self._team
            self._worlds[0] = new_world(team.formation, team.settings, team.tactics, number)
        compiled_equip(self._worlds[0], server, kind)

    def visits(self) -> NDArray[np.int64]:
        by_role = np.zeros((len(ROLES), self._team.cells), np.int64)
        by_role[self.world.role] = self._visits
        return by_role

    def decide(self, percepts: Array[Percept]) -> Decision:
        asks, decision, message, heed = self._decide(
            self._worlds, percepts, self._playbooks, self._visits, self._think
        )
        if asks and self._team.in_python:
            order(self.world, ask(self._team.in_python.player, self.world))
            return self.decide(percepts)
        if self.talks or message or heed:  # even a plain player may, in a user's function
            self.talks = True
            self.speech = say_text(message) if message else b""
            if heed != self._heeded:
                self.speech += heed_text(heed)
                self._heeded = heed
        return decision


def _new_minds(team: Team, count: int) -> list[Mind]:
    playbooks = new_array(Playbook, 1)
    fill_playbook(playbooks, team)
    return [Mind(team, playbooks) for _ in range(count)]


def prepare(team: Team) -> None:
    """Compile all that the team needs, since a server waits for nobody. It runs no user's code."""
    readers()
    [mind] = _new_minds(team.replace(in_python=None), 1)
    mind.equip(1, new(ServerParams), new(PlayerType))
    compiled_kind_of_rank(new(ServerParams), new_array(PlayerType, 1), 0)


def new_minds(team: Team) -> list[Mind]:
    prepare(team)
    return _new_minds(team, TEAM_SIZE)
