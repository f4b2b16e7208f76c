"""On-line learning, as in Yannakakis and Hallam (2004).

Play never pauses. After every window of steps, a mutant of the dog that kept closest to the
player replaces the dog that kept farthest, and goes on from its position.
"""

from typing import Any

import numpy as np
from pydantic import Field

from evoleven.deadend.game.dogs import Dogs, dogs_from
from evoleven.deadend.game.simulator import ChaseSimulator
from evoleven.deadend.learn.genomes import Learning, mutate


class PaperSettings(Learning):
    window: int = Field(default=25, ge=1, le=1000)
    threshold: float | None = Field(default=None, ge=0)


class PaperRule:
    def __init__(self, settings: PaperSettings, simulator: ChaseSimulator, dogs: Dogs) -> None:
        self.settings, self.simulator = settings, simulator
        self.nets, self._effort = dogs.nets(settings.stage), dogs.effort
        self._distances = np.asarray(simulator.state.pack.distance_sum)[: len(self.nets)]
        self._steps_in_window = 0

    @property
    def dogs(self) -> Dogs:
        return dogs_from(self.nets, self.settings.stage, self._effort)

    def learn(self, steps: int) -> int:
        """Plays exactly `steps` steps. Returns the number of games that ended."""
        games = 0
        self.simulator.set_dogs(self.nets, self._effort)
        while steps:
            left = self.settings.window - self._steps_in_window
            endings, played = self.simulator.play(steps=min(steps, left))
            games += len(endings)
            steps -= played
            self._steps_in_window = (self._steps_in_window + played) % self.settings.window
            if not self._steps_in_window:
                self._replace_worst()
                self._distances[:] = 0
        return games

    def _replace_worst(self) -> None:
        settings, distances = self.settings, self._distances
        if settings.threshold is not None:
            fitness = 1 / (1 + distances * settings.stage.grid)
            if fitness.mean() > settings.threshold:
                return
        # Equation 3 falls as the summed distance grows, so the distances give its order.
        parent = self.nets[distances.argmin()].tolist()
        [child] = mutate(parent, settings.mutation_rate, settings.weight_limit)
        self.nets[distances.argmax()] = child
        self.simulator.set_dogs(self.nets, self._effort)

    def state(self) -> Any:
        return {"team": self.nets.tolist(), "steps_in_window": self._steps_in_window}

    def restore(self, state: Any) -> None:
        self.nets, self._steps_in_window = np.array(state["team"]), state["steps_in_window"]
