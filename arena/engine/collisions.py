"""Parting what overlaps. Only the places at the end of a move count, as on rcssserver."""

import numpy as np

from agent.modes import Mode
from agent.percept import SLOTS
from agent.pitch import PLAYERS
from agent.vectors import resized, squared, unit
from arena.engine.chance import uniform
from arena.engine.state import HIT_BALL, HIT_PLAYER, NO_ONE, Game, Player
from evoleven_base.jit import inlined, kernel
from evoleven_base.lanes import Lanes, bits, lanes, lowest_bit, store

MAX_PASSES = 10
REBOUND = -0.1
HAIR = 1e-10
# Wider than any two players, by more than float32 can be out.
NEAR = 0.61
BALL_SLOT = PLAYERS
# Empty slots are parked out of everyone's reach and sight, each in its own place.
_PARKING = 1000.0


@inlined
def note_place(game: Game, index: int) -> None:
    player = game.players[index]
    game.x[index] = np.float32(player.pos.real)
    game.y[index] = np.float32(player.pos.imag)


@inlined
def finish_survey(game: Game) -> None:
    game.x[BALL_SLOT] = np.float32(game.ball.pos.real)
    game.y[BALL_SLOT] = np.float32(game.ball.pos.imag)
    # The second copy lets a shifted load pair each slot with a later one, round the ring.
    store(game.x[SLOTS:], lanes(game.x))
    store(game.y[SLOTS:], lanes(game.y))


@kernel
def survey(game: Game) -> None:
    """Bring the vector copy of everyone's place up to date."""
    for slot in range(SLOTS):
        if slot < PLAYERS and game.players[slot].present:
            note_place(game, slot)
            game.sides[slot] = game.players[slot].side
        else:
            game.x[slot] = _PARKING + slot
            game.sides[slot] = 0
    finish_survey(game)


@inlined
def squared_distances(game: Game, pos: complex) -> Lanes:
    """From every slot, as last surveyed."""
    dx, dy = lanes(game.x) - pos.real, lanes(game.y) - pos.imag
    return dx * dx + dy * dy


@inlined
def _near_pairs(game: Game, shift: int) -> int:
    dx = lanes(game.x) - lanes(game.x[shift:])
    dy = lanes(game.y) - lanes(game.y[shift:])
    return bits(dx * dx + dy * dy < NEAR * NEAR)


@inlined
def anything_near(game: Game) -> bool:
    """False rules out every collision."""
    near = 0
    for shift in range(1, SLOTS // 2 + 1):
        near |= _near_pairs(game, shift)
    return near != 0


@kernel
def touching_ball(game: Game) -> int:
    """A bit for each player who overlaps the ball."""
    near = bits(squared_distances(game, game.ball.pos) < NEAR * NEAR) & ~(1 << BALL_SLOT)
    touching = 0
    while near:
        index = lowest_bit(near)
        near &= near - 1
        player = game.players[index]
        contact = player.kind.player_size + game.server.ball_size
        if index != game.holder and squared(player.pos - game.ball.pos) < contact * contact:
            touching |= 1 << index
    return touching


@kernel
def _apart(game: Game, offset: complex, distance: float) -> complex:
    if squared(offset) < HAIR * HAIR:
        offset = unit(uniform(game, -180.0, 180.0))
    return resized(offset, distance + HAIR)


@inlined
def _push(player: Player, place: complex, event: int) -> None:
    player.push += place
    player.pushes += 1
    player.events |= event


@kernel
def _push_from_ball(game: Game, touching: int) -> complex:
    """Returns where the ball goes. Outside play_on it stays put."""
    ball, total, pushes = game.ball.pos, 0j, 0
    while touching:
        player = game.players[lowest_bit(touching)]
        touching &= touching - 1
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
def _push_players(game: Game) -> int:
    pushed = 0
    for shift in range(1, SLOTS // 2 + 1):
        near = _near_pairs(game, shift)
        while near:
            first = lowest_bit(near)
            near &= near - 1
            second = (first + shift) % SLOTS
            met_already = 2 * shift == SLOTS and second < first
            if max(first, second) >= PLAYERS or met_already:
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
def separate(game: Game, touching: int) -> int:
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
        while pushed:
            index = lowest_bit(pushed)
            pushed &= pushed - 1
            player = game.players[index]
            player.pos = player.push * (1.0 / player.pushes)
            player.push, player.pushes = 0j, 0
            note_place(game, index)
        finish_survey(game)
        touching = touching_ball(game)
    if touched:
        game.ball.vel *= REBOUND
    while collided:
        game.players[lowest_bit(collided)].vel *= REBOUND
        collided &= collided - 1
    return touched


@inlined
def carry_held_ball(game: Game) -> None:
    if game.holder != NO_ONE:
        holder = game.players[game.holder]
        game.ball.pos = holder.pos + holder.facing * (
            holder.kind.player_size + game.server.ball_size
        )
