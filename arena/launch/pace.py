"""Finds out before the kick-off whether everyone can play in synch mode.

There a cycle lasts until all have answered `(think)` with `(done)`, or for 1.25 s. Neither server
reports that before the kick-off, so we join as a monitor and time the cycles that it is shown.
"""

import asyncio
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from evoleven.arena.launch.keeper import HOST

_SLOW_CYCLE = 1.2  # seconds
_SLOW_CYCLES_IN_A_ROW = 4  # more than a team needs to start up


class NeedsRealTime(Exception):
    """Someone never says `(done)`."""


class PaceWatch:
    def __init__(self, probe: socket.socket, port: int, on_change: Callable[[], None]) -> None:
        self._probe, self._on_change = probe, on_change
        self._shown_at, self._slow_cycles = time.monotonic(), 0
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(probe, self._read)
        probe.sendto(b"(dispinit version 4)\0", (HOST, port))

    @property
    def is_slow(self) -> bool:
        return self._slow_cycles >= _SLOW_CYCLES_IN_A_ROW

    def _read(self) -> None:
        with suppress(OSError):
            datagram, server = self._probe.recvfrom(64)
            if datagram.startswith(b"(show 0 "):
                before, self._shown_at = self._shown_at, time.monotonic()
                is_slow = self._shown_at - before > _SLOW_CYCLE
                self._slow_cycles = self._slow_cycles + 1 if is_slow else 0
                self._on_change()
            elif datagram.startswith(b"(show "):
                self._probe.sendto(b"(dispbye)\0", server)

    def stop(self) -> None:
        self._loop.remove_reader(self._probe)
