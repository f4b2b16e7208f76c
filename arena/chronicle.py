"""Passes, shots, possession and places, gathered the same way from a live game and from a log.

What a touch was shows only later, so each stays open until the next touch or whistle settles it.
Whoever feeds a chronicle fills its `now` before `note_touch` and `note_places`, with numbers
rounded as a log rounds them, so that a borderline kick counts alike in both.
"""

from typing import Annotated, Any

import numpy as np

from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.params import CYCLES_PER_SECOND
from evoleven.agent.rules.pitch import (
    GOAL_AREA_Y,
    HALF_LENGTH,
    HALF_WIDTH,
    LEFT,
    NOBODY,
    PLAYERS,
    RIGHT,
    TEAM_SIZE,
)
from evoleven.agent.rules.vectors import length, seen_from
from evoleven.arena.engine import state
from evoleven.arena.engine.state import NO_ONE, GameState
from evoleven.arena.job import SideDetails
from evoleven.arena.tally import LOG_PRECISION
from evoleven.base.jit import inlined, kernel
from evoleven.base.records import Array, Record

NOTHING, PASS, SHOT = range(3)

SHOT_RANGE = 35.0  # metres from the middle of the goal
PASS_LENGTH = 3.0  # metres; any less is a scramble
PASS_SPREAD = 0.5  # metres that the receiver may stand aside for each metre ahead, plus PASS_REACH
PASS_REACH = 2.0  # metres
SHOT_SPEED = 2.0  # metres a cycle, a cycle after the kick

MAP_COLUMNS, MAP_ROWS = 12, 8  # along the pitch, and across it


class Moment(Record):
    ball: complex
    velocity: complex
    present: int  # a bit for each player
    places: Annotated[Array[complex], PLAYERS]


class SideChronicle(Record):
    """Places are in the side's own frame, in which it attacks +x."""

    passes: int
    shots: int
    held: int  # cycles of open play
    ball_sum: complex
    place_sums: Annotated[Array[complex], TEAM_SIZE]
    seconds: Annotated[Array[int], TEAM_SIZE]  # that each was on the pitch
    ball_map: Annotated[Array[np.int32], MAP_COLUMNS * MAP_ROWS]
    player_map: Annotated[Array[np.int32], MAP_COLUMNS * MAP_ROWS]


class Chronicle(Record):
    wanted: bool
    ball_decay: float
    mode: int
    mode_side: int
    placed_at: int  # the clock when places were last noted
    holder: int  # the side that touched the ball last, or NOBODY if both did at once
    toucher: int = NO_ONE  # of the touch that is still open
    kicked: bool
    touch: Moment
    now: Moment
    left: SideChronicle
    right: SideChronicle


@inlined
def side_of(player: int) -> int:
    return LEFT if player < TEAM_SIZE else RIGHT


@inlined
def _part(chronicle: Chronicle, side: int) -> SideChronicle:
    return chronicle.left if side == LEFT else chronicle.right


@kernel
def _points_at_goal(touch: Moment, side: int) -> bool:
    ball, velocity = side * touch.ball, side * touch.velocity
    if velocity.real <= 0:
        return False
    return abs(ball.imag + (HALF_LENGTH - ball.real) * velocity.imag / velocity.real) <= GOAL_AREA_Y


@kernel
def _is_shot(chronicle: Chronicle) -> bool:
    """Left alone, the ball would cross the goal line in front of the goal area."""
    touch, side = chronicle.touch, chronicle.holder
    to_goal = HALF_LENGTH - side * touch.ball
    gets_there = side * touch.velocity.real > max(to_goal.real, 0) * (1 - chronicle.ball_decay)
    return length(to_goal) <= SHOT_RANGE and gets_there and _points_at_goal(touch, side)


@kernel
def _is_pass(chronicle: Chronicle, receiver: int) -> bool:
    """A kick towards the mate who next touches the ball, unless it was hit hard at the goal."""
    touch, speed = chronicle.touch, length(chronicle.touch.velocity)
    if receiver == chronicle.toucher or not chronicle.kicked or speed == 0:
        return False
    start = touch.ball - touch.velocity
    stood = seen_from(touch.places[receiver] - start, touch.velocity * (1 / speed))
    return (
        length(chronicle.now.places[receiver] - start) >= PASS_LENGTH
        and abs(stood.imag) <= PASS_REACH + PASS_SPREAD * stood.real
        and not (speed >= SHOT_SPEED and _points_at_goal(touch, chronicle.holder))
    )


@kernel
def _settle(chronicle: Chronicle, receiver: int, scorers: int) -> int:
    if chronicle.toucher == NO_ONE:
        return NOTHING
    side, verdict = chronicle.holder, NOTHING
    if receiver != NO_ONE and side_of(receiver) == side:
        if _is_pass(chronicle, receiver):
            _part(chronicle, side).passes += 1
            verdict = PASS
    elif scorers == side or _is_shot(chronicle):
        _part(chronicle, side).shots += 1
        verdict = SHOT
    chronicle.toucher = NO_ONE
    return verdict


