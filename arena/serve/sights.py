"""The objects of every `see` message of a cycle, written in compiled code."""

import math
from typing import Annotated, Any

import numpy as np

from evoleven.agent.rules.flags import LINES, flags
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH, PLAYERS, TEAM_SIZE
from evoleven.agent.rules.vectors import exact_direction, length, seen_from, unit, wrap
from evoleven.agent.sense.percept import DEGREES_PER_VIEW_WIDTH
from evoleven.arena.engine.chance import uniform
from evoleven.arena.engine.state import LONG_AGO, GameState, Player
from evoleven.arena.senses.sight import (
    LANDMARK_STEP,
    MOVER_STEP,
    reported_change,
    reported_distance,
    rounded,
    sees_now,
    shows_detail,
)
from evoleven.arena.serve.text import (
    CLOSE,
    OPEN,
    SPACE,
    Label,
    Text,
    put,
    put_label,
    put_number,
    set_label,
)
from evoleven.base.jit import entry_point, inlined, kernel
from evoleven.base.records import Array, Record, new_array

POINTING_CYCLES = 20
_RANGE = math.hypot(2 * HALF_LENGTH, 2 * HALF_WIDTH)
_GAUSSIAN_NOISE = 0.125  # of the quantisation step, for each metre from the eye or the focus
_LEAST_ARM_NOISE = 1.25  # degrees
_TACKLING, _KICKING = b"tk"
_FLAG_COUNT = len(flags())
_LINE_COUNT = len(LINES)


class Head(Record):
    """What matters of a player to the wire alone."""

    focus_distance: float
    focus_angle: float
    gaussian: bool
    arm_target: complex
    pointed_at: int = LONG_AGO


class Thing(Record):
    label: Label
    felt: Label  # its name when it is close by, outside the cone
    place: complex  # for a line, its nearest point to the centre spot


class Scenery(Record):
    landmarks: Annotated[Array[Thing], _FLAG_COUNT]
    lines: Annotated[Array[Thing], _LINE_COUNT]
    ball: Thing
    players: Annotated[Array[Thing], PLAYERS]
    shirts: Annotated[Array[Label], PLAYERS]  # too far off for the number to be read
    heads: Annotated[Array[Head], PLAYERS]


def _describe(thing: Any, name: str, place: complex = 0j) -> None:
    set_label(thing.label, f"({name})")
    set_label(thing.felt, f"({name[0].upper()})")
    thing.place = place


def new_scenery() -> Any:
    """An array of one Scenery."""
    sceneries = new_array(Scenery, 1)
    scenery = sceneries[0]
    for thing, (name, place) in zip(scenery.landmarks, flags().items(), strict=True):
        _describe(thing, name, place)
    for thing, (name, line) in zip(scenery.lines, LINES.items(), strict=True):
        _describe(thing, name, line.normal * line.distance)
    _describe(scenery.ball, "b")
    return sceneries


def dress(scenery: Scenery, index: int, team: str, goalie: bool) -> None:
    number = index % TEAM_SIZE + 1
    _describe(scenery.players[index], f'p "{team}" {number}{" goalie" * goalie}')
    set_label(scenery.shirts[index], f'(p "{team}")')


@kernel
def _normal(game: GameState) -> float:
    radius = math.sqrt(-2.0 * math.log(1.0 - uniform(game, 0.0, 1.0)))
    return radius * math.cos(uniform(game, 0.0, 2.0 * math.pi))


@kernel
def _distance(game: GameState, eye: Player, head: Head, place: complex, step: float) -> float:
    distance = length(place - eye.pos)
    focus = eye.pos + eye.face * unit(head.focus_angle) * head.focus_distance
    from_focus = length(place - focus)
    if head.gaussian:
        return max(0.0, distance + _GAUSSIAN_NOISE * step * (distance + from_focus) * _normal(game))
    return reported_distance(distance, from_focus, step)


@kernel
def _begin(text: Text, label: Label, distance: float, angle: float) -> None:
    put(text, SPACE)
    put(text, OPEN)
    put_label(text, label)
    put_number(text, distance)
    put_number(text, np.rint(angle))


@kernel
def _put_change(
    text: Text, eye: Player, head: Head, place: complex, vel: complex, reported: float
) -> None:
    offset = place - eye.pos
    radial, angular = reported_change(offset, vel - eye.vel, reported)
    if head.gaussian and offset != 0j:
        radial = rounded(((vel - eye.vel) / offset).real * reported, 0.01)
    put_number(text, radial)
    put_number(text, angular)


