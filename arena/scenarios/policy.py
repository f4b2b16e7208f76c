"""A learnt policy as a plain Python player, which the UDP client and a match can both field."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numba
import numpy as np

from evoleven.agent.beliefs.world import World
from evoleven.agent.mind.hooks import WORLD
from evoleven.agent.rules.command import Command
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.team.team import PlainTeam, Team
from evoleven.arena.scenario import Scenario
from evoleven.arena.scenarios.compiled import CompiledScenario, Controls
from evoleven.arena.scenarios.learner import act, must_choose, observe
from evoleven.base.errors import EvolevenError
from evoleven.base.jit import entry_point

Policy = Callable[[Any, Any], Any]  # from an observation and a mask to an action


@entry_point
def _pose(world: World, tasks: Any, index: int, observation: Any, mask: Any) -> bool:
    chooses = must_choose(world, tasks[0], index)
    if chooses:
        observe(world, tasks[0], index, observation, mask)
    return chooses


@entry_point
def _answer(world: World, tasks: Any, index: int, action: Any) -> None:
    act(world, tasks[0], index, action)


@dataclass
class PolicyPlayer:
    """Plays one side of a scenario. Without a policy there are no learners."""

    scenario: Scenario
    side: int
    policy: Policy | None
    controls: Controls

    def __post_init__(self) -> None:
        self.__name__ = getattr(self.policy, "__name__", "policy")
        if self.controls.observations == "truth":
            raise EvolevenError("only an embedded scenario can tell the truth; observe 'beliefs'")

    def __reduce__(self) -> tuple[Any, ...]:
        return PolicyPlayer, (self.scenario, self.side, self.policy, self.controls)

    @cached_property
    def compiled(self) -> CompiledScenario:
        return CompiledScenario(self.scenario, self.controls if self.policy else None)

    @cached_property
    def _sizes(self) -> dict[int, tuple[int, int]]:
        compiled = self.compiled
        return {
            index: (len(compiled.observation_names(name)), len(compiled.action_names(name)))
            for name, index in compiled.learners.items()
        }

    def prepare(self) -> None:
        """Compile now, since a server waits for nobody."""
        asked = WORLD, numba.typeof(self.compiled.tasks), numba.int64
        _pose.compile((*asked, numba.float32[::1], numba.int8[::1]))  # type: ignore[attr-defined]
        _answer.compile((*asked, numba.float64[::1]))  # type: ignore[attr-defined]

    def __call__(self, world: World) -> Command:
        """If the answer is a skill, the command goes unused."""
        compiled, index = self.compiled, self.side * TEAM_SIZE + world.number - 1
        features, choices = self._sizes.get(index, (0, 0))
        observation = np.zeros(features, np.float32)
        mask = np.zeros(0 if compiled.by_commands else choices, np.int8)
        if _pose(world, compiled.tasks, index, observation, mask) and self.policy:
            action = compiled.checked(self.policy(observation, mask), (), choices)
            _answer(world, compiled.tasks, index, np.array(action, float, ndmin=1))
        orders = world.orders
        return Command(orders.verb, orders.power, orders.angle, orders.place)

    def as_team(self) -> Team:
        self.prepare()
        team = self.scenario.lineups[self.side].team
        return team.replace(in_python=PlainTeam(self, team.formation, hand_coded=False))
