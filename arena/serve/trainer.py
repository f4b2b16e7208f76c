"""The trainer, who may move anything and change the mode. One joins only if the options ask."""

import re
from typing import Self

from evoleven.agent.rules.modes import MODES_BY_NAME, is_shoot_out
from evoleven.agent.rules.pitch import NOBODY, TEAM_SIZE
from evoleven.agent.rules.vectors import capped, clamp
from evoleven.arena.engine.state import NO_ONE
from evoleven.arena.serve import grammar
from evoleven.arena.serve.controls import Control
from evoleven.arena.serve.grammar import Refusal
from evoleven.arena.serve.peers import VERSIONS, Client, Coach
from evoleven.arena.serve.stadium import Stadium
from evoleven.arena.serve.staff import StaffSession, WatchingSession, checked_type, is_on

_LONGEST_MESSAGE = 128
_FARTHEST = 500.0  # metres from the centre spot, well short of where absent players are parked
_OBJECT = re.compile(r"\s*\(\s*(?:ball|player (\S+) (\d{1,2}))\)", re.ASCII)
_SAID = re.compile(r"\s*([\w ().+*/?<>-]+)", re.ASCII)


class ArrangingSession(StaffSession):
    """The trainer's powers. Monitors share them when the server takes a trainer."""

    forms = StaffSession.forms | {
        "start": "",
        "recover": "",
        "change_mode": " WORD",
        "move": None,
        "change_player_type": " WORD WHOLE WHOLE",
    }

    def start(self) -> str:
        self.stadium.kick_off()
        return "(ok start)"

    def recover(self) -> str:
        for client in self.stadium.connected:
            self.stadium.control(Control.RECOVER, client.index)
        return "(ok recover)\n"

    def change_mode(self, name: str) -> str:
        if name not in MODES_BY_NAME or is_shoot_out(MODES_BY_NAME[name][0]):
            raise Refusal("illegal_mode")
        self.stadium.control(Control.CHANGE_MODE, 0, *map(float, MODES_BY_NAME[name]))
        return "(ok change_mode)"

    def move(self, text: str) -> str:
        if not (thing := _OBJECT.match(text)) or not 1 <= int(thing[2] or 1) <= TEAM_SIZE:
            raise Refusal("illegal_object_form")
        form = " NUMBER NUMBER(?: NUMBER(?: NUMBER NUMBER)?)?"
        x, y, *rest = grammar.arguments(form, text[thing.end() :])
        angle, velocity = rest[0] if rest else None, complex(*rest[1:]) if rest[1:] else None
        if thing[1] is None:
            self.place_ball(complex(x, y), velocity or 0j)
        elif client := self.stadium.client_at(self.stadium.side_of(thing[1]), int(thing[2])):
            self.place_player(client, complex(x, y), angle, velocity)
        return "(ok move)"

    def place_ball(self, place: complex, velocity: complex) -> None:
        game = self.stadium.game
        game.holder = NO_ONE
        game.ball.pos, game.ball.vel, game.ball.accel = capped(place, _FARTHEST), velocity, 0j

    def place_player(
        self, client: Client, place: complex, angle: float | None, velocity: complex | None
    ) -> None:
        stadium = self.stadium
        player = stadium.game.players[client.index]
        player.pos = capped(place, _FARTHEST)
        if velocity is not None:
            player.vel = velocity
        # Without an angle, a turn in this cycle is undone.
        body = client.head["body"] if angle is None else clamp(angle, -180.0, 180.0)
        stadium.control(Control.FACE, client.index, float(body))
        stadium.show_turns(client.index)
        stadium.control(Control.COLLIDE)

    def change_player_type(self, team: str, number: int, kind: int) -> str:
        if not (side := self.stadium.side_of(team)):
            return "(warning no_team_found)"
        checked_type(kind)
        if not (client := self.stadium.client_at(side, number)):
            return "(warning no_such_player)"
        self.stadium.substitute(client, kind)
        return f"(ok change_player_type {team} {number} {kind})"


class TrainerSession(WatchingSession, ArrangingSession):
    forms = (
        WatchingSession.forms | ArrangingSession.forms | {"ear": " WORD", "say": None, "bye": ""}
    )

    @classmethod
    def admit(cls, stadium: Stadium, text: str) -> Self:
        if not stadium.options.server.coach_w_referee:
            raise Refusal("connected_offline_coach_without_coach_mode")
        if NOBODY in stadium.coaches:
            raise Refusal("already_have_offline_coach")
        if (version := grammar.trainer_greeting(text)) not in VERSIONS:
            raise Refusal("illegal_client_version")
        return cls(stadium, Coach(version=version, side=NOBODY, listening=False))

    def welcome(self) -> str:
        self.stadium.coaches[NOBODY] = self.peer
        self.reply("(init ok)")
        self.stadium.brief(self.peer)
        return f"A new (v{self.peer.version}) offline coach connected"

    def part(self) -> str:
        del self.stadium.coaches[NOBODY]
        return "An offline coach disconnected"

    def ear(self, switch: str) -> str:
        self.peer.listening = is_on(switch)
        return f"(ok ear {switch})"

    def say(self, text: str) -> str:
        if not (said := _SAID.match(text)):
            raise Refusal("illegal_command_form")
        words, time = said[1].removesuffix(")")[:_LONGEST_MESSAGE], self.stadium.time
        self.stadium.voices.say_as_trainer(words, time)
        for side, coach in self.stadium.coaches.items():
            if coach.listening:
                coach.send(
                    f"(hear {time} referee {words})" if side else f'(hear {time} referee "{words}")'
                )
        return "(ok say)"

    def bye(self) -> None:
        self.peer.lost = True