@kernel
def _look(
    game: GameState, text: Text, eye: Player, head: Head, thing: Thing, place: complex, step: float
) -> tuple[float, float]:
    """The reported distance and angle of a thing in the cone. For any other the distance is -1.

    A thing that is only felt is written here.
    """
    offset = place - eye.pos
    angle = exact_direction(seen_from(offset, eye.face))
    if abs(angle) < eye.view_width * DEGREES_PER_VIEW_WIDTH / 2 and length(offset) < _RANGE:
        return _distance(game, eye, head, place, step), angle
    if length(offset) <= game.server.visible_distance:
        _begin(text, thing.felt, _distance(game, eye, head, place, step), angle)
        put(text, CLOSE)
    return -1.0, angle


@kernel
def _put_thing(
    game: GameState,
    text: Text,
    eye: Player,
    head: Head,
    thing: Thing,
    place: complex,
    vel: complex,
    step: float,
) -> None:
    distance, angle = _look(game, text, eye, head, thing, place, step)
    if distance >= 0.0:
        _begin(text, thing.label, distance, angle)
        if shows_detail(game, distance):
            _put_change(text, eye, head, place, vel, distance)
        put(text, CLOSE)


@inlined
def _from_face(eye: Player, angle: float) -> float:
    return np.rint(wrap(angle - eye.body - eye.neck))


@kernel
def _put_player(
    game: GameState, scenery: Scenery, text: Text, eye: Player, head: Head, index: int
) -> None:
    player, thing = game.players[index], scenery.players[index]
    distance, angle = _look(game, text, eye, head, thing, player.pos, MOVER_STEP)
    if distance < 0.0:
        return
    if shows_detail(game, distance):
        _begin(text, thing.label, distance, angle)
        _put_change(text, eye, head, player.pos, player.vel, distance)
        put_number(text, _from_face(eye, player.body))
        put_number(text, _from_face(eye, player.body + player.neck))
    else:
        _begin(text, scenery.shirts[index], distance, angle)
    arm = scenery.heads[index]
    if game.steps - arm.pointed_at < POINTING_CYCLES:
        farness = (length(player.pos - eye.pos) / _RANGE) ** 4
        noise = (_LEAST_ARM_NOISE + (180.0 - _LEAST_ARM_NOISE) * farness) * _normal(game)
        put_number(text, _from_face(eye, exact_direction(arm.arm_target - player.pos) + noise))
    if player.tackling_until > game.steps or player.kicked_at == game.steps - 1:
        put(text, SPACE)
        put(text, _TACKLING if player.tackling_until > game.steps else _KICKING)
    put(text, CLOSE)


@kernel
def _put_line(text: Text, eye: Player, line: Thing) -> None:
    """A line is seen where the middle of the view meets it."""
    normal = line.place / length(line.place)
    to_line = seen_from(line.place - eye.pos, normal)
    face = seen_from(eye.face, normal)
    if face.real == 0.0 or (face.real > 0.0) != (to_line.real >= 0.0):
        return
    distance = to_line.real / face.real
    half_length = HALF_WIDTH if normal.real else HALF_LENGTH
    if abs(distance * face.imag - to_line.imag) <= half_length:
        squareness = -math.degrees(math.atan(face.imag / face.real))
        angle = squareness - 90.0 if squareness > 0.0 else squareness + 90.0
        _begin(text, line.label, reported_distance(distance, distance, LANDMARK_STEP), angle)
        put(text, CLOSE)


@entry_point
def write_sights(games: Any, sceneries: Any, texts: Any) -> None:
    """Call once a cycle. A player who does not see in this cycle gets a length of -1."""
    game, scenery = games[0], sceneries[0]
    ball = game.ball
    for index in range(PLAYERS):
        eye, head, text = game.players[index], scenery.heads[index], texts[index]
        text.length = 0 if eye.present and sees_now(eye) else -1
        if text.length < 0:
            continue
        for number in range(_FLAG_COUNT):
            flag = scenery.landmarks[number]
            _put_thing(game, text, eye, head, flag, flag.place, 0j, LANDMARK_STEP)
        _put_thing(game, text, eye, head, scenery.ball, ball.pos, ball.vel, MOVER_STEP)
        for other in range(PLAYERS):
            if other != index and game.players[other].present:
                _put_player(game, scenery, text, eye, head, other)
        for number in range(_LINE_COUNT):
            _put_line(text, eye, scenery.lines[number])
