"""A team's coach: player types, substitutions, and messages to the players."""

import re
from collections import Counter, deque
from typing import NamedTuple

from evoleven.agent.rules.halves import cycles_in, most_halves
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import LEFT, NOBODY
from evoleven.arena.engine.shoot_out import penalty_is_live
from evoleven.arena.serve import grammar
from evoleven.arena.serve.controls import Control
from evoleven.arena.serve.grammar import Refusal
from evoleven.arena.serve.peers import LETTERS, VERSIONS, Client, Coach
from evoleven.arena.serve.sights import dress
from evoleven.arena.serve.stadium import Stadium
from evoleven.arena.serve.staff import WatchingSession, checked_type

_SUBSTITUTIONS = 3

# rcssserver's limits on messages, in cycles. All but the count hold only in open play.
_DELAY = 50
_WINDOW = 300  # allows one message of each kind but freeform
_FREEFORM_WAIT = 600  # of unbroken play, before each time for freeform messages
_FREEFORM_TIME = 20
_FREEFORM_COUNT = 128  # for each length of a normal game
_LONGEST_QUEUE = 1000

# The versions of the coach's language that have each kind of message.
_KINDS = {
    "freeform": (7, 8),
    "meta": (7,),
    "info": (7,),
    "advice": (7,),
    "define": (7, 8),
    "delete": (8,),
    "rule": (8,),
}
_MESSAGE = re.compile(rf"\s*(\(\s*({'|'.join(_KINDS)})\b[ -~]*\))\s*\)\s*", re.ASCII)
_FREEFORM = re.compile(r'\(\s*freeform\s*"([\w ().+*/?<>-]{1,128})"\s*\)', re.ASCII)
_TILE = re.compile(r'\s*\(\s*(\d{1,3})\s+(\d{1,3})\s+"', re.ASCII)


class _Message(NamedTuple):
    time: int
    kind: str
    text: str


def _read_message(text: str, time: int) -> _Message:
    """Only a freeform message is checked to the letter. Others need just balanced brackets."""
    if said := _MESSAGE.fullmatch(text):
        message, kind = said.groups()
        bare = re.sub(r'"[^"]*"', "", message)
        if kind != "freeform" and bare.count("(") == bare.count(")"):
            return _Message(time, kind, message)
        if free := _FREEFORM.fullmatch(message):
            return _Message(time, kind, f'(freeform "{free[1]}")')
    raise Refusal("could_not_parse_say")


class Outbox:
    """A team's messages on their way, and its allowance. It outlasts a coach who leaves."""

    def __init__(self, stadium: Stadium, side: int) -> None:
        self._stadium, self._side = stadium, side
        self._queue: deque[_Message] = deque()
        self._sent: Counter[str] = Counter()  # in this window
        self._window = self._freeform_sent = 0

    def queue(self, message: _Message) -> None:
        stadium, kind = self._stadium, message.kind
        in_play = stadium.game.mode == Mode.PLAY_ON
        if kind == "freeform":
            played = stadium.time - stadium.play_began
            if in_play and (played <= _FREEFORM_WAIT or played % _FREEFORM_WAIT >= _FREEFORM_TIME):
                raise Refusal("cannot_say_freeform_while_playon")
            server = stadium.game.server
            games = 1 + stadium.time // cycles_in(server, server.nr_normal_halfs)
            too_many = self._freeform_sent >= _FREEFORM_COUNT * games
        else:
            too_many = in_play and self._sent[kind] > 0
        if too_many or len(self._queue) == _LONGEST_QUEUE:
            raise Refusal(f"said_too_many_{kind.replace('delete', 'del')}_messages")
        self._freeform_sent += kind == "freeform"
        self._sent[kind] += in_play
        self._queue.append(message)

    def pass_on(self) -> None:
        """One message a cycle."""
        stadium, time = self._stadium, self._stadium.time
        if time // _WINDOW > self._window:
            self._window = time // _WINDOW
            self._sent.clear()
        if not self._queue or (
            stadium.game.mode == Mode.PLAY_ON and time - self._queue[0].time < _DELAY
        ):
            return
        _, kind, text = self._queue.popleft()
        name = "online_coach_left" if self._side == LEFT else "online_coach_right"
        for client in stadium.connected:
            if client.side == self._side:
                known = any(version in client.languages for version in _KINDS[kind])
                client.send(f"(hear {time} {name} {text if known else '(unsupported_clang)'})")
        if (trainer := stadium.coaches.get(NOBODY)) and trainer.listening:
            trainer.send(f'(hear {time} {name} "{text}")')


