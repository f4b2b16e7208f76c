"""Scoring dogs on fresh games, without learning."""

from functools import partial

import numpy as np
from pydantic import Field

from evoleven.base.seeds import derive_seed
from evoleven.deadend.game.dogs import UNTRAINED, AnyDogs, team_of
from evoleven.deadend.game.measures import Score, score
from evoleven.deadend.game.simulator import ChaseSimulator, Endings, Nets, PlayerName
from evoleven.deadend.game.stage import Stage
from evoleven.ga.settings import RunSettings
from evoleven.ga.workers import Workers

BLOCKS_IN_A_JOB = 200
TRIAL_STEPS = 12_500


class ScoringSettings(RunSettings):
    seed: int = 1
    stage: Stage = Stage()
    player: PlayerName = "cb"
    games: int = Field(default=10_000, ge=1, le=5_000_000)


def _play_share(dogs: AnyDogs, settings: ScoringSettings, first_game: int) -> Endings:
    stage = settings.stage
    last_game = min(first_game + BLOCKS_IN_A_JOB * stage.block, settings.games)
    # Untrained dogs stand for every random team, so each block of games has a new one.
    stretch = stage.block if dogs == UNTRAINED else last_game
    simulator = ChaseSimulator(stage, settings.player, derive_seed(settings.seed, first_game))
    results = []
    for game in range(first_game, last_game, stretch):
        simulator.set_dogs(team_of(dogs, stage, derive_seed(settings.seed, game)))
        results.append(simulator.play(games=min(stretch, last_game - game))[0])
    return np.concatenate(results)


def evaluate(dogs: AnyDogs, settings: ScoringSettings, workers: Workers) -> Score:
    firsts = range(0, settings.games, BLOCKS_IN_A_JOB * settings.stage.block)
    shares = workers.map(partial(_play_share, dogs, settings), firsts)
    return score(np.concatenate(list(shares)), settings.stage)


def trial(team: Nets | None, stage: Stage, player: str, seed: int) -> Score:
    """The paper's unit of measurement: the games that end within 12,500 steps."""
    simulator = ChaseSimulator(stage, player, seed)
    simulator.set_dogs(team)
    return score(simulator.play(steps=TRIAL_STEPS)[0], stage)
