"""Games between dogs and a player, as fast as they can be played."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evoleven.base.records import dtype_of, new_array
from evoleven.base.seeds import derive_seed
from evoleven.deadend.game import engine
from evoleven.deadend.game.own_players import OwnPlayer
from evoleven.deadend.game.rules import rules_of
from evoleven.deadend.game.stage import Point, Stage
from evoleven.deadend.game.state import (
    COST_BASED,
    EXIT_ACHIEVING,
    MAX_DOGS,
    MAX_WEIGHTS,
    OUTCOMES,
    PLAYING,
    RANDOM_MOVING,
    STAND_IN,
    ChaseState,
    GameEnd,
    Trail,
)
from evoleven.ga.toolbox import seeded

PLAYERS = {"rm": RANDOM_MOVING, "ea": EXIT_ACHIEVING, "cb": COST_BASED}

# One of `PLAYERS`, or a user's function.
AnyPlayer = str | OwnPlayer
# One genome for all the dogs, or a row for each.
Nets = NDArray[np.float64]
# An array of `GameEnd` records.
Endings = NDArray[Any]

# Plain voids, since NumPy's record type makes every call slower.
_ENDING, _STATE = (np.dtype((np.void, dtype_of(kind))) for kind in (GameEnd, ChaseState))


def endings_from(rows: Iterable[Sequence[float]] = ()) -> Endings:
    """The inverse of `endings.tolist()`."""
    return np.array([tuple(row) for row in rows], _ENDING)


def compile_game() -> None:
    """Compile or load now what workers would otherwise each compile for themselves."""
    simulator = ChaseSimulator(Stage())
    simulator.play(steps=1)
    simulator.step()
    simulator.count_outcomes(np.zeros((1, simulator.stage.genome_length)), [0], 1)


class Situation:
    """What a player can see. Positions are centres in cm, from the bottom left."""

    def __init__(self, simulator: "ChaseSimulator") -> None:
        self.stage = simulator.stage
        # A player function's own notes. Emptied when a game begins.
        self.memory = simulator.memory
        # Views, since reading a record's fields by name is several times slower.
        state, dogs = simulator.storage, self.stage.dog_count
        self._steps = state["steps"]
        self._x, self._y, self._way_x, self._way_y = (
            state["player"][name] for name in ("x", "y", "way_x", "way_y")
        )
        self._dogs_x, self._dogs_y = (state["pack"][name][0, :dogs] for name in "xy")

    @property
    def player(self) -> Point:
        return self._x.item() * self.stage.grid, self._y.item() * self.stage.grid

    @property
    def dogs(self) -> list[Point]:
        grid, places = (
            self.stage.grid,
            zip(self._dogs_x.tolist(), self._dogs_y.tolist(), strict=True),
        )
        return [(x * grid, y * grid) for x, y in places]

    @property
    def everyone(self) -> list[Point]:
        """The player, then the dogs."""
        return [self.player, *self.dogs]

    @property
    def way_out(self) -> Point:
        """The move that leads to the nearest exit, round any walls."""
        return self._way_x.item(), self._way_y.item()

    @property
    def steps(self) -> int:
        return self._steps.item()

    @property
    def seconds(self) -> float:
        return self.steps / self.stage.steps_per_second


class ChaseSimulator:
    """A game in progress, whose dogs and player can be exchanged at any step."""

    def __init__(self, stage: Stage, player: AnyPlayer = "rm", seed: int = 0) -> None:
        self.stage = stage
        self.storage = new_array(ChaseState, 1)
        self.storage["rules"] = rules_of(stage)
        self.state: ChaseState = self.storage[0]
        self._raw_state = self.storage.view(_STATE)[0]
        weights = np.asarray(self.state.pack.weights).reshape(MAX_WEIGHTS, MAX_DOGS)
        self._nets = weights[: stage.genome_length, : stage.dog_count].T
        self._followers, self._effort = (self.storage["pack"][it] for it in ("followers", "effort"))
        self._kind, self._random_state = (
            self.storage["player"]["kind"],
            self.storage["random_state"],
        )
        # Holds the game that `step` ended last.
        self.endings = np.zeros(1, _ENDING)
        self.memory: dict[Any, Any] = {}
        self.situation = Situation(self)
        self.set_dogs(0)
        self.set_player(player)
        self.restart(seed)

    def set_dogs(self, nets: ArrayLike | None, effort: float = 1) -> None:
        """`None` stands for the Followers."""
        self._followers[0], self._effort[0] = nets is None, effort
        if nets is not None:
            self._nets[:] = nets

    def set_player(self, player: AnyPlayer) -> None:
        self._own_player = player if isinstance(player, OwnPlayer) else None
        self._kind[0] = PLAYERS[player] if isinstance(player, str) else RANDOM_MOVING

    def stand_in(self, route: Trail, caution: float) -> None:
        """From the next restart, the player retraces `route`."""
        self._own_player, self._kind[0] = None, STAND_IN
        player = self.state.player
        player.route, player.caution = route, caution

    @property
    def trail(self) -> Trail:
        """A copy of the player's trail in this game."""
        return self.storage["player"]["trail"].copy()[0]

    def restart(self, seed: int | None = None) -> None:
        if seed is not None:
            self._random_state[0] = derive_seed(seed)
        self.memory.clear()
        engine.restart(self._raw_state)

    def step(self, move: Point | None = None) -> int:
        """One step, by default with the player's own move. A finished game stays as it ended."""
        if move is None and self._own_player:
            move = self._own_player.move(self.situation)
        return engine.step(self._raw_state, move is None, *(move or (0.0, 0.0)), self.endings)

    def play(self, *, steps: int | None = None, games: int | None = None) -> tuple[Endings, int]:
        """Plays on until either limit. Returns the games that ended, and the steps played."""
        endings = np.empty(games if games is not None else steps or 0, _ENDING)
        if steps is None:
            steps = len(endings) * self.stage.step_limit
        if self._own_player:
            ended, played = self._play_in_python(steps, endings)
        else:
            ended, played = engine.play(self._raw_state, steps, endings)
        return endings[:ended], played

    def _play_in_python(self, steps: int, endings: Endings) -> tuple[int, int]:
        games = played = 0
        # A function that draws from `random` then plays alike under one seed.
        with seeded(self._random_state.item(), self.situation.steps):
            while played < steps and games < len(endings):
                played += 1
                if self.step() != PLAYING:
                    endings[games] = self.endings[0]
                    games += 1
                    self.restart()
        return games, played

    def count_outcomes(self, genomes: Nets, seeds: Sequence[int], steps: int) -> NDArray[np.int64]:
        """A row for each genome: how many of its clones' games in `steps` had each outcome."""
        counts = np.zeros((len(genomes), OUTCOMES), np.int64)
        if self._own_player:
            for genome, seed, row in zip(genomes, seeds, counts, strict=True):
                self.set_dogs(genome)
                self.restart(seed)
                row += np.bincount(self.play(steps=steps)[0]["outcome"], minlength=OUTCOMES)
        else:
            self.set_dogs(0)
            engine.count_outcomes(
                self._raw_state, genomes, np.array(seeds, np.uint64), steps, counts
            )
        return counts

    def snapshot(self) -> dict[str, Any]:
        """The game in progress, as JSON data: all that decides how it goes on."""
        return {name: values.tolist() for name, values in self._changing_fields().items()}

    def restore(self, snapshot: dict[str, Any]) -> None:
        # A snapshot of format 1 has only the fields that the paper's stage needs.
        for name, values in self._changing_fields().items():
            values[:] = snapshot.get(name, values)
        self.state.player.tile = 0  # which is no tile of the map, so the ways are found again

    def _changing_fields(self) -> dict[str, NDArray[Any]]:
        state, dogs = self.storage, self.stage.dog_count
        of_player = ("x", "y", "way_x", "way_y", "heading_x", "heading_y", "nearest_exit")
        of_pack = ("x", "y", "move_x", "move_y", "distance_sum")
        return {
            **{name: state[name] for name in ("steps", "random_state")},
            **{f"player_{name}": state["player"][name] for name in of_player},
            "form": state["pack"]["form"],
            **{name: state["pack"][name][0, :dogs] for name in of_pack},
            "ways_to_player": state["player"]["tiles_away"][
                0, : self.state.rules.terrain.tile_count
            ],
        }
