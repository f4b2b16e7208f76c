"""The served game: who is in it, its cycle, and what everyone is told."""

import secrets
from typing import Any

import numpy as np

from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.params import ServerParams
from evoleven.agent.rules.pitch import LEFT, NOBODY, PLAYERS, RIGHT, TEAM_SIZE
from evoleven.arena.engine.actions import Leg
from evoleven.arena.engine.squad import draw_kind
from evoleven.arena.engine.state import GameState
from evoleven.arena.parameters import parameter_messages
from evoleven.arena.serve.bodies import write_bodies
from evoleven.arena.serve.controls import Control, apply, stride
from evoleven.arena.serve.messages import Overview, call_name
from evoleven.arena.serve.options import Options
from evoleven.arena.serve.peers import Client, Coach, Peer
from evoleven.arena.serve.sights import new_scenery, write_sights
from evoleven.arena.serve.text import Text
from evoleven.arena.serve.voices import Voices
from evoleven.base.records import new_array

_STREAMS_A_CYCLE = len(Control) * PLAYERS
_RESTING = Leg(0.0, 0.0)


class Stadium:
    def __init__(self, options: Options) -> None:
        self.options = options
        seed = options.server.random_seed
        self.seed = secrets.randbits(31) if seed < 0 else seed
        self._games = new_array(GameState, 1)
        self.game: GameState = self._games[0]
        self.game_bytes = self._games.view(np.uint8).data
        self.players: Any = self._games["players"][0]  # a plain array, which is quicker to read
        self._sceneries = new_scenery()
        self.scenery = self._sceneries[0]
        self.heads: Any = self._sceneries["heads"][0]
        self._texts = new_array(Text, PLAYERS)
        self._letters = [memoryview(letters) for letters in self._texts["letters"]]
        self.voices = Voices(self.seed, self.players["pos"], self.heads["body"])
        self.time = self.steps = 0  # as in the game
        self.counts = self.players["counts"].copy()  # as the last step left them
        self.names: dict[int, str] = {}
        self.clients: dict[int, Client] = {}
        self.coaches: dict[int, Coach] = {}  # by side
        self.monitors: list[Peer] = []
        self.chosen_types = 0  # a bit for each player whom a coach has given one
        self.types_taken_off: dict[int, list[int]] = {LEFT: [], RIGHT: []}  # after the kick-off
        self.outboxes: dict[int, Any] = {}  # each side's Outbox, once it has had a coach
        self.play_began = 0  # the time of the last call of play_on
        self.settings: dict[str, object] = {}  # that clients are told, beyond the engine's
        self._parameters: dict[int, list[str]] = {}
        self._cycles_played = 0
        self._set_up()

    def _set_up(self) -> None:
        server, player = self.options.server.model_dump(exclude_none=True), self.options.player
        for name in server.keys() & ServerParams.__annotations__:
            setattr(self.game.server, name, server[name])
        self.control(Control.SET_UP)
        type_seed = self.seed % 2**31 if player.random_seed < 0 else player.random_seed
        twister = np.random.RandomState(type_seed)

        def draw(_: Any, low: float, high: float) -> float:
            """As C++ draws it, so that a seed gives the very types that rcssserver's gives."""
            lower, upper = map(int, twister.randint(2**32, size=2, dtype=np.uint32))
            return low + (high - low) * ((upper << 32 | lower) / 2**64)

        for kind in list(self.game.kinds)[1:]:
            draw_kind(self.game, kind, draw, player.kick_rand_delta_factor)
        self.settings = {**server, **player.model_dump(), "random_seed": type_seed}
        # Compiling must not wait for the first player.
        stride(new_array(GameState, 1), 0, 0, 0, _RESTING, _RESTING, False)
        self.send_senses()

    def parameters(self, version: int) -> list[str]:
        if version not in self._parameters:
            game = self.game
            self._parameters[version] = parameter_messages(
                game.server, game.kinds, self.settings, version
            )
        return self._parameters[version]

    @property
    def connected(self) -> list[Client]:
        return [client for client in self.clients.values() if client.link]

    @property
    def both_names(self) -> list[str]:
        return [self.names.get(side, "null") for side in (LEFT, RIGHT)]

    def side_of(self, team: str) -> int:
        return next((side for side, name in self.names.items() if name == team), NOBODY)

    def client_at(self, side: int, number: int) -> Client | None:
        if side in (LEFT, RIGHT) and 1 <= number <= TEAM_SIZE:
            return self.clients.get(number - 1 + TEAM_SIZE * (side == RIGHT))
        return None

    def _stream(self, control: int, index: int) -> int:
        return self._cycles_played * _STREAMS_A_CYCLE + control * PLAYERS + index

    def control(
        self, control: Control, index: int = 0, first: float = 0.0, second: float = 0.0
    ) -> int:
        """Act on the engine, and pass on at once whatever the referee calls."""
        code = int(control)
        stream = self._stream(code, index)
        reply, calls = apply(self._games, self.seed, stream, code, index, first, second)
        for number in range(calls):
            call = self.game.calls[number]
            if call.what == Mode.PLAY_ON:
                self.play_began = int(call.time)
            self.announce(call_name(call), call.time)
        return reply

    def announce(self, call: str, time: int) -> None:
        for client in self.clients.values():
            client.send(f"(hear {time} referee {call})")
        for side, coach in self.coaches.items():
            if coach.listening:
                coach.send(
                    f"(hear {time} referee {call})" if side else f"(hear referee {time} {call})"
                )

    def tell_type(self, client: Client, listeners: list[Client | Coach] | None = None) -> None:
        """Rivals learn only that the player has changed."""
        kind = self.players["kind_id"][client.index]
        for listener in listeners or [*self.clients.values(), *self.coaches.values()]:
            if listener.side:
                known = f" {kind}" if listener.side == client.side else ""
                listener.send(f"(change_player_type {client.number}{known})")

    def brief(self, newcomer: Client | Coach) -> None:
        for message in self.parameters(newcomer.version):
            newcomer.send(message)
        for client in self.clients.values():
            if self.players["kind_id"][client.index]:
                self.tell_type(client, [newcomer])

    def substitute(self, client: Client, kind: int) -> None:
        if self.time > 0:
            self.types_taken_off[client.side].append(self.players["kind_id"][client.index])
        self.control(Control.GIVE_KIND, client.index, float(kind))
        self.players["cards"][client.index] = 0
        self.chosen_types |= 1 << client.index
        self.tell_type(client)

    def kick_off(self) -> None:
        if self.game.mode != Mode.BEFORE_KICK_OFF:
            return
        if self.time == 0 and not self.options.player.allow_mult_default_type:
            before = self.players["kind_id"].copy()
            self.control(Control.ASSIGN_KINDS, 0, float(self.chosen_types))
            for client in self.clients.values():
                if self.players["kind_id"][client.index] != before[client.index]:
                    self.tell_type(client)
        self.control(Control.KICK_OFF)

    def step(self) -> None:
        for outbox in self.outboxes.values():
            outbox.pass_on()
        for client in self.clients.values():
            if legs := client.legs:
                stream = self._stream(Control.FINISH_LEG_DASH, client.index)
                left, right = legs.get("l", _RESTING), legs.get("r", _RESTING)
                stride(self._games, self.seed, stream, client.index, left, right, "l" in legs)
                legs.clear()
        self.control(Control.STEP)
        self.time, self.steps = int(self.game.time), self.steps + 1
        self._cycles_played += self.time > 0
        self.counts = self.players["counts"].copy()
        self.show_turns()

    def show_turns(self, who: int | slice = slice(None)) -> None:
        for name in ("body", "neck", "face"):
            self.heads[name][who] = self.players[name][who]

    def overview(self) -> Overview:
        return Overview(self.game, self.connected)

    def send_bodies(self, listeners: list[Client]) -> None:
        write_bodies(self._games, self.heads, self._texts)
        self._send_texts(listeners)

    def send_sights(self, tick: int | None = None) -> None:
        """Those of a `tick` of the old clock, or else the synchronous ones."""
        self.control(Control.LOOK, 0 if tick is None else tick + 1)
        write_sights(self._games, self._sceneries, self._texts, tick is None)
        self._send_texts(self.connected)

    def _send_texts(self, listeners: list[Client]) -> None:
        lengths, letters = self._texts["length"].tolist(), self._letters
        for client in listeners:
            if length := lengths[client.index]:
                client.send_bytes(letters[client.index][:length])

    def send_senses(self) -> None:
        """In rcssserver's order: body, full state, voices, sight, and the coaches' view."""
        listeners, server = self.connected, self.options.server
        self.send_bodies(listeners)
        if server.fullstate_l or server.fullstate_r:
            overview = self.overview()
            for client in listeners:
                if server.fullstate_l if client.side == LEFT else server.fullstate_r:
                    client.send(overview.full_state(client))
        self.voices.deliver(listeners, self.time)
        self.send_sights()
        if watchers := [coach for coach in self.coaches.values() if coach.watching]:
            overview = self.overview()
            for coach in watchers:
                coach.send(f"(see_global {overview.from_above(coach.version)})")
        self.control(Control.FORGET_EVENTS)
