"""What a client would have perceived, without the text and without solving the flags."""

import math

import numpy as np

from evoleven.agent.rules.modes import penalty_frame
from evoleven.agent.rules.vectors import direction, seen_from, squared, unit
from evoleven.agent.rules.vision import CONE_COSINES
from evoleven.agent.sense.percept import Percept
from evoleven.arena.engine.chance import scatter, uniform
from evoleven.arena.engine.state import HIT_BALL, GameState, News, Player
from evoleven.arena.senses.sight import (
    MOVER_STEP,
    reported_change,
    reported_distance,
    rounded,
    shows_detail,
)
from evoleven.base.jit import inlined

# By view width: twice the mean errors of the UDP client's localiser on rcssserver.
PLACE_ERRORS = 2 * np.array([0.0, 0.092, 0.045, 0.032])
FACE_ERRORS = 2 * np.radians([0.0, 0.128, 0.069, 0.049])
SPEED_STEP = 0.01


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
def _see_ball(game: GameState, player: Player, percept: Percept) -> None:
    offset = game.ball.pos - player.pos
    seen, square = seen_from(offset, player.face), squared(offset) + 1e-12
    in_cone = seen.real * abs(seen.real) > square * CONE_COSINES[player.view_width] ** 2
    percept.saw_ball = in_cone | (square <= game.server.visible_distance**2)
    reported = looked_up_distance(square) * percept.saw_ball
    percept.ball_offset = unit(np.rint(direction(seen))) * reported
    percept.saw_ball_move = in_cone & shows_detail(game, reported)
    # The changes are in proportion to the distance, so they combine with the offset itself.
    radial, angular = reported_change(offset, game.ball.vel - player.vel, 1.0)
    percept.ball_velocity = (
        percept.ball_offset * complex(radial, math.radians(angular)) * percept.saw_ball_move
    )


@inlined
def _locate(game: GameState, player: Player, percept: Percept) -> None:
    percept.located = True
    frame, shoot_out = player.side, game.shoot_out
    if shoot_out.end:
        frame = penalty_frame(shoot_out.end, shoot_out.side, player.side)
    percept.pos = player.pos * frame + scatter(game, PLACE_ERRORS[player.view_width])
    twist = FACE_ERRORS[player.view_width] * uniform(game, -1.0, 1.0)
    percept.face = player.face * complex(frame, frame * twist)


@inlined
def _caught_by(game: GameState, player: Player) -> bool:
    for index in range(game.call_count):
        if game.calls[index].what == News.GOALIE_CATCH_BALL:
            return game.calls[index].side == player.side
    return False


@inlined
def sense(game: GameState, index: int, saw: bool, percept: Percept) -> None:
    """All but the other players."""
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
    percept.saw, percept.saw_ball, percept.saw_ball_move = saw, False, False
    if saw:
        _locate(game, player, percept)
        _see_ball(game, player, percept)
