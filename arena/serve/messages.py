"""The text of the referee's calls, and of the whole state as players and coaches are told it."""

import cmath
from typing import Any, NamedTuple

import numpy as np

from evoleven.agent.rules.flags import flags
from evoleven.agent.rules.modes import Mode, mode_name
from evoleven.agent.rules.pitch import LEFT
from evoleven.agent.rules.vectors import exact_direction, seen_from
from evoleven.arena.engine.state import NO_ONE, Call, GameState, News
from evoleven.arena.serve.heads import POINTING_BAN, POINTING_CYCLES, VIEW_WIDTHS
from evoleven.arena.serve.peers import LETTERS, Client

_GOALS = flags()
_VIEW_NAMES = {width: name for name, width in VIEW_WIDTHS.items()}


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
    view_width: int
    kind_id: int
    kicked_at: int
    tackling_until: int
    fouled_until: int
    cards: int
    counts: tuple[int, ...]  # in the order of Counts


def call_name(call: Call) -> str:
    if call.what < min(News):
        name = mode_name(call.what, call.side)
    else:
        name = News(call.what).name.lower() + (f"_{LETTERS[call.side]}" if call.side else "")
    return f"{name}_{call.number}" if call.number else name


def goals(game: GameState, side: int) -> str:
    """That side's first."""
    left, right = game.left_goals, game.right_goals
    return f"{left} {right}" if side == LEFT else f"{right} {left}"


def _pair(vector: complex) -> str:
    return f"{vector.real:g} {vector.imag:g}"


class Overview:
    """The game at one moment. What is the same for many listeners is written once."""

    def __init__(self, game: GameState, clients: list[Client]) -> None:
        self._game, self._clients = game, clients
        self._time, self._steps = int(game.time), int(game.steps)
        fields: Any = np.asarray(game.players)[list(Body._fields)]
        self._bodies = list(map(Body._make, fields.tolist()))
        self._objects: dict[int, str] = {}  # by version

    def _points(self, client: Client) -> bool:
        return self._steps - client.head["pointed_at"] < POINTING_CYCLES

    def _arm_target(self, client: Client) -> complex:
        body = self._bodies[client.index]
        to_target = complex(client.head["arm_target"]) - body.pos
        return seen_from(to_target, body.face) if self._points(client) else 0j

    def _marks(self, body: Body, version: int) -> str:
        doing = {
            " t": body.tackling_until > self._steps,
            " k": body.kicked_at >= self._steps - 1 and version >= 13,
            " f": body.fouled_until > self._steps and version >= 14,
        }
        card = " y" if body.cards and version >= 14 else ""
        return next((mark for mark, now in doing.items() if now), "") + card

    def full_state(self, client: Client) -> str:
        game, version, head = self._game, client.version, client.head
        mode = mode_name(game.mode, game.mode_side)
        if game.holder != NO_ONE and game.mode == Mode.FREE_KICK:
            mode = f"goalie_catch_ball_{LETTERS[game.mode_side]}"
        width = _VIEW_NAMES[self._bodies[client.index].view_width]
        view = f"{'low' if head['blurred'] else 'high'} {width}"
        if version not in self._objects:
            ball = (
                f"{'ball' if version == 7 else '(b)'} {_pair(game.ball.pos)} {_pair(game.ball.vel)}"
            )
            players = (self._player_state(each, version) for each in self._clients)
            self._objects[version] = f"({ball}){''.join(players)}"
        # Version 7's score is wrong on rcssserver in just this way.
        own = f"(score {game.right_goals} 0)" if version == 7 else self._own_state(client)
        return (
            f"(fullstate {self._time} (pmode {mode}) (vmode {view}) {own} {self._objects[version]})"
        )

    def _own_state(self, client: Client) -> str:
        head, target = client.head, self._arm_target(client)
        counts = [*self._bodies[client.index].counts[:-1], head["says"]]
        counts += [head["focus_changes"]] * (client.version >= 18)
        age = self._steps - head["pointed_at"]
        return (
            f"(count {' '.join(map(str, counts))}) (arm (movable {max(0, POINTING_BAN - age)}) "
            f"(expires {max(0, POINTING_CYCLES - age)}) "
            f"(target {abs(target):g} {round(exact_direction(target))}) (count {head['points']})) "
            f"(score {goals(self._game, client.side)})"
        )

    def _player_state(self, client: Client, version: int) -> str:
        body, head, side = self._bodies[client.index], client.head, LETTERS[client.side]
        motion = f"{_pair(body.pos)} {_pair(body.vel)} {body.body:g} {body.neck:g}"
        fitness = f"{body.effort:g} {body.recovery:g}"
        if version == 7:
            return f" ({side}_{client.number} {motion} {int(body.stamina)} {fitness})"
        kind = " g" * client.goalie + f" {body.kind_id}" * (version >= 14 or not client.goalie)
        text = f" ((p {side} {client.number}{kind}) {motion}"
        if self._points(client):
            # Here alone, rcssserver gives an angle in radians.
            text += " {:g} {:g}".format(*cmath.polar(self._arm_target(client)))
        if version >= 18:
            text += f" (focus_point {head['focus_distance']:g} {head['focus_angle']:g})"
        text += f" (stamina {body.stamina:g} {fitness}"
        if version < 13:
            return text + "))"
        return f"{text} {body.stamina_reserve:g}){self._marks(body, version)})"

    def from_above(self, version: int) -> str:
        """What follows the first word of a coach's `see_global` or `ok look`."""
        ball, parts = self._game.ball, [str(self._time)]
        parts += [f"(({goal}) {_pair(_GOALS[goal])})" for goal in ("g r", "g l")]
        parts.append(f"((b) {_pair(ball.pos)} {_pair(ball.vel)})")
        for client in self._clients:
            body, head = self._bodies[client.index], client.head
            text = f"({client.label} {_pair(body.pos)} {_pair(body.vel)}"
            text += f" {round(head['body'])} {round(head['neck'])}"
            if version >= 8:
                if self._points(client):
                    text += f" {round(exact_direction(head['arm_target'] - body.pos))}"
                text += self._marks(body, version)
            parts.append(text + ")")
        return " ".join(parts)