class CoachSession(WatchingSession):
    forms = WatchingSession.forms | {
        "change_player_type": " WHOLE (?:WHOLE|goalie)",
        "say": None,
        "team_graphic": None,
        "bye": "",
    }

    def __init__(self, stadium: Stadium, greeting: str) -> None:
        self._team, version = grammar.coach_greeting(greeting)
        if version not in VERSIONS:
            raise Refusal("illegal_client_version")
        if not (side := stadium.side_of(self._team)):
            raise Refusal("no_such_team")
        if side in stadium.coaches:
            raise Refusal("already_have_coach")
        super().__init__(stadium, Coach(version=version, side=side))
        self._outbox: Outbox = stadium.outboxes.setdefault(side, Outbox(stadium, side))

    def welcome(self) -> str:
        coach = self.stadium.coaches[self.peer.side] = self.peer
        coach.send(f"(init {LETTERS[coach.side]} ok)")
        self.stadium.brief(coach)
        for client in self.stadium.connected:
            if client.languages != range(1):
                coach.tell_languages(client)
        return f"A new (v{coach.version}) online coach ({self._team}) connected."

    def part(self) -> str:
        del self.stadium.coaches[self.peer.side]
        return f"An online coach disconnected : ({self._team})"

    def bye(self) -> None:
        self.peer.lost = True

    def say(self, text: str) -> str:
        self._outbox.queue(_read_message(text, self.stadium.time))
        return "(ok say)"

    def team_graphic(self, text: str) -> str:
        """A team's badge is accepted, and shown nowhere."""
        if self.stadium.game.mode != Mode.BEFORE_KICK_OFF:
            return "(warning only_before_kick_off)"
        if not (tile := _TILE.match(text)):
            raise Refusal("illegal_command_form")
        return f"(ok team_graphic {int(tile[1])} {int(tile[2])})"

    def change_player_type(self, number: int, kind: int | None = None) -> str:
        stadium = self.stadium
        client = stadium.client_at(self.peer.side, number)
        if kind is None:
            return self._make_goalie(client)
        if objection := self._objection(client, kind):
            return f"(warning {objection})"
        assert client
        stadium.substitute(client, kind)
        return f"(ok change_player_type {number} {kind})"

    def _objection(self, client: Client | None, kind: int) -> str | None:
        stadium, game = self.stadium, self.stadium.game
        if game.mode == Mode.PLAY_ON:
            return "cannot_sub_while_playon"
        if stadium.time >= cycles_in(game.server, most_halves(game.server)):
            return "cannot_sub_while_penalty_shootouts"
        taken_off = stadium.types_taken_off[self.peer.side]
        if len(taken_off) >= _SUBSTITUTIONS:
            return "no_subs_left"
        is_scarce = checked_type(kind) > 0 or not stadium.options.player.allow_mult_default_type
        wearers = [
            mate
            for mate in stadium.clients.values()
            if mate.side == self.peer.side and stadium.players["kind_id"][mate.index] == kind
        ]
        begun = stadium.time > 0 or game.mode != Mode.BEFORE_KICK_OFF
        if is_scarce and begun and (wearers or kind in taken_off):
            return "no_left_of_that_type"
        if not client:
            return "no_such_player"
        chosen = [mate for mate in wearers if stadium.chosen_types >> mate.index & 1]
        return (
            "max_of_that_type_on_field" if is_scarce and chosen and client not in chosen else None
        )

    def _make_goalie(self, client: Client | None) -> str:
        """For a team whose goalie has been sent off, or has left."""
        stadium, side = self.stadium, self.peer.side
        if stadium.game.mode == Mode.PLAY_ON:
            return "(warning cannot_change_goalie_while_playon)"
        if penalty_is_live(stadium.game):
            return "(warning cannot_change_goalie_while_penalty_taken)"
        if any(mate.goalie and mate.side == side for mate in stadium.connected):
            raise Refusal("goalie_already_exists")
        if not client or not client.link:
            return "(warning no_such_player)"
        client.goalie = True
        stadium.control(Control.JOIN, client.index, 1.0)
        dress(stadium.scenery, client)
        listeners: list[Client | Coach] = [*stadium.connected, *stadium.coaches.values()]
        for listener in listeners:
            if listener.version >= 16 and listener.side:
                listener.send(f"(change_player_type {LETTERS[side]} {client.number} goalie)")
        return f"(ok change_player_type {client.number} goalie)"
