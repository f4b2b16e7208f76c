"""Every `see` message, written in compiled code."""

import math
from typing import Annotated, Any

import numpy as np

from evoleven.agent.rules.flags import LINES, flags
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH, PLAYERS
from evoleven.agent.rules.vectors import exact_direction, length, seen_from, unit, wrap
from evoleven.arena.engine.chance import happens, uniform
from evoleven.arena.engine.state import GameState, Player
from evoleven.arena.senses.sight import (
    LANDMARK_STEP,
    MOVER_STEP,
    reported_change,
    reported_distance,
    rounded,
    shows_detail,
)
from evoleven.arena.serve.heads import POINTING_CYCLES, Head
from evoleven.arena.serve.peers import Client
from evoleven.arena.serve.text import (
    CLOSE,
    END,
    OPEN,
    SPACE,
    Label,
    Text,
    letters,
    put,
    put_label,
    put_number,
    put_words,
    set_label,
)
from evoleven.base.jit import entry_point, inlined, kernel
from evoleven.base.records import Array, Record, new_array

_RANGE = math.hypot(2 * HALF_LENGTH, 2 * HALF_WIDTH)
_GAUSSIAN_NOISE = 0.125  # of the quantisation step, for each metre from the eye or the focus
_LEAST_ARM_NOISE = 1.25  # degrees
# Before version 18, the team's name fades out between these distances.
_TEAM_SURE = 40.0
_TEAM_LOST = 60.0
_TACKLING, _KICKING = b"tk"
_SEE = letters("(see")
_FLAG_COUNT = len(flags())
_LINE_COUNT = len(LINES)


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
    stranger: Label  # and for the team to be told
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
    set_label(scenery.stranger, "(p)")
    return sceneries


def dress(scenery: Scenery, client: Client) -> None:
    _describe(scenery.players[client.index], client.label[1:-1])
    set_label(scenery.shirts[client.index], f'(p "{client.team}")')


@kernel
def _normal(game: GameState) -> float:
    radius = math.sqrt(-2.0 * math.log(1.0 - uniform(game, 0.0, 1.0)))
    return radius * math.cos(uniform(game, 0.0, 2.0 * math.pi))


@kernel
def _distance(game: GameState, eye: Player, head: Head, place: complex, step: float) -> float:
    distance = length(place - eye.pos)
    focus = eye.pos + head.face * unit(head.focus_angle) * head.focus_distance
    from_focus = length(place - focus) if head.version >= 18 else distance
    if head.gaussian:
        return max(0.0, distance + _GAUSSIAN_NOISE * step * (distance + from_focus) * _normal(game))
    return reported_distance(distance, from_focus, step)


@kernel
def _begin(text: Text, head: Head, label: Label, distance: float, angle: float) -> None:
    put(text, SPACE)
    put(text, OPEN)
    put_label(text, label)
    if not head.blurred:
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
    angle = exact_direction(seen_from(offset, head.face))
    if abs(angle) < head.view_angle / 2 and length(offset) < _RANGE:
        return _distance(game, eye, head, place, step), angle
    if length(offset) <= game.server.visible_distance:
        _begin(text, head, thing.felt, _distance(game, eye, head, place, step), angle)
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
        _begin(text, head, thing.label, distance, angle)
        if not head.blurred and shows_detail(game, distance):
            _put_change(text, eye, head, place, vel, distance)
        put(text, CLOSE)


@inlined
def _from_face(head: Head, angle: float) -> float:
    return np.rint(wrap(angle - head.body - head.neck))


@kernel
def _put_gestures(
    game: GameState, text: Text, eye: Player, head: Head, player: Player, arm: Head
) -> None:
    if game.steps - arm.pointed_at < POINTING_CYCLES:
        farness = (length(player.pos - eye.pos) / _RANGE) ** 4
        noise = (_LEAST_ARM_NOISE + (180.0 - _LEAST_ARM_NOISE) * farness) * _normal(game)
        put_number(text, _from_face(head, exact_direction(arm.arm_target - player.pos) + noise))
    tackling = player.tackling_until > game.steps
    if tackling or (head.version >= 13 and player.kicked_at >= game.steps - 1):
        put(text, SPACE)
        put(text, _TACKLING if tackling else _KICKING)


@kernel
def _put_player(
    game: GameState, scenery: Scenery, text: Text, eye: Player, head: Head, index: int
) -> None:
    player, thing, other = game.players[index], scenery.players[index], scenery.heads[index]
    distance, angle = _look(game, text, eye, head, thing, player.pos, MOVER_STEP)
    if distance < 0.0:
        return
    if head.version < 18 and happens(game, (distance - _TEAM_SURE) / (_TEAM_LOST - _TEAM_SURE)):
        _begin(text, head, scenery.stranger, distance, angle)
    else:
        numbered = shows_detail(game, distance)
        _begin(text, head, thing.label if numbered else scenery.shirts[index], distance, angle)
        if numbered and not head.blurred:
            _put_change(text, eye, head, player.pos, player.vel, distance)
            put_number(text, _from_face(head, other.body))
            put_number(text, _from_face(head, other.body + other.neck))
        if head.version >= 8 and not head.blurred:
            _put_gestures(game, text, eye, head, player, other)
    put(text, CLOSE)


@kernel
def _put_line(text: Text, eye: Player, head: Head, line: Thing) -> None:
    """A line is seen where the middle of the view meets it."""
    normal = line.place / length(line.place)
    to_line = seen_from(line.place - eye.pos, normal)
    face = seen_from(head.face, normal)
    if face.real == 0.0 or (face.real > 0.0) != (to_line.real >= 0.0):
        return
    distance = to_line.real / face.real
    half_length = HALF_WIDTH if normal.real else HALF_LENGTH
    if abs(distance * face.imag - to_line.imag) <= half_length:
        squareness = -math.degrees(math.atan(face.imag / face.real))
        angle = squareness - 90.0 if squareness > 0.0 else squareness + 90.0
        _begin(text, head, line.label, reported_distance(distance, distance, LANDMARK_STEP), angle)
        put(text, CLOSE)


@kernel
def _put_sight(game: GameState, scenery: Scenery, text: Text, index: int) -> None:
    eye, head, ball = game.players[index], scenery.heads[index], game.ball
    put_words(text, _SEE)
    put_number(text, game.time)
    for number in range(_FLAG_COUNT):
        flag = scenery.landmarks[number]
        _put_thing(game, text, eye, head, flag, flag.place, 0j, LANDMARK_STEP)
    _put_thing(game, text, eye, head, scenery.ball, ball.pos, ball.vel, MOVER_STEP)
    for other in range(PLAYERS):
        if other != index and game.players[other].present:
            _put_player(game, scenery, text, eye, head, other)
    for number in range(_LINE_COUNT):
        _put_line(text, eye, head, scenery.lines[number])
    put(text, CLOSE)
    put(text, END)


@entry_point
def write_sights(games: Any, sceneries: Any, texts: Any, synchronous: bool) -> None:
    """Call at each tick of either kind of sight. Whoever does not see now gets an empty text."""
    game, scenery = games[0], sceneries[0]
    for index in range(PLAYERS):
        head, text = scenery.heads[index], texts[index]
        text.length = 0
        if game.players[index].present and head.synchronous == synchronous:
            head.ticks_unseeing += 1
            if head.ticks_unseeing >= head.ticks_a_sight:
                head.ticks_unseeing = 0
                _put_sight(game, scenery, text, index)
