"""A game that its caller steps, one move at a time."""

from collections import deque
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.records import new
from evoleven.deadend.game import engine
from evoleven.deadend.game.dogs import DogsSource, find_dogs, own_settings, team_of
from evoleven.deadend.game.measures import Score, score
from evoleven.deadend.game.simulator import ChaseSimulator, results_from
from evoleven.deadend.game.stage import Point, Stage
from evoleven.deadend.game.state import (
    COMPUTER,
    DOWN,
    ESCAPE,
    KILL,
    LEFT,
    MOVES,
    PLAYING,
    RIGHT,
    STAY,
    TIME_UP,
    TRAITS,
    UP,
    Ending,
)
from evoleven.ga.settings import RunSettings, load_settings

Outcome = Literal["kill", "escape", "time up"]

MOVE_NAMES = {"right": RIGHT, "up": UP, "left": LEFT, "down": DOWN, "stay": STAY}
_OUTCOMES: dict[int, Outcome | None] = {
    PLAYING: None,
    KILL: "kill",
    ESCAPE: "escape",
    TIME_UP: "time up",
}


class GameSettings(RunSettings):
    seed: int = 1
    stage: Stage = Stage()


class Game:
    """Dead End, a step at a time. Positions are centres in cm, from the bottom left.

    `stage` changes settings of the stage that the dogs bring along, such as `{"dog_count": 4}`.
    """

    def __init__(
        self,
        dogs: DogsSource = "followers",
        *,
        stage: Mapping[str, Any] | Stage | None = None,
        seed: int = 1,
    ) -> None:
        found = find_dogs(dogs)
        given = {"stage": stage, "seed": seed}
        settings = load_settings(GameSettings, given, recorded=own_settings(found))
        self.stage, self.seed = settings.stage, settings.seed
        self.kills = self.wins = 0
        self.outcome: Outcome | None = None
        # For each step of this game: the traits of every move, and the move that was made.
        self.choices: list[tuple[NDArray[np.float64], int]] = []
        self._simulator = ChaseSimulator(self.stage, seed=self.seed)
        self._result = new(Ending)
        self._recent: deque[tuple[int, int, float]] = deque(maxlen=self.stage.block)
        # Compiles or loads the step now, and not in the caller's first frame.
        self._advance(STAY)
        self.restart(found)

    @property
    def player(self) -> Point:
        player = self._simulator.state.player
        return float(player.x) * self.stage.grid, float(player.y) * self.stage.grid

    @property
    def dogs(self) -> list[Point]:
        pack, grid = self._simulator.state.pack, self.stage.grid
        dogs = range(self.stage.dog_count)
        return [(float(pack.x[dog]) * grid, float(pack.y[dog]) * grid) for dog in dogs]

    @property
    def steps(self) -> int:
        return len(self.choices)

    @property
    def score(self) -> Score | None:
        """The measures of the last 50 games (`stage.block`), or None before the second ends."""
        return score(results_from(self._recent), self.stage) if len(self._recent) > 1 else None

    def restart(self, dogs: DogsSource | None = None) -> None:
        """Begin the next game, with other dogs if given. A game left unfinished is not counted."""
        if dogs is not None:
            self.team = team_of(find_dogs(dogs), self.stage, self.seed + self.kills + self.wins)
            self._simulator.set_dogs(self.team)
        self._simulator.restart()
        self.outcome, self.choices = None, []

    def step(self, move: str) -> Outcome | None:
        """Move the player "up", "down", "left" or "right", or let it "stay"; the dogs move too."""
        if move not in MOVE_NAMES:
            raise EvolevenError(f"{move!r} is not a move; {suggestion(str(move), MOVE_NAMES)}")
        return self._step(MOVE_NAMES[move])

    def autoplay(self, player: str) -> Outcome | None:
        """A step in which the computer player "rm", "ea" or "cb" chooses the move."""
        self._simulator.set_player(player)
        return self._step(COMPUTER)

    def _step(self, move: int) -> Outcome | None:
        if self.outcome:
            raise EvolevenError("this game is over; call restart() to begin the next")
        self._advance(move)
        result = self._result
        self.outcome = _OUTCOMES[result.outcome]
        if self.outcome:
            self.kills += self.outcome == "kill"
            self.wins += self.outcome != "kill"
            self._recent.append((result.outcome, result.steps, result.entropy))
        return self.outcome

    def _advance(self, move: int) -> None:
        traits = np.empty((MOVES, TRAITS))
        engine.step(self._simulator.state, move, self._result, traits)
        self.choices.append((traits, self._simulator.state.player.last_move))
