"""Evolving towards a chosen win rate.

A few games cannot tell win rates apart, so selection does not try. It makes the population
stronger, or weaker, until its leader is past the target. The leaders met on the way form a ladder
across the target, and the final race finds the nearest rung.
"""

from evoleven.ga.football.evolve.members import Member
from evoleven.ga.football.evolve.scorer import Scorer, pair

LADDER = 16  # generations
PASSES = 2  # one could be luck
BATCH = 16
MAX_GAMES = 96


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
