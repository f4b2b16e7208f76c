"""What the referee checks after each step, in rcssserver's order."""

from evoleven.agent.rules.modes import Mode, is_restart, is_shoot_out
from evoleven.agent.rules.pitch import (
    HALF_LENGTH,
    HALF_WIDTH,
    LEFT,
    NOBODY,
    RIGHT,
)
from evoleven.agent.rules.vectors import squared
from evoleven.arena.engine.calls import award, drop_ball, interrupt, resume_play
from evoleven.arena.engine.clock import end_half, needs_shoot_out, whistle_time
from evoleven.arena.engine.placement import (
    clear_from_ball,
    clear_penalty_area,
    keep_in_stadium,
    line_up_for_kick_off,
    send_back_onside,
)
from evoleven.arena.engine.shoot_out import judge_shoot_out, start_shoot_out
from evoleven.arena.engine.spots import (
    ball_is_out,
    entered_goal,
    goal_kick_spot,
    in_penalty_area,
    on_pitch,
    sign,
)
from evoleven.arena.engine.state import NO_ONE, GameState
from evoleven.arena.engine.touches import call_catch_fault
from evoleven.base.jit import inlined, kernel

PAUSE_AFTER_GOAL = 50
PAUSE_AFTER_OFFENCE = 30
CLEARING_CYCLES = 5


@inlined
def _watch_stuck_ball(game: GameState) -> None:
    referee, server, ball = game.referee, game.server, game.ball.pos
    if game.mode != Mode.PLAY_ON or squared(ball - referee.stuck_spot) > server.ball_stuck_area**2:
        referee.stuck_spot, referee.stuck_for = ball, 0
        return
    referee.stuck_for += 1
    if referee.stuck_for == server.drop_ball_time:
        referee.stuck_spot, referee.stuck_for = ball, 0
        drop_ball(game)


@kernel
def _wait_out_offence(game: GameState) -> None:
    referee, offence, offender = game.referee, game.mode, game.mode_side
    referee.stopped_for += 1
    if referee.stopped_for > PAUSE_AFTER_OFFENCE - CLEARING_CYCLES:
        clear_from_ball(game, offender)
    if offence == Mode.OFFSIDE:
        send_back_onside(game)
    if referee.stopped_for > PAUSE_AFTER_OFFENCE:
        in_area = in_penalty_area(game.ball.pos, offender, game.server.ball_size)
        indirect = offence == Mode.BACK_PASS or (offence == Mode.FOUL_CHARGE and in_area)
        interrupt(game, (Mode.INDIRECT_FREE_KICK if indirect else Mode.FREE_KICK).value, -offender)


@kernel
def _watch_restart(game: GameState) -> None:
    referee = game.referee
    if game.mode == Mode.GOAL_KICK:
        clear_penalty_area(game, game.mode_side)
        keep_in_stadium(game)
        if not in_penalty_area(game.ball.pos, NOBODY, game.server.ball_size):
            resume_play(game)
    else:
        if game.ball.vel != 0j:  # as only a trainer can bring about
            resume_play(game)
        keep_in_stadium(game)
        clear_from_ball(game, -referee.restart_side)
    referee.restart_timer -= 1
    if referee.restart_timer == 0:
        drop_ball(game)


@kernel
def _watch_dead_ball(game: GameState) -> None:
    """Every mode but play_on and time_over."""
    mode = game.mode
    if mode in (Mode.BEFORE_KICK_OFF.value, Mode.KICK_OFF.value):
        line_up_for_kick_off(game)
    if mode == Mode.OFFSIDE:
        _wait_out_offence(game)
    if is_restart(game.mode):
        _watch_restart(game)
    elif mode in (Mode.BEFORE_KICK_OFF.value, Mode.GOAL.value):
        keep_in_stadium(game)
        clear_from_ball(game, -game.referee.restart_side)
    elif mode in (Mode.OFFSIDE.value, Mode.FOUL_CHARGE.value):
        keep_in_stadium(game)
    if mode == Mode.GOAL:
        game.referee.stopped_for += 1
        if game.referee.stopped_for > PAUSE_AFTER_GOAL:
            award(game, Mode.KICK_OFF.value, -game.mode_side, 0j)
            line_up_for_kick_off(game)
    elif mode > Mode.OFFSIDE:
        _wait_out_offence(game)


@kernel
def _judge_ball_out(game: GameState) -> None:
    referee, server, ball = game.referee, game.server, game.ball.pos
    toucher = NOBODY if referee.toucher == NO_ONE else game.players[referee.toucher].side
    attacker = LEFT if ball.real > 0.0 else RIGHT
    if abs(ball.real) <= HALF_LENGTH + server.ball_size:
        if toucher == NOBODY:
            drop_ball(game)
        else:
            award(game, Mode.KICK_IN.value, -toucher, on_pitch(ball, 0.0))
    elif not referee.indirect and entered_goal(game):
        game.left_goals += attacker == LEFT
        game.right_goals += attacker == RIGHT
        award(game, Mode.GOAL.value, attacker, ball)
    elif toucher == -attacker:
        x, y = HALF_LENGTH - server.ckick_margin, HALF_WIDTH - server.ckick_margin
        award(game, Mode.CORNER_KICK.value, attacker, complex(attacker * x, sign(ball.imag) * y))
    elif game.holder == NO_ONE:
        award(game, Mode.GOAL_KICK.value, -attacker, goal_kick_spot(ball))


@inlined
def _watch_lines(game: GameState) -> None:
    if ball_is_out(game) and game.mode != Mode.GOAL and game.mode != Mode.TIME_OVER:
        _judge_ball_out(game)
    game.referee.last_ball = game.ball.pos


@inlined
def judge_step(game: GameState, anyone_outside: bool) -> bool:
    """Returns whether the referee may have moved anything."""
    calls, live = game.call_count, game.mode == Mode.PLAY_ON
    time_is_up = game.time >= whistle_time(game)
    if time_is_up:
        if is_shoot_out(game.mode):
            judge_shoot_out(game)
            return True
        end_half(game)
    _watch_stuck_ball(game)
    if game.mode > Mode.PLAY_ON or game.mode == Mode.BEFORE_KICK_OFF:
        game.referee.marked = 0
        _watch_dead_ball(game)
    elif anyone_outside:
        keep_in_stadium(game)
    _watch_lines(game)
    game.referee.touched_by_left = game.referee.touched_by_right = False
    if game.holder != NO_ONE:
        side = game.players[game.holder].side
        if not in_penalty_area(game.ball.pos, side, game.server.ball_size):
            call_catch_fault(game, side)
    if time_is_up and needs_shoot_out(game):
        start_shoot_out(game)
        judge_shoot_out(game)
    return anyone_outside or not live or game.call_count != calls