@kernel
def note_touch(chronicle: Chronicle, touching: int, kicking: int) -> int:
    """Both have a bit for each player. Returns what the touch before this one was."""
    player = 0
    while not touching >> player & 1:
        player += 1
    contested = player < TEAM_SIZE and touching >> TEAM_SIZE != 0
    verdict = _settle(chronicle, NO_ONE if contested else player, NOBODY)
    chronicle.holder = NOBODY if contested else side_of(player)
    if not contested:
        touch, now = chronicle.touch, chronicle.now
        chronicle.toucher, chronicle.kicked = player, kicking >> player & 1 == 1
        touch.ball, touch.velocity = now.ball, now.velocity
        for index in range(PLAYERS):
            touch.places[index] = now.places[index]
    return verdict


@inlined
def note_whistle(chronicle: Chronicle, scorers: int) -> int:
    """Any call but play_on, after the same cycle's touch. Returns what the last touch was."""
    return _settle(chronicle, NO_ONE, scorers)


@inlined
def note_open_play(chronicle: Chronicle) -> None:
    chronicle.left.held += chronicle.holder == LEFT
    chronicle.right.held += chronicle.holder == RIGHT


@inlined
def places_are_due(chronicle: Chronicle, time: int) -> bool:
    return time // CYCLES_PER_SECOND > chronicle.placed_at // CYCLES_PER_SECOND


@inlined
def _square_of(place: complex) -> int:
    column = int((place.real + HALF_LENGTH) * (MAP_COLUMNS / (2 * HALF_LENGTH)))
    row = int((place.imag + HALF_WIDTH) * (MAP_ROWS / (2 * HALF_WIDTH)))
    return min(max(column, 0), MAP_COLUMNS - 1) * MAP_ROWS + min(max(row, 0), MAP_ROWS - 1)


@kernel
def note_places(chronicle: Chronicle, time: int) -> None:
    now, chronicle.placed_at = chronicle.now, time
    for first in (0, TEAM_SIZE):
        side = side_of(first)
        part = _part(chronicle, side)
        part.ball_sum += side * now.ball
        part.ball_map[_square_of(side * now.ball)] += 1
        for index in range(TEAM_SIZE):
            if now.present >> first + index & 1:
                place = side * now.places[first + index]
                part.place_sums[index] += place
                part.seconds[index] += 1
                part.player_map[_square_of(place)] += 1


@inlined
def _as_logged(vector: complex) -> complex:
    x, y = np.rint(vector.real * LOG_PRECISION), np.rint(vector.imag * LOG_PRECISION)
    return complex(x / LOG_PRECISION, y / LOG_PRECISION)


@kernel
def _fill_moment(now: Moment, game: GameState) -> None:
    now.ball, now.velocity, now.present = _as_logged(game.ball.pos), _as_logged(game.ball.vel), 0
    for index in range(PLAYERS):
        now.places[index] = _as_logged(game.players[index].pos)
        now.present |= game.players[index].present << index


@inlined
def _succeeded(events: int, attempt: int, failure: int) -> bool:
    return events & (attempt | failure) == attempt


@kernel
def follow_game(chronicle: Chronicle, game: GameState, anyone_tried: bool) -> None:
    """Take a live game's cycle, in which perhaps nobody tried to play the ball."""
    touching = kicking = 0
    for index in range(PLAYERS if anyone_tried else 0):
        events = game.players[index].events
        if events != 0 and game.players[index].present:
            kicked = _succeeded(events, state.KICKED, state.KICK_FAILED)
            caught = _succeeded(events, state.CAUGHT, state.CATCH_FAILED)
            tackled = _succeeded(events, state.TACKLED, state.TACKLE_FAILED)
            kicking |= kicked << index
            touching |= (kicked | caught | tackled) << index
    due = places_are_due(chronicle, game.time)
    if touching or due:
        chronicle.ball_decay = game.server.ball_decay
        _fill_moment(chronicle.now, game)
    if touching:
        note_touch(chronicle, touching, kicking)
    if due:
        note_places(chronicle, game.time)
    if game.mode == Mode.PLAY_ON:
        note_open_play(chronicle)
    elif game.mode != chronicle.mode or game.mode_side != chronicle.mode_side:
        note_whistle(chronicle, game.mode_side if game.mode == Mode.GOAL else NOBODY)
    chronicle.mode, chronicle.mode_side = game.mode, game.mode_side


def possession(chronicle: Chronicle, side: int) -> float:
    held = int(chronicle.left.held), int(chronicle.right.held)
    return 100 * held[side == RIGHT] / max(1, sum(held))


def side_details(chronicle: Chronicle, side: int, visits: Any) -> SideDetails:
    part: Any = _part(chronicle, side)
    ball_map = part.ball_map.reshape(MAP_COLUMNS, MAP_ROWS).copy()
    ball = complex(part.ball_sum) / max(1, int(ball_map.sum()))
    return SideDetails(
        possession(chronicle, side),
        int(part.passes),
        int(part.shots),
        (ball.real, ball.imag),
        (part.place_sums / np.maximum(part.seconds, 1)).view(float).reshape(TEAM_SIZE, 2),
        ball_map,
        part.player_map.reshape(MAP_COLUMNS, MAP_ROWS).copy(),
        visits,
    )
