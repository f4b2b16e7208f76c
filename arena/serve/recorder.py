"""The served game's log, named as rcssserver names it, but never over another file."""

import re
import time
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from evoleven.agent.rules.modes import Mode
from evoleven.arena.logs.numerals import compile_numerals
from evoleven.arena.logs.writer import LogWriter
from evoleven.arena.parameters import NEWEST_VERSION
from evoleven.arena.serve.stadium import Stadium
from evoleven.base.errors import EvolevenError
from evoleven.base.paths import unused_path, user_path

# Many steps cost little more to write than one, so they are gathered for this long.
_WRITE_EVERY = 0.09  # seconds


class Recorder:
    def __init__(self, stadium: Stadium) -> None:
        self._stadium = stadium
        self._options = stadium.options.server
        self._started = time.strftime("%Y%m%d%H%M%S-")
        self._writer: LogWriter | None = None
        self._played = False
        self._games, self._view_angles = bytearray(), bytearray()
        self._written_at = time.monotonic()
        self.path: Path | None = None
        compile_numerals()  # before the clock runs; monitors need them too
        if self._options.game_logging:
            self._open(user_path(self._options.game_log_dir))

    def _open(self, folder: Path) -> None:
        options = self._options
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise EvolevenError(f"cannot keep logs in {folder}: {error.strerror}") from None
        stem = options.game_log_fixed_name if options.game_log_fixed else "incomplete"
        self.path = unused_path(folder / f"{stem}.rcg")
        self._writer = LogWriter(
            self.path, self._stadium.both_names, self._stadium.parameters(NEWEST_VERSION)
        )

    def record(self) -> None:
        if self._writer:
            self._games += self._stadium.game_bytes
            self._view_angles += self._stadium.heads["view_angle"].tobytes()
            if time.monotonic() - self._written_at > _WRITE_EVERY:
                self._write(self._writer)

    def _write(self, writer: LogWriter) -> None:
        games: Any = np.frombuffer(self._games, np.asarray(self._stadium.game).dtype)
        view_angles = np.frombuffer(self._view_angles)
        self._games, self._view_angles = bytearray(), bytearray()
        self._played |= bool((games["mode"] != Mode.BEFORE_KICK_OFF).any())
        writer.names = self._stadium.both_names
        writer.record_steps(games, repeat((), len(games)), view_angles)
        self._written_at = time.monotonic()

    def close(self) -> None:
        if not (self._writer and self.path):
            return
        with self._writer:
            if self._games:
                self._write(self._writer)
        if not self._played:
            self.path.unlink()
            self.path = None
        elif not self._options.game_log_fixed:
            self.path = self.path.rename(unused_path(self.path.with_name(f"{self._stem()}.rcg")))

    def _stem(self) -> str:
        options, game = self._options, self._stadium.game
        left, right = (re.sub(r"[^\w.+-]", "_", name) for name in self._stadium.both_names)
        result = f"{left}_{game.left_goals}-vs-{right}_{game.right_goals}"
        return self._started * options.game_log_dated + result
