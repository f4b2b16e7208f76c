"""Parting what overlaps. Only the places at the end of a move count, as on rcssserver."""

import numpy as np

from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.agent.rules.vectors import resized, squared, unit
from evoleven.arena.engine.chance import uniform
from evoleven.arena.engine.state import HIT_BALL, HIT_PLAYER, NO_ONE, GameState, Player
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import bits, each_bit, lanes, store

MAX_PASSES = 10
REBOUND = -0.1
HAIR = 1e-10
# Wider than any two players, by more than float32 can be out.
NEAR = 0.61
# Absent players are parked out of everyone's reach and sight, each in its own place.
_PARKING = 1000.0
_EVERYONE = (1 << PLAYERS) - 1


@inlined
def note_place(game: GameState, index: int) -> None:
    player = game.players[index]
    game.x[index] = np.float32(player.pos.real)
    game.y[index] = np.float32(player.pos.imag)


@inlined
def finish_survey(game: GameState) -> None:
    # With a second copy, a shifted load pairs each player with a later one, round the ring.
    store(game.x[PLAYERS:], lanes(game.x))
    store(game.y[PLAYERS:], lanes(game.y))


@kernel
def survey(game: GameState) -> None:
    """Bring the vector copy of everyone's place up to date."""
    for index in range(PLAYERS):
        if game.players[index].present:
            note_place(game, index)
            game.sides[index] = game.players[index].side
        else:
            game.x[index] = _PARKING + index
            game.sides[index] = 0
    finish_survey(game)


@inlined
def _near_ball(game: GameState) -> int:
    dx, dy = lanes(game.x) - game.ball.pos.real, lanes(game.y) - game.ball.pos.imag
    return bits(dx * dx + dy * dy < NEAR * NEAR) & _EVERYONE


@inlined
def _near_pairs(game: GameState, shift: int) -> int:
    dx = lanes(game.x) - lanes(game.x[shift:])
    dy = lanes(game.y) - lanes(game.y[shift:])
    return bits(dx * dx + dy * dy < NEAR * NEAR) & _EVERYONE


@inlined
def anything_near(game: GameState) -> bool:
    """False rules out every collision."""
    near = _near_ball(game)
    for shift in range(1, TEAM_SIZE + 1):
        near |= _near_pairs(game, shift)
    return near != 0


@kernel
def touching_ball(game: GameState) -> int:
    """A bit for each player who overlaps the ball."""
    touching = 0
    for index in each_bit(_near_ball(game)):
        player = game.players[index]
        contact = player.kind.player_size + game.server.ball_size
        if index != game.holder and squared(player.pos - game.ball.pos) < contact * contact:
            touching |= 1 << index
    return touching


@kernel
def _apart(game: GameState, offset: complex, distance: float) -> complex:
    if squared(offset) < HAIR * HAIR:
        offset = unit(uniform(game, -180.0, 180.0))
    return resized(offset, distance + HAIR)


@inlined
def _push(player: Player, place: complex, event: int) -> None:
    player.push += place
    player.pushes += 1
    player.events |= event


@kernel
def _push_from_ball(game: GameState, touching: int) -> complex:
    """Returns where the ball goes. Outside play_on it stays put."""
    ball, total, pushes = game.ball.pos, 0j, 0
    for index in each_bit(touching):
        player = game.players[index]
        contact = player.kind.player_size + game.server.ball_size
        if game.mode == Mode.PLAY_ON:
            middle, half = (player.pos + ball) * 0.5, _apart(game, player.pos - ball, contact / 2)
            _push(player, middle + half, HIT_BALL)
            total += middle - half
        else:
            _push(player, ball + _apart(game, player.pos - ball, contact), HIT_BALL)
            total += ball
        pushes += 1
    return total * (1.0 / pushes) if pushes else ball


@kernel
def _push_players(game: GameState) -> int:
    pushed = 0
    for shift in range(1, TEAM_SIZE + 1):
        for first in each_bit(_near_pairs(game, shift)):
            second = (first + shift) % PLAYERS
            if shift == TEAM_SIZE and second < first:  # half way round, each pair meets twice
                continue
            a, b = game.players[first], game.players[second]
            contact = a.kind.player_size + b.kind.player_size
            if squared(a.pos - b.pos) < contact * contact:
                middle, half = (a.pos + b.pos) * 0.5, _apart(game, a.pos - b.pos, contact / 2)
                _push(a, middle + half, HIT_PLAYER)
                _push(b, middle - half, HIT_PLAYER)
                pushed |= 1 << first | 1 << second
    return pushed


@kernel
def separate(game: GameState, touching: int) -> int:
    """Part everything, given a fresh survey and who touches the ball. Returns all who did."""
    collided, touched = 0, 0
    for _ in range(MAX_PASSES):
        ball = _push_from_ball(game, touching)
        pushed = touching | _push_players(game)
        if not pushed:
            break
        game.ball.pos = ball
        collided |= pushed
        touched |= touching
        for index in each_bit(pushed):
            player = game.players[index]
            player.pos = player.push * (1.0 / player.pushes)
            player.push, player.pushes = 0j, 0
            note_place(game, index)
        finish_survey(game)
        touching = touching_ball(game)
    if touched:
        game.ball.vel *= REBOUND
    for index in each_bit(collided):
        game.players[index].vel *= REBOUND
    return touched


@inlined
def carry_held_ball(game: GameState) -> None:
    if game.holder != NO_ONE:
        holder = game.players[game.holder]
        game.ball.pos = holder.pos + holder.facing * (
            holder.kind.player_size + game.server.ball_size
        )
