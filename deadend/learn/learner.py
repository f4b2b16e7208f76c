"""The default rule for a player who supplies few games: it rehearses against a model of them."""

from evoleven.base.errors import EvolevenError
from evoleven.base.seeds import derive_seed
from evoleven.deadend.game.dogs import Dogs, dogs_from
from evoleven.deadend.game.measures import kills_in, score
from evoleven.deadend.game.simulator import ChaseSimulator
from evoleven.deadend.game.stepping import Game
from evoleven.deadend.learn.band_rule import BandRule, BandSettings
from evoleven.deadend.learn.imitation import Imitation
from evoleven.ga.settings import load_settings
from evoleven.ga.toolbox import seeded

EVEN_BAND = (40, 60)
STEPS_IN_A_THOUGHT = 500
# More rehearsal than this on one model would only learn its flaws.
STEPS_FOR_A_GAME = 60_000
# The model's own kill rate for the dogs just met is taken from at most this much play.
FORECAST_GAMES, FORECAST_STEPS = 50, 2000
# How fast the gap between real and forecast kill rates is learnt, a game.
BIAS_RATE = 0.05


class Learner:
    """Adapts a game's dogs to its player, keeping the kills within `band`, in percent.

    Call `observe` when a game ends and `think` once a frame, and restart with `dogs`.
    """

    def __init__(self, game: Game, band: tuple[float, float] = EVEN_BAND) -> None:
        if game.team is None:
            raise EvolevenError("followers have no net to learn with; give the game other dogs")
        given = {"stage": game.stage, "seed": game.seed, "band": band}
        self._game, self._settings = game, load_settings(BandSettings, given)
        self._imitation = Imitation()
        self._forecaster = ChaseSimulator(game.stage, seed=derive_seed(game.seed, "forecast"))
        rehearsal = ChaseSimulator(game.stage, seed=derive_seed(game.seed, "rehearse"))
        self._rule = BandRule(self._settings, rehearsal, game.team)
        self._steps_due = self._thoughts = 0
        self._observed = game.kills + game.wins
        # Compiles or loads the games now, and not in the caller's first frame.
        score(self._forecaster.play(games=1)[0], game.stage)

    @property
    def dogs(self) -> Dogs:
        """The best dogs so far."""
        return dogs_from(self._rule.team, self._settings.stage)

    def observe(self) -> None:
        """Learn how the player moved in the game that has just ended."""
        game = self._game
        if not game.outcome:
            raise EvolevenError("call observe() after a game ends, and before restart()")
        if self._observed == game.kills + game.wins:
            return
        self._observed = game.kills + game.wins
        self._imitation.learn(game.choices)
        for simulator in (self._rule.simulator, self._forecaster):
            simulator.imitate(self._imitation.tastes)
        self._correct_for_model()
        self._steps_due = STEPS_FOR_A_GAME

    def _correct_for_model(self) -> None:
        """No model is the player, so the aim shifts by how far its forecasts have been out."""
        self._forecaster.set_dogs(self._game.team)
        self._forecaster.restart()
        results, _ = self._forecaster.play(games=FORECAST_GAMES, steps=FORECAST_STEPS)
        if len(results):
            error = 100 * ((self._game.outcome == "kill") - kills_in(results) / len(results))
            self._rule.kill_bias += BIAS_RATE * (error - self._rule.kill_bias)

    def think(self, steps: int = STEPS_IN_A_THOUGHT) -> bool:
        """Rehearse at most `steps` steps. Returns whether there is more to do on what it saw."""
        steps = min(int(steps), self._steps_due)
        if steps > 0:
            self._thoughts += 1
            self._steps_due -= steps
            with seeded(self._settings.seed, "think", self._thoughts):
                self._rule.learn(steps)
        return self._steps_due > 0
