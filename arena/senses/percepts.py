"""What a client would have perceived, without the text and without solving the flags."""

import math

import numpy as np

from evoleven.agent.beliefs.crowd import CONE_COSINES, SLOT_NUMBERS
from evoleven.agent.rules.pitch import LEFT, TEAM_SIZE
from evoleven.agent.rules.vectors import seen_from, squared
from evoleven.agent.sense.percept import EMPTY, MATE, RIVAL, SLOTS, STRANGER, Percept, Sightings
from evoleven.arena.engine.chance import random_bits, scatter, uniform
from evoleven.arena.engine.state import HIT_BALL, GameState, News, Player
from evoleven.arena.senses.sight import (
    DETAIL_LOST,
    DETAIL_SURE,
    DISTANCE_STEP,
    MOVER_STEP,
    reported_change,
    reported_distance,
    rounded,
)
from evoleven.base.jit import inlined
from evoleven.base.lanes import (
    Lanes,
    exponent,
    lanes,
    mantissa,
    rint,
    sqrt,
    store,
    where,
)

# By view width: twice the mean errors of the UDP client's localiser on rcssserver.
PLACE_ERRORS = 2 * np.array([0.0, 0.092, 0.045, 0.032])
FACE_ERRORS = 2 * np.radians([0.0, 0.128, 0.069, 0.049])
SPEED_STEP = 0.01

_DRAWS = 256
# Any 24 of these in a row serve as one sight's random draws.
_EVENLY_SPREAD = np.arange(_DRAWS + SLOTS) * (math.sqrt(5.0) - 1.0) / 2 % 1
_DETAIL_LIMITS = (DETAIL_SURE + (DETAIL_LOST - DETAIL_SURE) * _EVENLY_SPREAD).astype(np.float32)
# Rounding a direction to whole degrees is taken as a random error of that size.
_TWISTS = np.radians(_EVENLY_SPREAD - 0.5).astype(np.float32)
_SHIRTS = np.array([MATE] * TEAM_SIZE + [RIVAL] * TEAM_SIZE + [EMPTY] * 2, np.float32)
_FAR_OFF = 500.0


# The leading bits of a squared distance pick a band a tenth as wide as the server's steps.
_BAND_SHIFT = 47
_FIRST_BAND, _LAST_BAND = (np.array([2.0**-10, 2.0**15]).view(np.int64) >> _BAND_SHIFT).tolist()
_BAND_MIDDLES = (2 * np.arange(_FIRST_BAND, _LAST_BAND + 1) + 1 << _BAND_SHIFT - 1).view(np.float64)
_REPORTED = np.array(
    [reported_distance(each, each, MOVER_STEP) for each in np.sqrt(_BAND_MIDDLES)], np.float32
)


@inlined
def looked_up_distance(square: float) -> float:
    """`sight.reported_distance`, from the square of the true one."""
    band = np.float64(square).view(np.int64) >> _BAND_SHIFT
    return float(_REPORTED[min(max(band, _FIRST_BAND), _LAST_BAND) - _FIRST_BAND])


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
def see_players(game: GameState, index: int, others: Sightings) -> None:
    player = game.players[index]
    face, first = player.face, 0 if player.side == LEFT else TEAM_SIZE
    dx, dy = lanes(game.x[first:]) - player.pos.real, lanes(game.y[first:]) - player.pos.imag
    ahead, aside = dx * face.real + dy * face.imag, dy * face.real - dx * face.imag
    squares = dx * dx + dy * dy + 1e-12
    there = ~(lanes(SLOT_NUMBERS) == index - first) & (squares < _FAR_OFF**2)
    in_cone = ahead * abs(ahead) > squares * CONE_COSINES[player.view_width] ** 2
    felt = squares < game.server.visible_distance**2
    shirts = where(there, lanes(_SHIRTS), EMPTY)
    store(others.who, where(in_cone, shirts, where(felt & (shirts > EMPTY), STRANGER, EMPTY)))
    reported, scale = reported_distances(squares)
    draw = random_bits(game)
    detailed = in_cone & (reported < lanes(_DETAIL_LIMITS[draw & _DRAWS - 1 :]))
    store(others.numbered, where(detailed, shirts, EMPTY))
    twist = lanes(_TWISTS[draw >> 8 & _DRAWS - 1 :])
    store(others.x, (ahead - aside * twist) * scale)
    store(others.y, (aside + ahead * twist) * scale)


@inlined
def _see_ball(game: GameState, player: Player, percept: Percept) -> None:
    offset = game.ball.pos - player.pos
    seen, square = seen_from(offset, player.face), squared(offset) + 1e-12
    in_cone = seen.real * abs(seen.real) > square * CONE_COSINES[player.view_width] ** 2
    percept.saw_ball = in_cone | (square <= game.server.visible_distance**2)
    reported, draw = looked_up_distance(square), random_bits(game)
    twist = float(_TWISTS[draw >> 8 & _DRAWS - 1])
    percept.ball_offset = seen * complex(1.0, twist) * (reported / math.sqrt(square))
    percept.saw_ball_move = in_cone & (reported < float(_DETAIL_LIMITS[draw & _DRAWS - 1]))
    # The changes are in proportion to the distance, so they combine with the offset itself.
    radial, angular = reported_change(offset, game.ball.vel - player.vel, 1.0)
    percept.ball_velocity = percept.ball_offset * complex(radial, math.radians(angular))


@inlined
def _locate(game: GameState, player: Player, percept: Percept) -> None:
    percept.located = True
    percept.pos = player.pos * player.side + scatter(game, PLACE_ERRORS[player.view_width])
    twist = FACE_ERRORS[player.view_width] * uniform(game, -1.0, 1.0)
    percept.face = player.face * complex(player.side, player.side * twist)


@inlined
def _caught_by(game: GameState, player: Player) -> bool:
    for index in range(game.call_count):
        if game.calls[index].what == News.GOALIE_CATCH_BALL:
            return game.calls[index].side == player.side
    return False


@inlined
def sense(game: GameState, index: int, percept: Percept) -> None:
    """All but the other players, given `percept.saw`."""
    player = game.players[index]
    percept.time, percept.mode = game.time, game.mode
    percept.mode_side = game.mode_side * player.side
    percept.stamina, percept.effort = player.stamina, player.effort
    percept.stamina_reserve = player.stamina_reserve
    velocity = seen_from(player.vel, player.face)
    percept.velocity = complex(
        rounded(velocity.real, SPEED_STEP), rounded(velocity.imag, SPEED_STEP)
    )
    percept.neck, percept.view_width = np.trunc(player.neck), player.view_width
    percept.frozen = player.busy_until > game.steps
    percept.hit_ball = player.events & HIT_BALL != 0
    percept.caught_ball = _caught_by(game, player)
    if percept.saw:
        _locate(game, player, percept)
        _see_ball(game, player, percept)
