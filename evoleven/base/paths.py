"""Paths as users give them, and names that overwrite nothing."""

import os
from itertools import count
from pathlib import Path

from evoleven.base.errors import EvolevenError


def user_path(spec: str | os.PathLike[str]) -> Path:
    """With `~` expanded as a shell would, which leaves an unknown user's name as it is."""
    if "\0" in str(spec):
        raise EvolevenError(f"{str(spec)!r} cannot be the name of a file")
    return Path(os.path.expanduser(spec))  # noqa: PTH111


def optional_path(spec: str | os.PathLike[str] | None) -> Path | None:
    return user_path(spec) if spec else None


def numbered(path: Path, number: int) -> Path:
    return path.with_stem(f"{path.stem}-{number}") if number > 1 else path


def unused_path(path: Path) -> Path:
    """`path`, or if that is taken the first free one of NAME-2, NAME-3 and so on."""
    names = (numbered(path, number) for number in count(1))
    return next(name for name in names if not name.exists())
