"""Eight ways to play the open stage. The learner's constants were chosen on `TUNED_ON` alone."""

import cmath
import math
import random
from functools import wraps

KEYS = [cmath.rect(1, turn * math.pi / 4) for turn in range(8)]
GLANCE_SECONDS, REACTION_SECONDS = 0.1, 0.3


def glancing(choose):
    """A player that looks ten times a second, and reckons in complex numbers."""

    @wraps(choose)
    def player(game):
        notes = game.memory
        if game.steps >= notes.get("next glance", 0):
            move = choose(game, complex(*game.player), [complex(*dog) for dog in game.dogs])
            notes["next glance"] = game.steps + game.stage.steps(GLANCE_SECONDS)
            notes["move"] = move.real, move.imag
        return notes["move"]

    return player


def way_out(game):
    return complex(*game.way_out)


def unit(vector):
    return vector / (abs(vector) or 1)


def nearest_key(move):
    return min(KEYS, key=lambda key: abs(key - unit(move)))


def shying(move, me, dogs, reach):
    return unit(move + sum(2 * unit(me - dog) * max(1 - abs(me - dog) / reach, 0) for dog in dogs))


def along_wall(game, me, wall):
    if me.imag > game.stage.height - 1:
        return unit(complex(math.copysign(1, game.way_out[0]), 0.3))
    return 1j if abs(me.real - wall) < 1 else unit(complex(wall - me.real, 1))


def safest_key(game, me, dogs, before):
    """The key that gains most ground while keeping clear of where the dogs are heading."""
    ahead = [dog + 6 * (dog - was) for dog, was in zip(dogs, before, strict=True)]
    near = [dog for dog in ahead if abs(dog - me) < 10]
    way, reach = way_out(game), 0.6 * game.stage.player_speed

    def worth(key):
        there = me + reach * key
        off_stage = not (0 < there.real < game.stage.width and there.imag > 0)
        danger = sum(max(4.5 - abs(there - dog), 0) ** 2 for dog in near)
        return (key / way).real - 0.4 * danger - 3 * off_stage

    return max(KEYS, key=worth)


@glancing
def sprinter(game, me, dogs):
    """Straight for the exit by the arrow keys, blind to the dogs."""
    return nearest_key(way_out(game))


@glancing
def wall_runner(game, me, dogs):
    """Up the left wall and along the top, blind to the dogs."""
    return along_wall(game, me, 0)


@glancing
def dodger(game, me, dogs):
    """Looks ahead, and steps round where the dogs will be."""
    before, game.memory["dogs"] = game.memory.get("dogs", dogs), dogs
    return safest_key(game, me, dogs, before)


@glancing
def waiter(game, me, dogs):
    """Stands until a dog is near or six seconds are up, and then runs for it."""
    if game.seconds > 6 or min(abs(dog - me) for dog in dogs) < 9:
        game.memory["off"] = True
    return shying(way_out(game), me, dogs, 5) if "off" in game.memory else 0j


@glancing
def wary_wall_runner(game, me, dogs):
    """Up whichever wall is nearer, shying from the dogs."""
    wall = game.memory.setdefault("wall", game.stage.width * (me.real > game.stage.width / 2))
    return shying(along_wall(game, me, wall), me, dogs, 5)


@glancing
def person(game, me, dogs):
    """Dodges the dogs as they were 0.3 s ago, and presses a wrong key one time in ten."""
    seen = game.memory.setdefault("seen", [dogs] * (round(REACTION_SECONDS / GLANCE_SECONDS) + 1))
    seen.append(dogs)
    key = safest_key(game, me, seen[1], seen.pop(0))
    return key * random.choice((KEYS[1], KEYS[-1])) if random.random() < 0.1 else key


@glancing
def zigzagger(game, me, dogs):
    """Tacks from side to side, on a beat of its own in each game."""
    beat = game.memory.setdefault("beat", random.uniform(0.7, 2))
    return way_out(game) * cmath.rect(1, 0.8 if game.seconds // beat % 2 else -0.8)


@glancing
def lurer(game, me, dogs):
    """Draws the dogs to one side, doubles back across the stage, and then makes its run."""
    side = game.memory.setdefault("side", 1 if me.real > game.stage.width / 2 else -1)
    if "turned" not in game.memory and (game.seconds > 6 or min(abs(d - me) for d in dogs) < 8):
        game.memory["turned"] = game.seconds
    if "turned" not in game.memory:
        return unit(complex(0.4 * side, 1))
    doubling_back = game.seconds < game.memory["turned"] + 3
    return shying(unit(complex(-side, -0.2)) if doubling_back else way_out(game), me, dogs, 6)


TUNED_ON = (sprinter, dodger, wall_runner, waiter)
HELD_OUT = (zigzagger, wary_wall_runner, person, lurer)
