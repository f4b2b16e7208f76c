"""Compiled code on disk: a file for each function and signature, which opens with its checksum.

Numba's own cache has no checksum, so damaged machine code would be run, and it refuses a folder
that cannot be written. Here whatever cannot be loaded is compiled again, and whatever cannot be
saved is used all the same. That includes a Numba whose internals differ.
"""

import os
import pickle
import sys
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
from platformdirs import user_cache_path

_CHECKSUM_BYTES = sha256().digest_size


def cache_folder() -> Path:
    return Path(os.environ.get("EVOLEVEN_CACHE") or user_cache_path("evoleven"))


class CodeCache:
    """Stands in for the cache of a Numba dispatcher."""

    _failed_to_save = False

    def __init__(self, function: Any, digest_of_sources: str) -> None:
        self._function = function
        self.cache_path = cache_folder() / digest_of_sources

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            from numba.core.compiler import CompileResult
            from numba.core.runtime import rtsys

            content = self._file(signature, context.codegen()).read_bytes()
            checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if sha256(code).digest() != checksum:
                return None
            # Numba would first import all that it needs to compile, which doubles start-up.
            rtsys.initialize(context)
            return CompileResult._rebuild(context, *pickle.loads(code))
        except Exception:
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            from numba.core.serialize import dumps

            from evoleven.base.files import write_atomically

            if compiled.library.has_dynamic_globals:  # addresses that hold in this process only
                return
            code = dumps(compiled._reduce())
            self.cache_path.mkdir(parents=True, exist_ok=True)
            write_atomically(self._file(signature, compiled.codegen), sha256(code).digest() + code)
        except Exception as error:
            if not CodeCache._failed_to_save:
                CodeCache._failed_to_save = True
                print(
                    f"Cannot keep compiled code ({error}), so the next run compiles again; "
                    "set EVOLEVEN_CACHE to a folder that you can write to.",
                    file=sys.stderr,
                )

    def _file(self, signature: Any, codegen: Any) -> Path:
        from numba.core.serialize import dumps

        function = self._function
        closure = [cell.cell_contents for cell in function.__closure__ or ()]
        machine = codegen.magic_tuple(), sys.implementation.cache_tag, numba.__version__
        place = function.__module__, function.__qualname__, function.__code__.co_firstlineno
        key = sha256(repr((machine, place, str(signature), dumps(closure))).encode()).hexdigest()
        return self.cache_path / f"{function.__name__.strip('<>')}-{key[:24]}"
