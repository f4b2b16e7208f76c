"""Where players must be for a penalty. The referee moves a team only if one of it is out of place.

The taker stands by the ball, the rival goalie near the goal, the taker's goalie beside the goal
line, and everyone else in the centre circle.
"""

import math

from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import (
    CENTRE_CIRCLE,
    HALF_LENGTH,
    LEFT,
    PENALTY_AREA_Y,
    PLAYERS,
    TEAM_SIZE,
)
from evoleven.agent.rules.vectors import capped, length, squared
from evoleven.arena.engine.spots import sign
from evoleven.arena.engine.state import NO_ONE, GameState, Player
from evoleven.base.jit import inlined, kernel

_NEAR = 2.0  # metres, from the taker to the ball and from their goalie to the waiting place
_LEEWAY = 1.5
_WAITING_PLACE = complex(HALF_LENGTH + 2.0, 25.0)  # or a mirror image of it


@inlined
def has_taken(game: GameState, index: int) -> bool:
    penalties = game.shoot_out.left if game.players[index].side == LEFT else game.shoot_out.right
    return penalties.takers >> index % TEAM_SIZE & 1 != 0


@inlined
def _circle_for(player: Player) -> float:
    return CENTRE_CIRCLE - player.kind.player_size


@kernel
def _roll_call(game: GameState, side: int) -> tuple[int, int, int]:
    """The side's goalie, how many others are outside the centre circle, and the last of those."""
    goalie, outside, last = NO_ONE, 0, NO_ONE
    for index in range(PLAYERS):
        player = game.players[index]
        if player.present and player.side == side:
            if player.goalie:
                goalie = index
            elif length(player.pos) > _circle_for(player):
                outside, last = outside + 1, index
    return goalie, outside, last


@kernel
def _attackers_are_in_place(game: GameState) -> bool:
    goalie, outside, taker = _roll_call(game, game.shoot_out.side)
    if goalie == NO_ONE or outside > 1:
        return False
    setting_up, place = game.mode == Mode.PENALTY_SETUP, game.players[goalie].pos
    if not outside:
        return not (
            setting_up and length(place - game.ball.pos) <= _NEAR and has_taken(game, goalie)
        )
    if abs(place.real) < HALF_LENGTH - _LEEWAY or abs(place.imag) < PENALTY_AREA_Y - _LEEWAY:
        return False
    at_ball = length(game.players[taker].pos - game.ball.pos) <= _NEAR
    return not setting_up or (at_ball and not has_taken(game, taker))


@kernel
def _defenders_are_in_place(game: GameState) -> bool:
    goalie, outside, _ = _roll_call(game, -game.shoot_out.side)
    if goalie == NO_ONE or outside:
        return False
    place, server = game.players[goalie].pos, game.server
    deep = abs(place.real) >= HALF_LENGTH - server.pen_max_goalie_dist_x
    return game.mode == Mode.PENALTY_TAKEN or (deep and abs(place.imag) <= server.goal_width / 2)


@kernel
def _taker(game: GameState) -> int:
    """Of those who have yet to take one, the nearest to the ball, and the goalie last."""
    taker, least = game.shoot_out.kicker, math.inf
    for index in range(PLAYERS if taker == NO_ONE else 0):
        player = game.players[index]
        if player.present and player.side == game.shoot_out.side and not has_taken(game, index):
            distance = squared(player.pos - game.ball.pos) + 1e6 * player.goalie
            if distance < least:
                taker, least = index, distance
    return taker


@inlined
def _draw_in(player: Player, centre: complex, radius: float) -> None:
    player.pos = centre + capped(player.pos - centre, radius)


@kernel
def _place_attackers(game: GameState) -> None:
    taker, end = _taker(game), game.shoot_out.end
    for index in range(PLAYERS):
        player = game.players[index]
        if not player.present or player.side != game.shoot_out.side:
            continue
        if index == taker:
            if game.mode != Mode.PENALTY_TAKEN:
                _draw_in(player, game.ball.pos, _NEAR)
        elif player.goalie:
            x, y = -end * _WAITING_PLACE.real, sign(player.pos.imag) * _WAITING_PLACE.imag
            _draw_in(player, complex(x, y), _NEAR)
        else:
            _draw_in(player, 0j, _circle_for(player))


@kernel
def _place_defenders(game: GameState) -> None:
    line, end = HALF_LENGTH - game.server.pen_max_goalie_dist_x, game.shoot_out.end
    for index in range(PLAYERS):
        player = game.players[index]
        if not player.present or player.side == game.shoot_out.side:
            continue
        if not player.goalie:
            _draw_in(player, 0j, _circle_for(player))
        elif game.mode != Mode.PENALTY_TAKEN and -end * player.pos.real < line:
            player.pos = complex(-end * (line + _LEEWAY))


@kernel
def place_for_penalty(game: GameState) -> None:
    if not _attackers_are_in_place(game):
        _place_attackers(game)
    if not _defenders_are_in_place(game):
        _place_defenders(game)
