"""The game's own random numbers (SplitMix64), so that a seed decides a whole match."""

import numpy as np

from evoleven.agent.rules.vectors import COMPASS, COMPASS_POINTS
from evoleven.arena.engine.state import GameState
from evoleven.base.jit import inlined

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)


@inlined
def random_bits(game: GameState) -> int:
    """53 of them."""
    game.random_state += _INCREMENT
    word = game.random_state
    word = (word ^ (word >> np.uint64(30))) * _FIRST_MIX
    word = (word ^ (word >> np.uint64(27))) * _SECOND_MIX
    return np.int64((word ^ (word >> np.uint64(31))) >> np.uint64(11))  # type: ignore[return-value]


@inlined
def skip_draws(game: GameState, count: int) -> None:
    game.random_state += _INCREMENT * np.uint64(count)


@inlined
def uniform(game: GameState, low: float, high: float) -> float:
    return low + (high - low) * (random_bits(game) * 2.0**-53)


@inlined
def happens(game: GameState, probability: float) -> bool:
    return random_bits(game) * 2.0**-53 < probability


@inlined
def scatter(game: GameState, limit: float) -> complex:
    """The server's noise: any direction, and a length that is uniform up to `limit`."""
    word = random_bits(game)
    return COMPASS[word & (COMPASS_POINTS - 1)] * (limit * (word * 2.0**-53))
