"""Playing two tables against each other on the compiled engine."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np

from agent.hooks import ACTION_HOOK, FEATURE_HOOK, hooks_for
from agent.pitch import LEFT, RIGHT, TEAM_SIZE
from agent.playbook import new_world, playbook_for
from agent.table import ROLES
from agent.team import Team
from arena.engine.loop import Match, Side, Snapshot, play_on
from arena.job import Fixture, MatchResult, Rules
from arena.tally import side_stats
from evoleven_base.records import dtype_of, new_array

SNAPSHOTS_AT_ONCE = 200


@cache
def compiled_loop() -> Any:
    """With its signature fixed, the loop takes any user's hooks without being compiled again."""
    arrays = [numba.from_dtype(dtype_of(kind))[::1] for kind in (Match, Side, Snapshot)]
    loop: Any = play_on
    loop.compile(numba.int64(*arrays, *[FEATURE_HOOK, ACTION_HOOK] * 2))
    loop.disable_compile()
    return loop


class EmbeddedMatch:
    """One game, from the point of view of `team`."""

    def __init__(self, team: Team, opponent: Team, fixture: Fixture, rules: Rules) -> None:
        self._fixture = fixture
        self._teams = (team, opponent) if fixture.left else (opponent, team)
        self._hooks = [hook for each in self._teams for hook in hooks_for(each)]
        self._matches, self._sides = new_array(Match, 1), new_array(Side, 2)
        match = self._matches[0]
        match["game"]["random_state"] = fixture.seed
        match["game"]["server"]["half_time"] = rules.half_time
        for side, each in enumerate(self._teams):
            self._sides[side]["playbook"] = playbook_for(each)
            for number in range(1, TEAM_SIZE + 1):
                match["worlds"][side * TEAM_SIZE + number - 1] = new_world(each, number)

    def play(self, log: Path | None = None) -> MatchResult:
        if log:
            self._write_log(log)
        else:
            self._play_on(new_array(Snapshot, 0))
        return self._result(log)

    def snapshots(self) -> Iterator[Any]:
        """Play, yielding a Snapshot a step. Each is valid until the next is asked for."""
        batch = new_array(Snapshot, SNAPSHOTS_AT_ONCE)
        while cycles := self._play_on(batch):
            yield from batch[:cycles]

    def _play_on(self, snapshots: Any) -> int:
        return compiled_loop()(self._matches, self._sides, snapshots, *self._hooks)

    def _write_log(self, path: Path) -> None:
        from arena.logs.writer import LogWriter
        from arena.parameters import parameter_messages

        snapshots = self.snapshots()
        game = next(snapshots)["game"]
        with LogWriter(path, self._teams, parameter_messages(game.server, game.kinds)) as log:
            for snapshot in snapshots:
                log.record_choices(snapshot["cells"], snapshot["actions"])
                log.record(snapshot["game"])

    def _result(self, log: Path | None) -> MatchResult:
        match, ours = self._matches[0], 0 if self._fixture.left else 1
        stats = (
            side_stats(match["tally"], LEFT, match["game"]["left_goals"]),
            side_stats(match["tally"], RIGHT, match["game"]["right_goals"]),
        )
        visits = self._sides[ours]["visits"][: len(ROLES) * self._teams[ours].cells]
        by_role = visits.astype(np.int64).reshape(len(ROLES), -1)
        return MatchResult(self._fixture, stats[ours], stats[1 - ours], by_role, log)
