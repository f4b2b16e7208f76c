"""What the referee makes of a touch of the ball, at the moment that it happens."""

from evoleven.agent.rules.modes import Mode, is_shoot_out
from evoleven.agent.rules.pitch import HALF_LENGTH, LEFT, NOBODY
from evoleven.arena.engine.calls import announce, award, resume_play
from evoleven.arena.engine.collisions import separate, survey, touching_ball
from evoleven.arena.engine.offside import judge_offside
from evoleven.arena.engine.shoot_out import judge_penalty_catch, judge_penalty_kick
from evoleven.arena.engine.spots import (
    goal_kick_spot,
    in_penalty_area,
    on_pitch,
    outside_goal_area,
    outside_penalty_area,
)
from evoleven.arena.engine.state import FAULTED_FREE_KICK, NO_ONE, PASSED_BACK, GameState, News
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import each_bit


@kernel
def _judge_restart(game: GameState, index: int, kicked: bool) -> None:
    """Start play with a restart's first kick, and penalise a taker who runs on and plays again."""
    referee, player, mode = game.referee, game.players[index], game.mode
    if mode == Mode.GOAL_KICK and player.side != game.mode_side:
        award(game, mode, game.mode_side, goal_kick_spot(game.ball.pos))
    elif index == referee.taker and player.counts.dash > referee.taker_dashes:
        player.events |= FAULTED_FREE_KICK
        spot = outside_penalty_area(game.ball.pos, player.side)
        award(game, Mode.FREE_KICK_FAULT.value, player.side, spot)
    elif kicked and mode != Mode.PLAY_ON and mode != Mode.OFFSIDE:
        referee.taker, referee.taker_dashes = index, player.counts.dash
        if mode != Mode.GOAL_KICK:
            resume_play(game)
    elif index != referee.taker:
        referee.taker = NO_ONE


@inlined
def _note_toucher(game: GameState, index: int, force: float) -> None:
    referee = game.referee
    if abs(game.ball.pos.real) > HALF_LENGTH + game.server.ball_size:
        return
    if game.mode == Mode.PLAY_ON and referee.indirect_taker not in (NO_ONE, index):
        referee.indirect, referee.indirect_taker = False, NO_ONE
    if referee.indirect:
        referee.indirect_taker = index
    if referee.touch_time < game.time or referee.touch_force <= force:
        referee.toucher, referee.touch_time, referee.touch_force = index, game.time, force


@inlined
def _note_passer(game: GameState, index: int, kicked: bool) -> None:
    referee = game.referee
    if game.players[index].side == LEFT:
        referee.touched_by_left = True
    else:
        referee.touched_by_right = True
    if referee.touched_by_left and referee.touched_by_right:
        referee.passer = referee.passer_before = NO_ONE
    elif kicked:
        if referee.passer != index:
            referee.passer_before, referee.passer = referee.passer, index
        referee.pass_time = game.time


@kernel
def judge_touch(game: GameState, index: int, force: float, kicked: bool) -> None:
    """A kick or tackle of that force, or else a collision or a catch."""
    if is_shoot_out(game.mode):
        if kicked:
            judge_penalty_kick(game, index)
        return
    judge_offside(game, index, force)
    _judge_restart(game, index, kicked)
    _note_toucher(game, index, force)
    _note_passer(game, index, kicked)


@kernel
def _judge_collisions(game: GameState, touching: int) -> None:
    for index in each_bit(touching):
        judge_touch(game, index, 0.0, False)


@kernel
def collide(game: GameState) -> None:
    """Resolve every overlap, with the referee watching."""
    survey(game)
    touching = touching_ball(game)
    if touching:
        _judge_collisions(game, touching)
        survey(game)
    _judge_collisions(game, separate(game, touching) & ~touching)


@inlined
def _side_of(game: GameState, index: int) -> int:
    return NOBODY if index == NO_ONE else game.players[index].side


@kernel
def _is_back_pass(game: GameState, goalie: int, held: bool) -> bool:
    referee, side = game.referee, game.players[goalie].side
    before = _side_of(game, referee.passer_before)
    after_own_save = referee.passer == goalie and before == -side
    just_kicked = referee.pass_time == game.time and (before != side or not held)
    return _side_of(game, referee.passer) == side and not after_own_save and not just_kicked


@kernel
def call_catch_fault(game: GameState, side: int) -> None:
    award(game, Mode.CATCH_FAULT.value, side, outside_penalty_area(game.ball.pos, side))


@kernel
def judge_catch(game: GameState, goalie: int, held: bool) -> None:
    """The goalie has reached the ball, and either held it or beaten it away."""
    referee, side = game.referee, game.players[goalie].side
    if is_shoot_out(game.mode):
        if held:
            collide(game)
        judge_penalty_catch(game, goalie)
        return
    if held:
        announce(game, News.GOALIE_CATCH_BALL.value, side, 0)
        collide(game)
    judge_touch(game, goalie, 0.0, False)
    ball = game.ball.pos
    if not in_penalty_area(ball, side, game.server.ball_size):
        call_catch_fault(game, side)
    elif _is_back_pass(game, goalie, held):
        game.players[referee.passer].events |= PASSED_BACK
        award(game, Mode.BACK_PASS.value, side, outside_goal_area(ball, side))
    elif held:
        award(game, Mode.FREE_KICK.value, side, on_pitch(ball, 0.0))
        game.holder = goalie
    else:
        referee.passer = referee.passer_before = NO_ONE
