"""Playing two tables against each other on the compiled engine."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numba
import numpy as np

from evoleven.agent.beliefs.world import World
from evoleven.agent.extend.mistakes import ask
from evoleven.agent.extend.params import with_params
from evoleven.agent.mind.think import order
from evoleven.agent.rules.pitch import LEFT, RIGHT, ROLES, TEAM_SIZE
from evoleven.agent.team.compiled import fill_playbook, fresh_worlds, think_address
from evoleven.agent.team.team import Team
from evoleven.arena.chronicle import side_details
from evoleven.arena.embedded.loop import Match, Side, play_on
from evoleven.arena.embedded.snapshot import Snapshot
from evoleven.arena.engine.shoot_out import penalties_scored
from evoleven.arena.job import Fixture, MatchResult, Rules
from evoleven.arena.tally import side_stats
from evoleven.base.records import copy_records, dtype_of, new_array, zeroed_array

SNAPSHOTS_AT_ONCE = 200


@cache
def compile_loop() -> None:
    think_address()
    loop: Any = play_on
    loop.compile(tuple(numba.from_dtype(dtype_of(kind))[::1] for kind in (Match, Side, Snapshot)))


class EmbeddedMatch:
    """One game, from the point of view of `team`. `state` is its `Match`, in an array of one."""

    def __init__(
        self, team: Team, opponent: Team, fixture: Fixture, rules: Rules, details: bool = False
    ) -> None:
        self._fixture = fixture
        self._teams = (team, opponent) if fixture.left else (opponent, team)
        self.state, self.sides = new_array(Match, 1), zeroed_array(Side, 2)
        self.state["game"]["random_state"] = fixture.seed
        for name, value in rules.parameters.items():
            self.state["game"]["server"][name] = value
        self.state["think"], self.state["chronicle"]["wanted"] = think_address(), details
        worlds = self.state["worlds"].reshape(2, TEAM_SIZE)
        for index, each in enumerate(self._teams):
            fill_playbook(self.sides["playbook"][index : index + 1], each)
            copy_records(worlds[index], fresh_worlds(each.formation, each.settings, each.tactics))

    def play(self, log: Path | None = None) -> MatchResult:
        if log:
            write_log(log, self._teams, self._batches())
        else:
            self.play_on(new_array(Snapshot, 0))
        return result_of(self.state[0], self.sides, self._teams, self._fixture, log)

    def snapshots(self) -> Iterator[Any]:
        """Play, yielding a Snapshot a step. Each is valid until the next is asked for."""
        return chain.from_iterable(self._batches())

    def _batches(self) -> Iterator[Any]:
        batch = zeroed_array(Snapshot, SNAPSHOTS_AT_ONCE)
        while cycles := self.play_on(batch):
            yield batch[:cycles]

    def play_on(self, snapshots: Any) -> int:
        cycles = play_on(self.state, self.sides, snapshots)
        while asking := self.state["asking"].item():
            for index, (world, team) in enumerate(self._players):
                if asking >> index & 1 and team.in_python:
                    order(world, ask(team.in_python.player, world))
            cycles += play_on(self.state, self.sides, snapshots[cycles:])
        return cycles

    @cached_property
    def _players(self) -> list[tuple[World, Team]]:
        worlds = with_params(self.state["worlds"][0])
        return [(world, self._teams[index // TEAM_SIZE]) for index, world in enumerate(worlds)]


def write_log(path: Path, teams: Sequence[Team], batches: Iterator[Any]) -> None:
    """`batches` are arrays of snapshots."""
    from evoleven.arena.embedded.messages import mind_messages
    from evoleven.arena.logs.writer import LogWriter
    from evoleven.arena.parameters import parameter_messages

    first = next(batches)
    game = first[0]["game"]
    with LogWriter(path, teams, parameter_messages(game.server, game.kinds)) as log:
        for batch in chain([first], batches):
            log.record_steps(batch["game"], mind_messages(batch))


def result_of(
    match: Any, sides: Any, teams: Sequence[Team], fixture: Fixture, log: Path | None
) -> MatchResult:
    def visits(side: int) -> Any:
        counts = sides[side]["visits"][: len(ROLES) * teams[side].cells]
        return counts.astype(np.int64).reshape(len(ROLES), -1)

    ours, chronicle = 0 if fixture.left else 1, match["chronicle"]
    stats = (
        side_stats(match["tally"], LEFT, match["game"]["left_goals"]),
        side_stats(match["tally"], RIGHT, match["game"]["right_goals"]),
    )
    detailed = (ours, 1 - ours) if chronicle["wanted"] else ()
    details = tuple(side_details(chronicle, (LEFT, RIGHT)[it], visits(it)) for it in detailed)
    penalties = penalties_scored(match["game"])
    return MatchResult(
        fixture,
        stats[ours],
        stats[1 - ours],
        visits(ours),
        log,
        details=details,
        shoot_out=penalties and (penalties[ours], penalties[1 - ours]),
    )
