"""The doors from Python into the compiled engine.

Noise comes from numbered streams, so that it does not depend on the order in which the players'
datagrams arrive.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from evoleven.agent.rules.modes import Mode
from evoleven.arena.engine.actions import (
    Leg,
    begin_leg_dash,
    catch,
    change_view,
    dash,
    finish_leg_dash,
    kick,
    move,
    tackle,
    turn,
    turn_neck,
)
from evoleven.arena.engine.calls import interrupt, resume_play
from evoleven.arena.engine.chance import skip_draws
from evoleven.arena.engine.clock import kick_off
from evoleven.arena.engine.collisions import survey
from evoleven.arena.engine.fouls import book, send_off
from evoleven.arena.engine.motion import face_body
from evoleven.arena.engine.squad import assign_kinds, give_kind, join, leave, refresh, set_up
from evoleven.arena.engine.state import GameState
from evoleven.arena.engine.step import forget_events, step
from evoleven.arena.engine.touches import collide
from evoleven.base.jit import entry_point, inlined, kernel

_DRAWS_A_STREAM = 2**16


class Control(IntEnum):
    """The comments give the meaning of the two numbers that go with a control."""

    DASH = 0  # power, angle
    TURN = 1  # moment
    TURN_NECK = 2  # moment
    CHANGE_VIEW = 3  # width
    BEGIN_LEG_DASH = 4
    KICK = 5  # power, angle
    TACKLE = 6  # angle, whether a foul
    OLD_TACKLE = 7  # share of full power, whether a foul
    CATCH = 8  # angle
    MOVE = 9  # x, y
    # The rest are not a player's own.
    JOIN = 10  # whether a goalie
    LEAVE = 11
    SET_UP = 12
    ASSIGN_KINDS = 13  # a bit for each player whose type was chosen
    GIVE_KIND = 14  # type
    KICK_OFF = 15
    STEP = 16
    FORGET_EVENTS = 17
    CHANGE_MODE = 18  # mode, side
    RECOVER = 19
    FACE = 20  # angle
    COLLIDE = 21
    BOOK = 22
    SEND_OFF = 23
    LOOK = 24  # only chooses the noise of the sights that follow
    FINISH_LEG_DASH = 25  # only names the noise of `stride`


@inlined
def _choose_noise(game: GameState, seed: int, stream: int) -> None:
    game.random_state = np.uint64(seed)
    skip_draws(game, stream * _DRAWS_A_STREAM)


@kernel
def _act(game: GameState, control: int, index: int, first: float, second: float) -> int:
    player = game.players[index]
    if control == Control.DASH:
        dash(game, player, first, second)
    elif control == Control.TURN:
        turn(game, player, first)
    elif control == Control.TURN_NECK:
        turn_neck(game, player, first)
    elif control == Control.CHANGE_VIEW:
        change_view(player, int(first))
    elif control == Control.BEGIN_LEG_DASH:
        begin_leg_dash(game, player)
    elif control == Control.KICK:
        kick(game, index, first, second)
    elif control <= Control.OLD_TACKLE:
        angle, share = (first, 1.0) if control == Control.TACKLE else (0.0, first)
        tackle(game, index, angle, second != 0.0, share)
    elif control == Control.CATCH:
        catch(game, index, first)
    else:
        return move(game, index, complex(first, second))
    return 0


@kernel
def _officiate(game: GameState, control: int, index: int, first: float, second: float) -> None:
    if control == Control.JOIN:
        join(game, index, first != 0.0)
    elif control == Control.LEAVE:
        leave(game, index)
    elif control == Control.SET_UP:
        set_up(game)
    elif control == Control.ASSIGN_KINDS:
        assign_kinds(game, int(first))
    elif control == Control.GIVE_KIND:
        give_kind(game, index, int(first))
    elif control == Control.KICK_OFF:
        kick_off(game)
    elif control == Control.STEP:
        survey(game)
        step(game)
    elif control == Control.FORGET_EVENTS:
        forget_events(game)
    elif control == Control.CHANGE_MODE and first == Mode.PLAY_ON.value:
        resume_play(game)
    elif control == Control.CHANGE_MODE:
        interrupt(game, int(first), int(second))
    elif control == Control.RECOVER:
        refresh(game, game.players[index])
    elif control == Control.FACE:
        face_body(game.players[index], first)
    elif control == Control.COLLIDE:
        collide(game)
    elif control == Control.BOOK:
        book(game, index)
    elif control == Control.SEND_OFF:
        send_off(game, index)


@entry_point
def apply(
    games: Any, seed: int, stream: int, control: int, index: int, first: float, second: float
) -> tuple[int, int]:
    """Returns a move's MoveReply, and how many calls the referee made."""
    game, reply = games[0], 0
    _choose_noise(game, seed, stream)
    game.call_count = 0
    if control <= Control.MOVE:
        reply = _act(game, control, index, first, second)
    else:
        _officiate(game, control, index, first, second)
    return reply, game.call_count


@entry_point
def stride(
    games: Any, seed: int, stream: int, index: int, left: Leg, right: Leg, turns: bool
) -> None:
    game = games[0]
    _choose_noise(game, seed, stream)
    finish_leg_dash(game, game.players[index], left, right, turns)
