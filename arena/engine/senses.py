"""What a client would have perceived, without the text and without solving the flags."""

import math

import numpy as np

from agent.crowd import CONE_COSINES, SLOT_NUMBERS
from agent.percept import EMPTY, MATE, RIVAL, SLOTS, STRANGER, Percept
from agent.pitch import LEFT, PLAYERS, TEAM_SIZE
from agent.vectors import arctangent, seen_from
from arena.engine.chance import random_bits, scatter
from arena.engine.sight import (
    DETAIL_LOST,
    DETAIL_SURE,
    DISTANCE_STEP,
    MOVER_STEP,
    reported_change,
    rounded,
    sees_now,
)
from arena.engine.state import HIT_BALL, Game, News, Player
from evoleven_base.jit import inlined
from evoleven_base.lanes import (
    Lanes,
    bits,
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

BALL_SLOT = PLAYERS
_DRAWS = 256
# Any 24 in a row serve as one sight's draws of the distance at which detail is lost.
_DETAIL_LIMITS = (
    DETAIL_SURE + (DETAIL_LOST - DETAIL_SURE) * (np.arange(_DRAWS + SLOTS) * 0.6180339887 % 1)
).astype(np.float32)
_SHIRTS = np.array([MATE] * TEAM_SIZE + [RIVAL] * TEAM_SIZE + [EMPTY] * 2, np.float32)
_FAR_OFF = 500.0


@inlined
def _logarithm(values: Lanes) -> Lanes:
    """To within 0.00003."""
    m = mantissa(values)
    tail = (m * 0.03010639 - 0.28066618) * m + 1.10492451
    return (
        exponent(values) * math.log(2.0)
        + ((tail * m - 2.42100784) * m + 3.49838772) * m
        - 1.93172265
    )


@inlined
def blurred(ahead: Lanes, aside: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Offsets as the server's rounded distance and direction give them, and that distance.

    It is `sight.reported_distance` for a whole sight at once.
    """
    squares = ahead * ahead + aside * aside + 1e-12
    distance = sqrt(squares)
    steps = _logarithm(squares) * (0.5 / MOVER_STEP)
    stretch = (rint(steps) - steps) * MOVER_STEP
    factor = ((stretch * (1 / 6) + 0.5) * stretch + 1.0) * stretch + 1.0
    reported = rint(distance * factor * (1 / DISTANCE_STEP)) * DISTANCE_STEP
    x, y = abs(ahead), abs(aside)
    degrees = arctangent((y - x) / (y + x + 1e-12))
    twist = (rint(degrees) - degrees) * where(ahead * aside < 0.0, -math.pi / 180, math.pi / 180)
    scale = reported / distance
    return (ahead - aside * twist) * scale, (aside + ahead * twist) * scale, reported


@inlined
def _see(game: Game, index: int, percept: Percept) -> None:
    player, ball, others = game.players[index], game.ball, percept.others
    face, offset = player.face, ball.pos - player.pos
    first = 0 if player.side == LEFT else TEAM_SIZE
    slots = lanes(SLOT_NUMBERS)
    dx = where(slots == BALL_SLOT, offset.real, lanes(game.x[first:]) - player.pos.real)
    dy = where(slots == BALL_SLOT, offset.imag, lanes(game.y[first:]) - player.pos.imag)
    ahead, aside = dx * face.real + dy * face.imag, dy * face.real - dx * face.imag
    squares = ahead * ahead + aside * aside
    there = ~(slots == index - first) & (squares < _FAR_OFF**2)
    in_cone = there & (ahead * abs(ahead) > squares * CONE_COSINES[player.view_width] ** 2)
    felt = there & (squares < game.server.visible_distance**2)
    x, y, reported = blurred(ahead, aside)
    draw = random_bits(game)
    detailed = in_cone & (reported < lanes(_DETAIL_LIMITS[draw & _DRAWS - 1 :]))
    shirts = lanes(_SHIRTS)
    store(others.x, x)
    store(others.y, y)
    store(others.who, where(in_cone, shirts, where(felt & (shirts > EMPTY), STRANGER, EMPTY)))
    store(others.numbered, where(detailed, shirts, EMPTY))

    percept.saw_ball = bits(in_cone | felt) >> BALL_SLOT & 1 == 1
    percept.saw_ball_move = bits(detailed) >> BALL_SLOT & 1 == 1
    percept.ball_offset = complex(float(others.x[BALL_SLOT]), float(others.y[BALL_SLOT]))
    if percept.saw_ball_move:
        # The changes are in proportion to the distance, so they combine with the offset itself.
        radial, angular = reported_change(offset, ball.vel - player.vel, 1.0)
        percept.ball_velocity = percept.ball_offset * complex(radial, math.radians(angular))
    percept.rival_goalie = bits(detailed) >> TEAM_SIZE & 1
    percept.located = True
    percept.pos = player.pos * player.side + scatter(game, PLACE_ERRORS[player.view_width])
    twist = FACE_ERRORS[player.view_width] * (draw * 2.0**-52 - 1.0)
    percept.face = face * complex(player.side, player.side * twist)


@inlined
def _caught_by(game: Game, player: Player) -> bool:
    for index in range(game.call_count):
        if game.calls[index].what == News.GOALIE_CATCH_BALL:
            return game.calls[index].side == player.side
    return False


@inlined
def sense(game: Game, index: int, percept: Percept) -> None:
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
    percept.saw = sees_now(player)
    if percept.saw:
        _see(game, index, percept)
