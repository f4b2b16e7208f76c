"""A player's commands, as the server takes them on receipt. The first body command a cycle wins."""

import math
from enum import IntEnum

import numpy as np

from evoleven.agent.rules.modes import Mode, is_stoppage
from evoleven.agent.rules.physics import (
    catch_lengths,
    dash_rate,
    kick_awkwardness,
    tackle_risk,
    turn_inertia,
)
from evoleven.agent.rules.pitch import PLAYERS
from evoleven.agent.rules.vectors import (
    clamp,
    exact_direction,
    length,
    resized,
    seen_from,
    unit,
    wrap,
)
from evoleven.arena.engine.chance import happens, scatter, uniform
from evoleven.arena.engine.fouls import can_kick, judge_foul
from evoleven.arena.engine.motion import face_body
from evoleven.arena.engine.offside import judge_miss
from evoleven.arena.engine.state import (
    CATCH_FAILED,
    CAUGHT,
    KICK_FAILED,
    KICKED,
    NO_ONE,
    TACKLE_FAILED,
    TACKLED,
    GameState,
    Player,
)
from evoleven.arena.engine.touches import collide, judge_catch, judge_touch
from evoleven.base.jit import inlined, kernel


class MoveReply(IntEnum):
    NOTHING = 0
    MOVING_TO_OPPONENT_FIELD = 1
    TOO_MANY_MOVES = 2


@inlined
def _claim_cycle(game: GameState, player: Player) -> bool:
    if game.steps < player.busy_until:
        return False
    player.busy_until = game.steps + 1
    return True


@inlined
def _ball_is_dead(game: GameState) -> bool:
    return game.mode < Mode.PLAY_ON or is_stoppage(game.mode)


@inlined
def _moment(game: GameState, angle: float) -> float:
    return clamp(angle, -game.server.maxmoment, game.server.maxmoment)


@inlined
def _swing_body(game: GameState, player: Player, angle: float) -> None:
    noise = uniform(game, -game.server.player_rand, game.server.player_rand)
    face_body(player, wrap(player.body + (1.0 + noise) * angle))


@kernel
def _stagger(game: GameState, player: Player, power: float, cost: float, push: complex) -> None:
    """Out of stamina, the server shares what is left unevenly between the legs, so the body turns.

    `push` is the acceleration from the body for each unit of power.
    """
    left = cost
    right = min(2.0 * cost * power / (cost + power), game.server.max_dash_power)
    player.accel = push * player.facing * ((left + right) / 2)
    radians = (left - right) * push.real / (2.0 * player.kind.player_size)
    _swing_body(game, player, math.degrees(radians))


@inlined
def dash(game: GameState, player: Player, power: float, angle: float) -> None:
    if not _claim_cycle(game, player):
        return
    player.dashed_at = game.steps
    player.counts.dash += 1
    power = clamp(power, 0.0, game.server.max_dash_power)
    angle = np.rint(clamp(angle, -180.0, 180.0))
    rate = player.effort * player.kind.dash_power_rate * dash_rate(game.server, angle)
    cost = min(power, player.stamina + player.kind.extra_stamina)
    player.stamina = max(0.0, player.stamina - cost)
    if cost < power:
        _stagger(game, player, power, cost, unit(angle) * rate)
    else:
        heading = player.facing if angle == 0.0 else player.facing * unit(angle)
        player.accel = heading * (rate * power)


@inlined
def turn(game: GameState, player: Player, moment: float) -> None:
    if _claim_cycle(game, player):
        player.counts.turn += 1
        inertia = turn_inertia(player.kind, length(player.vel))
        _swing_body(game, player, _moment(game, moment) / inertia)


@inlined
def turn_neck(game: GameState, player: Player, moment: float) -> None:
    if player.neck_turned_at != game.steps:
        player.neck_turned_at = game.steps
        player.counts.turn_neck += 1
        limit = game.server.maxneckang
        player.neck = clamp(player.neck + _moment(game, moment), -limit, limit)
        player.gaze = unit(player.neck)
        player.face = player.facing * player.gaze


@inlined
def change_view(player: Player, view_width: int) -> None:
    player.view_width = view_width
    player.counts.change_view += 1


@kernel
def _strike(game: GameState, index: int, accel: complex, noise: float, awkwardness: float) -> None:
    server = game.server
    pace = length(game.ball.vel) / (server.ball_speed_max * server.ball_decay)
    accel += scatter(game, noise * (1.0 + awkwardness + 0.5 * pace))
    game.holder = NO_ONE
    game.ball.accel += accel
    judge_touch(game, index, length(accel), True)


