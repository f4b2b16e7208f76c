"""The text of `sense_body`, `fullstate` and the referee's calls."""

import cmath
import math
from typing import Any, NamedTuple

import numpy as np

from evoleven.agent.rules.modes import Mode, mode_name
from evoleven.agent.rules.pitch import LEFT
from evoleven.agent.rules.vectors import exact_direction, seen_from
from evoleven.arena.engine.state import (
    HIT_BALL,
    HIT_PLAYER,
    HIT_POST,
    NO_ONE,
    Call,
    GameState,
    News,
)
from evoleven.arena.serve.client import LETTERS, Client
from evoleven.arena.serve.sights import POINTING_CYCLES

POINTING_BAN = 5  # cycles
VIEW_WIDTHS = {"narrow": 1, "normal": 2, "wide": 3}

_VIEW_NAMES = {width: name for name, width in VIEW_WIDTHS.items()}
_CARDS = ("none", "yellow", "red")
_COLLISIONS = {HIT_BALL: " (ball)", HIT_PLAYER: " (player)", HIT_POST: " (post)"}
_HIT_ANYTHING = sum(_COLLISIONS)


class Body(NamedTuple):
    """The engine's fields of a player as plain values, which Python reads far faster."""

    pos: complex
    vel: complex
    face: complex
    body: float
    neck: float
    stamina: float
    effort: float
    recovery: float
    stamina_reserve: float
    events: int
    view_width: int
    present: bool
    kind_id: int
    kicked_at: int
    tackling_until: int
    fouled_until: int
    cards: int
    counts: tuple[int, ...]  # in the order of Counts


class Moment(NamedTuple):
    """The game as the last step left it."""

    time: int
    steps: int
    bodies: list[Body]


def body_fields(game: Any) -> Any:
    """A view of the game's players whose `tolist` gives the fields of each Body."""
    return np.asarray(game.players)[list(Body._fields)]


def call_text(call: Call) -> str:
    if call.what < min(News):
        name = mode_name(call.what, call.side)
    else:
        name = News(call.what).name.lower() + (f"_{LETTERS[call.side]}" if call.side else "")
    return f"(hear {call.time} referee {name}{f'_{call.number}' if call.number else ''})"


def goals(game: GameState, side: int) -> str:
    """That side's first."""
    left, right = game.left_goals, game.right_goals
    return f"{left} {right}" if side == LEFT else f"{right} {left}"


def _whole_degrees(angle: float) -> int:
    """The server truncates after a round trip through radians."""
    return int(math.radians(angle) * (180.0 / math.pi))


def _arm_target(client: Client, body: Body, steps: int) -> complex:
    pointing = steps - client.pointed_at < POINTING_CYCLES
    return seen_from(client.arm_target - body.pos, body.face) if pointing else 0j


def _arm(client: Client, steps: int, distance: float, angle: int) -> str:
    age = steps - client.pointed_at
    return (
        f"(arm (movable {max(0, POINTING_BAN - age)}) (expires {max(0, POINTING_CYCLES - age)}) "
        f"(target {distance:g} {angle}) (count {client.points}))"
    )


def sense_body(client: Client, moment: Moment) -> str:
    body, steps = moment.bodies[client.index], moment.steps
    kicks, dashes, turns, catches, moves, neck_turns, view_changes, tackles = body.counts
    # At rest, the server takes the direction of travel to be +x.
    heading = int(exact_direction(seen_from(body.vel or 1.0, body.face)))
    target = _arm_target(client, body, steps)
    arm = _arm(client, steps, round(abs(target), 1), int(round(exact_direction(target), 1)))
    heeded = client.attention
    attention = f"{LETTERS[heeded.side]} {heeded.number}" if heeded else "none"
    collisions = " none"
    if body.events & _HIT_ANYTHING:
        collisions = "".join(name for bit, name in _COLLISIONS.items() if body.events & bit)
    return (
        f"(sense_body {moment.time} (view_mode high {_VIEW_NAMES[body.view_width]}) "
        f"(stamina {body.stamina:g} {body.effort:g} {body.stamina_reserve:g}) "
        f"(speed {round(abs(body.vel), 2):g} {heading}) (head_angle {_whole_degrees(body.neck)}) "
        f"(kick {kicks}) (dash {dashes}) (turn {turns}) (say {client.says}) "
        f"(turn_neck {neck_turns}) (catch {catches}) (move {moves}) (change_view {view_changes}) "
        f"(change_focus {client.focus_changes}) {arm} "
        f"(focus (target {attention}) (count {client.attention_changes})) "
        f"(tackle (expires {max(0, body.tackling_until - steps)}) (count {tackles})) "
        f"(collision{collisions}) "
        f"(foul (charged {max(0, body.fouled_until - steps)}) (card {_CARDS[body.cards]})) "
        f"(focus_point {client.focus_distance:g} {client.focus_angle:g}))"
    )


def _pair(vector: complex) -> str:
    return f"{vector.real:g} {vector.imag:g}"


def _player_state(client: Client, body: Body, steps: int) -> str:
    arm = ""
    if steps - client.pointed_at < POINTING_CYCLES:
        # Here alone, rcssserver gives an angle in radians.
        arm = " {:g} {:g}".format(*cmath.polar(_arm_target(client, body, steps)))
    doing = {
        " t": body.tackling_until > steps,
        " k": body.kicked_at == steps - 1,
        " f": body.fouled_until > steps,
    }
    return (
        f" ((p {LETTERS[client.side]} {client.number}{' g' * client.goalie} {body.kind_id}) "
        f"{_pair(body.pos)} {_pair(body.vel)} {body.body:g} {body.neck:g}{arm} "
        f"(focus_point {client.focus_distance:g} {client.focus_angle:g}) "
        f"(stamina {body.stamina:g} {body.effort:g} {body.recovery:g} {body.stamina_reserve:g})"
        f"{next((mark for mark, now in doing.items() if now), '')}{' y' * body.cards})"
    )


class FullState:
    """Most of the message is the same for everyone, and is written once."""

    def __init__(self, game: GameState, moment: Moment, clients: list[Client]) -> None:
        self._moment = moment
        self._mode = mode_name(game.mode, game.mode_side)
        if game.holder != NO_ONE and game.mode == Mode.FREE_KICK:
            self._mode = f"goalie_catch_ball_{LETTERS[game.mode_side]}"
        self._goals = {side: goals(game, side) for side in LETTERS}
        self._objects = f"((b) {_pair(game.ball.pos)} {_pair(game.ball.vel)})" + "".join(
            _player_state(client, moment.bodies[client.index], moment.steps) for client in clients
        )

    def text(self, client: Client) -> str:
        time, steps, bodies = self._moment
        body = bodies[client.index]
        counts = " ".join(map(str, (*body.counts[:-1], client.says, client.focus_changes)))
        target = _arm_target(client, body, steps)
        return (
            f"(fullstate {time} (pmode {self._mode}) (vmode high {_VIEW_NAMES[body.view_width]}) "
            f"(count {counts}) {_arm(client, steps, abs(target), round(exact_direction(target)))} "
            f"(score {self._goals[client.side]}) {self._objects})"
        )
