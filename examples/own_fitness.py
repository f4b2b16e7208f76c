"""A fitness function for a team that hates to concede. Evolve with it:

evoleven evolve --module examples/own_fitness.py
"""

import evoleven


@evoleven.fitness
def tight_defence(game):
    return game.team.goals - 3 * game.opponent.goals + game.team.in_rival_half / 100
