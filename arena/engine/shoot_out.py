"""The shoot-out, as rcssserver referees it.

Every penalty is taken at one goal, drawn by lot, and goes through four modes, each with a timer:

    penalty_setup -> penalty_ready -> penalty_taken -> penalty_score or penalty_miss

The taker starts 42.5 m from the goal and may dribble. A penalty is missed when the ball leaves the
pitch, the goalie gets a hand to it, or its time runs out. A foul counts against whoever made it.
Nobody takes a second penalty until all eleven have taken one.
"""

from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import HALF_LENGTH, LEFT, NOBODY, PLAYERS, RIGHT, TEAM_SIZE
from evoleven.arena.engine.calls import announce, award, interrupt, stop_ball
from evoleven.arena.engine.chance import happens
from evoleven.arena.engine.penalty_places import has_taken, place_for_penalty
from evoleven.arena.engine.spots import ball_is_out, entered_goal, in_penalty_area
from evoleven.arena.engine.state import NO_ONE, GameState, News
from evoleven.base.jit import inlined, kernel

_WHOLE_TEAM = (1 << TEAM_SIZE) - 1
# Where the goalie from the other end is put at the start: from the goal line, and aside.
_FAR_GOALIE_GAP = 10.0


def penalties_scored(game: GameState) -> tuple[int, int] | None:
    """By the left and the right side, if any have been taken."""
    left, right = game.shoot_out.left, game.shoot_out.right
    return (int(left.scored), int(right.scored)) if left.taken or right.taken else None


@inlined
def _toss(game: GameState) -> int:
    return LEFT if happens(game, 0.5) else RIGHT


@kernel
def _set_up_penalty(game: GameState) -> None:
    shoot_out = game.shoot_out
    shoot_out.side, shoot_out.kicker = -shoot_out.side, NO_ONE
    shoot_out.timer = game.server.pen_setup_wait
    spot = complex(-shoot_out.end * (HALF_LENGTH - game.server.pen_dist_x))
    award(game, Mode.PENALTY_SETUP.value, shoot_out.side, spot)


@kernel
def start_shoot_out(game: GameState) -> None:
    shoot_out = game.shoot_out
    shoot_out.end, shoot_out.side = _toss(game), _toss(game)
    announce(game, News.PENALTY_ONFIELD.value, shoot_out.end, 0)
    for index in range(PLAYERS):
        player = game.players[index]
        if player.present and player.goalie and player.side != shoot_out.end:
            player.pos = complex(-shoot_out.end * (HALF_LENGTH - _FAR_GOALIE_GAP), _FAR_GOALIE_GAP)
    _set_up_penalty(game)


@kernel
def _leader_out_of_reach(game: GameState) -> int:
    """The side that has won, or NOBODY. After the first round of kicks it is sudden death."""
    left, right = game.shoot_out.left, game.shoot_out.right
    kicks = max(game.server.pen_nr_kicks, left.taken, right.taken)
    if left.scored > right.scored + kicks - right.taken:
        return LEFT
    return RIGHT if right.scored > left.scored + kicks - left.taken else NOBODY


@kernel
def _look_for_winner(game: GameState) -> None:
    shoot_out, server = game.shoot_out, game.server
    taken = shoot_out.left.taken + shoot_out.right.taken
    winner = _leader_out_of_reach(game)
    if taken > 2 * (server.pen_nr_kicks + server.pen_max_extra_kicks):
        shoot_out.decided = True
        announce(game, News.PENALTY_DRAW.value, NOBODY, 0)
    elif winner != NOBODY:
        shoot_out.decided = True
        announce(game, News.PENALTY_WINNER.value, winner, 0)
        # In this one case, rcssserver does not wait a cycle.
        if winner == RIGHT and taken <= 2 * server.pen_nr_kicks:
            interrupt(game, Mode.TIME_OVER.value, NOBODY)