@kernel
def kick(game: GameState, index: int, power: float, angle: float) -> None:
    player, server = game.players[index], game.server
    if not _claim_cycle(game, player):
        return
    player.kicked_at = game.steps
    player.events |= KICKED
    if _ball_is_dead(game) or not can_kick(game, player):
        player.events |= KICK_FAILED
        judge_miss(game, index)
        return
    player.counts.kick += 1
    power = clamp(power, -server.maxpower, server.maxpower)
    offset = seen_from(game.ball.pos - player.pos, player.facing)
    awkwardness = kick_awkwardness(server, player.kind, offset)
    force = power * player.kind.kick_power_rate * (1.0 - awkwardness)
    noise = player.kind.kick_rand * power / server.maxpower
    _strike(game, index, unit(player.body + _moment(game, angle)) * force, noise, awkwardness)


@kernel
def _rival_can_kick(game: GameState, side: int) -> bool:
    for index in range(PLAYERS):
        if game.players[index].side != side and can_kick(game, game.players[index]):
            return True
    return False


@kernel
def tackle(game: GameState, index: int, angle: float, foul: bool) -> None:
    player, server = game.players[index], game.server
    if not _claim_cycle(game, player):
        return
    player.counts.tackle += 1
    player.busy_until = player.tackling_until = game.steps + server.tackle_cycles
    offset = seen_from(game.ball.pos - player.pos, player.facing)
    foul = foul and _rival_can_kick(game, player.side)
    risk = tackle_risk(server, offset, server.foul_exponent if foul else server.tackle_exponent)
    missed = happens(game, risk)
    player.tackle_events = TACKLED if risk < 1.0 else 0
    player.tackle_events |= TACKLE_FAILED if missed else 0
    player.events |= player.tackle_events
    if missed and offset.real > 0.0:
        judge_miss(game, index)
    # rcssserver lets a tackle cut short the pause after a catch fault, and no other.
    if missed or (_ball_is_dead(game) and game.mode != Mode.CATCH_FAULT):
        return
    if foul:
        player.busy_until, player.tackling_until = game.steps + 1, game.steps
    angle = _moment(game, angle)
    force = server.max_tackle_power * server.tackle_power_rate * (1.0 - abs(angle) / 180.0)
    force *= 1.0 - 0.5 * abs(exact_direction(offset)) / 180.0
    noise = player.kind.kick_rand * server.tackle_rand_factor
    _strike(game, index, unit(player.body + angle) * force, noise, 0.5 * (1.0 - risk))
    judge_foul(game, index, foul)


@kernel
def catch(game: GameState, index: int, angle: float) -> None:
    player, server, ball = game.players[index], game.server, game.ball
    if not _claim_cycle(game, player):
        return
    player.events |= CAUGHT | CATCH_FAILED
    if not player.goalie or game.steps < player.catch_banned_until or game.mode != Mode.PLAY_ON:
        return
    player.catch_banned_until = game.steps + server.catch_ban_cycle
    hands = unit(player.body + clamp(angle, -server.max_catch_angle, server.max_catch_angle))
    to_ball = ball.pos - player.pos
    offset = seen_from(to_ball, hands)
    sure, possible = catch_lengths(server, player.kind)
    if not 0.0 <= offset.real <= possible or abs(offset.imag) > server.catchable_area_w / 2:
        return
    player.counts.catch += 1
    player.moves_since_catch = 0
    grip = 1.0 if offset.real <= sure else (possible - offset.real) / (possible - sure)
    held = happens(game, server.catch_probability * grip)
    if held:
        player.events &= ~CATCH_FAILED
        dive = resized(to_ball, length(to_ball) - server.ball_size - player.kind.player_size)
        player.pos += dive
        player.vel = 0j
        face_body(player, exact_direction(dive))
    else:
        ball.accel -= hands * (2.0 * seen_from(ball.vel, hands).real)
    judge_catch(game, index, held)


@kernel
def move(game: GameState, index: int, place: complex) -> int:
    """`place` is in the team's frame. Returns a MoveReply."""
    player, mode = game.players[index], game.mode
    lining_up = mode in (Mode.BEFORE_KICK_OFF.value, Mode.GOAL.value)
    if not (lining_up or game.holder == index) or not _claim_cycle(game, player):
        return MoveReply.NOTHING.value
    player.counts.move += 1
    if not lining_up:
        if 0 <= game.server.goalie_max_moves <= player.moves_since_catch:
            return MoveReply.TOO_MANY_MOVES.value
        player.moves_since_catch += 1
    player.pos = place * player.side
    if lining_up:
        collide(game)
    if mode == Mode.BEFORE_KICK_OFF and place.real >= -player.kind.player_size:
        return MoveReply.MOVING_TO_OPPONENT_FIELD.value
    return MoveReply.NOTHING.value
