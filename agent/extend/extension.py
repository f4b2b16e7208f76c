"""Users' own features, actions and fitness: the decorators, and the loading of their files.

A file is run each time that it is named, since the data that it loads may have changed. It runs
under a private name and never through `sys.path`, so it may be called `agent.py`. A function that
is handed over, as from a notebook, stands for a file that holds it alone.
"""

import linecache
import pickle
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from inspect import isfunction, signature
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, TypeVar, overload

import cloudpickle

from evoleven.agent.extend.dependencies import Reach
from evoleven.agent.mind.table import ACTION_NAMES, FEATURES, Feature
from evoleven.base.errors import EvolevenError
from evoleven.base.files import read_text
from evoleven.base.paths import user_path


@dataclass(frozen=True)
class UserModule:
    """A user's Python file. It carries its text, so that a worker elsewhere needs no copy."""

    path: str
    source: str = field(repr=False)
    # A digest of the values that its features and actions use, such as weights from a file
    values: str = field(default="", repr=False)
    # A function that came without a file. `source` is then a digest of its code and its helpers'.
    pickled: bytes = field(default=b"", repr=False, compare=False)


Function = TypeVar("Function", bound=Callable[..., Any])
ModuleSpec = str | Path | UserModule | Callable[..., Any]
Kind = Literal["feature", "action", "fitness"]

_MARK = "_evoleven_addition"


@dataclass(frozen=True)
class Addition:
    """One decorated function."""

    kind: Kind
    function: Callable[..., Any]
    values: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.function.__name__.lower()

    def __str__(self) -> str:
        return whereabouts(self.function, self.kind)


def whereabouts(function: Callable[..., Any], kind: str) -> str:
    """The start of a message about a user's function."""
    if not isfunction(function):
        return f"{kind} {function!r}"
    code = function.__code__
    return f"{code.co_filename}:{code.co_firstlineno}: {kind} {function.__name__}"


def _mark(kind: Kind, function: Function, values: tuple[str, ...] = ()) -> Function:
    if not isfunction(function) or len(signature(function).parameters) != 1:
        argument = "a game's result" if kind == "fitness" else "the world"
        raise EvolevenError(f"@{kind} goes on a plain function with one argument, {argument}")
    setattr(function, _MARK, Addition(kind, function, values))
    return function


@overload
def feature(function: Function, /) -> Function: ...
@overload
def feature(*values: str) -> Callable[[Function], Function]: ...
def feature(*values: Any) -> Any:
    """Make a function of the world a feature of the table.

    Under a bare `@feature` it returns True or False. Under `@feature("near", "mid", "far")` it
    returns the index of one of those values.
    """
    if len(values) == 1 and callable(values[0]):
        return _mark("feature", values[0], ("no", "yes"))
    words = tuple(str(value).lower() for value in values)
    one_word_each = all(word.replace("_", "").replace("-", "").isalnum() for word in words)
    if len(set(words)) < max(len(words), 2) or not one_word_each:
        raise EvolevenError('@feature takes two or more different words, as in ("near", "far")')
    return lambda function: _mark("feature", function, words)


def action(function: Function) -> Function:
    """Make a function from the world to a command an action that the table may choose."""
    return _mark("action", function)


def fitness(function: Function) -> Function:
    """Make a function from a game's result to a number the thing that evolution raises."""
    return _mark("fitness", function)


def blame(error: BaseException, path: str) -> EvolevenError:
    """An error raised under a user's file, as one line that points into that file."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
    place = f"{path}:{frames[-1].lineno}" if frames else path
    if frames and frames[-1].name != "<module>":
        place += f": in {frames[-1].name}"
    if isinstance(error, SyntaxError) and error.filename == path:
        return EvolevenError(f"{path}:{error.lineno}: {error.msg}")
    kind = "" if isinstance(error, EvolevenError) else f"{type(error).__name__}: "
    return EvolevenError(f"{place}: {kind}{error}")


def read_module(spec: ModuleSpec) -> UserModule:
    if isinstance(spec, UserModule):
        return spec
    if callable(spec):
        return _module_of(spec)
    path = user_path(spec).resolve()
    additions = _run(text := UserModule(str(path), read_text(path)))
    module = replace(text, values=_values_of(additions))
    _ADDITIONS.setdefault(module, additions)
    return module


def addition_of(function: Any) -> Addition | None:
    return getattr(function, _MARK, None) if isfunction(function) else None


def sendable(function: Callable[..., Any], kind: str) -> bytes:
    try:
        return cloudpickle.dumps(function)
    except Exception as error:
        raise EvolevenError(
            f"{whereabouts(function, kind)} cannot be sent to workers: {error}"
        ) from None


def _module_of(function: Callable[..., Any]) -> UserModule:
    if not (given := addition_of(function)):
        raise EvolevenError(
            f"{whereabouts(function, 'function')} is not marked @evoleven.feature, .action or "
            ".fitness"
        )
    files = [each.__code__.co_filename for each in Reach([function]).plain_functions]
    pickled = pickle.dumps((sendable(function, given.kind), files))
    text = UserModule(f"<{given.name}>", "", pickled=pickled)
    # The copy keeps the values of this moment, as every worker's does.
    [copy] = _run(text)
    reach = Reach([copy.function])
    source = f"{copy.kind} {copy.values} {reach.code} {reach.values}"
    module = replace(text, source=source, values=_values_of([copy]))
    _ADDITIONS[module] = (given if given.kind == "fitness" else copy,)
    return module


_ADDITIONS: dict[UserModule, tuple[Addition, ...]] = {}


def _additions_in(module: UserModule) -> tuple[Addition, ...]:
    if module not in _ADDITIONS:  # as on a worker
        additions = _run(module)
        if module.values not in ("", _values_of(additions)):
            raise EvolevenError(
                f"{module.path} gives other values than when it was loaded; load the team again "
                "after changing its data, and seed any random numbers"
            )
        _ADDITIONS[module] = additions
    return _ADDITIONS[module]


def _values_of(additions: Iterable[Addition]) -> str:
    return Reach(each.function for each in additions if each.kind != "fitness").values


def _unpickled(pickled: bytes, files: list[str]) -> Addition:
    """cloudpickle may drop the names of functions' files, to which errors should point."""
    function = pickle.loads(pickled)
    for each, file in zip(Reach([function]).plain_functions, files, strict=False):
        each.__code__ = each.__code__.replace(co_filename=file)
    return getattr(function, _MARK)