@kernel
def _settle(game: GameState, scored: bool) -> None:
    shoot_out = game.shoot_out
    penalties = shoot_out.left if shoot_out.side == LEFT else shoot_out.right
    penalties.taken += 1
    penalties.scored += scored
    shoot_out.timer, shoot_out.kicker = game.server.pen_before_setup_wait, NO_ONE
    interrupt(game, (Mode.PENALTY_SCORE if scored else Mode.PENALTY_MISS).value, shoot_out.side)
    _look_for_winner(game)


@kernel
def call_penalty_foul(game: GameState, offender: int) -> None:
    announce(game, News.PENALTY_FOUL.value, offender, 0)
    _settle(game, offender != game.shoot_out.side)


@inlined
def penalty_is_live(game: GameState) -> bool:
    return Mode.PENALTY_READY <= game.mode <= Mode.PENALTY_TAKEN


@kernel
def _offender(game: GameState, index: int) -> int:
    """The side that is at fault when this player kicks a live ball, or NOBODY."""
    shoot_out, player = game.shoot_out, game.players[index]
    attacks = player.side == shoot_out.side
    if game.mode == Mode.PENALTY_READY and attacks and has_taken(game, index):
        return shoot_out.side
    # Even a kick by the goalie counts against the taker, and so saves the penalty.
    last = shoot_out.kicker
    if last != NO_ONE and last != index and game.players[last].side == shoot_out.side:
        return shoot_out.side
    return NOBODY if attacks or player.goalie else player.side


@kernel
def judge_penalty_kick(game: GameState, index: int) -> None:
    shoot_out = game.shoot_out
    if game.mode == Mode.PENALTY_SETUP:
        call_penalty_foul(game, game.players[index].side)
    elif penalty_is_live(game):
        offender = _offender(game, index)
        if offender != NOBODY:
            call_penalty_foul(game, offender)
        else:
            shoot_out.kicker = index
    if game.mode == Mode.PENALTY_READY:
        penalties = shoot_out.left if shoot_out.side == LEFT else shoot_out.right
        penalties.takers |= 1 << index % TEAM_SIZE
        penalties.takers *= penalties.takers != _WHOLE_TEAM
        shoot_out.timer = game.server.pen_taken_wait
        interrupt(game, Mode.PENALTY_TAKEN.value, shoot_out.side)
    elif game.mode != Mode.PENALTY_TAKEN:
        stop_ball(game)


@kernel
def judge_penalty_catch(game: GameState, goalie: int) -> None:
    """Beating the ball away counts as much as holding it."""
    shoot_out, side = game.shoot_out, game.players[goalie].side
    if penalty_is_live(game):
        in_area = in_penalty_area(game.ball.pos, shoot_out.end, game.server.ball_size)
        if game.mode == Mode.PENALTY_TAKEN and side != shoot_out.side and in_area:
            _settle(game, False)
        else:
            call_penalty_foul(game, side)
    stop_ball(game)


@kernel
def _run_out_of_time(game: GameState) -> None:
    shoot_out = game.shoot_out
    if game.mode == Mode.PENALTY_SETUP:
        place_for_penalty(game)
        shoot_out.timer = game.server.pen_ready_wait
        interrupt(game, Mode.PENALTY_READY.value, shoot_out.side)
    elif penalty_is_live(game):
        _settle(game, False)
    else:
        _set_up_penalty(game)


@kernel
def judge_shoot_out(game: GameState) -> None:
    """After each step, in place of every other rule."""
    shoot_out = game.shoot_out
    if shoot_out.decided:
        interrupt(game, Mode.TIME_OVER.value, NOBODY)
        return
    if penalty_is_live(game):
        place_for_penalty(game)
    if shoot_out.timer == 0:
        _run_out_of_time(game)
    else:
        shoot_out.timer -= 1
        if game.mode > Mode.PENALTY_TAKEN:
            stop_ball(game)
        elif game.mode == Mode.PENALTY_TAKEN and ball_is_out(game):
            stop_ball(game)
            _settle(game, game.ball.pos.real * shoot_out.end < 0.0 and entered_goal(game))
    game.referee.last_ball = game.ball.pos
