"""Game logs: their statistics, and replay pages."""

from pathlib import Path

from arena.logs.reader import read_log
from arena.logs.stats import LogStats, TeamStats, log_stats

__all__ = ["LogStats", "TeamStats", "replay", "stats"]


def stats(log: str | Path) -> LogStats:
    """The statistics of an .rcg log, plain or gzip, as far as it goes."""
    return log_stats(read_log(Path(log).expanduser()))


def replay(log: str | Path, out: str | Path | None = None) -> Path:
    """Write a log as one HTML page that needs no network. By default it goes beside the log."""
    from arena.replay.page import write_replay

    if out is None:
        out = str(log).removesuffix(".gz").removesuffix(".rcg") + ".html"
    page = Path(out).expanduser()
    write_replay(Path(log).expanduser(), page)
    return page
