"""The kinds of mind behind a UDP player: a table, an expert's, or a plain Python function."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.beliefs.world import World
from evoleven.agent.client.thinking import (
    Decision,
    Seat,
    carry_out,
    decide_as_expert,
    decide_by_table,
    take_in,
)
from evoleven.agent.extend.mistakes import checked_command
from evoleven.agent.mind.hooks import ACTION_HOOK, FEATURE_HOOK, address_of, hooks_for, mind_address
from evoleven.agent.mind.playbook import Playbook, fill_playbook, new_world
from evoleven.agent.mind.table import ROLES
from evoleven.agent.protocol.orders import heed_text, say_text
from evoleven.agent.rules.command import Command, wait
from evoleven.agent.rules.params import PlayerType, ServerParams
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.sense.percept import Percept
from evoleven.agent.sense.perception import feel, look, new_senses, percepts_in
from evoleven.agent.team.builtin import builtin_team
from evoleven.agent.team.formation import load_formation
from evoleven.agent.team.team import Team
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


class Mind(ABC):
    talks = False
    speech = b""  # the commands of the voice and ears that go with the last decision

    def __init__(self, team: Team, playbooks: Array[Playbook]) -> None:
        self._team = team
        self._playbooks = playbooks
        self._seats = new_array(Seat, 1)
        self.world = self._seats[0].world

    def equip(self, number: int, server: ServerParams, kind: PlayerType) -> None:
        if self.world.number != number:
            team = self._team
            self._seats["world"] = new_world(team.formation, team.settings, number, team.tactics)
        self._seats["world"]["server"] = server
        self._seats["world"]["kind"] = kind

    def visits(self) -> NDArray[np.int64]:
        by_role = np.zeros((len(ROLES), self._team.cells), np.int64)
        by_role[self.world.role] = self._seats[0].visits[: self._team.cells]
        return by_role

    @abstractmethod
    def decide(self, percepts: Array[Percept]) -> Decision: ...


class _TableMind(Mind):
    def __init__(self, team: Team, playbooks: Array[Playbook]) -> None:
        super().__init__(team, playbooks)
        feature_hook, action_hook = hooks_for(team)
        self._features = address_of(feature_hook, FEATURE_HOOK)
        self._actions = address_of(action_hook, ACTION_HOOK)

    def decide(self, percepts: Array[Percept]) -> Decision:
        return decide_by_table(
            self._seats, percepts, self._playbooks, self._features, self._actions
        )


class _ExpertMind(_TableMind):
    talks = True

    def __init__(self, team: Team, playbooks: Array[Playbook]) -> None:
        super().__init__(team, playbooks)
        self._hooks = mind_address(team), self._features, self._actions
        self._heeded: int | None = None

    def decide(self, percepts: Array[Percept]) -> Decision:
        decision, message, heed = decide_as_expert(
            self._seats, percepts, self._playbooks, self._hooks
        )
        self.speech = say_text(message) if message else b""
        if heed != self._heeded:
            self.speech += heed_text(heed)
            self._heeded = heed
        return decision


class _PlainMind(Mind):
    def __init__(self, team: Team, playbooks: Array[Playbook], plain: PlainTeam) -> None:
        super().__init__(team, playbooks)
        self._plain = plain

    def decide(self, percepts: Array[Percept]) -> Decision:
        if take_in(self._seats, percepts, self._playbooks) and self._plain.hand_coded:
            return carry_out(self._seats, percepts, True, wait())
        player = self._plain.player
        verb, power, angle, place = checked_command(player(self.world), player, "player")
        command = Command(int(verb), float(power), float(angle), complex(place))
        return carry_out(self._seats, percepts, False, command)


def _new_minds(team: Team | PlainTeam, count: int) -> list[Mind]:
    playbooks: Any = new_array(Playbook, 1)
    if isinstance(team, Team):
        fill_playbook(playbooks, team)
        kind = _ExpertMind if team.tactics else _TableMind
        return [kind(team, playbooks) for _ in range(count)]
    base = replace(builtin_team("scripted"), formation=load_formation(team.formation))
    fill_playbook(playbooks, base)
    return [_PlainMind(base, playbooks, team) for _ in range(count)]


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