def _run(module: UserModule) -> tuple[Addition, ...]:
    if module.pickled:
        return (_unpickled(*pickle.loads(module.pickled)),)
    name = "_evoleven_user_" + sha256(repr((module.path, module.source)).encode()).hexdigest()[:16]
    namespace = sys.modules[name] = ModuleType(name)
    namespace.__file__ = module.path
    linecache.cache[module.path] = (0, None, module.source.splitlines(True), module.path)
    try:
        exec(compile(module.source, module.path, "exec"), vars(namespace))
    except (Exception, SystemExit) as error:
        raise blame(error, module.path) from None
    functions = dict.fromkeys(filter(isfunction, vars(namespace).values()))
    additions = tuple(filter(None, map(addition_of, functions)))
    if not additions:
        raise EvolevenError(
            f"{module.path}: nothing is marked @evoleven.feature, .action or .fitness"
        )
    return additions


def _score(addition: Addition, result: Any) -> float:
    try:
        score = addition.function(result)
    except Exception as error:
        raise blame(error, addition.function.__code__.co_filename) from None
    if not hasattr(score, "__float__"):
        raise EvolevenError(f"{addition} returned {score!r} instead of a number")
    return float(score)


@dataclass(frozen=True)
class Extension:
    """What some modules add. It pickles as their text."""

    modules: tuple[UserModule, ...]

    def additions(self, kind: Kind) -> dict[str, Addition]:
        found = (each for module in self.modules for each in _additions_in(module))
        return {each.name: each for each in found if each.kind == kind}

    @property
    def features(self) -> tuple[Feature, ...]:
        return tuple(Feature(name, it.values) for name, it in self.additions("feature").items())

    @property
    def actions(self) -> tuple[str, ...]:
        return tuple(self.additions("action"))

    @property
    def fitness(self) -> Callable[[Any], float] | None:
        """The user's score for one game's result. It may be NaN, but it is a number."""
        for module in self.modules:
            if any(each.kind == "fitness" for each in _additions_in(module)):
                additions = _additions_in(module) if module.pickled else _run(module)
                [fresh] = (each for each in additions if each.kind == "fitness")
                return partial(_score, fresh)
        return None

    def modules_for(
        self, features: Iterable[Feature], actions: Iterable[str]
    ) -> tuple[UserModule, ...]:
        """Those that a team with these features and actions needs."""
        used = {("feature", each.name) for each in features} | {("action", a) for a in actions}
        return tuple(
            module
            for module in self.modules
            if any((each.kind, each.name) in used for each in _additions_in(module))
        )


def load_extension(modules: ModuleSpec | Iterable[ModuleSpec]) -> Extension:
    """Run the files that the user has named, and check that their names do not clash."""
    specs: Any = [modules] if isinstance(modules, str | Path) or callable(modules) else modules
    extension = Extension(tuple(dict.fromkeys(map(read_module, specs))))
    taken = {("feature", each.name) for each in FEATURES} | {("action", a) for a in ACTION_NAMES}
    for module in extension.modules:
        for addition in _additions_in(module):
            if (addition.kind, addition.name) in taken:
                raise EvolevenError(f"{addition}: that name is taken; rename the function")
            taken.add((addition.kind, addition.name))
    if len(rival_scores := list(extension.additions("fitness").values())) > 1:
        raise EvolevenError(f"{rival_scores[1]}: there can be only one fitness function")
    return extension
