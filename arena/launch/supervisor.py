"""Brings a server and two teams together, and watches the match until the server exits.

rcssserver plays on when a team is absent, loses a player or hangs, and then exits as if all were
well. So every wait here has a limit, and whatever goes wrong raises `Void`.
"""

import asyncio
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from evoleven.agent.client import TeamReport, play_team
from evoleven.agent.protocol.orders import wire_name
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.team.team import Team
from evoleven.arena.job import Contestant, OutsideTeam
from evoleven.arena.launch.keeper import HOST
from evoleven.arena.launch.pace import NeedsRealTime, PaceWatch
from evoleven.arena.launch.servers import COMMAND_LOG, LOG, ServerCommand
from evoleven.arena.launch.venue import SERVER, SOCKETS_A_TEAM, Ended, Refused, Venue, Void, tail
from evoleven.arena.logs.game_log import State
from evoleven.base.errors import EvolevenError
from evoleven.base.outputs import printable

SIDES = ("left", "right")

# In seconds.
SERVER_START_LIMIT = 300.0  # our own server may have to compile
JOIN_LIMIT = 30.0  # from one player to the next
KICK_OFF_LIMIT = 30.0
STALL_LIMIT = 15.0
_CHECK_INTERVAL = 0.5

# Each costs 1.25 s.
_MISSES_OF_A_HANG = 5
_COMMANDS_READ = 2**17  # bytes, which hold many more cycles than that

_JOINED = re.compile(r"A new \(v\d+\) player \((\S+) \d+\) connected")
_MISSED = re.compile(r"Someone missed a cycle at (\d+)")
_NO_ANSWER = re.compile(r"No \(done\) from \((\S+) (\d+)\)")  # only our own server says so
# A server's refusal, as our own server or the team prints it, and as rcssserver hints at it.
_REFUSAL = re.compile(r"\(error (\w+)\)")
_OF_A_GREETING = ("no_more_", "illegal_teamname", "illegal_command", "unsupported_client")
_FULL = "no_more_player_or_goalie_or_illegal_client_version"
_WARNINGS = {
    "Warning:Too many teams": "no_more_team",
    "Warning:Too many goalies": f"{_FULL} (a second goalie)",
    "Warning:Too many players": _FULL,
    "No SerializerPlayer": f"{_FULL} (its protocol version)",
}
_DONE = re.compile(r"^(\d+),\d+\tRecv (\S+)_(\d+): .*\(done\)", re.MULTILINE)
_SHOW = re.compile(r"^\(show (\d+) .*\n", re.MULTILINE)
# Bit 0 of a state says that the player is present, and 0x80000 that they were sent off.
_STATE = re.compile(r"\(\(([lr]) (\d+)\) \d+ (\w+)")
_ACCOUNTED_FOR = 0x80001


def _refusal_in(text: str) -> str:
    said = (reason for warning, reason in _WARNINGS.items() if warning in text)
    refusals = (reason for reason in _REFUSAL.findall(text) if reason.startswith(_OF_A_GREETING))
    return next(refusals, "") or next(said, "")


