"""Carrying out a player's datagram. `Commands` has a method for each command of the grammar."""

from evoleven.agent.rules.pitch import LEFT, RIGHT, TEAM_SIZE
from evoleven.agent.rules.vectors import clamp, unit, wrap
from evoleven.agent.sense.percept import DEGREES_PER_VIEW_WIDTH
from evoleven.arena.engine.actions import MoveReply
from evoleven.arena.engine.state import LONG_AGO
from evoleven.arena.serve import grammar, messages
from evoleven.arena.serve.client import Client
from evoleven.arena.serve.controls import Control
from evoleven.arena.serve.messages import POINTING_BAN, VIEW_WIDTHS
from evoleven.arena.serve.stadium import Stadium

_FARTHEST_FOCUS = 40.0
_MOVE_REPLIES = {
    MoveReply.MOVING_TO_OPPONENT_FIELD.value: "(warning moving_to_opponent_field)",
    MoveReply.TOO_MANY_MOVES.value: "(error too_many_moves)",
}


class Commands:
    def __init__(self, stadium: Stadium, client: Client) -> None:
        self._stadium = stadium
        self._client = client
        self._index = client.index
        self._control = stadium.control
        self._head = stadium.scenery.heads[client.index]
        self._player = stadium.game.players[client.index]

    def obey(self, datagram: bytes) -> None:
        if not datagram.endswith(b"\0"):
            self._client.send("(warning message_not_null_terminated)")
        try:
            for name, arguments in grammar.commands(grammar.text_of(datagram)):
                if not self._client.lost:
                    getattr(self, name)(*arguments)
        except grammar.Refusal as refusal:
            self._client.send(f"(error {refusal})")

    def dash(self, power: float, angle: float = 0.0) -> None:
        self._control(Control.DASH, self._index, power, angle)

    def turn(self, moment: float) -> None:
        self._control(Control.TURN, self._index, moment)

    def turn_neck(self, moment: float) -> None:
        self._control(Control.TURN_NECK, self._index, moment)

    def kick(self, power: float, angle: float) -> None:
        self._control(Control.KICK, self._index, power, angle)

    def tackle(self, angle: float, foul: str = "off") -> None:
        self._control(Control.TACKLE, self._index, angle, float(foul in ("on", "true")))

    def catch(self, angle: float) -> None:
        self._control(Control.CATCH, self._index, angle)

    def move(self, x: float, y: float) -> None:
        if reply := self._control(Control.MOVE, self._index, x, y):
            self._client.send(_MOVE_REPLIES[reply])

    def long_kick(self, power: float, angle: float) -> None:
        """rcssserver reads this command and does nothing."""

    def two_leg_dash(self) -> None:
        self._client.send("(error unsupported_two_leg_dash)")

    def change_view(self, width: str, quality: str | None) -> None:
        if quality != "low":
            self._control(Control.CHANGE_VIEW, self._index, float(VIEW_WIDTHS[width]))
        if quality is None and self._client.focus_angle:
            self._aim_focus(self._client.focus_angle)

    def change_focus(self, distance: float, angle: float) -> None:
        client = self._client
        client.focus_changes += 1
        client.focus_distance = clamp(client.focus_distance + distance, 0.0, _FARTHEST_FOCUS)
        self._head["focus_distance"] = client.focus_distance
        self._aim_focus(wrap(client.focus_angle + angle))

    def _aim_focus(self, angle: float) -> None:
        limit = self._player.view_width * DEGREES_PER_VIEW_WIDTH / 2
        self._head["focus_angle"] = self._client.focus_angle = float(clamp(angle, -limit, limit))

    def pointto(self, distance: float | None = None, angle: float = 0.0) -> None:
        client, moment = self._client, self._stadium.moment
        if moment.steps - client.pointed_at < POINTING_BAN:
            return
        client.points += 1
        self._head["pointed_at"] = client.pointed_at = (
            LONG_AGO if distance is None else moment.steps
        )
        if distance is not None:
            # A turn in the same cycle has not yet taken effect.
            face = moment.bodies[self._index].face
            client.arm_target = complex(self._player.pos + face * unit(angle) * distance)
            self._head["arm_target"] = client.arm_target

    def say(self, quoted: str | None, unquoted: str) -> None:
        self._stadium.voices.say(self._client, quoted or unquoted, self._stadium.places.tolist())

    def _side(self, team: str) -> int | None:
        ours = self._client.side
        words = {"our": ours, "opp": -ours, "l": LEFT, "left": LEFT, "r": RIGHT, "right": RIGHT}
        named = {name: side for side, name in self._stadium.names.items()}
        return words.get(team) or named.get(team)

    def attentionto(self, team: str | None, number: str) -> None:
        heeded = None
        if team is not None:
            side = self._side(team)
            index = int(number) - 1 + (TEAM_SIZE if side == RIGHT else 0)
            heeded = self._stadium.clients.get(index)
            if not heeded or heeded.side != side or heeded is self._client:
                return
        self._client.attention = heeded
        self._client.attention_changes += 1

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
        self._client.send(messages.sense_body(self._client, self._stadium.now()))

    def score(self) -> None:
        game = self._stadium.game
        self._client.send(f"(score {game.time} {messages.goals(game, self._client.side)})")

    def clang(self, lowest: str, highest: str) -> None:
        self._client.send(f"(ok clang (ver {int(lowest)} {int(highest)}))")

    def compression(self, level: str) -> None:
        self._client.send("(warning compression_unsupported)")

    def synch_see(self) -> None:
        self._client.send("(ok synch_see)")

    def gaussian_see(self) -> None:
        self._head["gaussian"] = True
        self._client.send("(ok gaussian_see)")

    def done(self) -> None:
        self._client.done = True

    def bye(self) -> None:
        self._client.lost = True
