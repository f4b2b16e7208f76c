"""What the referee checks after each step, in rcssserver's order."""

from evoleven.agent.rules.modes import Mode, is_restart, is_stoppage
from evoleven.agent.rules.params import CYCLES_PER_SECOND
from evoleven.agent.rules.pitch import (
    HALF_LENGTH,
    HALF_WIDTH,
    LEFT,
    NOBODY,
    PLAYERS,
    POST_RADIUS,
    RIGHT,
)
from evoleven.agent.rules.vectors import squared
from evoleven.arena.engine.calls import announce, award, drop_ball, interrupt, resume_play
from evoleven.arena.engine.placement import (
    clear_from_ball,
    clear_penalty_area,
    keep_in_stadium,
    line_up_for_kick_off,
    send_back_onside,
)
from evoleven.arena.engine.spots import goal_kick_spot, in_penalty_area, on_pitch, sign
from evoleven.arena.engine.squad import refresh
from evoleven.arena.engine.state import NO_ONE, GameState, News
from evoleven.arena.engine.touches import call_catch_fault
from evoleven.base.jit import inlined, kernel

HALVES = 2
PAUSE_AFTER_GOAL = 50
PAUSE_AFTER_OFFENCE = 30
CLEARING_CYCLES = 5


@kernel
def kick_off(game: GameState) -> None:
    """Start a half, from before_kick_off."""
    for index in range(PLAYERS):
        refresh(game, game.players[index])
    award(game, Mode.KICK_OFF.value, RIGHT if game.referee.halves_played else LEFT, 0j)


@kernel
def _end_half(game: GameState) -> None:
    game.referee.halves_played += 1
    if game.referee.halves_played == HALVES:
        announce(game, News.TIME_UP.value, NOBODY, 0)
        interrupt(game, Mode.TIME_OVER.value, NOBODY)
        return
    announce(game, News.HALF_TIME.value, NOBODY, 0)
    award(game, Mode.BEFORE_KICK_OFF.value, NOBODY, 0j)
    game.referee.restart_side = RIGHT
    game.time = game.server.half_time * CYCLES_PER_SECOND
    line_up_for_kick_off(game)


@inlined
def _watch_clock(game: GameState) -> None:
    whistle = game.server.half_time * CYCLES_PER_SECOND * (game.referee.halves_played + 1)
    if game.time >= whistle and game.mode != Mode.BEFORE_KICK_OFF and not is_stoppage(game.mode):
        _end_half(game)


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
def _entered_goal(game: GameState) -> bool:
    before, ball = game.referee.last_ball, game.ball.pos
    line = HALF_LENGTH + game.server.ball_size
    mouth = game.server.goal_width / 2 + POST_RADIUS
    if abs(before.real) > line or (abs(before.real) > HALF_LENGTH and abs(before.imag) > mouth):
        return False
    share = (line - abs(before.real)) / (abs(ball.real) - abs(before.real))
    return abs(before.imag + share * (ball.imag - before.imag)) <= mouth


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
    elif not referee.indirect and _entered_goal(game):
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
    ball, size = game.ball.pos, game.server.ball_size
    out = abs(ball.real) > HALF_LENGTH + size or abs(ball.imag) > HALF_WIDTH + size
    if out and game.mode != Mode.GOAL and game.mode != Mode.TIME_OVER:
        _judge_ball_out(game)
    game.referee.last_ball = game.ball.pos


@inlined
def judge_step(game: GameState, anyone_outside: bool) -> bool:
    """Returns whether the referee may have moved anything."""
    calls, live = game.call_count, game.mode == Mode.PLAY_ON
    _watch_clock(game)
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
    return anyone_outside or not live or game.call_count != calls
