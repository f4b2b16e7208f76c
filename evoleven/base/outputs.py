"""Output that does no harm: to a user's files, or to their terminal."""

from collections.abc import Sequence
from pathlib import Path

from evoleven.base.errors import EvolevenError
from evoleven.base.files import write_atomically

MAKER = "Drawn by Evoleven"  # near the start of everything that is written through here


def printable(text: str) -> str:
    """Someone else's text, without the control characters that would steer a terminal."""
    return "".join(filter(str.isprintable, text))


def table_as_text(rows: Sequence[Sequence[object]]) -> str:
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def write_generated(path: Path, content: str | bytes) -> None:
    check_replaceable(path)
    write_atomically(path, content)


def check_replaceable(path: Path) -> None:
    """Only an empty file, or an earlier page or picture of ours, may be replaced."""
    if path.exists() and not _is_replaceable(path):
        raise EvolevenError(f"{path} exists and Evoleven did not draw it; choose another name")


def _is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(2048)
    return not start or MAKER.encode() in start
