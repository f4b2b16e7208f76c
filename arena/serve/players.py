"""A player's session. `PlayerSession` has a method for each command of the grammar."""

from evoleven.agent.rules.modes import Mode, mode_name
from evoleven.agent.rules.pitch import LEFT, RIGHT, TEAM_SIZE
from evoleven.agent.rules.vectors import clamp, unit, wrap
from evoleven.arena.engine.actions import Leg, MoveReply
from evoleven.arena.engine.state import LONG_AGO, NO_ONE, SENT_OFF
from evoleven.arena.serve import grammar, messages
from evoleven.arena.serve.controls import Control
from evoleven.arena.serve.grammar import Init, Reconnect, Refusal
from evoleven.arena.serve.heads import POINTING_BAN, VIEW_WIDTHS, set_view
from evoleven.arena.serve.peers import LETTERS, VERSIONS, Client
from evoleven.arena.serve.session import Session
from evoleven.arena.serve.sights import dress
from evoleven.arena.serve.stadium import Stadium
from evoleven.arena.serve.voices import LONGEST_MESSAGE

_FARTHEST_FOCUS = 40.0
_MOVE_REPLIES = {
    MoveReply.MOVING_TO_OPPONENT_FIELD.value: "(warning moving_to_opponent_field)",
    MoveReply.TOO_MANY_MOVES.value: "(error too_many_moves)",
}


def _new_player(stadium: Stadium, init: Init) -> Client:
    if 1 <= init.version < min(VERSIONS):
        raise Refusal("unsupported_client_version_use_7_to_19")
    for side in (LEFT, RIGHT):
        if stadium.names.setdefault(side, init.team) == init.team:
            break
    else:
        raise Refusal("no_more_team")
    mates = [client for client in stadium.clients.values() if client.side == side]
    second_goalie = init.goalie and any(mate.goalie for mate in mates)
    if len(mates) == TEAM_SIZE or second_goalie or init.version not in VERSIONS:
        raise Refusal("no_more_player_or_goalie_or_illegal_client_version")
    index = len(mates) + (0 if side == LEFT else TEAM_SIZE)
    return Client(index=index, head=stadium.heads[index], **init._asdict())


def _old_player(stadium: Stadium, request: Reconnect) -> Client:
    if stadium.game.mode == Mode.PLAY_ON:
        raise Refusal("cannot_reconnect_while_playon")
    if not (client := stadium.client_at(stadium.side_of(request.team), request.number)):
        raise Refusal("no_such_team_or_player")
    if stadium.players["cards"][client.index] >= SENT_OFF:
        raise Refusal("red_carded_player")
    return client


