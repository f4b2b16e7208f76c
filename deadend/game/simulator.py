"""Games between dogs and a computer player, as fast as they can be played."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BeforeValidator

from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.records import dtype_of, new_array
from evoleven.base.seeds import derive_seed
from evoleven.deadend.game import engine
from evoleven.deadend.game.stage import Stage, rules_of
from evoleven.deadend.game.state import (
    COST_BASED,
    EXIT_ACHIEVING,
    IMITATION,
    MAX_DOGS,
    MAX_WEIGHTS,
    OUTCOMES,
    RANDOM_MOVING,
    ChaseState,
    Ending,
)

PLAYERS = {"rm": RANDOM_MOVING, "ea": EXIT_ACHIEVING, "cb": COST_BASED}

PlayerName = Annotated[Literal["rm", "ea", "cb"], BeforeValidator(lambda name: str(name).lower())]

# One genome for all the dogs, or a row for each.
Nets = NDArray[np.float64]
# An array of `Ending` records.
Endings = NDArray[Any]

# Plain voids, since NumPy's record type makes every call slower.
_RESULT, _STATE = (np.dtype((np.void, dtype_of(kind))) for kind in (Ending, ChaseState))


def results_from(rows: Iterable[Sequence[float]] = ()) -> Endings:
    """The inverse of `results.tolist()`."""
    return np.array([tuple(row) for row in rows], _RESULT)


def joined(first: Endings, second: Endings) -> Endings:
    """As `np.concatenate`, which on records spends far longer comparing their types."""
    both = np.empty(len(first) + len(second), _RESULT)
    both[: len(first)], both[len(first) :] = first, second
    return both


def check_player(name: str) -> str:
    known = str(name).lower()
    if known not in PLAYERS:
        raise EvolevenError(f"no player is called {name!r}; {suggestion(known, PLAYERS)}")
    return known


def compile_game() -> None:
    """Compile or load now what workers would otherwise each compile for themselves."""
    simulator = ChaseSimulator(Stage())
    simulator.play(steps=1)
    simulator.count_outcomes(np.zeros((1, simulator.stage.genome_length)), [0], 1)


class ChaseSimulator:
    """A game in progress, whose dogs and player can be exchanged at any step."""

    def __init__(self, stage: Stage, player: str = "rm", seed: int = 0) -> None:
        self.stage = stage
        self._storage = new_array(ChaseState, 1)
        self._storage["rules"] = rules_of(stage)
        self.state: ChaseState = self._storage[0]
        self._raw_state = self._storage.view(_STATE)[0]
        weights = np.asarray(self.state.pack.weights).reshape(MAX_WEIGHTS, MAX_DOGS)
        self._team = weights[: stage.genome_length, : stage.dog_count].T
        self._followers = self._storage["pack"]["followers"]
        self.set_player(player)
        self.restart(seed)

    def set_dogs(self, team: ArrayLike | None) -> None:
        """`None` stands for the Followers."""
        self._followers[0] = team is None
        if team is not None:
            self._team[:] = team

    def set_player(self, name: str) -> None:
        self.state.player.kind = PLAYERS[check_player(name)]

    def imitate(self, tastes: ArrayLike) -> None:
        self.state.player.kind = IMITATION
        self.state.player.tastes[:] = tastes

    def restart(self, seed: int | None = None) -> None:
        if seed is not None:
            self.state.random_state = np.uint64(derive_seed(seed))
        engine.restart(self._raw_state)

    def play(self, *, steps: int | None = None, games: int | None = None) -> tuple[Endings, int]:
        """Plays on until either limit. Returns the games that ended, and the steps played."""
        results = np.empty(games if games is not None else steps or 0, _RESULT)
        if steps is None:
            steps = len(results) * self.stage.step_limit
        ended, played = engine.play(self._raw_state, steps, results)
        return results[:ended], played

    def count_outcomes(self, genomes: Nets, seeds: Sequence[int], steps: int) -> NDArray[np.int64]:
        """A row for each genome: how many of its clones' steps had each outcome."""
        counts = np.zeros((len(genomes), OUTCOMES), np.int64)
        self._followers[0] = False
        engine.count_outcomes(self.state, genomes, np.array(seeds, np.uint64), steps, counts)
        return counts

    def snapshot(self) -> dict[str, Any]:
        """The game in progress, as JSON data."""
        return {name: values.tolist() for name, values in self._changing_fields().items()}

    def restore(self, snapshot: dict[str, Any]) -> None:
        for name, values in self._changing_fields().items():
            values[:] = snapshot[name]

    def _changing_fields(self) -> dict[str, NDArray[Any]]:
        state, dogs = self._storage, self.stage.dog_count
        return {
            **{name: state[name] for name in ("steps", "random_state")},
            **{f"player_{name}": state["player"][name] for name in ("x", "y", "last_move")},
            **{name: state["pack"][name][0, :dogs] for name in ("x", "y", "distance_sum")},
            "visits": state["visits"][0, : self.state.rules.cell_count],
        }
