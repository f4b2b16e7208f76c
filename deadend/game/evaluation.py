"""Fresh games to score dogs on, without learning."""

from functools import partial

import numpy as np
from pydantic import Field

from evoleven.base.seeds import derive_seed
from evoleven.deadend.game.choices import PlayerSetting
from evoleven.deadend.game.dogs import UNTRAINED, AnyDogs, effort_of, nets_of
from evoleven.deadend.game.own_players import slowness
from evoleven.deadend.game.simulator import ChaseSimulator, Endings
from evoleven.deadend.game.stage import Stage
from evoleven.deadend.game.stepping import ChaseSettings
from evoleven.ga.workers import Workers

BLOCKS_IN_A_JOB = 200


class ScoringSettings(ChaseSettings):
    player: PlayerSetting = "cb"
    games: int = Field(
        default_factory=lambda it: 10_000 // slowness([it["player"]]), ge=1, le=5_000_000
    )


def _games_in_a_job(stage: Stage) -> int:
    """Whole blocks, and fewer of them where a game takes more steps."""
    return stage.block * max(BLOCKS_IN_A_JOB // stage.steps_per_second, 1)


def _play_share(dogs: AnyDogs, settings: ScoringSettings, first_game: int) -> Endings:
    stage = settings.stage
    last_game = min(first_game + _games_in_a_job(stage), settings.games)
    # Untrained dogs stand for every random team, so each block of games has a new one.
    stretch = stage.block if dogs == UNTRAINED else last_game
    simulator = ChaseSimulator(stage, settings.player, derive_seed(settings.seed, first_game))
    endings = []
    for game in range(first_game, last_game, stretch):
        simulator.set_dogs(nets_of(dogs, stage, derive_seed(settings.seed, game)), effort_of(dogs))
        endings.append(simulator.play(games=min(stretch, last_game - game))[0])
    return np.concatenate(endings)


def play_games(dogs: AnyDogs, settings: ScoringSettings, workers: Workers) -> Endings:
    firsts = range(0, settings.games, _games_in_a_job(settings.stage))
    return np.concatenate(list(workers.map(partial(_play_share, dogs, settings), firsts)))
