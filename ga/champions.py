"""A run's best.json. The run replaces a leader that it wrote itself, and sets aside any other."""

import codecs
import sys
from hashlib import sha256
from pathlib import Path

from evoleven.base.files import as_bytes, write_atomically
from evoleven.base.paths import unused_path

BEST, RESULT = "best.json", "result.json"
EARLIER = "earlier"
# Digests of the latest two leaders, since a run may be killed between noting one and writing it.
_LEADERS = ".leaders"
# The result comes last: while it stays, the next start moves whatever is left.
_OF_A_CHAMPION = (BEST, "final_matches.csv", "replay.html", "report.html", "figures", RESULT)


def write_best(folder: Path, text: str) -> None:
    """In a finished run, this only brings back a file that was deleted."""
    best, leaders, content = folder / BEST, folder / _LEADERS, as_bytes(text)
    known = [_digest(content)]
    if best.exists():
        present = _digest(best.read_bytes())
        if (folder / RESULT).exists() or present in known:
            return
        if leaders.exists() and present.encode() in leaders.read_bytes():
            known.append(present)
        else:
            kept = _move(best, folder / EARLIER)
            print(f"The {BEST} that was there is kept as {kept}.", file=sys.stderr)
    if not (folder / RESULT).exists():
        write_atomically(leaders, " ".join(known))
    write_atomically(best, content)


def crown(folder: Path) -> None:
    """From now on best.json is no mere leader, and is never replaced."""
    (folder / _LEADERS).unlink(missing_ok=True)


def set_champion_aside(folder: Path, generation: int) -> None:
    """A finished run is about to go on. All that describes its champion moves with it."""
    if (folder / RESULT).exists():
        place = folder / EARLIER / f"generation-{generation}"
        for file in filter(Path.exists, (folder / name for name in _OF_A_CHAMPION)):
            _move(file, place)
        print(f"The earlier champion and its result are kept in {place}.", file=sys.stderr)


def _move(file: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return file.rename(unused_path(folder / file.name))


def _digest(content: bytes) -> str:
    """The same after an editor has changed the spacing or the line ends."""
    return sha256(b"".join(content.removeprefix(codecs.BOM_UTF8).split())).hexdigest()
