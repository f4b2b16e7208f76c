"""The default rule for a player who supplies few games.

Real games turn the dogs' effort up or down. Their nets evolve in rehearsal, against a stand-in who
retraces the player's latest routes. How much it shies from dogs is tuned until it is caught as
often as the player is.
"""

from collections import deque
from collections.abc import Generator

from evoleven.base.errors import EvolevenError
from evoleven.deadend.game.dogs import Dogs, dogs_from
from evoleven.deadend.game.simulator import ChaseSimulator
from evoleven.deadend.game.state import Trail
from evoleven.deadend.game.stepping import Game
from evoleven.deadend.learn.band_rule import BandSettings
from evoleven.deadend.learn.breeding import dog_learner, dogs_of, field, result_of
from evoleven.ga.opponents.dial import GeneArray
from evoleven.ga.settings import load_settings

EVEN_BAND = (40, 60)
STEPS_IN_A_THOUGHT = 500
# Breeding a child, or starting a slice, takes about as long as this many steps.
STEPS_OF_OVERHEAD = 100
REMEMBERED_GAMES = 8
# Caution moves by this share of the stage's `repulsion` for each game that the stand-in gets wrong.
CAUTION_STEP, MAX_CAUTION = 0.15, 1


class Learner:
    """Adapts a game's dogs to its player, keeping the kills within `band`, in percent.

    Call `observe` when a game ends and `think` once a frame, and restart with `dogs`.
    """

    def __init__(self, game: Game, band: tuple[float, float] = EVEN_BAND) -> None:
        if game.nets is None:
            raise EvolevenError("followers have no net to learn with; give the game other dogs")
        settings = load_settings(
            BandSettings, {"stage": game.stage, "seed": game.seed, "band": band}
        )
        dogs = dogs_from(game.nets, game.stage, game.effort)
        self._game, self._observed = game, game.kills + game.wins
        self._learner = dog_learner(dogs, settings, settings.band, self._rehearse)
        self._simulator = ChaseSimulator(game.stage)
        self._routes: deque[Trail] = deque(maxlen=REMEMBERED_GAMES)
        self._caution = 0.0
        self._steps_left = 0
        # The stand-in's own try at the latest game, which comes before the next rehearsal.
        self._check: Generator[None, None, None] | None = None
        # Compiles or loads the games now, and not in the caller's first frame.
        self._simulator.play(steps=1)

    @property
    def dogs(self) -> Dogs:
        """The dogs for the next game."""
        return dogs_of(self._learner.opponents, self._game.stage)

    def observe(self) -> None:
        """Take in the game that has just ended."""
        game = self._game
        if not game.outcome:
            raise EvolevenError("call observe() after a game ends, and before restart()")
        if self._observed == game.kills + game.wins:
            return
        self._observed = game.kills + game.wins
        killed = game.outcome == "kill"
        self._routes.append(game.trail)
        self._check = self._tune_caution(self._learner.opponents, killed)
        self._learner.tell(killed)

    def think(self, steps: int = STEPS_IN_A_THOUGHT) -> bool:
        """Rehearse at most `steps` steps. Returns whether there is more to do on what it saw."""
        self._steps_left, more = int(steps), bool(self._routes)
        while more and self._steps_left > 0:
            more = self._learner.rehearse()
            self._steps_left -= STEPS_OF_OVERHEAD
        return more

    def _rehearse(self, genes: GeneArray, seed: int) -> Generator[None, None, tuple[bool, float]]:
        if self._check:
            check, self._check = self._check, None
            yield from check
        return (yield from self._play(genes, seed))

    def _tune_caution(self, genes: GeneArray, killed: bool) -> Generator[None, None, None]:
        caught, _ = yield from self._play(genes, self._observed)
        self._caution = min(max(self._caution + CAUTION_STEP * (caught - killed), 0), MAX_CAUTION)
        yield

    def _play(self, genes: GeneArray, seed: int) -> Generator[None, None, tuple[bool, float]]:
        simulator, caution = self._simulator, self._caution * self._game.stage.repulsion
        simulator.stand_in(self._routes[seed % len(self._routes)], caution)
        field(simulator, genes)
        simulator.restart(seed)
        while True:
            endings, played = simulator.play(games=1, steps=max(self._steps_left, 1))
            self._steps_left -= played
            if len(endings):
                return result_of(endings[0])
            yield
