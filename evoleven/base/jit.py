"""Compilation with Numba, and a disk cache that is never stale.

Only entry points are cached. Numba alone would notice an edit to an entry point's own file and
miss one to its callees', so each is filed under a digest of every source that its module imports.
"""

import inspect
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserWideCacheLocator
from numba.core.runtime import rtsys
from numba.extending import register_jitable
from platformdirs import user_cache_path

from evoleven.base.errors import EvolevenError
from evoleven.base.linking import INLINED_COMPILER, KERNEL_COMPILER, PROGRAM_COMPILER

Function = TypeVar("Function", bound=Callable[..., Any])

_IMPORT = re.compile(
    r"^(?:from (evoleven[\w.]*) import (\([^)]*\)|.*)|import (evoleven[\w.]*))", re.MULTILINE
)

# Neither flag reorders or fuses arithmetic, so a seed gives the same result on every processor.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"nnan", "nsz"}}
_KERNEL_OPTIONS = {**_OPTIONS, "_nrt": False, "no_cfunc_wrapper": True}

_entry_points: set[Any] = set()


def kernel(function: Function) -> Function:
    """Compiled when compiled code calls it, and plain Python otherwise. It cannot allocate."""
    return register_jitable(pipeline_class=KERNEL_COMPILER, **_KERNEL_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """A kernel so hot that the cost of calling it would show."""
    return register_jitable(pipeline_class=INLINED_COMPILER, **_KERNEL_OPTIONS)(function)


def entry_point(function: Function) -> Function:
    """A function that Python calls: compiled at its first call, then loaded from the cache."""
    dispatcher = numba.njit(nogil=True, pipeline_class=PROGRAM_COMPILER, **_OPTIONS)(function)
    dispatcher._cache = _DigestCache(function)
    _entry_points.add(dispatcher)
    return dispatcher


def cache_folder() -> Path:
    return Path(os.environ.get("EVOLEVEN_CACHE") or user_cache_path("evoleven"))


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
    waiting = [path]
    while waiting:
        source = waiting.pop()
        if source not in texts:
            texts[source], imported = _read_source(source)
            waiting += imported
    return sha256("\0".join(sorted(texts.values())).encode()).hexdigest()[:24]


class _DigestLocator(UserWideCacheLocator):
    def __init__(self, function: Callable[..., Any], source: str) -> None:
        super().__init__(function, source)
        self._digest = digest_of_sources(Path(inspect.getfile(function)))

    def get_cache_path(self) -> str:
        return str(cache_folder() / self._digest)

    def get_source_stamp(self) -> str:
        return self._digest

    def ensure_cache_path(self) -> None:
        try:
            super().ensure_cache_path()
        except OSError as error:
            raise EvolevenError(
                f"cannot keep compiled code in {cache_folder()}: {error.strerror}; "
                "set EVOLEVEN_CACHE to a folder that you can write to"
            ) from None


class _DigestCache(FunctionCache):
    class _impl_class(CompileResultCacheImpl):
        _locator_classes = (_DigestLocator,)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that it needs to compile, which doubles start-up.
        rtsys.initialize(context)
        return self._load_overload(signature, context)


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
