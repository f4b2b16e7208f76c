"""A run's folder, and how to read one while it may still be written.

run.json         its kind, settings and versions
checkpoint.json  the last saved generation: the algorithm's state, the logbook, the journals' marks
logbook.csv      the logbook again, for other programs
result.json      what the finished run found
other .csv       journals, which grow by rows and are cut back to the checkpoint on resuming

People edit these files, so the checkpoint vouches for the rest and has a checksum of its own.
"""

import json
import os
import platform
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path
from typing import Any, Literal, NamedTuple
from zlib import crc32

from deap import tools
from filelock import FileLock, Timeout
from pydantic import AliasChoices, BaseModel, Field

from evoleven.base.errors import EvolevenError
from evoleven.base.files import read_json, validated, write_atomically
from evoleven.ga import champions, journals
from evoleven.ga.champions import RESULT
from evoleven.ga.journals import Mark, csv_text
from evoleven.ga.journals import Row as Row
from evoleven.ga.settings import RunSettings

DEFAULT_PARENT = Path("runs")
MAX_CHECKPOINT_BYTES = 2**30
LOCK_WAIT_SECONDS = 2  # for a run that is just ending
_JOURNALS = AliasChoices("journals", "journal_bytes")  # in formats 2 and 1


class Manifest(BaseModel):
    format: Literal[1] = 1
    kind: str
    settings: dict[str, Any]
    versions: dict[str, str]
    origin: dict[str, str] = {}  # what it began from, where the settings do not say


class Checkpoint(BaseModel):
    format: Literal[1, 2] = 2
    state: Any = None
    columns: list[str] = []
    rows: list[list[Any]] = []
    journals: dict[str, Mark | int] = Field(default={}, validation_alias=_JOURNALS)
    fixed: dict[str, Any] = {}  # the settings that may not change
    result: dict[str, Any] | None = None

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
    origin: dict[str, str]

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r}, {len(self.logbook)} logbook rows)"

    def __fspath__(self) -> str:
        return str(self.path)

    def journal(self, name: str) -> list[dict[str, str]]:
        """The checkpointed rows of the journal `name`.csv."""
        mark = self.checkpoint.journals.get(name)
        return journals.read(self.path / f"{name}.csv", mark) if mark else []


class Basis(NamedTuple):
    """What decides, beside its settings, which runs may be pooled and compared. Plain data."""

    began_from: dict[str, Any]
    tested_against: Any


def is_run(path: Path) -> bool:
    return (path / "run.json").is_file()


def load_run(path: Path) -> Run:
    if not is_run(path):
        raise EvolevenError(f"{path}: not a run folder, since it has no run.json")
    manifest, checkpoint = _read_manifest(path), _read_checkpoint(path)
    for name, value in checkpoint.fixed.items():
        if manifest.settings.get(name) != value:
            raise EvolevenError(
                f"{path / 'run.json'} was edited: the run was played with "
                f"{name} = {json.dumps(value)}; put that back"
            )
    result = None
    if (path / RESULT).exists():
        result = checkpoint.result or read_json(path / RESULT)
    settings = manifest.settings | checkpoint.fixed  # a tool may have sorted the keys of a grid
    logbook = checkpoint.logbook()
    return Run(
        path,
        manifest.kind,
        settings,
        manifest.versions,
        logbook,
        result,
        checkpoint,
        manifest.origin,
    )


def recorded_settings(path: Path, kind: str | None = None) -> dict[str, Any]:
    """What a run was started with, or nothing if it never was."""
    if not is_run(path):
        return {}
    _read_manifest(path, kind)
    return load_run(path).settings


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
    content = read_json(file, MAX_CHECKPOINT_BYTES)
    checkpoint = validated(Checkpoint, content, file)
    with suppress(ValueError):  # from a NaN
        if checkpoint.format == 1 or content.pop("checksum", 0) == _checksum(_compact(content)):
            return checkpoint
    raise EvolevenError(f"{file} has changed since the run wrote it; restore it")


def _write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    text = _compact(vars(checkpoint))
    write_atomically(path / "checkpoint.json", f'{text[:-1]},"checksum":{_checksum(text)}}}')


def _compact(value: Any) -> str:
    return json.dumps(value, allow_nan=False, separators=(",", ":"), default=vars)


def _checksum(text: str) -> int:
    return crc32(text.encode())


