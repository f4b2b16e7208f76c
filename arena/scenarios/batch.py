"""Some games of one scenario, stepped together in one compiled call."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numba
import numpy as np

from evoleven.agent.rules.pitch import LEFT, RIGHT, TEAM_SIZE
from evoleven.arena.embedded.loop import Match
from evoleven.arena.embedded.match import SNAPSHOTS_AT_ONCE, write_log
from evoleven.arena.embedded.snapshot import Snapshot
from evoleven.arena.job import EpisodeResult
from evoleven.arena.scenario import Scenario
from evoleven.arena.scenarios.compiled import COMMAND_SIZE, CompiledScenario
from evoleven.arena.scenarios.files import scenario_to_json
from evoleven.arena.scenarios.loop import step_all
from evoleven.arena.scenarios.task import Ending, Episode
from evoleven.base.errors import EvolevenError
from evoleven.base.records import copy_records, dtype_of, zeroed_array

ENDINGS = ("", *(ending.name.lower() for ending in list(Ending)[1:]))
NO_FILM = zeroed_array(Snapshot, 0)


def outcome_of(episode: Any, scenario: Scenario) -> EpisodeResult:
    reward = float(episode["earned"]) * (LEFT, RIGHT)[scenario.side] + 0.0  # never -0
    return EpisodeResult(reward, int(episode["cycles"]), ENDINGS[episode["ending"]])


@dataclass(frozen=True)
class BatchState:
    """All that decides what happens next, including the chance to come."""

    identity: str
    arrays: tuple[bytes, ...] = field(repr=False)
    moves: tuple[Any, ...] = field(repr=False)


class Batch:
    """The arrays have a row for each game and seat."""

    def __init__(self, compiled: CompiledScenario, count: int) -> None:
        self.compiled = compiled
        self.seats = list(compiled.learners)
        if compiled.tasks["one_at_a_time"][0]:
            del self.seats[1:]
        self.signs = [(LEFT, RIGHT)[compiled.learners[name] // TEAM_SIZE] for name in self.seats]
        self.choices = np.array([len(compiled.action_names(name)) for name in self.seats], int)
        features = len(compiled.observation_names(self.seats[0])) if self.seats else 0
        skills = 0 if compiled.by_commands else self.choices.max(initial=0)
        rows = count, len(self.seats)
        self.actions = np.zeros((*rows, COMMAND_SIZE if compiled.by_commands else 1))
        self.observations = np.zeros((*rows, features), np.float32)
        self.masks = np.zeros((*rows, skills), np.int8)
        self.matches, self.episodes = zeroed_array(Match, count), zeroed_array(Episode, count)
        self.rewards, self.endings = self.episodes["reward"], self.episodes["told_ending"]
        self.cycles = self.episodes["cycles"]
        self.started = False
        self._moves: list[Any] = []  # the actions of a lone game's episode, to play it again
        self._arguments = (
            *(compiled.tasks, compiled.fresh, compiled.sides, self.matches, self.episodes),
            *(self.actions, self.observations, self.masks),
        )

    def compile(self) -> None:
        loop: Any = step_all
        loop.compile(tuple(map(numba.typeof, (*self._arguments, NO_FILM))))

    def start(self, seeds: Sequence[int] | None = None, film: Any = NO_FILM) -> None:
        """Without seeds, each game takes the one after its last."""
        if seeds is not None:
            self.episodes["next_seed"] = seeds
        self.endings[:], self.started = Ending.OUT_OF_TIME, True
        self.step(film)

    def step(self, film: Any = NO_FILM) -> None:
        """By `actions`, which must have been checked."""
        if not self.started:
            raise EvolevenError("call reset() before the first step")
        if self.endings[0]:
            self._moves = []
        elif len(self.matches) == 1:
            self._moves.append(self.actions.copy())
        step_all(*self._arguments, film)

    def outcome(self) -> EpisodeResult:
        return outcome_of(self.episodes[0], self.compiled.scenario)

    def save_replay(self, path: Path) -> None:
        """A lone game's episode so far, as a page or, if named .rcg or .gz, as a game log."""
        if path.suffix not in (".rcg", ".gz"):
            from evoleven.arena.replay.page import write_replay

            with TemporaryDirectory(prefix="evoleven-replay-") as folder:
                self.save_replay(log := Path(folder, "episode.rcg"))
                return write_replay(log, path)
        if not self.cycles[0]:
            raise EvolevenError("there is nothing to replay before an episode's first cycle")
        again, film = Batch(self.compiled, 1), zeroed_array(Snapshot, self.cycles[0] + 1)
        again.start(self.episodes["next_seed"] - 1, film)
        for actions in self._moves:
            again.actions[:] = actions
            again.step(film)
        reels = (film[at : at + SNAPSHOTS_AT_ONCE] for at in range(0, len(film), SNAPSHOTS_AT_ONCE))
        return write_log(path, [lineup.team for lineup in self.compiled.scenario.lineups], reels)

    @cached_property
    def _identity(self) -> str:
        compiled = self.compiled
        made_of = scenario_to_json(compiled.scenario), compiled.controls, self.actions.shape
        layout = dtype_of(Match), dtype_of(Episode)
        return sha256(repr((made_of, layout)).encode()).hexdigest()

    def _changing(self) -> tuple[Any, ...]:
        return self.matches, self.episodes, self.observations, self.masks

    def get_state(self) -> BatchState:
        if not self.started:
            raise EvolevenError("call reset() before get_state()")
        arrays = (each.reshape(-1).view(np.uint8).tobytes() for each in self._changing())
        return BatchState(self._identity, tuple(arrays), tuple(self._moves))

    def set_state(self, state: BatchState) -> None:
        if not isinstance(state, BatchState) or state.identity != self._identity:
            raise EvolevenError(
                "set_state takes what get_state gave, for the same scenario, options and version"
            )
        for array, saved in zip(self._changing(), state.arrays, strict=True):
            copy_records(array, saved)
        self.matches["think"] = self.compiled.fresh["think"]  # it may come from another process
        self.started, self._moves = True, list(state.moves)
