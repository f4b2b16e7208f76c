"""Game logs: their statistics, and replay pages."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import overload

from evoleven.arena.logs import reader
from evoleven.arena.logs.arrays import Recording, recording_of
from evoleven.arena.logs.stats import LogStats, TeamStats, log_stats
from evoleven.arena.logs.totals import TeamTotals, Totals, add_up
from evoleven.base.errors import EvolevenError
from evoleven.base.paths import user_path

__all__ = [
    "LogStats",
    "Recording",
    "TeamStats",
    "TeamTotals",
    "Totals",
    "read_log",
    "replay",
    "stats",
]


def read_log(path: str | Path) -> Recording:
    """An .rcg log, plain or gzip, as arrays with a row for each cycle, and a list of events."""
    return recording_of(reader.read_log(user_path(path)))


@overload
def stats(log: str | Path) -> LogStats: ...  # type: ignore[overload-overlap]
@overload
def stats(log: Iterable[str | Path]) -> Totals: ...
def stats(log: str | Path | Iterable[str | Path]) -> LogStats | Totals:
    """The statistics of a log, as far as it goes. For a list, each team's totals too."""
    if isinstance(log, str | PathLike):
        return log_stats(reader.read_log(user_path(log)))
    if not (each := [stats(path) for path in getattr(log, "flat", log)]):
        raise EvolevenError("there is no log to read")
    return add_up(each)


def replay(log: str | Path, out: str | Path | None = None) -> Path:
    """Write a log as one HTML page that needs no network. By default it goes beside the log."""
    from evoleven.arena.replay.page import write_replay

    if out is None:
        out = str(log).removesuffix(".gz").removesuffix(".rcg") + ".html"
    page = user_path(out)
    write_replay(user_path(log), page)
    return page
