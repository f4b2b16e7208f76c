"""The referee's calls: changing the mode, placing the ball, and announcing it."""

from evoleven.agent.rules.modes import Mode, is_restart
from evoleven.agent.rules.pitch import NOBODY
from evoleven.arena.engine.placement import clear_from_ball, keep_in_stadium
from evoleven.arena.engine.spots import outside_penalty_area
from evoleven.arena.engine.state import MAX_CALLS, NO_ONE, GameState
from evoleven.base.jit import inlined, kernel


@kernel
def announce(game: GameState, what: int, side: int, number: int) -> None:
    if game.call_count < MAX_CALLS:
        call = game.calls[game.call_count]
        call.time, call.what, call.side, call.number = game.time, what, side, number
        game.call_count += 1


@kernel
def resume_play(game: GameState) -> None:
    game.mode, game.mode_side = Mode.PLAY_ON.value, NOBODY
    game.referee.restart_timer = -1
    announce(game, game.mode, NOBODY, 0)


@kernel
def interrupt(game: GameState, mode: int, side: int) -> None:
    """Enter any mode but play_on, which ends all that the referee was keeping track of."""
    referee = game.referee
    game.mode, game.mode_side = mode, side
    referee.marked = referee.stopped_for = 0
    referee.taker = referee.toucher = referee.passer = referee.passer_before = NO_ONE
    referee.restart_timer = game.server.drop_ball_time if is_restart(mode) else -1
    referee.restart_side = side if is_restart(mode) else -side
    if is_restart(mode) or mode == Mode.DROP_BALL:
        clear_from_ball(game, -side)
    if mode != Mode.DROP_BALL:
        referee.indirect, referee.indirect_taker = mode == Mode.INDIRECT_FREE_KICK, NO_ONE
    goals = game.left_goals if side > 0 else game.right_goals
    announce(game, mode, side, goals if mode == Mode.GOAL else 0)


@inlined
def stop_ball(game: GameState) -> None:
    game.ball.vel = game.ball.accel = 0j


@kernel
def award(game: GameState, mode: int, side: int, spot: complex) -> None:
    game.holder = NO_ONE
    game.ball.pos = spot
    stop_ball(game)
    interrupt(game, mode, side)


@kernel
def drop_ball(game: GameState) -> None:
    award(game, Mode.DROP_BALL.value, NOBODY, outside_penalty_area(game.ball.pos, NOBODY))
    keep_in_stadium(game)
    resume_play(game)
