"""How the referee moves players who stand where they may not."""

import math

from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import (
    CENTRE_CIRCLE,
    GOAL_AREA_X,
    HALF_LENGTH,
    HALF_WIDTH,
    PENALTY_AREA_X,
    PENALTY_AREA_Y,
    PITCH_MARGIN,
    PLAYERS,
)
from evoleven.agent.rules.vectors import clamp, resized, squared
from evoleven.arena.engine.chance import uniform
from evoleven.arena.engine.collisions import HAIR, MAX_PASSES, separate, survey, touching_ball
from evoleven.arena.engine.spots import in_penalty_area, nearest_edge, on_pitch, sign
from evoleven.arena.engine.state import GameState
from evoleven.base.jit import inlined, kernel

MAX_X = HALF_LENGTH + PITCH_MARGIN
MAX_Y = HALF_WIDTH + PITCH_MARGIN
CLEARANCE = 1e-5
OFFSIDE_CLEARANCE = 2.5


@kernel
def _on_circle(pos: complex, centre: complex, radius: float) -> complex:
    return centre + resized(complex(1.0, 1.0) if pos == centre else pos - centre, radius)


@kernel
def keep_in_stadium(game: GameState) -> None:
    for index in range(PLAYERS):
        game.players[index].pos = on_pitch(game.players[index].pos, PITCH_MARGIN)


@kernel
def line_up_for_kick_off(game: GameState) -> None:
    for index in range(PLAYERS):
        player = game.players[index]
        if not player.present:
            continue
        size, side = player.kind.player_size, player.side
        if player.pos.real * side > 0.0:
            if game.mode == Mode.KICK_OFF:
                player.pos = complex(-side * size, player.pos.imag)
            else:
                x = -side * uniform(game, 0.0, HALF_LENGTH)
                player.pos = complex(x, uniform(game, -HALF_WIDTH, HALF_WIDTH))
        radius = CENTRE_CIRCLE + size
        if side != game.referee.restart_side and squared(player.pos) <= radius * radius:
            player.pos = _on_circle(player.pos, 0j, radius)


@inlined
def _along_fence(ball: float, wanted: float, gap: float, radius: float) -> float:
    """Where the circle round the ball meets a fence `gap` away, on the side of `wanted`."""
    half_chord = math.sqrt(max(0.0, radius * radius - gap * gap)) + CLEARANCE
    return ball - half_chord if wanted < ball else ball + half_chord


@kernel
def _cleared_place(
    pos: complex, ball: complex, distance: float, size: float, indirect: bool
) -> complex:
    radius = distance + size
    place = _on_circle(pos, ball, radius + CLEARANCE)
    cornered = abs(ball.real) > MAX_X - distance and abs(ball.imag) > MAX_Y - distance
    if cornered and abs(place.real) > HALF_LENGTH and abs(place.imag) > HALF_WIDTH:
        place = 2.0 * ball - place
    if indirect and abs(place.real) > HALF_LENGTH:
        x = sign(place.real) * HALF_LENGTH
        slope = (place.imag - ball.imag) / (place.real - ball.real)
        place = complex(x, ball.imag + slope * (x - ball.real))
    if abs(place.real) > MAX_X:
        y = _along_fence(ball.imag, place.imag, MAX_X - abs(ball.real), radius)
        place = complex(sign(place.real) * MAX_X, y)
    if abs(place.imag) > MAX_Y:
        x = _along_fence(ball.real, place.real, MAX_Y - abs(ball.imag), radius)
        place = complex(x, sign(place.imag) * MAX_Y)
    if abs(place.real) > MAX_X or abs(place.imag) > MAX_Y:
        place = 2.0 * ball - place
    return place


@kernel
def clear_from_ball(game: GameState, side: int) -> None:
    """Move a side's players, or with NOBODY everyone, away from the ball."""
    mode, ball = game.mode, game.ball.pos
    foul = mode == Mode.FOUL_CHARGE
    close_in = mode == Mode.BACK_PASS or (
        foul and in_penalty_area(ball, game.mode_side, game.server.ball_size)
    )
    distance = HALF_LENGTH - GOAL_AREA_X if close_in else CENTRE_CIRCLE
    # At an indirect free kick, players may stay on their goal line.
    indirect = foul or close_in or mode == Mode.INDIRECT_FREE_KICK
    for _ in range(MAX_PASSES):
        moved = False
        for index in range(PLAYERS):
            player = game.players[index]
            size = player.kind.player_size
            if player.side == -side or squared(player.pos - ball) > (distance + size) ** 2:
                continue
            if player.present and not (indirect and abs(player.pos.real) >= HALF_LENGTH):
                player.pos = _cleared_place(player.pos, ball, distance, size, indirect)
                player.vel = 0j
                moved = True
        if not moved:
            return
        survey(game)
        separate(game, touching_ball(game))


@kernel
def clear_penalty_area(game: GameState, side: int) -> None:
    """Move the other side's players out of the area, for `side`'s goal kick."""
    for index in range(PLAYERS):
        player = game.players[index]
        size = player.kind.player_size
        if player.present and player.side != side and in_penalty_area(player.pos, side, size):
            front, back = -side * (PENALTY_AREA_X - size), -side * (HALF_LENGTH + size)
            low = complex(min(front, back), -PENALTY_AREA_Y - size)
            high = complex(max(front, back), PENALTY_AREA_Y + size)
            place = nearest_edge(player.pos, low, high)
            player.pos = complex(front, place.imag) if abs(place.real) >= HALF_LENGTH else place


@kernel
def send_back_onside(game: GameState) -> None:
    """After an offside, the offenders go behind the spot."""
    side, spot = game.mode_side, game.referee.offside_spot
    line = spot.real * side
    for index in range(PLAYERS):
        player = game.players[index]
        if not player.present or player.side != side:
            continue
        if squared(player.pos - spot) <= OFFSIDE_CLEARANCE**2:
            player.pos = _on_circle(player.pos, spot, OFFSIDE_CLEARANCE)
        x, y = player.pos.real * side, player.pos.imag
        if not -HALF_LENGTH <= x <= line + HAIR or abs(y) > HALF_WIDTH:
            edge = line if abs(x - line) < abs(x + HALF_LENGTH) else -HALF_LENGTH
            behind = (edge - game.server.offside_kick_margin) * side
            player.pos = complex(behind, clamp(y, -HALF_WIDTH, HALF_WIDTH))
