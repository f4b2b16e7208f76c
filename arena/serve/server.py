"""The server's clock: cycles in real time or in synch mode, the kick-offs, and the end."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.params import CYCLES_PER_SECOND
from evoleven.agent.rules.pitch import LEFT, PLAYERS, RIGHT, TEAM_SIZE
from evoleven.arena.serve.client import Client
from evoleven.arena.serve.options import Options
from evoleven.arena.serve.recorder import Recorder
from evoleven.arena.serve.sockets import Sockets
from evoleven.arena.serve.stadium import Stadium
from evoleven.base.errors import EvolevenError

# In synch mode, as on rcssserver. Times are in seconds.
_PATIENCE = 1.25
_MOST_MISSES_IN_A_ROW = 20
_PAUSE_BEFORE_THE_GAME = 0.05


class ServedGame(NamedTuple):
    """How a served game ended. A team that never came has no name."""

    left: str | None
    right: str | None
    left_goals: int
    right_goals: int
    log: Path | None


class Server:
    """Binds its port at once, and plays one game in `run`."""

    def __init__(self, options: Options, tell: Callable[[str], None]) -> None:
        self._options = options.server
        self._tell = tell
        self._stadium = Stadium(options)
        with ExitStack() as stack:
            self._sockets = stack.enter_context(closing(Sockets(self._stadium, tell)))
            self._recorder = stack.enter_context(closing(Recorder(self._stadium)))
            self._resources = stack.pop_all()
        self._waited_for_players = self._waited_for_kick_off = self._waited_after_game = 0
        self._misses = 0
        self._next_step = 0.0
        self._over = False

    def stop(self) -> None:
        """From another thread: `run` returns after the current cycle."""
        self._over = True

    def run(self) -> ServedGame:
        stadium, options = self._stadium, self._options
        with self._resources:
            self._tell(f"Listening on {options.host} port {options.port}. Seed: {stadium.seed}.")
            self._next_step = time.monotonic()
            while not self._over:
                self._sockets.drop_departed()
                stadium.step()
                self._recorder.record()
                self._run_proceedings()
                stadium.send_senses()
                if options.synch_mode:
                    self._let_players_think()
                else:
                    self._wait_for_clock()
        game, names = stadium.game, stadium.names
        score = int(game.left_goals), int(game.right_goals)
        return ServedGame(names.get(LEFT), names.get(RIGHT), *score, self._recorder.path)

    def _run_proceedings(self) -> None:
        mode = self._stadium.game.mode
        if mode == Mode.BEFORE_KICK_OFF and self._ready_to_kick_off():
            self._waited_for_kick_off = 0
            self._stadium.kick_off()
        elif mode == Mode.TIME_OVER:
            self._waited_after_game += 1
            if self._waited_after_game >= self._options.game_over_wait:
                self.stop()

    def _ready_to_kick_off(self) -> bool:
        """There is no monitor to press the button, so a full pitch starts the game in any mode."""
        options = self._options
        if len(self._stadium.connected) == PLAYERS or self._stadium.game.time > 0:
            self._waited_for_kick_off += 1
            return self._waited_for_kick_off >= options.kick_off_wait
        self._waited_for_players += 1
        return options.auto_mode and self._waited_for_players >= options.connect_wait

    def _read_until(self, deadline: float) -> None:
        while (left := deadline - time.monotonic()) > 0.0:
            self._sockets.read(left)

    def _wait_for_clock(self) -> None:
        # After a stall, cycles go on at their usual pace and do not race to catch up.
        cycle = 1.0 / CYCLES_PER_SECOND
        self._next_step = max(self._next_step + cycle, time.monotonic() + cycle / 2)
        self._read_until(self._next_step)

    def _let_players_think(self) -> None:
        cycle = self._stadium.moment.time
        if cycle == 0:
            time.sleep(_PAUSE_BEFORE_THE_GAME)
        thinking = self._stadium.connected
        for client in thinking:
            client.done = False
            client.send(b"(think)")
        deadline = time.monotonic() + _PATIENCE
        while thinking and (left := deadline - time.monotonic()) > 0.0:
            if thinking[-1].done or thinking[-1].lost:
                thinking.pop()
            else:
                self._sockets.read(left)
        while time.monotonic() < deadline and self._sockets.read(0.0):
            pass
        self._count_miss(cycle, [client for client in thinking if not (client.done or client.lost)])

    def _count_miss(self, cycle: int, silent: list[Client]) -> None:
        self._misses = self._misses + 1 if silent and cycle > 0 else 0
        if self._misses:
            for client in silent:
                self._tell(f"No (done) from ({client.team} {client.index % TEAM_SIZE + 1})")
            self._tell(f"Someone missed a cycle at {cycle}")
        if self._misses > _MOST_MISSES_IN_A_ROW:
            raise EvolevenError(
                f"a player did not answer (think) with (done) for {self._misses} cycles in a row"
            )
