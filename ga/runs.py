"""A run's folder, and how to read one while it may still be written.

run.json         its kind, settings and versions
checkpoint.json  the last saved generation: the algorithm's state, the logbook, the journals' sizes
logbook.csv      the logbook again, for other programs
result.json      what the finished run found
other .csv       journals, which grow by rows and are cut back to the checkpoint on resuming
"""

import csv
import io
import json
import os
import platform
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path
from typing import Any, Literal

from deap import tools
from filelock import FileLock, Timeout
from pydantic import BaseModel

from evoleven.base.errors import EvolevenError
from evoleven.base.files import read_json, validated, write_atomically
from evoleven.ga.settings import RunSettings

Row = Mapping[str, Any]

DEFAULT_PARENT = Path("runs")
MAX_CHECKPOINT_BYTES = 2**30
# The workers of a killed run hold its lock until they notice, which takes a moment.
LOCK_WAIT_SECONDS = 2


class Manifest(BaseModel):
    format: Literal[1] = 1
    kind: str
    settings: dict[str, Any]
    versions: dict[str, str]


class Checkpoint(BaseModel):
    format: Literal[1] = 1
    state: Any = None
    columns: list[str] = []
    rows: list[list[Any]] = []
    journal_bytes: dict[str, int] = {}

    def logbook(self) -> tools.Logbook:
        logbook = tools.Logbook()
        logbook.header = self.columns or None
        logbook.extend(dict(zip(self.columns, row, strict=False)) for row in self.rows)
        return logbook


@dataclass(frozen=True)
class Run:
    """A run as it stood at its last checkpoint. `result` is None until it has finished."""

    path: Path
    kind: str
    settings: dict[str, Any]
    versions: dict[str, str]
    logbook: tools.Logbook
    result: dict[str, Any] | None
    checkpoint: Checkpoint

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r}, {len(self.logbook)} logbook rows)"

    def journal(self, name: str) -> list[dict[str, str]]:
        """The checkpointed rows of the journal `name`.csv."""
        size = self.checkpoint.journal_bytes.get(name)
        if not size:
            return []
        with (self.path / f"{name}.csv").open("rb") as file:
            return list(csv.DictReader(io.StringIO(file.read(size).decode())))


def is_run(path: Path) -> bool:
    return (path / "run.json").is_file()


def load_run(path: Path) -> Run:
    if not is_run(path):
        raise EvolevenError(f"{path}: not a run folder, since it has no run.json")
    manifest, checkpoint = _read_manifest(path), _read_checkpoint(path)
    result = read_json(path / "result.json") if (path / "result.json").exists() else None
    kind, settings, versions = manifest.kind, manifest.settings, manifest.versions
    return Run(path, kind, settings, versions, checkpoint.logbook(), result, checkpoint)


def recorded_settings(path: Path, kind: str | None = None) -> dict[str, Any]:
    """What a run was started with, or nothing if it never was."""
    return _read_manifest(path, kind).settings if is_run(path) else {}


def default_folder(kind: str, resume: bool) -> Path:
    """runs/KIND-N: the newest run when resuming, and otherwise a new folder."""
    suffixes = {
        path: path.name.removeprefix(f"{kind}-") for path in DEFAULT_PARENT.glob(f"{kind}-*")
    }
    numbers = {path: int(suffix) for path, suffix in suffixes.items() if suffix.isdecimal()}
    if resume:
        if not (started := list(filter(is_run, numbers))):
            raise EvolevenError(f"no run to resume in {DEFAULT_PARENT}; name its folder with --out")
        return max(started, key=numbers.__getitem__)
    number = max(numbers.values(), default=0)
    while True:
        path = DEFAULT_PARENT / f"{kind}-{(number := number + 1)}"
        # Making it at once keeps runs that start together apart.
        try:
            path.mkdir(parents=True)
        except OSError as error:
            if not os.path.lexists(path):
                raise _unwritable(path, error) from None
        else:
            return path


def _unwritable(path: Path, error: OSError) -> EvolevenError:
    return EvolevenError(f"cannot keep a run in {path}: {error.strerror}; choose another --out")


def _read_manifest(path: Path, kind: str | None = None) -> Manifest:
    manifest = validated(Manifest, read_json(path / "run.json"), path / "run.json")
    if kind and manifest.kind != kind:
        raise EvolevenError(f"{path} holds a run of kind {manifest.kind!r}, not {kind!r}")
    return manifest


def _read_checkpoint(path: Path) -> Checkpoint:
    file = path / "checkpoint.json"
    if not file.exists():
        return Checkpoint()
    return validated(Checkpoint, read_json(file, MAX_CHECKPOINT_BYTES), file)


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    """Rows as CSV in which no text can pass for a spreadsheet formula."""

    def inert(value: Any) -> Any:
        return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA) else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue()


