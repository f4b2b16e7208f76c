"""Compilation with Numba, and a disk cache that is never stale.

Only entry points are cached. Numba alone would notice an edit to an entry point's own file and
miss one to its callees', so each is filed under a digest of every source that its module imports.
"""

import inspect
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import register_jitable

from evoleven.base.code_cache import CodeCache

Function = TypeVar("Function", bound=Callable[..., Any])

_IMPORT = re.compile(
    r"^(?:from (evoleven[\w.]*) import (\([^)]*\)|.*)|import (evoleven[\w.]*))", re.MULTILINE
)

# Neither flag reorders or fuses arithmetic, so a seed gives the same result on every processor.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"nnan", "nsz"}}

CHECKED_NUMBA = {(0, 68)}  # linking.py could crash the process with any other
_LINKING = Path(__file__).with_name("linking.py")


def _linking_options() -> dict[str, dict[str, Any]]:
    """By decorator. Without them Numba compiles in its own way, which takes longer."""
    if numba.version_info.short in CHECKED_NUMBA:
        with suppress(ImportError):
            return import_module("evoleven.base.linking").OPTIONS
    return {"kernel": {}, "inlined": {}, "entry_point": {}}


_OPTIONS_OF = {name: _OPTIONS | more for name, more in _linking_options().items()}

_entry_points: set[Any] = set()


def kernel(function: Function) -> Function:
    """Compiled when compiled code calls it, and plain Python otherwise. It cannot allocate."""
    return register_jitable(**_OPTIONS_OF["kernel"])(function)


def inlined(function: Function) -> Function:
    """A kernel so hot that the cost of calling it would show."""
    return register_jitable(**_OPTIONS_OF["inlined"])(function)


def entry_point(function: Function) -> Function:
    """A function that Python calls: compiled at its first call, then loaded from the cache."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS_OF["entry_point"])(function)
    dispatcher._cache = CodeCache(function, digest_of_sources(Path(inspect.getfile(function))))
    _entry_points.add(dispatcher)
    return dispatcher


@cache
def _read_source(path: Path) -> tuple[str, list[Path]]:
    """A module's text, and the files of ours that it imports."""
    text = path.read_text(encoding="utf-8")
    modules = []
    for package, names, module in _IMPORT.findall(text):
        modules += [package or module, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
    # Imports at the top of a file have run by the time that its functions are decorated.
    files = [getattr(sys.modules.get(module), "__file__", None) for module in modules]
    return text, [Path(file) for file in files if file]


def digest_of_sources(path: Path) -> str:
    texts: dict[Path, str] = {}
    waiting = [path, _LINKING]
    while waiting:
        source = waiting.pop()
        if source not in texts:
            texts[source], imported = _read_source(source)
            waiting += imported
    return sha256("\0".join(sorted(texts.values())).encode()).hexdigest()[:24]


class _CompileNotice(event.Listener):
    """Explains the wait, once a process. Loading from the cache raises no compile event."""

    given = False

    def on_start(self, compiling: Any) -> None:
        if not self.given and compiling.data["dispatcher"] in _entry_points:
            self.given = True
            print("Compiling for this machine. Later runs reuse the result.", file=sys.stderr)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
