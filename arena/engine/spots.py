"""Where the ball is, and where a restart is taken. An area's `side` is the side that defends it."""

import math

from evoleven.agent.rules.pitch import (
    GOAL_AREA_X,
    GOAL_AREA_Y,
    HALF_LENGTH,
    HALF_WIDTH,
    NOBODY,
    PENALTY_AREA_X,
    PENALTY_AREA_Y,
    POST_RADIUS,
)
from evoleven.agent.rules.vectors import clamp
from evoleven.arena.engine.collisions import HAIR
from evoleven.arena.engine.state import GameState
from evoleven.base.jit import inlined, kernel


@inlined
def sign(value: float) -> float:
    """The server takes zero as negative."""
    return 1.0 if value > 0.0 else -1.0


@inlined
def _depth(pos: complex, side: int) -> float:
    """How far `pos` is towards the side's goal, or the nearer one for NOBODY."""
    return abs(pos.real) if side == NOBODY else -side * pos.real


@inlined
def ball_is_out(game: GameState) -> bool:
    ball, size = game.ball.pos, game.server.ball_size
    return abs(ball.real) > HALF_LENGTH + size or abs(ball.imag) > HALF_WIDTH + size


@kernel
def entered_goal(game: GameState) -> bool:
    """Whether the ball's last move crossed a goal line between the posts."""
    before, ball = game.referee.last_ball, game.ball.pos
    line = HALF_LENGTH + game.server.ball_size
    mouth = game.server.goal_width / 2 + POST_RADIUS
    if not abs(before.real) <= line < abs(ball.real):
        return False
    if abs(before.real) > HALF_LENGTH and abs(before.imag) > mouth:
        return False
    share = (line - abs(before.real)) / (abs(ball.real) - abs(before.real))
    return abs(before.imag + share * (ball.imag - before.imag)) <= mouth


@kernel
def on_pitch(pos: complex, margin: float) -> complex:
    """The nearest place within the lines, once they are moved out by `margin`."""
    x, y = HALF_LENGTH + margin, HALF_WIDTH + margin
    return complex(clamp(pos.real, -x, x), clamp(pos.imag, -y, y))


@kernel
def in_penalty_area(pos: complex, side: int, margin: float) -> bool:
    within = PENALTY_AREA_X - margin <= _depth(pos, side) <= HALF_LENGTH + margin
    return within and abs(pos.imag) <= PENALTY_AREA_Y + margin


@kernel
def outside_penalty_area(pos: complex, side: int) -> complex:
    """A place on the pitch; the nearer corner of the side's area if it is in there."""
    pos = on_pitch(pos, 0.0)
    if in_penalty_area(pos, side, 0.0):
        x = math.copysign(PENALTY_AREA_X - HAIR, pos.real)
        return complex(x, sign(pos.imag) * (PENALTY_AREA_Y + HAIR))
    return pos


@inlined
def in_goal_area(pos: complex, side: int) -> bool:
    return _depth(pos, side) >= GOAL_AREA_X and abs(pos.imag) <= GOAL_AREA_Y


@kernel
def outside_goal_area(pos: complex, side: int) -> complex:
    pos = on_pitch(pos, 0.0)
    if in_goal_area(pos, side):
        return complex(math.copysign(GOAL_AREA_X - HAIR, pos.real), pos.imag)
    return pos


@kernel
def goal_kick_spot(pos: complex) -> complex:
    return complex(math.copysign(GOAL_AREA_X, pos.real), sign(pos.imag) * GOAL_AREA_Y)


@kernel
def nearest_edge(pos: complex, low: complex, high: complex) -> complex:
    """On the edge of the rectangle with those corners, as the server finds it."""
    x = low.real if abs(pos.real - low.real) < abs(pos.real - high.real) else high.real
    y = low.imag if abs(pos.imag - low.imag) < abs(pos.imag - high.imag) else high.imag
    if abs(pos.real - x) < abs(pos.imag - y):
        return complex(x, clamp(pos.imag, low.imag, high.imag))
    return complex(clamp(pos.real, low.real, high.real), y)
