"""A scenario, and the learner's way of playing it, as the arrays that both bodies start from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from evoleven.agent.beliefs.memory import believe_ball
from evoleven.agent.beliefs.world import FAR
from evoleven.agent.mind.playbook import ALWAYS_ASKS
from evoleven.agent.rules.modes import MODES_BY_NAME
from evoleven.agent.rules.params import ServerParams
from evoleven.agent.rules.pitch import LEFT, PLAYERS, RIGHT, TEAM_SIZE
from evoleven.agent.sense.percept import SLOTS
from evoleven.agent.team.compiled import fill_playbook, fresh_worlds, think_address
from evoleven.arena.embedded.loop import Match, Side
from evoleven.arena.job import MAX_HALF_TIME, Rules
from evoleven.arena.scenario import Area, BallStart, PlayerStart, Scenario
from evoleven.arena.scenarios import learner
from evoleven.arena.scenarios.keepers import (
    BUDGETS,
    KEEPAWAY_TEAMS,
    TAKERS,
    keepaway_team,
    keeping_of,
)
from evoleven.arena.scenarios.task import LEFT_TEAM, RIGHT_TEAM, Task
from evoleven.base.errors import EvolevenError
from evoleven.base.records import copy_records, new_array, zeroed_array

ANYWHERE = (complex(-FAR, -FAR), complex(FAR, FAR))
# So far off that nobody who is glimpsed is taken for a player who is not in the scenario
ABSENT_X = 2 * FAR
# Players begin knowing a place that the scenario fixes to within this many metres.
KNOWN_PLAYER, KNOWN_BALL = 3.0, 1.0


@dataclass(frozen=True)
class Controls:
    actions: Literal["skills", "commands"] = "skills"
    observations: Literal["beliefs", "truth"] = "beliefs"
    one_policy: bool = True  # so keepers take turns in one seat

    def __post_init__(self) -> None:
        if self.actions not in ("skills", "commands"):
            raise EvolevenError(f"actions are 'skills' or 'commands', not {self.actions!r}")
        if self.observations not in ("beliefs", "truth"):
            raise EvolevenError(f"observations are 'beliefs' or 'truth', not {self.observations!r}")


class CompiledScenario:
    """Without `controls` there is no learner, and the teams play everyone."""

    def __init__(self, scenario: Scenario, controls: Controls | None, rules: Rules | None = None):
        self.scenario, self.controls = scenario, controls
        self.learners = scenario.learning if controls else {}
        if controls and not self.learners:
            raise EvolevenError(f"{scenario.name} has no learners; name some, such as 'left'")
        self.by_commands = controls is not None and controls.actions == "commands"
        self.holds_or_passes = scenario.game == "keepaway" and not self.by_commands
        self.tasks, self.fresh = new_array(Task, 1), new_array(Match, 1)
        self.sides = zeroed_array(Side, 2)
        self._fill_task(self.tasks[0])
        self.fresh["think"] = think_address()
        usual = (rules or Rules()).parameters | scenario.server_parameters
        whole = {} if scenario.lines_up else {"half_time": MAX_HALF_TIME}
        parameters = usual | dict(rules.changes if rules else ()) | whole
        for name, value in parameters.items():
            self.fresh["game"]["server" if hasattr(ServerParams, name) else "kinds"][name] = value
        for side in range(2):
            self._field_team(side)

    def _fill_task(self, task: Any) -> None:
        scenario, ends = self.scenario, self.scenario.ends
        task.players, task.learners = (
            _bits(scenario.players.values()),
            _bits(self.learners.values()),
        )
        task.by_commands, task.holds_or_passes = self.by_commands, self.holds_or_passes
        task.sees_truth = self.controls is not None and self.controls.observations == "truth"
        task.one_at_a_time = bool(self.controls and self.controls.one_policy) & self.holds_or_passes
        task.lines_up, (task.mode, task.mode_side) = scenario.lines_up, MODES_BY_NAME[scenario.mode]
        task.shuffled = LEFT_TEAM * scenario.left.shuffled | RIGHT_TEAM * scenario.right.shuffled
        task.ball = _start(scenario.ball)
        starts = scenario.left.players + scenario.right.players
        for index, start in zip(scenario.players.values(), starts, strict=False):
            task.starts[index] = _start(start)
        task.area = _box(ends.area) if ends.area else ANYWHERE
        task.most_cycles, task.most_untouched = ends.cycles or 0, ends.untouched or 0
        task.most_taken = ends.captured or 0
        task.ends_at_goal, task.ends_at_whistle = ends.goal, ends.whistle
        for name, worth in scenario.reward:
            task.rewards[name] = worth

    def _field_team(self, side: int) -> None:
        task, team, first = self.tasks[0], self.scenario.lineups[side].team, side * TEAM_SIZE
        if team.in_python:
            raise EvolevenError(
                f"{team.name} is a plain Python player; in a scenario, step evoleven.env instead"
            )
        playbook, worlds = self.sides["playbook"][side : side + 1], self.fresh["worlds"][0]
        fill_playbook(playbook, team)
        own = worlds[first : first + TEAM_SIZE]
        copy_records(own, fresh_worlds(team.formation, team.settings, team.tactics))
        if self.scenario.game == "keepaway":
            drilled = task.players & LEFT_TEAM << first
            if team.own_actions:
                drilled &= task.learners
            elif side == 0:
                task.keeping = keeping_of(team)
            elif team != keepaway_team(TAKERS):
                raise EvolevenError(
                    f"{team.name} cannot take the ball in keepaway: give {TAKERS}, or a team "
                    "with actions of its own"
                )
            task.drilled |= drilled
            for index in range(PLAYERS):
                if drilled >> index & 1:
                    worlds[index]["budget"] = BUDGETS[side]
        elif team.name in KEEPAWAY_TEAMS and team == keepaway_team(team.name):
            raise EvolevenError(f"{team.name} can play only keepaway")
        if askers := (task.learners | task.drilled) >> first & LEFT_TEAM:
            playbook["asks"], playbook["unasking"] = ALWAYS_ASKS, ~askers
        if not self.scenario.lines_up:
            self._brief(own, side)

    def _brief(self, worlds: Any, side: int) -> None:
        """Tell a team what the scenario itself says: who plays, and roughly where they start."""
        task, sign, tracks = self.tasks[0], (LEFT, RIGHT)[side], worlds["tracks"]
        ball, ball_doubt = _guess(task.ball)
        tracks["x"][:, :SLOTS] = ABSENT_X
        worlds["faces_goalie"] = task.players >> (1 - side) * TEAM_SIZE & 1
        for index in self.scenario.players.values():
            start, slot = task.starts[index], (index + side * TEAM_SIZE) % PLAYERS
            place, doubt = _guess(start)
            if start.from_ball:
                place, doubt = place + ball, doubt + ball_doubt
            tracks["x"][:, slot], tracks["y"][:, slot] = place.real * sign, place.imag * sign
            if doubt < KNOWN_PLAYER and not task.shuffled >> index & 1:
                tracks["age"][:, slot] = 1 + doubt
            if slot < TEAM_SIZE:
                worlds["me"]["pos"][slot] = place * sign
        worlds["ball"]["pos"] = ball * sign
        if ball_doubt < KNOWN_BALL:
            believe_ball(worlds[0], ball * sign, task.ball.velocity * sign)
            worlds["ball"] = worlds["ball"][0]

    def action_names(self, agent: str) -> tuple[str, ...]:
        """Of each skill, or of each number in a command."""
        if self.by_commands:
            return learner.VERBS + learner.ARGUMENTS
        mates, _ = self._others(agent)
        if self.holds_or_passes:
            return "hold", *(f"pass_K{rank}" for rank in range(2, len(mates) + 2))
        return *learner.SKILLS, *(f"pass_{mate}" for mate in mates)

    def observation_names(self, agent: str) -> tuple[str, ...]:
        mates, rivals = self._others(agent)
        if not self.holds_or_passes:
            bearings = learner.BEARINGS
            return (
                *learner.OWN_FEATURES,
                *(f"{thing}_{name}" for thing in ("goal", "ball") for name in bearings),
                *(f"{who}_{name}" for who in mates + rivals for name in (*bearings, "unseen")),
            )
        keepers = [f"K{rank}" for rank in range(2, len(mates) + 2)]
        others = keepers + [f"T{rank}" for rank in range(1, len(rivals) + 1)]
        return (
            "K1_to_centre",
            *(f"K1_to_{who}" for who in others),
            *(f"{who}_to_centre" for who in others),
            *(f"{who}_{name}" for name in ("room", "angle") for who in keepers),
        )

    def _others(self, agent: str) -> tuple[list[str], list[str]]:
        players = self.scenario.players
        if agent not in self.learners:
            raise EvolevenError(f"{agent!r} is no learner; they are {', '.join(self.learners)}")
        side = players[agent] // TEAM_SIZE
        mates = [name for name, at in players.items() if at // TEAM_SIZE == side and name != agent]
        return mates, [name for name, at in players.items() if at // TEAM_SIZE != side]

    def checked(self, actions: Any, shape: tuple[int, ...], choices: Any) -> Any:
        """`actions` as an array, with one for each place in `shape`. `choices` count the skills."""
        try:
            given = np.asarray(actions)
        except (ValueError, TypeError) as error:
            raise EvolevenError(f"the actions are not an array of numbers: {error}") from None
        wanted = (*shape, COMMAND_SIZE) if self.by_commands else shape
        if given.shape != wanted:
            raise EvolevenError(f"the actions have the shape {given.shape}, and need {wanted}")
        if given.dtype.kind not in "iuf":
            raise EvolevenError(f"actions are numbers, not {given.dtype}")
        if self.by_commands:
            sound = np.isfinite(given)
        else:
            sound = (given >= 0) & (given < choices)
            sound = sound & (given == np.floor(given)) if given.dtype.kind == "f" else sound
        if not sound.all():
            at = np.unravel_index(sound.argmin(), sound.shape)
            rule = "a finite number"
            if not self.by_commands:
                rule = f"a whole number from 0 to {np.broadcast_to(choices, shape)[at] - 1}"
            place = "".join(f"[{each}]" for each in at)
            raise EvolevenError(f"action{place} is {given[at]}; it must be {rule}")
        return given


COMMAND_SIZE = len(learner.VERBS + learner.ARGUMENTS)


def _bits(indices: Iterable[int]) -> int:
    return sum(1 << index for index in indices)


def _box(area: Area) -> tuple[complex, complex]:
    return complex(area.x[0], area.y[0]), complex(area.x[1], area.y[1])


def _start(start: BallStart) -> tuple[Any, ...]:
    rest: tuple[Any, ...] = (0.0, 0.0, -1.0, False)
    if isinstance(start, PlayerStart):
        rest = *start.body, -1.0 if start.stamina is None else start.stamina, start.from_ball
    return _box(start), complex(*start.velocity), *rest


def _guess(start: Any) -> tuple[complex, float]:
    """The middle of where it may be, and the most by which that may be out."""
    low, high = complex(start["place"]["low"]), complex(start["place"]["high"])
    return (low + high) / 2, abs(high - low) / 2
