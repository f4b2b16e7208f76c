"""The server's clock: cycles in real time or in synch mode, the kick-offs, and the end."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.params import CYCLES_PER_SECOND
from evoleven.agent.rules.pitch import LEFT, PLAYERS, RIGHT
from evoleven.arena.engine.shoot_out import penalties_scored
from evoleven.arena.serve.heads import SIGHT_TICKS
from evoleven.arena.serve.monitors import show_to_monitors
from evoleven.arena.serve.options import Options
from evoleven.arena.serve.peers import Client, Peer
from evoleven.arena.serve.recorder import Recorder
from evoleven.arena.serve.sockets import Sockets
from evoleven.arena.serve.stadium import Stadium
from evoleven.base.errors import EvolevenError

_CYCLE = 1.0 / CYCLES_PER_SECOND
# In synch mode, as on rcssserver. Times are in seconds.
_THINKING_STARTS = 0.06
_PATIENCE = 1.25
_MOST_MISSES_IN_A_ROW = 20
_PAUSE_BEFORE_THE_GAME = 0.05
_GATHERING = 0.0003  # for answers to pile up, as waking for each one is dear


class ServedGame(NamedTuple):
    """How a served game ended. A team that never came has no name."""

    left: str | None
    right: str | None
    left_goals: int
    right_goals: int
    log: Path | None
    shoot_out: tuple[int, int] | None = None  # the penalties that each side scored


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
        self._began = 0.0  # when this cycle was due to
        self._over = False

    def stop(self) -> None:
        """From another thread: `run` returns after the current cycle."""
        self._over = True

    def run(self) -> ServedGame:
        stadium, options = self._stadium, self._options
        with self._resources:
            self._tell(f"Listening on {options.host} port {options.port}. Seed: {stadium.seed}.")
            self._began = time.monotonic() - _CYCLE
            while not self._over:
                self._sockets.drop_departed()
                stadium.step()
                self._recorder.record()
                show_to_monitors(stadium)
                self._run_proceedings()
                stadium.send_senses()
                if options.synch_mode:
                    self._pass_synch_cycle()
                else:
                    self._pass_real_cycle()
        game, names = stadium.game, stadium.names
        score = int(game.left_goals), int(game.right_goals)
        log = self._recorder.path
        return ServedGame(names.get(LEFT), names.get(RIGHT), *score, log, penalties_scored(game))

    def _run_proceedings(self) -> None:
        mode = self._stadium.game.mode
        if mode != Mode.BEFORE_KICK_OFF:
            self._waited_for_kick_off = 0
        elif self._ready_to_kick_off():
            self._stadium.kick_off()
        if mode == Mode.TIME_OVER:
            self._waited_after_game += 1
            if self._waited_after_game >= self._options.game_over_wait:
                self.stop()

    def _ready_to_kick_off(self) -> bool:
        """With no monitor or trainer to press the button, a full pitch starts the game."""
        options, stadium = self._options, self._stadium
        if not options.auto_mode and (stadium.monitors or options.coach_w_referee):
            return False
        if len(stadium.connected) == PLAYERS or stadium.time > 0:
            self._waited_for_kick_off += 1
            return self._waited_for_kick_off >= options.kick_off_wait
        self._waited_for_players += 1
        return options.auto_mode and self._waited_for_players >= options.connect_wait

    def _sight_ticks(self) -> list[tuple[int, float]]:
        """This cycle's, if anyone sees by them."""
        stadium = self._stadium
        needed = (stadium.players["present"] > stadium.heads["synchronous"]).any()
        return list(enumerate(SIGHT_TICKS[stadium.steps % len(SIGHT_TICKS)])) if needed else []

    def _read_until(self, deadline: float) -> None:
        while (left := deadline - time.monotonic()) > 0.0:
            self._sockets.read(left)

    def _pass_real_cycle(self) -> None:
        # After a stall, cycles go on at their usual pace and do not race to catch up.
        self._began = max(self._began + _CYCLE, time.monotonic() - _CYCLE / 2)
        for tick, seconds in self._sight_ticks():
            self._read_until(self._began + seconds)
            self._stadium.send_sights(tick)
        self._read_until(self._began + _CYCLE)

    def _pass_synch_cycle(self) -> None:
        ticks = self._sight_ticks()
        for tick, seconds in ticks:
            if seconds <= _THINKING_STARTS:
                self._stadium.send_sights(tick)
        self._let_players_think()
        for tick, seconds in ticks:
            if seconds > _THINKING_STARTS:
                self._stadium.send_sights(tick)

    def _let_players_think(self) -> None:
        cycle = self._stadium.time
        if cycle == 0:
            time.sleep(_PAUSE_BEFORE_THE_GAME)
        coaches = self._stadium.coaches.values()
        thinking = [*self._stadium.connected, *(c for c in coaches if c.watching)]
        for client in thinking:
            client.done = False
            client.send_bytes(b"(think)\0")
        deadline = time.monotonic() + _PATIENCE
        while thinking and not self._over and (left := deadline - time.monotonic()) > 0.0:
            if thinking[-1].done or thinking[-1].lost:
                thinking.pop()
            else:
                time.sleep(_GATHERING)
                self._sockets.read(min(left, _CYCLE))
        while time.monotonic() < deadline and self._sockets.read(0.0):
            pass
        if not self._over:
            self._count_miss(cycle, [each for each in thinking if not (each.done or each.lost)])

    def _count_miss(self, cycle: int, silent: Sequence[Peer]) -> None:
        self._misses = self._misses + 1 if silent and cycle > 0 else 0
        if self._misses:
            self._tell(f"Someone missed a cycle at {cycle}")
            for client in silent:
                if isinstance(client, Client):
                    self._tell(f"No (done) from ({client.team} {client.number})")
        if self._misses > _MOST_MISSES_IN_A_ROW:
            raise EvolevenError(
                f"a player did not answer (think) with (done) for {self._misses} cycles in a row"
            )
