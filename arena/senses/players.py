"""The other players in a sight, all at once, rounded as the server rounds them."""

import math
from typing import Annotated

import numpy as np

from evoleven.agent.beliefs.tracks import SLOT_NUMBERS
from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.agent.rules.vectors import arctangent
from evoleven.agent.rules.vision import CONE_COSINES
from evoleven.agent.sense.percept import (
    GLIMPSED_WITHIN,
    MATE,
    RIVAL,
    SLOTS,
    STRANGER,
    Sightings,
    add_glimpse,
)
from evoleven.arena.engine.chance import random_bits
from evoleven.arena.engine.state import GameState
from evoleven.arena.senses.sight import (
    ANGULAR_STEP,
    DETAIL_LOST,
    DETAIL_SURE,
    DISTANCE_STEP,
    MOVER_STEP,
    RADIAL_STEP,
)
from evoleven.base.jit import inlined
from evoleven.base.lanes import (
    Lanes,
    bits,
    each_bit,
    exponent,
    lanes,
    mantissa,
    rint,
    sqrt,
    store,
    where,
)
from evoleven.base.records import Array, Record

_DRAWS = 256
# Any 24 of these in a row serve as one sight's random draws.
_EVENLY_SPREAD = np.arange(_DRAWS + SLOTS) * (math.sqrt(5.0) - 1.0) / 2 % 1
_DETAIL_LIMITS = (DETAIL_SURE + (DETAIL_LOST - DETAIL_SURE) * _EVENLY_SPREAD).astype(np.float32)
_RADIANS = math.pi / 180


class Motion(Record):
    """Everyone's, twice round as `GameState.x` is, so that either team can come first."""

    vx: Annotated[Array[np.float32], 2 * SLOTS]
    vy: Annotated[Array[np.float32], 2 * SLOTS]
    body: Annotated[Array[np.float32], 2 * SLOTS]
    down: Annotated[Array[np.float32], 2 * SLOTS]


@inlined
def note_motion(game: GameState, motion: Motion) -> None:
    for index in range(PLAYERS + TEAM_SIZE):
        player = game.players[index if index < PLAYERS else index - PLAYERS]
        motion.vx[index], motion.vy[index] = player.vel.real, player.vel.imag
        motion.body[index], motion.down[index] = player.body, player.tackling_until > game.steps


@inlined
def _logarithm(values: Lanes) -> Lanes:
    """To within 0.00003."""
    m = mantissa(values)
    square = m * m
    high = (m * 1.10492451 - 2.42100784) + square * (m * 0.03010639 - 0.28066618)
    return (exponent(values) * math.log(2.0) + (m * 3.49838772 - 1.93172265)) + square * high


@inlined
def reported_distances(squares: Lanes) -> tuple[Lanes, Lanes]:
    """`sight.reported_distance` for a whole sight at once, and its ratio to the true distance."""
    distance = sqrt(squares)
    steps = _logarithm(squares) * (0.5 / MOVER_STEP)
    stretch = (rint(steps) - steps) * MOVER_STEP
    factor = (stretch * 0.5 + 1.0) * stretch + 1.0
    reported = rint(distance * (1 / DISTANCE_STEP) * factor) * DISTANCE_STEP
    return reported, reported * (1.0 / distance)


@inlined
def _directions(x: Lanes, y: Lanes) -> Lanes:
    first_quadrant = arctangent((abs(y) - abs(x)) / (abs(y) + abs(x) + 1e-12)) + 45.0
    upper = where(x < 0.0, 180.0 - first_quadrant, first_quadrant)
    return where(y < 0.0, 0.0 - upper, upper)


@inlined
def _offsets(game: GameState, index: int) -> tuple[Lanes, Lanes]:
    """With the observer's own team first."""
    pos, first = game.players[index].pos, index - index % TEAM_SIZE
    return lanes(game.x[first:]) - pos.real, lanes(game.y[first:]) - pos.imag


@inlined
def see_players(game: GameState, index: int, others: Sightings) -> None:
    """Each team's goalie is its first player, so slots are in the order of players."""
    player, (dx, dy) = game.players[index], _offsets(game, index)
    face = player.face
    ahead, aside = dx * face.real + dy * face.imag, dy * face.real - dx * face.imag
    squares = dx * dx + dy * dy + 1e-12
    there = ~(lanes(SLOT_NUMBERS) == index % TEAM_SIZE) & (lanes(SLOT_NUMBERS) < PLAYERS)
    in_cone = ahead * abs(ahead) > squares * CONE_COSINES[player.view_width] ** 2
    felt = squares < game.server.visible_distance**2
    reported, scale = reported_distances(squares)
    angles = _directions(ahead, aside)
    twist = (rint(angles) - angles) * _RADIANS
    x, y = (ahead - aside * twist) * scale, (aside + ahead * twist) * scale
    limits = lanes(_DETAIL_LIMITS[random_bits(game) & _DRAWS - 1 :])
    numbered = there & in_cone & (reported < limits)
    store(others.x, x)
    store(others.y, y)
    others.glimpse_count, shirts = 0, bits(in_cone)
    for slot in each_bit(bits(there & (in_cone | felt) & ~numbered & (reported < GLIMPSED_WITHIN))):
        who = STRANGER if not shirts >> slot & 1 else MATE if slot < TEAM_SIZE else RIVAL
        add_glimpse(others, who, complex(others.x[slot], others.y[slot]))
    store(others.numbered, where(numbered, 1.0, 0.0))
    store(others.x, where(numbered, x, 0.0))
    store(others.y, where(numbered, y, 0.0))


@inlined
def see_motion(game: GameState, index: int, motion: Motion, others: Sightings) -> None:
    """How those whose numbers were read move and stand: `sight.reported_change` for them all."""
    player, (dx, dy), first = game.players[index], _offsets(game, index), index - index % TEAM_SIZE
    vx, vy = lanes(motion.vx[first:]) - player.vel.real, lanes(motion.vy[first:]) - player.vel.imag
    inverse = 1.0 / (dx * dx + dy * dy + 1e-12)
    radial = rint((vx * dx + vy * dy) * inverse * (1 / RADIAL_STEP)) * RADIAL_STEP
    step = ANGULAR_STEP * _RADIANS
    angular = rint((vy * dx - vx * dy) * inverse * (1 / step)) * step
    x, y, numbered = lanes(others.x), lanes(others.y), lanes(others.numbered)
    store(others.vx, x * radial - y * angular)
    store(others.vy, y * radial + x * angular)
    body = rint(lanes(motion.body[first:]) - (player.body + player.neck))
    store(others.body, (body - rint(body * (1 / 360)) * 360.0) * numbered)
    store(others.down, lanes(motion.down[first:]) * numbered)
