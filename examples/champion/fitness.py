"""What the champion evolved for. By goal difference alone, 8-1 would be better than 6-0."""

from math import sqrt

import evoleven


@evoleven.fitness
def clean_sheets(game):
    # Goals against are too rare to learn from, so the ball's time in our area counts as well.
    danger = 1.5 * sqrt(game.opponent.goals) + sqrt(game.opponent.in_rival_area)
    return sqrt(game.team.goals) - danger
