"""Every `sense_body` message, written in compiled code. Later versions add fields at the end."""

import math
from typing import Any

import numpy as np

from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.agent.rules.vectors import exact_direction, length, seen_from
from evoleven.arena.engine.squad import number_of
from evoleven.arena.engine.state import HIT_BALL, HIT_PLAYER, HIT_POST, NO_ONE, GameState, Player
from evoleven.arena.serve.heads import POINTING_BAN, POINTING_CYCLES, Head
from evoleven.arena.serve.text import (
    CLOSE,
    END,
    Text,
    letters,
    put,
    put_number,
    put_significant,
    put_words,
)
from evoleven.base.jit import entry_point, kernel

_START, _VIEW = letters("(sense_body"), letters(" (view_mode")
_QUALITIES = letters(" high"), letters(" low")
_WIDTHS = letters(" narrow)"), letters(" normal)"), letters(" wide)")
_CARDS = letters(" (card none))"), letters(" (card yellow))"), letters(" (card red))")
_SIDES = letters(" l"), letters(" r")
_NONE = letters(" none")
_HITS = HIT_BALL, HIT_PLAYER, HIT_POST
_HIT_NAMES = letters(" (ball)"), letters(" (player)"), letters(" (post)")


def _openings(names: str) -> tuple[Any, ...]:
    return tuple(letters(f" ({name}") for name in names.split())


_COUNTS = _openings("kick dash turn say turn_neck catch move change_view")
_STAMINA, _SPEED, _NECK, _FOCUS_CHANGES = _openings("stamina speed head_angle change_focus")
_ARM, _MOVABLE, _EXPIRES, _TARGET, _COUNT = _openings("arm movable expires target count")
_FOCUS, _TACKLE, _COLLISION = _openings("focus tackle collision")
_FOUL, _CHARGED, _FOCUS_POINT = _openings("foul charged focus_point")


@kernel
def _put_field(text: Text, opening: Any, value: int) -> None:
    put_words(text, opening)
    put_number(text, value, 0)
    put(text, CLOSE)


@kernel
def _put_state(text: Text, player: Player, head: Head) -> None:
    put_words(text, _VIEW)
    put_words(text, _QUALITIES[int(head.blurred)])
    put_words(text, _WIDTHS[player.view_width - 1])
    put_words(text, _STAMINA)
    put_significant(text, player.stamina)
    put_significant(text, player.effort)
    if head.version >= 13:
        put_significant(text, player.stamina_reserve)
    put(text, CLOSE)
    put_words(text, _SPEED)
    put_number(text, length(player.vel), 2)
    # At rest, the server takes the direction of travel to be +x.
    travel = player.vel if player.vel != 0j else 1 + 0j
    put_number(text, int(exact_direction(seen_from(travel, head.face))), 0)
    put(text, CLOSE)
    # It truncates this after a round trip through radians.
    _put_field(text, _NECK, int(math.radians(head.neck) * (180.0 / math.pi)))


@kernel
def _put_counts(text: Text, player: Player, head: Head) -> None:
    done = player.counts
    first = done.kick, done.dash, done.turn, head.says, done.turn_neck
    counts = (*first, done.catch, done.move, done.change_view)
    for place in range(len(counts)):
        _put_field(text, _COUNTS[place], counts[place])
    if head.version >= 18:
        _put_field(text, _FOCUS_CHANGES, head.focus_changes)


@kernel
def _put_arm(text: Text, player: Player, head: Head, steps: int) -> None:
    age = steps - head.pointed_at
    target = seen_from(head.arm_target - player.pos, head.face) if age < POINTING_CYCLES else 0j
    put_words(text, _ARM)
    _put_field(text, _MOVABLE, max(0, POINTING_BAN - age))
    _put_field(text, _EXPIRES, max(0, POINTING_CYCLES - age))
    put_words(text, _TARGET)
    put_number(text, length(target), 1)
    put_number(text, int(np.rint(exact_direction(target) * 10.0) / 10.0), 0)
    put(text, CLOSE)
    _put_field(text, _COUNT, head.points)
    put(text, CLOSE)


@kernel
def _put_attention(text: Text, head: Head) -> None:
    put_words(text, _FOCUS)
    put_words(text, _TARGET)
    if head.heeded == NO_ONE:
        put_words(text, _NONE)
    else:
        put_words(text, _SIDES[head.heeded // TEAM_SIZE])
        put_number(text, number_of(head.heeded), 0)
    put(text, CLOSE)
    _put_field(text, _COUNT, head.attention_changes)
    put(text, CLOSE)


@kernel
def _put_collisions(text: Text, player: Player) -> None:
    put_words(text, _COLLISION)
    before = text.length
    for place in range(len(_HITS)):
        if player.events & _HITS[place]:
            put_words(text, _HIT_NAMES[place])
    if text.length == before:
        put_words(text, _NONE)
    put(text, CLOSE)


@kernel
def _put_body(game: GameState, text: Text, player: Player, head: Head) -> None:
    put_words(text, _START)
    put_number(text, game.time, 0)
    _put_state(text, player, head)
    _put_counts(text, player, head)
    if head.version >= 8:
        _put_arm(text, player, head, game.steps)
        _put_attention(text, head)
        put_words(text, _TACKLE)
        _put_field(text, _EXPIRES, max(0, player.tackling_until - game.steps))
        _put_field(text, _COUNT, player.counts.tackle)
        put(text, CLOSE)
    if head.version >= 12:
        _put_collisions(text, player)
    if head.version >= 14:
        put_words(text, _FOUL)
        _put_field(text, _CHARGED, max(0, player.fouled_until - game.steps))
        put_words(text, _CARDS[player.cards])
    if head.version >= 18:
        put_words(text, _FOCUS_POINT)
        put_significant(text, head.focus_distance)
        put_significant(text, head.focus_angle)
        put(text, CLOSE)
    put(text, CLOSE)
    put(text, END)


@entry_point
def write_bodies(games: Any, heads: Any, texts: Any) -> None:
    game = games[0]
    for index in range(PLAYERS):
        texts[index].length = 0
        if game.players[index].present:
            _put_body(game, texts[index], game.players[index], heads[index])
