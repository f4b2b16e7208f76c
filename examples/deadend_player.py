"""A Dead End player of your own: evoleven deadend adapt --player examples/deadend_player.py"""

import math

WARY_CM = 6


def player(game):
    """Make for the exit, but step aside from the nearest dog."""
    x, y = game.way_out
    me = game.player
    dog = min(game.dogs, key=lambda dog: math.dist(dog, me))
    distance = math.dist(dog, me)
    if distance < WARY_CM:
        x, y = x + (me[0] - dog[0]) / distance, y + (me[1] - dog[1]) / distance
    return 10 * x, 10 * y  # anything longer than 1 is top speed
