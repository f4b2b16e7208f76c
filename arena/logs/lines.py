"""The lines of a log file, plain or gzip, within limits that no real match comes near."""

import gzip
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path

from evoleven.base.errors import EvolevenError

MAX_BYTES = 400 * 2**20  # after decompression
MAX_LINE_BYTES = 2**18
MAX_LINES = 400_000

_HEADINGS = (b"ULG4", b"ULG5", b"ULG6")
_OTHER_FORMS: dict[bytes | tuple[bytes, ...], str] = {
    b"ULG\x02": "a binary game log of version 2",
    b"ULG\x03": "a binary game log of version 3",
    b"ULG": "a game log of an unknown version",
    (b"\x00\x01", b"\x00\x02"): "a binary game log of version 1",
    (b"[", b"{", b"JSON"): "JSON",
    (b"0,", b"0\t"): "a log of commands (.rcl)",
    (b"PK", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "a zip, bzip2, xz or zstd archive",
    (BOM_UTF16_LE, BOM_UTF16_BE): "UTF-16 text",
}


def log_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each line after the heading, with its number. Only the last can lack its line end."""
    try:
        # A gzip file that was cut short raises EOFError where its data stops.
        with path.open("rb") as file, suppress(EOFError):
            if file.peek(2).startswith(b"\x1f\x8b"):
                yield from _lines(gzip.GzipFile(fileobj=file), path)
            elif path.stat().st_size > MAX_BYTES:
                raise _too_large(path)
            else:
                yield from _lines(file, path)
    except (gzip.BadGzipFile, zlib.error) as error:
        raise EvolevenError(f"{path}: damaged gzip data: {error}") from None
    except OSError as error:
        raise EvolevenError(f"{path}: {error.strerror}") from None


def _lines(file: BufferedIOBase, path: Path) -> Iterator[tuple[int, bytes]]:
    _check_heading(file.readline(64).removeprefix(BOM_UTF8).strip(), path)
    number, size = 1, 0
    while line := file.readline(MAX_LINE_BYTES + 1):
        number += 1
        size += len(line)
        if len(line) > MAX_LINE_BYTES:
            limit = MAX_LINE_BYTES // 2**10
            raise EvolevenError(f"{path}: line {number}: longer than the limit of {limit} kB")
        if size > MAX_BYTES or number > MAX_LINES:
            raise _too_large(path)
        yield number, line


def _check_heading(heading: bytes, path: Path) -> None:
    if heading not in _HEADINGS:
        forms = (form for start, form in _OTHER_FORMS.items() if heading.startswith(start))
        raise EvolevenError(
            f"{path}: this is {next(forms, 'not a game log')}; "
            "Evoleven reads .rcg logs of text versions 4 to 6, plain or gzip"
        )


def _too_large(path: Path) -> EvolevenError:
    return EvolevenError(
        f"{path}: larger than the limit of {MAX_BYTES // 2**20} MB or {MAX_LINES:,} lines"
    )
