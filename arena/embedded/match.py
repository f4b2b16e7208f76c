"""Playing two tables against each other on the compiled engine."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numba
import numpy as np

from evoleven.agent.beliefs.world import World
from evoleven.agent.rules.pitch import LEFT, RIGHT, ROLES, TEAM_SIZE
from evoleven.agent.team.compiled import fill_playbook, new_world, think_address
from evoleven.agent.team.formation import Formation
from evoleven.agent.team.team import Team, TeamSettings
from evoleven.arena.embedded.loop import Match, Side, play_on
from evoleven.arena.embedded.snapshot import Snapshot
from evoleven.arena.job import Fixture, MatchResult, Rules
from evoleven.arena.tally import side_stats
from evoleven.base.records import copy_records, dtype_of, new_array, zeroed_array

SNAPSHOTS_AT_ONCE = 200


def compile_loop() -> None:
    think_address()
    loop: Any = play_on
    loop.compile(tuple(numba.from_dtype(dtype_of(kind))[::1] for kind in (Match, Side, Snapshot)))


@lru_cache(maxsize=16)
def _fresh_worlds(formation: Formation, settings: TeamSettings, tactics: Any) -> Any:
    worlds = new_array(World, TEAM_SIZE)
    for index in range(TEAM_SIZE):
        worlds[index] = new_world(formation, settings, tactics, index + 1)
    return worlds


class EmbeddedMatch:
    """One game, from the point of view of `team`. `state` is its `Match`, in an array of one."""

    def __init__(self, team: Team, opponent: Team, fixture: Fixture, rules: Rules) -> None:
        self._fixture = fixture
        self._teams = (team, opponent) if fixture.left else (opponent, team)
        self.state, self.sides = new_array(Match, 1), zeroed_array(Side, 2)
        self.state["game"]["random_state"] = fixture.seed
        self.state["game"]["server"]["half_time"] = rules.half_time
        self.state["think"] = think_address()
        worlds = self.state["worlds"].reshape(2, TEAM_SIZE)
        for index, each in enumerate(self._teams):
            fill_playbook(self.sides["playbook"][index : index + 1], each)
            copy_records(worlds[index], _fresh_worlds(each.formation, each.settings, each.tactics))

    def play(self, log: Path | None = None) -> MatchResult:
        if log:
            self._write_log(log)
        else:
            self.play_on(new_array(Snapshot, 0))
        return self._result(log)

    def snapshots(self) -> Iterator[Any]:
        """Play, yielding a Snapshot a step. Each is valid until the next is asked for."""
        return chain.from_iterable(self._batches())

    def _batches(self) -> Iterator[Any]:
        batch = zeroed_array(Snapshot, SNAPSHOTS_AT_ONCE)
        while cycles := self.play_on(batch):
            yield batch[:cycles]

    def play_on(self, snapshots: Any) -> int:
        return play_on(self.state, self.sides, snapshots)

    def _write_log(self, path: Path) -> None:
        from evoleven.arena.embedded.messages import mind_messages
        from evoleven.arena.logs.writer import LogWriter
        from evoleven.arena.parameters import parameter_messages

        batches = self._batches()
        first = next(batches)
        game = first[0]["game"]
        with LogWriter(path, self._teams, parameter_messages(game.server, game.kinds)) as log:
            for batch in chain([first], batches):
                log.record_steps(batch["game"], mind_messages(batch))

    def _result(self, log: Path | None) -> MatchResult:
        match, ours = self.state[0], 0 if self._fixture.left else 1
        stats = (
            side_stats(match["tally"], LEFT, match["game"]["left_goals"]),
            side_stats(match["tally"], RIGHT, match["game"]["right_goals"]),
        )
        visits = self.sides[ours]["visits"][: len(ROLES) * self._teams[ours].cells]
        by_role = visits.astype(np.int64).reshape(len(ROLES), -1)
        return MatchResult(self._fixture, stats[ours], stats[1 - ours], by_role, log)
