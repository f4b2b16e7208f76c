"""Games as they looked, a few times a second."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from evoleven.deadend.game.dogs import AnyDogs, effort_of, nets_of
from evoleven.deadend.game.evaluation import ScoringSettings
from evoleven.deadend.game.simulator import ChaseSimulator
from evoleven.deadend.game.stage import Point
from evoleven.deadend.game.state import PLAYING
from evoleven.deadend.game.stepping import OUTCOME_NAMES, GameOutcome
from evoleven.ga.toolbox import seeded


class Film(NamedTuple):
    """A frame lists the player and then the dogs. `steps` says when each was taken."""

    outcome: GameOutcome
    steps: list[int]
    frames: list[list[Point]]


def films(dogs: AnyDogs, settings: ScoringSettings, frames_a_second: int) -> Iterator[Film]:
    stage = settings.stage
    simulator = ChaseSimulator(stage, settings.player)
    seen, gap = simulator.situation, max(stage.steps(1 / frames_a_second), 1)
    for seed in count(settings.seed):
        simulator.set_dogs(nets_of(dogs, stage, seed), effort_of(dogs))
        simulator.restart(seed)
        frames, outcome = {0: seen.everyone}, PLAYING
        with seeded(seed):
            while outcome == PLAYING:
                outcome = simulator.step()
                if outcome != PLAYING or not seen.steps % gap:
                    frames[seen.steps] = seen.everyone
        yield Film(OUTCOME_NAMES[outcome], list(frames), list(frames.values()))
