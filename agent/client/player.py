"""One player's side of the conversation, with no I/O: a datagram in, and the reply out.

A player acts at most once for each `sense_body`: at `(think)` in synch mode, and otherwise as soon
as the cycle's `see` is in or none is due. Every `(think)` gets its `(done)`, whatever came before.
"""

from collections import Counter
from math import inf

from evoleven.agent.client.minds import Mind, readers
from evoleven.agent.client.referee import HeardGame
from evoleven.agent.client.setup import Setup
from evoleven.agent.protocol import events
from evoleven.agent.protocol.orders import (
    CHANGE_VIEW,
    DEAF_TO_RIVALS,
    DONE,
    END,
    body_text,
    neck_text,
)
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import NOBODY
from evoleven.agent.sense.perception import MALFORMED, new_senses, percepts_in, set_pitch

# The answer to a repeat of `init` whose first copy did arrive.
_ALREADY_IN = "only_init_allowed_on_init_port"
# The answer of rcssserver 18 to a dash with two legs.
_NOT_UNDERSTOOD = "illegal_command_form"
# Metres a cycle; twice what the server's rounding can make of a ball at rest.
_ROLLING = 0.9


class ClientPlayer:
    def __init__(self, number: int, setup: Setup, mind: Mind) -> None:
        self.number = number  # the one that we expect, until the server has said
        self.mind = mind
        self.game = HeardGame()
        self.time = -1
        self.awaits_see = False
        self.finished = False
        self.is_sent_off = False  # as the server said when we came back
        self.bad_messages = 0
        self.server_errors: Counter[str] = Counter()
        self.verbs_sent: Counter[int] = Counter()
        self.cycles_felt = 0
        self.cycles_acted = 0
        self.views_sent = 0
        self._setup = setup
        self._box = new_senses(setup.name)
        self._read_body, self._read_sight, self._read_speech = readers()
        self._percepts = percepts_in(self._box)
        self.senses = self._box[0]
        self._percept = self.senses.percept  # NumPy is slow to find a record within a record
        self._revision = -1
        self._synch = False
        self._playing = False
        self._may_act = False
        self._last_body = b""
        self._unseen_cycles = 0
        self._mode_expires = inf

    def receive(self, datagram: bytes) -> bytes:
        """The reply, which is empty if none is due."""
        start = datagram[:5]
        if start == b"(thin":
            self._synch = True
            return self._orders() + DONE
        if start == b"(sens":
            return self._feel(datagram)
        if start == b"(see ":
            return self._look(datagram)
        if self._read_speech(datagram, self._box):
            self.mind.talks = True
        else:
            self.handle(events.parse(datagram))
        return b""

    def act_now(self) -> bytes:
        self.awaits_see = False
        orders = self._orders()
        return orders and orders + END

    def _feel(self, datagram: bytes) -> bytes:
        if self.finished:
            return b""
        # A repeat is passed over only once: with the clock stopped, the next may be a new cycle.
        if datagram == self._last_body:
            self._last_body = b""
            return b""
        time = self._read_body(datagram, self._box)
        if time < 0:
            self.bad_messages += time == MALFORMED
            return b""
        if self._revision != self._setup.revision:
            self._read_setup()
        if self.game.since < 0:
            self.game.since = time
            self._follow_game()
        if time > self._mode_expires:
            self.handle(events.RefereeCall(time - 1, "play_on"))
        self.time, self._last_body = time, datagram
        self.cycles_felt += 1
        self._may_act = self._playing
        self.finished = self.game.mode == Mode.TIME_OVER
        if self._synch:
            return b""
        self._unseen_cycles += 1
        # What a mate has said also comes after `sense_body`.
        self.awaits_see = self.mind.talks or self._unseen_cycles >= self._percept.view_width
        return b"" if self.awaits_see else self.act_now()

    def _look(self, datagram: bytes) -> bytes:
        time = self._read_sight(datagram, self._box)
        if time < 0:
            self.bad_messages += time == MALFORMED
            return b""
        self._unseen_cycles = 0
        if self.game.ball_is_dead and self._saw_ball_roll():
            self.handle(events.RefereeCall(time, "play_on"))
        return b"" if self._synch else self.act_now()

    def _saw_ball_roll(self) -> bool:
        percept = self._percept
        return percept.saw_ball_move and abs(percept.ball_velocity + percept.velocity) > _ROLLING

    def _orders(self) -> bytes:
        if not self._may_act:
            return b""
        self._may_act = False
        self.cycles_acted += 1
        verb, power, angle, place, neck_turn, new_view = self.mind.decide(self._percepts)
        text = body_text(verb, power, angle, place)
        if text:
            self.verbs_sent[verb] += 1
        if new_view:
            text += CHANGE_VIEW[new_view]
            self.views_sent += 1
        if self.cycles_acted == 1:
            text += DEAF_TO_RIVALS  # a talkative rival would add a datagram to every cycle
        if self.game.catcher:
            self.game.catcher = NOBODY
            self._follow_game()
        return text + self.mind.speech + neck_text(neck_turn)

    def handle(self, event: events.Event) -> None:
        match event:
            case events.Unused():
                pass
            case events.RefereeCall(time, call):
                self.game.hear(call, time)
                self._follow_game()
            case events.Admitted(side, number, mode) if self.game.since < 0:
                self.number = number or self.number  # a reconnection's answer has none
                self._setup.take_side(side)
                self.game.hear(mode, -1)
            case events.ServerParameters() | events.TypeDefined() | events.TypeAssigned():
                self._setup.learn(event)
            case events.ServerError(reason) if reason != _ALREADY_IN:
                self.server_errors[reason] += 1
                if reason == _NOT_UNDERSTOOD:
                    self.mind.world.budget.veers = False
            case events.Malformed():
                self.bad_messages += 1

    def _read_setup(self) -> None:
        setup = self._setup
        self._revision = setup.revision
        self._synch |= setup.synch_mode
        set_pitch(self.senses, setup.side, setup.server.goal_width)
        self.mind.equip(self.number, setup.server, setup.type_of(self.number))
        self._follow_game()

    def _follow_game(self) -> None:
        game, side, percept = self.game, self._setup.side, self._percept
        self.senses.side = game.frame_of(side)
        percept.mode = game.mode
        percept.mode_side = game.side * side
        percept.caught_ball = game.catcher * side > 0
        percept.goals_for, percept.goals_against = game.goals.get(side, 0), game.goals.get(-side, 0)
        self._playing = side != NOBODY and game.mode != Mode.TIME_OVER
        self._may_act &= self._playing
        self._mode_expires = game.last_possible_time(int(self._setup.server.drop_ball_time))
