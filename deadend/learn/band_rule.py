"""The default on-line rule against a computer player, who can play the rehearsals too.

Each spell of play is half races between teams, and then half games in which the champion's effort
settles. Games are played whole, and steps beyond a spell's are taken from the next.
"""

from typing import Any

import numpy as np

from evoleven.deadend.game.dogs import Dogs, dogs_from
from evoleven.deadend.game.simulator import ChaseSimulator
from evoleven.deadend.learn.breeding import dog_learner, dogs_of, field, result_of
from evoleven.deadend.learn.genomes import Learning
from evoleven.ga.opponents.dial import GeneArray
from evoleven.ga.opponents.learner import OpponentLearner
from evoleven.ga.opponents.request import WinBand

# Small steps, since games are many and the dogs are to be frozen at the end.
AGILITY = 0.001
# The grid is so crowded that even slow dogs are run into, so the nets have to hold the band too.
GRID_STRICTNESS = 4


class BandSettings(Learning):
    band: WinBand = (40, 90)


class BandRule:
    def __init__(self, settings: BandSettings, simulator: ChaseSimulator, dogs: Dogs) -> None:
        self.settings, self.simulator = settings, simulator
        self._learner = self._new_learner(dogs)
        self._steps_due = {"racing": 0, "settling": 0}
        self._doing, self._games = "racing", 0

    @property
    def dogs(self) -> Dogs:
        return dogs_of(self._learner.opponents, self.settings.stage)

    def learn(self, steps: int) -> int:
        """Plays about `steps` steps. Returns the number of games that ended."""
        before = self._games
        self._learner.expect_change()
        for doing, share in ("racing", steps // 2), ("settling", steps - steps // 2):
            self._doing = doing
            self._steps_due[doing] += share
            while self._steps_due[doing] > 0:
                if doing == "racing":
                    self._learner.race()
                else:
                    seed = self.settings.seed * 2**32 + self._games
                    self._learner.tell(*self._play(self._learner.opponents, seed))
        return self._games - before

    def _new_learner(self, dogs: Dogs) -> OpponentLearner:
        options = {} if self.settings.stage.any_direction else {"strictness": GRID_STRICTNESS}
        band = self.settings.band
        return dog_learner(dogs, self.settings, band, self._play, agility=AGILITY, **options)

    def _play(self, genes: GeneArray, seed: int) -> tuple[bool, float]:
        field(self.simulator, genes)
        self.simulator.restart(seed)
        [ending], played = self.simulator.play(games=1)
        self._steps_due[self._doing] -= played
        self._games += 1
        return result_of(ending)

    def state(self) -> Any:
        return {"learner": self._learner.state(), "due": self._steps_due, "games": self._games}

    def restore(self, state: Any) -> None:
        if "champion" in state:  # Format 1, whose champion is where learning goes on from.
            team = np.array(state["champion"]["team"])
            self._learner = self._new_learner(dogs_from(team, self.settings.stage))
            return
        self._learner.restore(state["learner"])
        self._steps_due, self._games = state["due"], state["games"]
