"""One cycle of the game.

A cycle is: `forget_events`, the players' commands, `step`, then whatever reads the result.
"""

from evoleven.agent.rules.modes import Mode, is_stoppage
from evoleven.agent.rules.pitch import PLAYERS
from evoleven.arena.engine.clock import refill_for_extra_time, whistle_time
from evoleven.arena.engine.collisions import (
    anything_near,
    carry_held_ball,
    finish_survey,
    note_place,
    survey,
)
from evoleven.arena.engine.motion import move_ball, move_player, recover_stamina
from evoleven.arena.engine.placement import MAX_X, MAX_Y
from evoleven.arena.engine.referee import judge_step
from evoleven.arena.engine.state import NO_ONE, GameState
from evoleven.arena.engine.touches import collide
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import bits, lanes


@inlined
def forget_events(game: GameState) -> None:
    game.call_count = 0
    for index in range(PLAYERS):
        game.players[index].events = 0


@inlined
def _move_everything(game: GameState) -> None:
    move_ball(game)
    for index in range(PLAYERS):
        player = game.players[index]
        if player.present:
            move_player(game, player)
            note_place(game, index)
            recover_stamina(game.server, player)
    finish_survey(game)
    if anything_near(game):
        collide(game)
    carry_held_ball(game)


@kernel
def _stand_still(game: GameState) -> None:
    for index in range(PLAYERS):
        player = game.players[index]
        if game.mode == Mode.BEFORE_KICK_OFF:
            player.vel = player.accel = 0j
        recover_stamina(game.server, player)


@inlined
def _anyone_at_fence(game: GameState) -> bool:
    outside = (abs(lanes(game.x)) > MAX_X - 0.01) | (abs(lanes(game.y)) > MAX_Y - 0.01)
    return bits(outside & (abs(lanes(game.sides)) > 0.0)) != 0


@kernel
def step(game: GameState) -> None:
    """Needs a `survey` since anyone last joined or left, and leaves a fresh one."""
    mode = game.mode
    if is_stoppage(mode):
        game.holder = NO_ONE
    if mode < Mode.PLAY_ON:
        _stand_still(game)
    else:
        if game.time + 1 >= whistle_time(game) and not is_stoppage(mode):
            refill_for_extra_time(game)
        _move_everything(game)
        game.time += not is_stoppage(mode)
    game.steps += 1
    if mode != Mode.TIME_OVER and judge_step(game, _anyone_at_fence(game)):
        survey(game)
    if is_stoppage(mode) and game.mode != mode:
        game.time += 1
