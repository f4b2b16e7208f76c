"""Everything that a user's function reaches: helpers to compile with it, and values frozen in."""

import dis
import pickle
import sys
from collections.abc import Iterable, Iterator
from hashlib import sha256
from inspect import getfile, iscode, isfunction, ismodule
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from evoleven.base.jit import digest_of_sources

_KNOWN_TO_NUMBA = {"numba", "numpy", "scipy", *sys.stdlib_module_names}


class Reach:
    """`digest` changes whenever compiling the functions could give other code.

    `values` changes only with the data that they use, and `code` only with the user's own code.
    """

    def __init__(self, functions: Iterable[Any]) -> None:
        self.plain_functions: list[FunctionType] = []
        self._seen: dict[object, Any] = {}  # holds each value, so that its id is not used again
        self._hash, self._values, self._code = sha256(), sha256(), sha256()
        for function in functions:
            self._visit(function, ())
        self.digest = self._hash.hexdigest()[:24]
        self.values = self._values.hexdigest()[:24]
        self.code = self._code.hexdigest()[:24]

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _visit(self, value: Any, names: tuple[str, ...]) -> None:
        """`names` are those that the code at hand uses, and so may look up in a module."""
        key = (id(value), names if ismodule(value) else ())
        if key in self._seen:
            self._note("again", list(self._seen).index(key))
            return
        self._seen[key] = value
        if ismodule(value):
            self._note(value.__name__, vars(value).get("__version__"))
            for name in filter(vars(value).__contains__, names):
                self._visit(vars(value)[name], names)
        elif isfunction(value) and _package(value) == "evoleven":
            self._note(value.__qualname__, digest_of_sources(Path(getfile(value))))
        elif isfunction(value) and _package(value) not in _KNOWN_TO_NUMBA:
            self.plain_functions.append(value)
            self._visit_function(value)
        elif isfunction(getattr(value, "py_func", None)):  # the user's own @njit
            self._note(value.targetoptions)
            self._visit_function(value.py_func)
        elif isinstance(value, type):
            self._note(value, getattr(value, "__members__", None), getattr(value, "_fields", None))
        else:
            self._hash.update(content := _content(value))
            self._values.update(content)

    def _visit_function(self, function: FunctionType) -> None:
        codes = list(_with_inner_code(function.__code__))
        names = tuple(name for code in codes for name in code.co_names)
        for code in codes:
            constants = [_content(each) for each in code.co_consts if not iscode(each)]
            self._note(*(facts := (code.co_code, code.co_names, code.co_varnames, constants)))
            self._code.update(repr(facts).encode())
        # `names` has attributes too, and a global of the same name has nothing to do with those.
        steps = (step for code in codes for step in dis.get_instructions(code))
        used = [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]
        values = [
            function.__globals__[it] for it in dict.fromkeys(used) if it in function.__globals__
        ]
        values += [cell.cell_contents for cell in function.__closure__ or ()]
        for value in (*values, *(function.__defaults__ or ())):
            self._visit(value, names)


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in filter(iscode, code.co_consts):
        yield from _with_inner_code(inner)


def _content(value: object) -> bytes:
    if isinstance(value, set | frozenset):
        return repr(sorted(map(repr, value))).encode()
    try:
        return pickle.dumps(value)
    except Exception:  # nor could it be compiled in
        return repr(type(value)).encode()


def _package(function: FunctionType) -> str:
    return (function.__module__ or "").partition(".")[0]
