"""Game logs: their statistics, and replay pages."""

from pathlib import Path

from evoleven.arena.logs.reader import read_log
from evoleven.arena.logs.stats import LogStats, TeamStats, log_stats
from evoleven.base.paths import user_path

__all__ = ["LogStats", "TeamStats", "replay", "stats"]


def stats(log: str | Path) -> LogStats:
    """The statistics of an .rcg log, plain or gzip, as far as it goes."""
    return log_stats(read_log(user_path(log)))


def replay(log: str | Path, out: str | Path | None = None) -> Path:
    """Write a log as one HTML page that needs no network. By default it goes beside the log."""
    from evoleven.arena.replay.page import write_replay

    if out is None:
        out = str(log).removesuffix(".gz").removesuffix(".rcg") + ".html"
    page = user_path(out)
    write_replay(user_path(log), page)
    return page
