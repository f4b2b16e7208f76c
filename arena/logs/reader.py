"""Reads a game log, ours or rcssserver's, in whichever form it has, plain or gzip.

A log that stops short is read as far as it goes. Damage anywhere else is an error that names the
place, since statistics with a hole in them would be silently wrong.
"""

import gzip
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import Any

from evoleven.arena.logs.binary_form import read_binary_form
from evoleven.arena.logs.frames import Frames
from evoleven.arena.logs.game_log import GameLog
from evoleven.arena.logs.json_form import read_json_form
from evoleven.arena.logs.text_form import read_text_form
from evoleven.base.errors import EvolevenError

MAX_BYTES = 400 * 2**20  # after decompression

_FORMS: dict[bytes | tuple[bytes, ...], Callable[[BufferedReader, Frames], None] | str] = {
    (b"ULG4", b"ULG5", b"ULG6"): read_text_form,
    b"ULG\x03": read_binary_form,
    b"[": read_json_form,
    b"ULG\x02": "a binary game log of version 2",
    b"ULG": "a game log of an unknown version",
    (b"\x00\x01", b"\x00\x02"): "a binary game log of version 1",
    b"JSON": "a JSON game log from before rcssserver 19",
    b"{": "JSON, but not a game log",
    (b"0,", b"0\t"): "a log of commands (.rcl)",
    (b"PK", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "a zip, bzip2, xz or zstd archive",
    (BOM_UTF16_LE, BOM_UTF16_BE): "UTF-16 text",
    b"": "not a game log",
}


class _Limited(RawIOBase):
    """At most MAX_BYTES of a stream, which ends quietly where a gzip file was cut short."""

    def __init__(self, stream: Any) -> None:
        self._stream, self._count = stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._stream.readinto1(buffer)
        except EOFError:
            return 0
        self._count += count
        _check_size(self._count)
        return count


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise EvolevenError(f"larger than the limit of {MAX_BYTES // 2**20} MB")


def read_log(path: Path) -> GameLog:
    try:
        with path.open("rb") as file:
            _check_size(path.stat().st_size)
            packed = file.peek(2).startswith(b"\x1f\x8b")
            return _read(BufferedReader(_Limited(gzip.GzipFile(fileobj=file) if packed else file)))
    except EvolevenError as error:
        raise EvolevenError(f"{path}: {error}") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise EvolevenError(f"{path}: damaged gzip data: {error}") from None
    except OSError as error:
        raise EvolevenError(f"{path}: {error.strerror}") from None


def _read(stream: BufferedReader) -> GameLog:
    head = stream.peek()
    start = head.removeprefix(BOM_UTF8).lstrip()
    stream.read(len(head) - len(start))
    form = next(form for heading, form in _FORMS.items() if start.startswith(heading))
    if isinstance(form, str):
        raise EvolevenError(
            f"this is {form}; Evoleven reads .rcg logs of versions 3 to 6 and JSON, plain or gzip"
        )
    frames = Frames()
    form(stream, frames)
    return frames.finish()
