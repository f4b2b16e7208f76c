"""CSV files that grow by rows, and that people open and save again in a spreadsheet.

A checkpoint keeps a `Mark`: how many rows a journal had, and their checksum in the form in which
we write them. So a file reads the same whatever its line ends, quotes and separator have become,
and one whose rows were changed is refused. Rows after the mark were written by a run that was
killed before its checkpoint, and are dropped.
"""

import csv
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from pydantic import BaseModel

from evoleven.base.errors import EvolevenError
from evoleven.base.files import as_bytes, write_atomically

Row = Mapping[str, Any]

_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_DECIMAL_COMMA = re.compile(r"^(-?\d+),(\d+)$")
_NEEDLESS_ZERO = re.compile(rb"\.0(?=[,\n])")  # which spreadsheets drop


class Mark(BaseModel, frozen=True):
    rows: int = 0  # with the header
    checksum: int = 0

    def after(self, rows: int, content: bytes) -> "Mark":
        checksum = crc32(_NEEDLESS_ZERO.sub(b"", content), self.checksum)
        return Mark(rows=self.rows + rows, checksum=checksum)


class _Found(NamedTuple):
    marked: list[list[str]]
    later: list[list[str]]


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    """Rows as CSV in which no text can pass for a spreadsheet formula."""

    def inert(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return "'" * value.startswith(_FORMULA) + value.replace("\r", " ")

    return _joined(map(inert, row) for row in rows)


def _joined(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def append(path: Path, mark: Mark, rows: Sequence[Row]) -> Mark:
    """Add rows to a journal that ends at `mark`."""
    table = [list(rows[0])] * (not mark.rows) + [list(row.values()) for row in rows]
    content = as_bytes(csv_text(table))
    try:
        with path.open("ab" if mark.rows else "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise EvolevenError(f"cannot write {path}: {error.strerror}") from None
    return mark.after(len(table), content)


def read(path: Path, mark: Mark | int) -> list[dict[str, str]]:
    header, *rows = _find(path, mark).marked
    return [dict(zip(header, row, strict=False)) for row in rows]


def restore(path: Path, mark: Mark | int) -> Mark:
    """Put a journal back as it was written up to `mark`, ready to grow."""
    if not path.exists():
        print(f"{path} is gone, so it starts again from here.", file=sys.stderr)
        return Mark()
    marked, later = _find(path, mark)
    if any(row[0].isdecimal() != marked[-1][0].isdecimal() for row in later):
        raise _changed(path)  # a row of totals, say, which is not ours to drop
    content = as_bytes(_joined(marked))
    if content != path.read_bytes():
        write_atomically(path, content)
    return Mark().after(len(marked), content)


def _find(path: Path, mark: Mark | int) -> _Found:
    """Format 1 marked a journal by its size in bytes alone."""
    for rows in _readings(path):
        if isinstance(mark, Mark):
            marked = rows[: mark.rows]
            if Mark().after(len(marked), as_bytes(_joined(marked))) == mark:
                return _Found(marked, rows[mark.rows :])
        elif rows and len(rows[0]) > 1:
            size = 0
            for count, row in enumerate(rows, 1):
                if (size := size + len(as_bytes(_joined([row])))) == mark:
                    return _Found(rows[:count], rows[count:])
    raise _changed(path)


def _readings(path: Path) -> Iterator[list[list[str]]]:
    """The rows under each separator that spreadsheets use. The mark tells which is right."""
    for separator in ",;\t":
        try:
            # A killed run may have written half a character.
            with path.open(encoding="utf-8-sig", errors="replace") as file, suppress(csv.Error):
                every = csv.reader(file, delimiter=separator)
                rows = [row for row in every if any(cell.strip("\0 ") for cell in row)]
                if separator != ",":
                    rows = [[_DECIMAL_COMMA.sub(r"\1.\2", cell) for cell in row] for row in rows]
                yield rows
        except OSError as error:
            raise EvolevenError(f"{path}: {error.strerror}") from None


def _changed(path: Path) -> EvolevenError:
    return EvolevenError(
        f"{path}: its rows have changed since the run wrote them, as when a spreadsheet rounds "
        "the seeds; restore the file, or move it away to resume without those rows"
    )