class RunFolder:
    """The writing side of a run. Get one from `open_run`."""

    def __init__(self, path: Path, checkpoint: Checkpoint, fixed: dict[str, Any]) -> None:
        self.path, self.checkpoint, self._fixed = path, checkpoint, fixed
        self._unsaved: dict[str, list[Row]] = {}
        self._marks = {
            name: journals.restore(path / f"{name}.csv", mark)
            for name, mark in checkpoint.journals.items()
        }
        if Mark() in self._marks.values():  # or the new file would not match the old mark
            self._commit()

    @property
    def finished(self) -> bool:
        return (self.path / RESULT).exists()

    def record(self, journal: str, rows: Iterable[Row]) -> None:
        """Add rows to `journal`.csv at the next checkpoint."""
        self._unsaved.setdefault(journal, []).extend(rows)

    def save(self, state: Any, logbook: Sequence[Row]) -> None:
        result = self.checkpoint.result
        if len(logbook) != len(self.checkpoint.rows):
            champions.set_champion_aside(self.path, len(self.checkpoint.rows) - 1)
            result = None
        for name, rows in self._unsaved.items():
            if rows:
                mark = self._marks.get(name, Mark())
                self._marks[name] = journals.append(self.path / f"{name}.csv", mark, rows)
        self._unsaved = {}
        columns = list(dict.fromkeys(column for row in logbook for column in row))
        table = [[row.get(column) for column in columns] for row in logbook]
        self._commit(state=state, columns=columns, rows=table, result=result)
        if table:
            write_atomically(self.path / "logbook.csv", csv_text([columns, *table]))

    def _commit(self, **changes: Any) -> None:
        marks = {name: mark for name, mark in self._marks.items() if mark.rows}
        changes |= {"format": 2, "journals": marks, "fixed": self._fixed}
        checkpoint = self.checkpoint.model_copy(update=changes)
        _write_checkpoint(self.path, checkpoint)
        self.checkpoint = checkpoint

    def write_best(self, text: str) -> None:
        """Write best.json. One that was tested or edited is never destroyed."""
        champions.write_best(self.path, text)

    def write_json(self, name: str, value: Any) -> None:
        write_atomically(self.path / name, json.dumps(value, indent=2, allow_nan=False) + "\n")

    def finish(self, result: Mapping[str, Any]) -> None:
        self._commit(result={"format": 1, **result})
        champions.crown(self.path)
        self.write_json(RESULT, self.checkpoint.result)


@contextmanager
def open_run(
    path: Path,
    kind: str,
    settings: RunSettings,
    resume: bool = False,
    may_change: Collection[str] = ("generations",),
    origin: Mapping[str, str] = {},
    migrated: Callable[[dict[str, Any]], dict[str, Any]] = dict,
) -> Iterator[RunFolder]:
    """Lock `path` and start a run there, or with `resume` continue the one that it holds.

    `migrated` turns the settings that an earlier version recorded into today's.
    """
    plain = settings.model_dump(mode="json")
    manifest = Manifest(kind=kind, settings=plain, versions=_versions(), origin=dict(origin))
    checkpoint = Checkpoint()
    with _locked(path):
        # A start that failed before it saved anything leaves nothing to protect.
        if is_run(path) and _contents(path) != ["run.json"]:
            _check_resumable(path, manifest, resume, may_change, migrated)
            checkpoint = load_run(path).checkpoint
            if not checkpoint.rows and (path / "logbook.csv").exists():
                raise EvolevenError(f"{path} has lost its checkpoint.json; restore it to resume")
        for draft in path.rglob(".*.[0-9]*.tmp"):
            draft.unlink()
        fixed = {name: value for name, value in plain.items() if name not in may_change}
        folder = RunFolder(path, checkpoint, fixed)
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


def _check_resumable(
    path: Path,
    new: Manifest,
    resume: bool,
    may_change: Collection[str],
    migrated: Callable[..., Any],
) -> None:
    if not resume:
        raise EvolevenError(f"{path} already holds a run; add --resume, or choose another folder")
    old = _read_manifest(path, new.kind)
    for name, value in migrated(old.settings).items():
        if name not in may_change and new.settings.get(name) != value:
            raise EvolevenError(
                f"{path} was started with {name} = {json.dumps(value)}, "
                f"so it cannot resume with {json.dumps(new.settings.get(name))}"
            )
    new.origin = old.origin
    for name, was in old.versions.items():
        used = [*was.split(", "), *new.versions.get(name, was).split(", ")]
        new.versions[name] = ", ".join(dict.fromkeys(used))


def _versions() -> dict[str, str]:
    packages = ("evoleven", "deap", "numba", "numpy")
    installed = {name: found.version for name in packages for found in distributions(name=name)}
    return {"python": platform.python_version(), **installed}
