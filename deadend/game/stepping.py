"""A game that its caller steps, one move at a time."""

from collections import deque
from typing import Any, Literal

from evoleven.base.errors import EvolevenError
from evoleven.deadend.game.choices import PlayerSource, StageSource, choose_settings, find_player
from evoleven.deadend.game.dogs import DogsSource, effort_of, find_dogs, nets_of, own_settings
from evoleven.deadend.game.measures import Score, score
from evoleven.deadend.game.moves import MOVES, PlayerMove, read_move
from evoleven.deadend.game.simulator import ChaseSimulator, Situation, endings_from
from evoleven.deadend.game.stage import Point, Stage
from evoleven.deadend.game.state import ESCAPE, KILL, TIME_UP, Trail
from evoleven.ga.settings import RunSettings

GameOutcome = Literal["kill", "escape", "time up"]
OUTCOME_NAMES: dict[int, GameOutcome] = {KILL: "kill", ESCAPE: "escape", TIME_UP: "time up"}


class ChaseSettings(RunSettings):
    seed: int = 1
    stage: Stage = Stage()


class Game(Situation):
    """Dead End, a step at a time. Positions are centres in cm, from the bottom left.

    `stage` is a stage's name or file, or changes to the stage that the dogs bring along, such as
    `{"dog_count": 4}`.
    """

    def __init__(
        self,
        dogs: DogsSource = "followers",
        *,
        stage: StageSource | None = None,
        preset: str | None = None,
        seed: int = 1,
    ) -> None:
        found = find_dogs(dogs)
        given = {"stage": stage, "preset": preset, "seed": seed}
        settings = choose_settings(ChaseSettings, given, recorded=own_settings(found))
        self.seed = settings.seed
        self._simulator = ChaseSimulator(settings.stage, seed=self.seed)
        super().__init__(self._simulator)
        self.kills = self.wins = 0
        self.outcome: GameOutcome | None = None
        self._recent: deque[Any] = deque(maxlen=self.stage.block)
        self._autoplayer: object = "rm"
        # Compiles or loads these now, and not in one of the caller's frames.
        self._simulator.step(MOVES["stay"])
        score(endings_from([(KILL, 1, 0, 0)]), self.stage)
        self.restart(found)

    @property
    def score(self) -> Score | None:
        """The measures of the last 50 games (`stage.block`), or None before the second ends."""
        return score(endings_from(self._recent), self.stage) if len(self._recent) > 1 else None

    @property
    def trail(self) -> Trail:
        return self._simulator.trail

    def restart(self, dogs: DogsSource | None = None) -> None:
        """Begin the next game, with other dogs if given. A game left unfinished is not counted."""
        if dogs is not None:
            found = find_dogs(dogs)
            self.nets = nets_of(found, self.stage, self.seed + self.kills + self.wins)
            self.effort = effort_of(found)
            self._simulator.set_dogs(self.nets, self.effort)
        self._simulator.restart()
        self.outcome = None

    def step(self, move: PlayerMove) -> GameOutcome | None:
        """Move the player, by a name such as "down-left" or by (x, y). The dogs move too."""
        return self._step(read_move(move))

    def autoplay(self, player: PlayerSource) -> GameOutcome | None:
        """A step in which "rm", "ea", "cb" or a player function of yours chooses the move."""
        if player != self._autoplayer:
            self._simulator.set_player(find_player(player))
            self._autoplayer = player
        return self._step(None)

    def _step(self, move: Point | None) -> GameOutcome | None:
        if self.outcome:
            raise EvolevenError("this game is over; call restart() to begin the next")
        self.outcome = OUTCOME_NAMES.get(self._simulator.step(move))
        if self.outcome:
            self.kills += self.outcome == "kill"
            self.wins += self.outcome != "kill"
            self._recent.append(self._simulator.endings[0].tolist())
        return self.outcome
