"""A model of how someone has been playing, fitted to their latest moves.

It is a conditional logit: a move's odds are exp(tastes . traits), with the traits of
`players.describe_move`. The paper's three players are all near one of its extremes.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evoleven.deadend.game.state import TRAITS

Floats = NDArray[np.float64]

REMEMBERED_MOVES = 500
HALF_LIFE_GAMES = 8
# A longer game counts no more than one of this length, or one long chase would drown the rest.
FULL_GAME_MOVES = 15
# A weak pull towards no taste at all, which keeps the fit finite for a player who never varies.
RIDGE = 0.003
NEWTON_STEPS = 12
SETTLED = 0.01


class Imitation:
    def __init__(self) -> None:
        self.tastes = np.zeros(TRAITS)
        self._games = 0
        # For each move: its game, its weight, and each option's traits less the chosen one's.
        self._moves: deque[tuple[int, float, Floats]] = deque(maxlen=REMEMBERED_MOVES)

    def learn(self, choices: Sequence[tuple[Floats, int]]) -> None:
        """Takes in one more game's `Game.choices`, and fits `tastes` again."""
        self._games += 1
        weight = min(1, FULL_GAME_MOVES / len(choices))
        self._moves.extend((self._games, weight, traits - traits[move]) for traits, move in choices)
        games, weights, options = map(np.array, zip(*self._moves, strict=True))
        self.tastes = _fit(options, weights * 0.5 ** ((self._games - games) / HALF_LIFE_GAMES))


def _loss(tastes: Floats, options: Floats, weights: Floats) -> tuple[float, Floats]:
    """The penalised negative log-likelihood, and the chance of every option."""
    appeal = options @ tastes
    totals = np.logaddexp.reduce(appeal, axis=1)
    return weights @ totals + RIDGE * tastes @ tastes / 2, np.exp(appeal - totals[:, None])


def _fit(options: Floats, weights: Floats) -> Floats:
    """Newton's method, halving any step that overshoots. The loss is convex."""
    tastes = np.zeros(TRAITS)
    loss, chances = _loss(tastes, options, weights)
    for _ in range(NEWTON_STEPS):
        expected = np.einsum("mo,mot->mt", chances, options)
        spread = (options - expected[:, None]).reshape(-1, TRAITS)
        curvature = spread.T * (weights[:, None] * chances).ravel() @ spread
        slope = weights @ expected + RIDGE * tastes
        step = np.linalg.solve(curvature + RIDGE * np.eye(TRAITS), slope)
        while np.abs(step).max() > SETTLED:
            tried = _loss(tastes - step, options, weights)
            if tried[0] < loss:
                break
            step /= 2
        else:
            break
        tastes, (loss, chances) = tastes - step, tried
    return tastes