class PlayerSession(Session):
    def __init__(self, stadium: Stadium, request: Init | Reconnect) -> None:
        self._is_new = isinstance(request, Init)
        if isinstance(request, Init):
            self._client = _new_player(stadium, request)
        else:
            self._client = _old_player(stadium, request)
        super().__init__(stadium, self._client)
        self._index, self._head = self._client.index, self._client.head
        self._control = stadium.control
        self._player = stadium.game.players[self._index]

    def welcome(self) -> str:
        stadium, client = self.stadium, self._client
        stadium.clients = dict(sorted({**stadium.clients, client.index: client}.items()))
        self._control(Control.JOIN, client.index, float(client.goalie))
        side, mode = LETTERS[client.side], mode_name(stadium.game.mode, stadium.game.mode_side)
        if not self._is_new:
            self._head["ticks_unseeing"] = 0
            client.send(f"(reconnect {side} {mode})")
            stadium.brief(client)
            return f"A player ({client.team} {client.number}) reconnected."
        self._head["version"] = client.version
        dress(stadium.scenery, client)
        client.send(f"(init {side} {client.number} {mode})")
        stadium.brief(client)
        if client.version < 8:
            stadium.voices.hear_at_once.append(client)
        if client.version >= 18:
            self.synch_see()
        return f"A new (v{client.version}) player ({client.team} {client.number}) connected."

    def obey(self, text: str) -> None:
        for name, arguments in grammar.commands(text):
            if not self._client.lost:
                getattr(self, name)(*arguments)

    def part(self) -> str:
        self._client.legs.clear()
        self._control(Control.LEAVE, self._index)
        return f"A player disconnected : ({self._client.team} {self._client.number})"

    def dash(self, power: float, angle: float = 0.0) -> None:
        self._control(Control.DASH, self._index, power, angle)

    def leg_dash(self, leg: str, power: float, angle: float) -> None:
        """Any other command of this cycle has used both legs, unless it was a kick or a catch."""
        now, before = self.stadium.players["counts"][self._index], self.stadium.counts[self._index]
        in_use = any(now[name] != before[name] for name in ("dash", "turn", "tackle", "move"))
        if leg not in self._client.legs and not in_use:
            self._client.legs[leg] = Leg(power, angle)
            self._control(Control.BEGIN_LEG_DASH, self._index)

    def turn(self, moment: float) -> None:
        self._control(Control.TURN, self._index, moment)

    def turn_neck(self, moment: float) -> None:
        self._control(Control.TURN_NECK, self._index, moment)

    def kick(self, power: float, angle: float) -> None:
        self._control(Control.KICK, self._index, power, angle)

    def tackle(self, angle_or_power: float, foul: str = "off") -> None:
        fouls = float(foul in ("on", "true"))
        if self._client.version >= 12:
            self._control(Control.TACKLE, self._index, angle_or_power, fouls)
        else:
            share = clamp(angle_or_power / self.stadium.game.server.max_tackle_power, 0.0, 1.0)
            self._control(Control.OLD_TACKLE, self._index, float(share), fouls)

    def catch(self, angle: float) -> None:
        self._control(Control.CATCH, self._index, angle)

    def move(self, x: float, y: float) -> None:
        if reply := self._control(Control.MOVE, self._index, x, y):
            self._client.send(_MOVE_REPLIES[reply])

    def long_kick(self, power: float, angle: float) -> None:
        """rcssserver reads this command and does nothing."""

    def change_view(self, width: str, quality: str | None) -> None:
        if quality == "low" and self._head["synchronous"]:
            return
        self._control(Control.CHANGE_VIEW, self._index, float(VIEW_WIDTHS[width]))
        set_view(self._head, VIEW_WIDTHS[width], quality == "low")
        if quality is None and self._head["focus_angle"]:
            self._aim_focus(self._head["focus_angle"])

    def change_focus(self, distance: float, angle: float) -> None:
        head = self._head
        head["focus_changes"] += 1
        head["focus_distance"] = clamp(head["focus_distance"] + distance, 0.0, _FARTHEST_FOCUS)
        self._aim_focus(wrap(head["focus_angle"] + angle))

    def _aim_focus(self, angle: float) -> None:
        limit = self._head["view_angle"] / 2
        self._head["focus_angle"] = clamp(angle, -limit, limit)

    def pointto(self, distance: float | None = None, angle: float = 0.0) -> None:
        head, steps = self._head, self.stadium.steps
        if steps - head["pointed_at"] < POINTING_BAN:
            return
        head["points"] += 1
        head["pointed_at"] = LONG_AGO if distance is None else steps
        if distance is not None:
            head["arm_target"] = self._player.pos + head["face"] * unit(angle) * distance

    def say(self, quoted: str | None, unquoted: str) -> None:
        words, stadium = quoted or unquoted, self.stadium
        if len(words) <= LONGEST_MESSAGE:
            self._head["says"] += 1
            stadium.voices.say(self._client, words, stadium.time)
            for coach in stadium.coaches.values():
                if coach.listening:
                    coach.send(f'(hear {stadium.time} {self._client.label} "{words}")')

    def _side(self, team: str) -> int:
        ours = self._client.side
        words = {"our": ours, "opp": -ours, "l": LEFT, "left": LEFT, "r": RIGHT, "right": RIGHT}
        return words.get(team) or self.stadium.side_of(team)

    def attentionto(self, team: str | None, number: str) -> None:
        heeded = None
        if team is not None:
            heeded = self.stadium.client_at(self._side(team), int(number))
            if not heeded or heeded is self._client:
                return
        self._head["heeded"] = self._client.heeded = heeded.index if heeded else NO_ONE
        self._head["attention_changes"] += 1

    def ear(self, switch: str, team: str | None, kind: str | None) -> None:
        client, sides = self._client, {LEFT, RIGHT}
        if team is not None:
            if not (side := self._side(team)):
                client.send(f"(error no team with name {team})")
                return
            sides = {side}
        for initial, ears in (("c", client.complete_ears), ("p", client.partial_ears)):
            if kind is None or kind.startswith(initial):
                (ears.update if switch == "on" else ears.difference_update)(sides)

    def sense_body(self) -> None:
        self.stadium.send_bodies([self._client])

    def score(self) -> None:
        game = self.stadium.game
        self._client.send(f"(score {game.time} {messages.goals(game, self._client.side)})")

    def clang(self, lowest: str, highest: str) -> None:
        client = self._client
        client.languages = range(int(lowest), int(highest) + 1)
        client.send(f"(ok clang (ver {client.languages_known}))")
        if coach := self.stadium.coaches.get(client.side):
            coach.tell_languages(client)

    def compression(self, level: str) -> None:
        self._client.send("(warning compression_unsupported)")

    def synch_see(self) -> None:
        self._head["synchronous"] = True
        set_view(self._head, self._player.view_width, False)
        self._client.send("(ok synch_see)")

    def gaussian_see(self) -> None:
        self._head["gaussian"] = True
        self._client.send("(ok gaussian_see)")

    def done(self) -> None:
        self._client.done = True

    def bye(self) -> None:
        self._client.lost = True
