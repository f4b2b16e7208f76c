"""Evolving towards a chosen win rate.

A few games cannot tell win rates apart, so selection does not try. It makes the population
stronger, or weaker, until its leader is past the target. The leaders met on the way form a ladder
across the target, and the final race finds the nearest rung. A leader may leap far past the target
in one generation, so blends of the first and the last fill the gap.
"""

import random
from collections.abc import Sequence

import numpy as np

from evoleven.ga.football.evolve.members import Member
from evoleven.ga.football.evolve.scorer import Scorer, pair

LADDER = 16  # generations
BLEND_SHARES = np.geomspace(0.03, 0.6, 32).tolist()  # of the first leader's genes; a few do much
PASSES = 2  # one could be luck
BATCH = 16
MAX_GAMES = 96


def blends(first: Sequence[int], last: Sequence[int]) -> list[list[int]]:
    return [
        [old if random.random() < share else new for old, new in zip(first, last, strict=True)]
        for share in BLEND_SHARES
    ]


def is_past(scorer: Scorer, member: Member, target: float, direction: int, generation: int) -> bool:
    """Whether the member's win rate stays beyond the target through every batch of a trial."""
    pool = len(scorer.pool)
    pairings = [pair(member, opponent, -(-BATCH // pool)) for opponent in range(pool)]
    won: list[bool] = []
    for _ in range(MAX_GAMES // BATCH):
        won += [
            game.lead > 0 for games in scorer.play(pairings, "trial", generation) for game in games
        ]
        if direction * (100 * sum(won) - target * len(won)) <= 0:
            return False
    return True
