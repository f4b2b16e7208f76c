"""The one door from Python into the compiled engine."""

from enum import IntEnum
from typing import Any

import numpy as np

from evoleven.arena.engine.actions import (
    catch,
    change_view,
    dash,
    kick,
    move,
    tackle,
    turn,
    turn_neck,
)
from evoleven.arena.engine.chance import skip_draws
from evoleven.arena.engine.collisions import survey
from evoleven.arena.engine.referee import kick_off
from evoleven.arena.engine.squad import assign_kinds, join, leave, set_up
from evoleven.arena.engine.step import forget_events, step
from evoleven.base.jit import entry_point

_DRAWS_A_STREAM = 2**16


class Control(IntEnum):
    DASH = 0
    TURN = 1
    TURN_NECK = 2
    CHANGE_VIEW = 3
    KICK = 4
    TACKLE = 5
    CATCH = 6
    MOVE = 7
    JOIN = 8
    LEAVE = 9
    SET_UP = 10
    ASSIGN_KINDS = 11
    KICK_OFF = 12
    STEP = 13
    FORGET_EVENTS = 14


@entry_point
def apply(
    games: Any, seed: int, stream: int, control: int, index: int, first: float, second: float
) -> tuple[int, int]:
    """Returns a move's MoveReply, and the number of the referee's calls in this cycle.

    Noise comes from a numbered stream, so that it does not depend on the order in which the
    players' datagrams arrive.
    """
    game, reply = games[0], 0
    player = game.players[index]
    game.random_state = np.uint64(seed)
    skip_draws(game, stream * _DRAWS_A_STREAM)
    if control == Control.DASH:
        dash(game, player, first, second)
    elif control == Control.TURN:
        turn(game, player, first)
    elif control == Control.TURN_NECK:
        turn_neck(game, player, first)
    elif control == Control.CHANGE_VIEW:
        change_view(player, int(first))
    elif control == Control.KICK:
        kick(game, index, first, second)
    elif control == Control.TACKLE:
        tackle(game, index, first, second != 0.0)
    elif control == Control.CATCH:
        catch(game, index, first)
    elif control == Control.MOVE:
        reply = move(game, index, complex(first, second))
    elif control == Control.JOIN:
        join(game, index, first != 0.0)
    elif control == Control.LEAVE:
        leave(game, index)
    elif control == Control.SET_UP:
        set_up(game)
    elif control == Control.ASSIGN_KINDS:
        assign_kinds(game)
    elif control == Control.KICK_OFF:
        kick_off(game)
    elif control == Control.STEP:
        survey(game)
        step(game)
    else:
        forget_events(game)
    return reply, game.call_count
