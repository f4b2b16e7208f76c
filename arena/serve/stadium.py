"""The served game: who is in it, its cycle, and what everyone is told."""

import secrets
from typing import Any

import numpy as np

from evoleven.agent.rules.modes import Mode, mode_name
from evoleven.agent.rules.params import ServerParams
from evoleven.agent.rules.pitch import LEFT, PLAYERS, RIGHT, TEAM_SIZE
from evoleven.arena.engine.squad import draw_kind
from evoleven.arena.engine.state import GameState
from evoleven.arena.parameters import parameter_messages
from evoleven.arena.serve import messages
from evoleven.arena.serve.client import LETTERS, Client
from evoleven.arena.serve.controls import Control, apply
from evoleven.arena.serve.grammar import Init, Reconnect, Refusal
from evoleven.arena.serve.messages import Body, FullState, Moment
from evoleven.arena.serve.options import Options
from evoleven.arena.serve.sights import dress, new_scenery, write_sights
from evoleven.arena.serve.text import Text
from evoleven.arena.serve.voices import Voices
from evoleven.base.records import new_array

VERSIONS = (18, 19)
SENT_OFF = 2  # cards
_STREAMS_A_CYCLE = 512  # one for each control of each player


class Stadium:
    def __init__(self, options: Options) -> None:
        self.options = options
        seed = options.server.random_seed
        self.seed = secrets.randbits(31) if seed < 0 else seed
        self._games = new_array(GameState, 1)
        self.game: GameState = self._games[0]
        self._sceneries = new_scenery()
        self.scenery = self._sceneries[0]
        self._texts = new_array(Text, PLAYERS)
        self._bodies = messages.body_fields(self.game)
        self.places, self.cards = self._bodies["pos"], self._bodies["cards"]
        self.voices = Voices(self.seed)
        self.names: dict[int, str] = {}
        self.clients: dict[int, Client] = {}
        self.cycles_played = 0
        self._calls_told = 0
        self._set_up()
        self.moment = self.now()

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
        # Port 0 keeps a coach from knocking at the usual one, which may be another server's.
        self._settings = {
            "olcoach_port": 0,
            **server,
            **player.model_dump(),
            "random_seed": type_seed,
        }
        self._parameters = {version: self.parameters(version) for version in VERSIONS}
        # Compiling must not wait for the first player.
        write_sights(self._games, self._sceneries, self._texts)

    def parameters(self, version: int) -> list[str]:
        return parameter_messages(self.game.server, self.game.kinds, self._settings, version)

    def now(self) -> Moment:
        bodies = list(map(Body._make, self._bodies.tolist()))
        return Moment(int(self.game.time), int(self.game.steps), bodies)

    @property
    def connected(self) -> list[Client]:
        return [client for client in self.clients.values() if client.link]

    def control(
        self, control: Control, index: int = 0, first: float = 0.0, second: float = 0.0
    ) -> int:
        """Act on the engine, and pass on at once whatever the referee calls."""
        code = control.value
        stream = self.cycles_played * _STREAMS_A_CYCLE + code * PLAYERS + index
        reply, calls = apply(self._games, self.seed, stream, code, index, first, second)
        for number in range(self._calls_told, calls):
            self.broadcast(messages.call_text(self.game.calls[number]))
        self._calls_told = calls
        return reply

    def broadcast(self, message: str) -> None:
        for client in self.clients.values():
            client.send(message)

    def seat(self, request: Init | Reconnect) -> Client:
        """The player that a stranger may be, or else a Refusal."""
        return self._new_player(request) if isinstance(request, Init) else self._old_player(request)

    def _new_player(self, init: Init) -> Client:
        if 1 <= init.version < min(VERSIONS):
            raise Refusal("unsupported_client_version_use_18_or_19")
        for side in (LEFT, RIGHT):
            if self.names.setdefault(side, init.team) == init.team:
                break
        else:
            raise Refusal("no_more_team")
        mates = [client for client in self.clients.values() if client.side == side]
        second_goalie = init.goalie and any(mate.goalie for mate in mates)
        if len(mates) == TEAM_SIZE or second_goalie or init.version not in VERSIONS:
            raise Refusal("no_more_player_or_goalie_or_illegal_client_version")
        return Client(len(mates) + (0 if side == LEFT else TEAM_SIZE), *init)

    def _old_player(self, request: Reconnect) -> Client:
        if self.game.mode == Mode.PLAY_ON:
            raise Refusal("cannot_reconnect_while_playon")
        for client in self.clients.values():
            if (client.team, client.number) == request:
                if self.cards[client.index] >= SENT_OFF:
                    raise Refusal("red_carded_player")
                return client
        raise Refusal("no_such_team_or_player")

    def welcome(self, client: Client) -> None:
        is_new = client.index not in self.clients
        self.clients = dict(sorted({**self.clients, client.index: client}.items()))
        self.control(Control.JOIN, client.index, float(client.goalie))
        dress(self.scenery, client.index, client.team, client.goalie)
        side, mode = LETTERS[client.side], mode_name(self.game.mode, self.game.mode_side)
        client.send(
            f"(init {side} {client.number} {mode})" if is_new else f"(reconnect {side} {mode})"
        )
        for message in self._parameters[client.version]:
            client.send(message)
        self._tell_types([client])
        if is_new:
            client.send("(ok synch_see)")

    def _tell_types(self, listeners: list[Client]) -> None:
        for client in self.clients.values():
            if kind := self.game.players[client.index].kind_id:
                for listener in listeners:
                    known = f" {kind}" if listener.side == client.side else ""
                    listener.send(f"(change_player_type {client.number}{known})")

    def kick_off(self) -> None:
        if self.game.time == 0 and not self.options.player.allow_mult_default_type:
            self.control(Control.ASSIGN_KINDS)
            self._tell_types(self.connected)
        self.control(Control.KICK_OFF)

    def step(self) -> None:
        self.control(Control.STEP)
        self.cycles_played += self.game.time > 0

    def send_senses(self) -> None:
        """In rcssserver's order: body, full state, voices, sight."""
        self.moment = self.now()
        listeners, server = self.connected, self.options.server
        full_sides = {LEFT: server.fullstate_l, RIGHT: server.fullstate_r}
        state = FullState(self.game, self.moment, listeners) if any(full_sides.values()) else None
        for client in listeners:
            client.send(messages.sense_body(client, self.moment))
            if state and full_sides[client.side]:
                client.send(state.text(client))
        self.voices.deliver(listeners, self.moment)
        write_sights(self._games, self._sceneries, self._texts)
        lengths, letters = self._texts["length"].tolist(), self._texts["letters"]
        for client in listeners:
            if (length := lengths[client.index]) >= 0:
                objects = letters[client.index, :length].tobytes()
                client.send(b"(see %d%b)" % (self.moment.time, objects))
        self.control(Control.FORGET_EVENTS)