_FORMULA = ("=", "+", "-", "@", "\t", "\r")


class RunFolder:
    """The writing side of a run. Get one from `open_run`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.checkpoint = _read_checkpoint(path)
        self._unsaved: dict[str, list[Row]] = {}

    def record(self, journal: str, rows: Iterable[Row]) -> None:
        """Add rows to `journal`.csv at the next checkpoint."""
        self._unsaved.setdefault(journal, []).extend(rows)

    def save(self, state: Any, logbook: Sequence[Row]) -> None:
        sizes = dict(self.checkpoint.journal_bytes)
        for name, rows in self._unsaved.items():
            if rows:
                sizes[name] = _append(self.path / f"{name}.csv", sizes.get(name, 0), rows)
        columns = list(dict.fromkeys(column for row in logbook for column in row))
        table = [[row.get(column) for column in columns] for row in logbook]
        content = {"state": state, "columns": columns, "rows": table, "journal_bytes": sizes}
        checkpoint = Checkpoint.model_construct(**content)
        text = json.dumps(vars(checkpoint), allow_nan=False, separators=(",", ":"))
        if len(table) != len(self.checkpoint.rows):
            (self.path / "result.json").unlink(missing_ok=True)
        write_atomically(self.path / "checkpoint.json", text)
        self.checkpoint, self._unsaved = checkpoint, {}
        write_atomically(self.path / "logbook.csv", csv_text([columns, *table]))

    def write_json(self, name: str, value: Any) -> None:
        write_atomically(self.path / name, json.dumps(value, indent=2, allow_nan=False) + "\n")

    def finish(self, result: Mapping[str, Any]) -> None:
        self.write_json("result.json", {"format": 1, **result})


def _append(path: Path, size: int, rows: Sequence[Row]) -> int:
    """Write `rows` after the first `size` bytes of a journal, and give its new size."""
    header = [] if size else [list(rows[0])]
    text = csv_text([*header, *(row.values() for row in rows)])
    try:
        with path.open("ab") as file:
            if file.tell() < size:
                raise EvolevenError(f"{path}: shorter than the run left it; restore it to resume")
            file.truncate(size)
            written = file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise EvolevenError(f"cannot write {path}: {error.strerror}") from None
    return size + written


@contextmanager
def open_run(
    path: Path,
    kind: str,
    settings: RunSettings,
    resume: bool = False,
    may_change: Collection[str] = ("generations",),
) -> Iterator[RunFolder]:
    """Lock `path` and start a run there, or with `resume` continue the one that it holds."""
    manifest = Manifest(kind=kind, settings=settings.model_dump(mode="json"), versions=_versions())
    with _locked(path):
        # A start that failed before it saved anything leaves nothing to protect.
        if is_run(path) and _contents(path) != ["run.json"]:
            _check_resumable(path, manifest, resume, may_change)
        for draft in path.glob(".*.[0-9]*.tmp"):
            draft.unlink()
        folder = RunFolder(path)
        folder.write_json("run.json", manifest.model_dump())
        yield folder


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    try:
        path.mkdir(parents=True, exist_ok=True)
        if not is_run(path) and _contents(path):
            raise EvolevenError(f"{path} holds other files; choose a new or empty folder")
        held = FileLock(path / ".lock").acquire(LOCK_WAIT_SECONDS)
    except Timeout:
        raise EvolevenError(f"{path}: another process is writing this run") from None
    except OSError as error:
        raise _unwritable(path, error) from None
    with held:
        yield


def _contents(path: Path) -> list[str]:
    return [file.name for file in path.iterdir() if not file.name.startswith(".")]


def _check_resumable(path: Path, new: Manifest, resume: bool, may_change: Collection[str]) -> None:
    if not resume:
        raise EvolevenError(f"{path} already holds a run; add --resume, or choose another folder")
    old = _read_manifest(path, new.kind)
    for name, value in old.settings.items():
        if name not in may_change and new.settings.get(name) != value:
            raise EvolevenError(
                f"{path} was started with {name} = {json.dumps(value)}, "
                f"so it cannot resume with {json.dumps(new.settings.get(name))}"
            )
    for name, was in old.versions.items():
        used = [*was.split(", "), *new.versions.get(name, was).split(", ")]
        new.versions[name] = ", ".join(dict.fromkeys(used))


def _versions() -> dict[str, str]:
    packages = ("evoleven", "deap", "numba", "numpy")
    installed = {name: found.version for name in packages for found in distributions(name=name)}
    return {"python": platform.python_version(), **installed}