class Supervisor:
    def __init__(self, venue: Venue, left: Contestant, right: Contestant, last_cycle: int) -> None:
        self.venue = venue
        self.teams = dict(zip(SIDES, (left, right), strict=True))
        self.last_cycle = last_cycle
        self.missed_cycles = 0
        self._ours: dict[str, asyncio.Task[TeamReport]] = {}
        self._joined: Counter[str] = Counter()  # by name, the left team first
        self._ended: dict[str, int] = {}
        self._server_said = self._refusal = ""
        self._pace: PaceWatch | None = None
        self._misses_in_a_row: list[int] = []
        self._said_silent: dict[tuple[str, int], int] = {}  # by team and number, at which miss
        self._changed = asyncio.Event()

    async def run(self, server: ServerCommand, watch_pace: bool) -> dict[str, TeamReport]:
        """Play the match, and return our own teams' reports by side.

        With `watch_pace`, raises NeedsRealTime if a team cannot play in synch mode.
        """
        self._listening = asyncio.create_task(self._listen())
        self._listening.add_done_callback(lambda _: self._changed.set())
        try:
            self.venue.start_server(*server)
            await self._wait_for_server()
            if watch_pace:
                self._pace = PaceWatch(self.venue.sockets[-1], self.venue.port, self._changed.set)
            # The first team to be heard gets the left side.
            for side in SIDES:
                self._start(side)
                await self._wait_for_players(side, 1)
            for side in SIDES:
                await self._wait_for_players(side, TEAM_SIZE)
            await self._watch_play()
            return await self._reports()
        finally:
            if self._pace:
                self._pace.stop()
            tasks = [self._listening, *self._ours.values()]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _listen(self) -> None:
        async for event in self.venue.events():
            if isinstance(event, Ended):
                self._ended[event.name] = event.status
            elif joined := _JOINED.match(event):
                self._joined[joined[1]] += 1
            elif missed := _MISSED.match(event):
                self._note_miss(int(missed[1]))
            elif silent := _NO_ANSWER.match(event):
                self._said_silent[silent[1], int(silent[2])] = self.missed_cycles
            elif refusal := _refusal_in(event):
                self._refusal = refusal
            elif event and (not self._server_said or "rror" in event):
                self._server_said = printable(event[:200])
            self._changed.set()

    def _note_miss(self, cycle: int) -> None:
        self.missed_cycles += 1
        if self._misses_in_a_row and cycle > self._misses_in_a_row[-1] + 1:
            self._misses_in_a_row.clear()
        self._misses_in_a_row.append(cycle)

    def _who_is_silent(self) -> str:
        lately = {who for who, miss in self._said_silent.items() if miss >= self.missed_cycles - 1}
        silent = lately or self._silent_in_command_log()
        culprits = []
        for side, team in zip(SIDES, self._joined, strict=False):
            if numbers := [str(number) for name, number in sorted(silent) if name == team]:
                who = "player" + "s" * (len(numbers) > 1) + " " + ", ".join(numbers)
                culprits.append(f"{who} of {printable(team)} (the {side} team)")
        return " and ".join(culprits) or "a player or coach"

    def _silent_in_command_log(self) -> set[tuple[str, int]]:
        """Those still on the pitch who have not said `(done)` since the first missed cycle."""
        commands = tail(self.venue.folder / COMMAND_LOG, _COMMANDS_READ)
        answered = {
            (team, int(number))
            for cycle, team, number in _DONE.findall(commands)
            if int(cycle) > self._misses_in_a_row[0]
        }
        names = dict(zip("lr", self._joined, strict=False))
        shows = [show[0] for show in _SHOW.finditer(tail(self.venue.folder / LOG))]
        playing = {
            (names[side], int(number))
            for side, number, state in _STATE.findall(shows[-1] if shows else "")
            if int(state, 16) & State.STAND
        }
        return playing - answered if answered else set()

    async def _until(self, condition: Callable[[], bool], seconds: float) -> bool:
        """Whether `condition` came true in time."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self._raise_faults()
                    self._changed.clear()
                    await self._changed.wait()
        return condition()

    def _raise_faults(self) -> None:
        if SERVER in self._ended:
            raise self._server_fault()
        if self._listening.done() or not self.venue.is_kept():
            raise Void("the process that watches the match's programs was ended")
        if self._pace and self._pace.is_slow:
            raise NeedsRealTime
        if len(self._misses_in_a_row) >= _MISSES_OF_A_HANG:
            raise Void(
                f"{self._who_is_silent()} stopped answering at cycle {self._misses_in_a_row[0]}"
            )
        for side, task in self._ours.items():
            if task.done() and (error := task.exception()):
                if isinstance(error, EvolevenError):
                    raise Void(f"the {side} team: {error}")
                raise error

    def _server_fault(self) -> Void:
        status = self._ended[SERVER]
        if status < 0:
            return Void(f"the server was ended by signal {-status}")
        said = f": {self._server_said}" if status and self._server_said else ""
        return Void(f"the server exited early with status {status}{said}")

    async def _wait_for_server(self) -> None:
        """Outside teams may ask only once, so none starts before the server answers."""
        probe = self.venue.sockets[-1]
        probe.setblocking(False)
        deadline = time.monotonic() + SERVER_START_LIMIT
        while time.monotonic() < deadline:
            probe.sendto(b"hello\0", (HOST, self.venue.port))
            await self._until(lambda: False, 0.05)
            with suppress(BlockingIOError):
                probe.recv(100)
                return
        raise Void(f"the server did not answer within {SERVER_START_LIMIT:g} s")

    def _start(self, side: str) -> None:
        team = self.teams[side]
        if isinstance(team, OutsideTeam):
            self.venue.start_team(side, team.command)
            return
        first = SIDES.index(side) * SOCKETS_A_TEAM
        sockets = self.venue.sockets[first : first + SOCKETS_A_TEAM]
        name = self._name(team, side)
        task = asyncio.create_task(
            play_team(team, HOST, self.venue.port, name=name, sockets=sockets)
        )
        task.add_done_callback(lambda _: self._changed.set())
        self._ours[side] = task

    def _name(self, team: Team, side: str) -> str:
        """One that the other team cannot have: the server tells teams apart by name alone."""
        name = wire_name(team.name)
        unknown_rival = side == "left" and isinstance(self.teams["right"], OutsideTeam)
        return f"{name[:13]}-{side[0]}" if unknown_rival or name in self._joined else name

    def _players(self, side: str) -> int:
        return dict(zip(SIDES, self._joined.values(), strict=False)).get(side, 0)

    async def _wait_for_players(self, side: str, count: int) -> None:
        while self._players(side) < count:
            arrived = await self._next_player(side)
            if not arrived:
                raise self._absence(side)

    async def _next_player(self, side: str) -> bool:
        before, deadline = self._players(side), time.monotonic() + JOIN_LIMIT
        while not await self._until(lambda: self._players(side) > before, _CHECK_INTERVAL):
            self._raise_refusal(side)
            if side in self._ended or time.monotonic() > deadline:
                return False
        return True

    def _raise_refusal(self, side: str) -> None:
        """The server does not say whom it refused. A full team's twelfth player does no harm."""
        other = SIDES[side == "left"]
        may_clash = side == "right" and not self._players(side) and not self._ours
        may_be_twelfth = self._players(other) == TEAM_SIZE and self._refusal == _FULL
        overheard = "" if may_be_twelfth and not may_clash else self._refusal
        if reason := overheard or self._own_account(side):
            hint = (
                "; two outside teams need different names" if may_clash and reason == _FULL else ""
            )
            if isinstance(team := self.teams[side], OutsideTeam):
                hint += f". Its command is: {printable(team.command)}"
            raise Refused(f"the server refused the {side} team: {reason}{hint}")

    def _own_account(self, side: str) -> str:
        """What the team printed. With players on the pitch, a malformed command is no refusal."""
        reason = _refusal_in(tail(self.venue.folder / side))
        return "" if reason.startswith("illegal_command") and self._players(side) else reason

    def _absence(self, side: str) -> Void:
        reason = f"only {self._players(side)} of the {side} team's {TEAM_SIZE} players connected"
        if side in self._ended:
            reason += f" before its command exited with status {self._ended[side]}"
        else:
            reason += f", and no other came in {JOIN_LIMIT:g} s"
        if said := self.venue.last_words(side):
            reason += f"; it last printed: {said}"
        if side == "right" and not self._players(side) and not self._ours:
            reason += "; two outside teams need different names"
        return Void(reason)

    async def _watch_play(self) -> None:
        last_show, limit, since = "", KICK_OFF_LIMIT, time.monotonic()
        while not await self._until(lambda: SERVER in self._ended, _CHECK_INTERVAL):
            shows = list(_SHOW.finditer(tail(self.venue.folder / LOG)))
            if shows and shows[-1][0] != last_show:
                last_show, limit, since = shows[-1][0], STALL_LIMIT, time.monotonic()
                self._check_presence(int(shows[-1][1]), last_show)
            elif time.monotonic() - since > limit:
                raise Void(
                    f"the game stood still for {limit:g} s"
                    if last_show
                    else f"no kick-off within {limit:g} s"
                )
        if self._ended[SERVER] != 0:
            raise self._server_fault()

    def _check_presence(self, cycle: int, show: str) -> None:
        """Spares the rest of a spoilt game. The whole log is checked afterwards."""
        for side, number, state in _STATE.findall(show):
            if cycle < self.last_cycle and not int(state, 16) & _ACCOUNTED_FOR:
                name = "left" if side == "l" else "right"
                raise Void(f"{name} player {number} was missing at cycle {cycle}")

    async def _reports(self) -> dict[str, TeamReport]:
        """The last datagrams were sent before the server exited, so the wait is short."""
        if self._ours:
            await asyncio.wait(self._ours.values(), timeout=2)
        finished = {side: task for side, task in self._ours.items() if task.done()}
        if len(finished) < len(self._ours):
            raise self._server_fault()
        return {side: task.result() for side, task in finished.items()}
