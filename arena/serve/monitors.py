"""Monitors, such as rcssmonitor: each is shown every cycle, and may act as the referee."""

import re
from typing import Any

import numpy as np

from evoleven.agent.rules.modes import NUMBERED_MODES, Mode, is_shoot_out, mode_name
from evoleven.agent.rules.pitch import LEFT, NOBODY, RIGHT
from evoleven.arena.engine.spots import on_pitch
from evoleven.arena.logs.writer import objects_text, teams_text
from evoleven.arena.serve.controls import Control
from evoleven.arena.serve.grammar import Refusal
from evoleven.arena.serve.peers import LETTERS, Client, Peer
from evoleven.arena.serve.stadium import Stadium
from evoleven.arena.serve.trainer import ArrangingSession

_MOST_MONITORS = 16
_UNITS_A_METRE = 16.0
_MESSAGE_BOARD = 1
# For each version, that of the parameters that it is sent, and what it lacks of a log's `show`.
_PARAMETERS = {3: 8, 4: 15, 5: 18}
_NEWER_PARTS = {
    4: re.compile(r" \(fp [^)]*\)| 0(?=\)\))"),
    3: re.compile(r" \(fp [^)]*\)| 0(?=\)\))| \S+(?=\) \(c )"),
}


def show_to_monitors(stadium: Stadium) -> None:
    if not stadium.monitors:
        return
    game: Any = np.asarray(stadium.game)
    mode = NUMBERED_MODES.index(mode_name(int(game["mode"]), int(game["mode_side"])))
    start = f"(show {stadium.time} (pm {mode}) (tm {teams_text(stadium.both_names, game)})"
    objects = objects_text(game, stadium.heads["view_angle"])
    for monitor in stadium.monitors:
        newer = _NEWER_PARTS.get(monitor.version)
        monitor.send(f"{start} {newer.sub('', objects) if newer else objects})")


class MonitorSession(ArrangingSession):
    unknown = "illegal_command_form"
    is_strict = True

    def __init__(self, stadium: Stadium, version: int) -> None:
        if version not in _PARAMETERS:
            raise Refusal("illegal_client_version")
        if len(stadium.monitors) == _MOST_MONITORS:
            raise Refusal("no_more_monitor")
        super().__init__(stadium, Peer(version=version))
        self.forms = {
            **(self.forms if stadium.options.server.coach_w_referee else {}),
            "dispstart": "",
            "dispbye": "",
            "compression": " WHOLE",
            "dispfoul": 3 * " WHOLE",
            "dispplayer": 5 * " WHOLE",
            "dispdiscard": 2 * " WHOLE",
            "dispcard": " WHOLE WHOLE WORD",
        }

    def reply(self, message: str) -> None:
        self.peer.send(f'(msg {self.stadium.time} {_MESSAGE_BOARD} "{message.strip()}")')

    def welcome(self) -> str:
        self.stadium.monitors.append(self.peer)
        for message in self.stadium.parameters(_PARAMETERS[self.peer.version]):
            self.peer.send(message)
        return f"A new (v{self.peer.version}) monitor connected."

    def part(self) -> str:
        self.stadium.monitors.remove(self.peer)
        return "A monitor disconnected"

    def dispbye(self) -> None:
        self.peer.lost = True

    def dispstart(self) -> None:
        self.stadium.kick_off()

    def dispfoul(self, x: int, y: int, side: int) -> None:
        """A free kick for that side, or a drop ball."""
        stadium = self.stadium
        if side not in (LEFT, RIGHT, NOBODY):
            raise Refusal("illegal_command_form")
        if is_shoot_out(stadium.game.mode):
            return
        self.place_ball(on_pitch(complex(x, y) / _UNITS_A_METRE, 0.0), 0j)
        if side:
            stadium.announce(f"foul_{LETTERS[-side]}", stadium.time)
        for mode in [Mode.FREE_KICK] if side else [Mode.DROP_BALL, Mode.PLAY_ON]:
            stadium.control(Control.CHANGE_MODE, 0, float(mode), float(side))

    def _playing(self, side: int, number: int) -> Client | None:
        client = self.stadium.client_at(side, number)
        return client if client and self.stadium.players["present"][client.index] else None

    def dispplayer(self, side: int, number: int, x: int, y: int, angle: int) -> None:
        if client := self._playing(side, number):
            self.place_player(client, complex(x, y) / _UNITS_A_METRE, angle, 0j)

    def dispdiscard(self, side: int, number: int) -> None:
        if client := self._playing(side, number):
            client.lost = True

    def dispcard(self, side: int, number: int, colour: str) -> None:
        if colour not in ("yellow", "red"):
            raise Refusal("illegal_command_form")
        if client := self._playing(side, number):
            self.stadium.control(
                Control.BOOK if colour == "yellow" else Control.SEND_OFF, client.index
            )
