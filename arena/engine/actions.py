"""A player's commands, as the server takes them on receipt. The first body command a cycle wins."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from evoleven.agent.rules.modes import Mode, is_shoot_out, is_stoppage
from evoleven.agent.rules.physics import (
    catch_lengths,
    dash_rate,
    kick_awkwardness,
    leg_push,
    stride_turn,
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
from evoleven.arena.engine.fouls import can_kick, judge_tackle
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

_LEAST_DASH = 1e-5


class Leg(NamedTuple):
    power: float
    angle: float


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


@inlined
def _leg(game: GameState, power: float, angle: float) -> Leg:
    return Leg(clamp(power, 0.0, game.server.max_dash_power), np.rint(clamp(angle, -180.0, 180.0)))


@kernel
def _stride(game: GameState, player: Player, left: Leg, right: Leg, turns: bool) -> None:
    """The player gains the mean of the legs' pushes, and turns by their difference.

    Out of stamina, the server shares what is left unevenly, so even equal legs turn the body.
    """
    wanted = (left.power + right.power) / 2
    if wanted < _LEAST_DASH:
        return
    cost = min(wanted, player.stamina + player.kind.extra_stamina)
    player.stamina = max(0.0, player.stamina - cost)
    left_power = cost * left.power / wanted
    right_power = min(
        2 * cost * right.power / (left_power + right.power), game.server.max_dash_power
    )
    rate = player.effort * player.kind.dash_power_rate
    left_push = leg_push(game.server, left.angle) * (left_power * rate)
    right_push = leg_push(game.server, right.angle) * (right_power * rate)
    player.accel = player.facing * ((left_push + right_push) * 0.5)
    if turns:
        _swing_body(game, player, stride_turn(player.kind, (left_push - right_push).real))


@inlined
def dash(game: GameState, player: Player, power: float, angle: float) -> None:
    if not _claim_cycle(game, player):
        return
    player.dashed_at = game.steps
    player.counts.dash += 1
    legs = power, angle = _leg(game, power, angle)
    if power > player.stamina + player.kind.extra_stamina:
        _stride(game, player, legs, legs, True)
    else:
        player.stamina = max(0.0, player.stamina - power)
        heading = player.facing if angle == 0.0 else player.facing * unit(angle)
        rate = player.effort * player.kind.dash_power_rate * dash_rate(game.server, angle)
        player.accel = heading * (rate * power)


@kernel
def veer(game: GameState, player: Player, power: float, leg_angle: float) -> None:
    if _claim_cycle(game, player):
        begin_leg_dash(game, player)
        left, right = Leg(power, min(leg_angle, 0.0)), Leg(power, max(leg_angle, 0.0))
        finish_leg_dash(game, player, left, right, True)


@kernel
def begin_leg_dash(game: GameState, player: Player) -> None:
    """A dash with one leg is taken even from a player who has kicked, or is lying down."""
    player.dashed_at = game.steps
    player.busy_until = max(player.busy_until, game.steps + 1)


@kernel
def finish_leg_dash(game: GameState, player: Player, left: Leg, right: Leg, turns: bool) -> None:
    """Call just before the step. On rcssserver the body `turns` only if the left leg was named."""
    player.counts.dash += 1
    left, right = _leg(game, left.power, left.angle), _leg(game, right.power, right.angle)
    _stride(game, player, left, right, turns)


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
def _strike(game: GameState, accel: complex, noise: float, awkwardness: float) -> float:
    """Returns the force, with its noise."""
    server = game.server
    pace = length(game.ball.vel) / (server.ball_speed_max * server.ball_decay)
    accel += scatter(game, noise * (1.0 + awkwardness + 0.5 * pace))
    game.holder = NO_ONE
    game.ball.accel += accel
    return length(accel)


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
    force = _strike(game, unit(player.body + _moment(game, angle)) * force, noise, awkwardness)
    judge_touch(game, index, force, True)


@kernel
def _rival_can_kick(game: GameState, side: int) -> bool:
    for index in range(PLAYERS):
        if game.players[index].side != side and can_kick(game, game.players[index]):
            return True
    return False


@kernel
def tackle(game: GameState, index: int, angle: float, foul: bool, share: float = 1.0) -> None:
    """Protocols before 12 choose the `share` of full power, in place of an angle."""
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
    accel = unit(player.body + angle) * (force * share)
    judge_tackle(game, index, _strike(game, accel, noise * share, 0.5 * (1.0 - risk)), foul)


@kernel
def catch(game: GameState, index: int, angle: float) -> None:
    player, server, ball = game.players[index], game.server, game.ball
    if not _claim_cycle(game, player):
        return
    player.events |= CAUGHT | CATCH_FAILED
    live = game.mode == Mode.PLAY_ON or is_shoot_out(game.mode)
    if not (live and player.goalie) or game.steps < player.catch_banned_until:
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
