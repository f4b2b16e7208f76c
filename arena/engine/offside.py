"""Offside: players are marked at each touch, and penalised if they then go for the ball."""

from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH, NOBODY, PLAYERS
from evoleven.agent.rules.vectors import squared
from evoleven.arena.engine.calls import award
from evoleven.arena.engine.placement import keep_in_stadium
from evoleven.arena.engine.spots import goal_kick_spot, in_goal_area, nearest_edge, on_pitch
from evoleven.arena.engine.state import GameState
from evoleven.base.jit import kernel


@kernel
def _call_offside(game: GameState, index: int) -> None:
    referee = game.referee
    spot = referee.offside_spot = game.players[index].offside_mark
    if referee.mark_side == NOBODY:
        return
    margin = game.server.ckick_margin
    if abs(spot.real) > HALF_LENGTH or in_goal_area(spot, NOBODY):
        spot = goal_kick_spot(spot)
    elif spot != on_pitch(spot, -margin):
        corner = complex(HALF_LENGTH - margin, HALF_WIDTH - margin)
        spot = nearest_edge(spot, -corner, corner)
    award(game, Mode.OFFSIDE.value, referee.mark_side, spot)
    keep_in_stadium(game)


@kernel
def _mark_players(game: GameState, kicker: int) -> None:
    side = game.players[kicker].side
    last = second_last = 0.0
    for index in range(PLAYERS):
        player = game.players[index]
        if player.present and player.side != side:
            x = player.pos.real * side
            last, second_last = max(last, x), max(second_last, min(last, x))
    line = max(second_last, game.ball.pos.real * side)
    for index in range(PLAYERS):
        player = game.players[index]
        beyond = player.side == side and player.pos.real * side > line
        if beyond and player.present and index != kicker:
            game.referee.marked |= 1 << index
            player.offside_mark = complex(line * side, player.pos.imag)


@kernel
def judge_offside(game: GameState, index: int, force: float) -> None:
    """A player has touched the ball."""
    referee = game.referee
    if not game.server.use_offside:
        return
    if referee.marked_at == game.steps:
        referee.mark_side, referee.marked = NOBODY, 0
        return
    if referee.mark_time != game.time:
        referee.mark_force = 0.0
    referee.mark_time, referee.marked_at = game.time, game.steps
    if force > referee.mark_force:
        referee.mark_side, referee.mark_force = game.players[index].side, force
    if referee.marked >> index & 1:
        _call_offside(game, index)
        return
    referee.marked = 0
    mode = game.mode
    if mode not in (Mode.GOAL_KICK.value, Mode.KICK_IN.value, Mode.CORNER_KICK.value):
        _mark_players(game, index)


@kernel
def judge_miss(game: GameState, index: int) -> None:
    """A player has kicked or tackled at the ball, and missed."""
    gap = game.players[index].pos - game.ball.pos
    if game.referee.marked >> index & 1 and squared(gap) < game.server.offside_active_area_size**2:
        _call_offside(game, index)
