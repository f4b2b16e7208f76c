"""Progress on standard error: a bar on a terminal, and an occasional line anywhere else."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

LINE_SECONDS = 5.0

Update = Callable[[float, str], None]


@contextmanager
def show_progress(enabled: bool = True) -> Iterator[Update]:
    """Gives a function to call with the fraction done and a few words on the present state."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    if not enabled:
        yield lambda fraction, text: None
    elif console.is_terminal:
        words = TextColumn("{task.description}", markup=False)
        columns = (BarColumn(20), TaskProgressColumn(), TimeElapsedColumn(), words)
        with Progress(*columns, console=console, refresh_per_second=2) as bar:
            task = bar.add_task("starting", total=1)
            yield lambda fraction, text: bar.update(task, completed=fraction, description=text)
    else:
        due = 0.0

        def print_line(fraction: float, text: str) -> None:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + LINE_SECONDS
                console.print(f"{fraction:4.0%}  {text}")

        yield print_line
