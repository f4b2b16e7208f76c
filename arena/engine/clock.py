"""The start and end of each half, extra time, and the end of the game."""

from evoleven.agent.rules.halves import cycles_in, most_halves
from evoleven.agent.rules.modes import Mode, is_stoppage
from evoleven.agent.rules.pitch import LEFT, NOBODY, PLAYERS, RIGHT
from evoleven.arena.engine.calls import announce, award, interrupt
from evoleven.arena.engine.placement import line_up_for_kick_off
from evoleven.arena.engine.squad import refresh
from evoleven.arena.engine.state import GameState, News
from evoleven.base.jit import inlined, kernel


@inlined
def whistle_time(game: GameState) -> int:
    return cycles_in(game.server, game.referee.halves_played + 1)


@inlined
def _kicks_off(halves: int) -> int:
    return RIGHT if halves % 2 else LEFT


@kernel
def kick_off(game: GameState) -> None:
    """Start a half, from before_kick_off. Nobody is refreshed for extra time."""
    halves, normal = game.referee.halves_played, game.server.nr_normal_halfs
    if halves < normal:
        for index in range(PLAYERS):
            refresh(game, game.players[index])
    award(game, Mode.KICK_OFF.value, _kicks_off(halves - normal if halves > normal else halves), 0j)


@inlined
def is_level(game: GameState) -> bool:
    return game.left_goals == game.right_goals


@kernel
def refill_for_extra_time(game: GameState) -> None:
    """Call before a half's last step, since rcssserver refills before that step's recovery."""
    server = game.server
    normal_time_ends = game.referee.halves_played + 1 == server.nr_normal_halfs
    if normal_time_ends and server.nr_extra_halfs and is_level(game):
        for index in range(PLAYERS):
            game.players[index].stamina_reserve = server.stamina_capacity


@kernel
def _lacks_a_team(game: GameState) -> bool:
    left = right = False
    for index in range(PLAYERS):
        player = game.players[index]
        left |= player.present and player.side == LEFT
        right |= player.present and player.side == RIGHT
    return not (left and right)


@kernel
def _end_game(game: GameState, news: int) -> None:
    announce(game, news, NOBODY, 0)
    interrupt(game, Mode.TIME_OVER.value, NOBODY)


@kernel
def _take_break(game: GameState, news: int) -> None:
    referee = game.referee
    game.time = whistle_time(game)
    referee.halves_played += 1
    announce(game, news, NOBODY, 0)
    award(game, Mode.BEFORE_KICK_OFF.value, NOBODY, 0j)
    referee.restart_side = _kicks_off(referee.halves_played)
    line_up_for_kick_off(game)


@kernel
def end_half(game: GameState) -> None:
    """The clock has reached `whistle_time`. A game that needs a shoot-out is left running."""
    server, halves = game.server, game.referee.halves_played + 1
    if game.mode < Mode.PLAY_ON or is_stoppage(game.mode):
        return
    if halves < server.nr_normal_halfs:
        _take_break(game, News.HALF_TIME.value)
    elif halves == most_halves(server):
        if not (server.penalty_shoot_outs and is_level(game)):
            _end_game(game, News.TIME_UP.value)
    elif _lacks_a_team(game):
        _end_game(game, News.TIME_UP_WITHOUT_A_TEAM.value)
    elif halves == server.nr_normal_halfs and not is_level(game):
        _end_game(game, News.TIME_UP.value)
    else:
        _take_break(game, News.TIME_EXTENDED.value)


@inlined
def needs_shoot_out(game: GameState) -> bool:
    server = game.server
    played_out = game.time >= cycles_in(server, most_halves(server))
    return server.penalty_shoot_outs and played_out and is_level(game) and game.mode >= Mode.PLAY_ON
