"""A team's own features and actions, chained into two compiled hooks and kept on disk."""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from types import FunctionType
from typing import Any

from numba.extending import register_jitable

from evoleven.agent.beliefs.world import World
from evoleven.agent.extend.dependencies import Reach
from evoleven.agent.extend.extension import Addition, Extension, Kind, UserModule
from evoleven.agent.extend.mistakes import RunFailure, check_compiles, is_sound
from evoleven.agent.rules.command import Command, wait
from evoleven.base.errors import EvolevenError
from evoleven.base.jit import entry_point

Link = Callable[..., Any]

# Stands for a team's chain, which each copy of the two entry functions has in its own globals.
_chain: Any = None


def _feature_entry(world: World) -> int:
    return _chain(world)


def _action_entry(world: World, action: int) -> Command:
    return _chain(world, action)


def _no_feature(world: World) -> int:
    return 0


def _no_action(world: World, action: int) -> Command:
    return wait()


def _feature_link(before: Link, addition: Addition, key: str, _: int) -> Link:
    function, size = addition.function, len(addition.values)

    def cell(world: World) -> int:
        earlier = before(world)
        try:
            value = function(world) * 1.0
        except Exception:
            value = -1.0
        if not (0 <= value < size and value == int(value)):
            raise RunFailure(key, world)
        return earlier * size + int(value)

    return cell


def _action_link(before: Link, addition: Addition, key: str, number: int) -> Link:
    function = addition.function

    def perform(world: World, action: int) -> Command:
        if action != number:
            return before(world, action)
        try:
            given = function(world)
            command = Command(given.verb, given.power, given.angle, given.place)
        except Exception:
            command = Command(-1, 0.0, 0.0, 0j)
        if not is_sound(command):
            raise RunFailure(key, world)
        return command

    return perform


@cache
def _as_python_would(function: Link) -> Link:
    """Compiled when called, and raising on a bad index or a division by zero."""
    return register_jitable(boundscheck=True, fastmath=False, error_model="python")(function)


def _renamed(function: Any, suffix: str, **names: Any) -> Link:
    """A copy. Cached code is filed and linked by name, so each team's must have its own."""
    scope = function.__globals__ | names
    copy = FunctionType(function.__code__, scope, closure=function.__closure__)
    copy.__qualname__ = f"{function.__name__}_{suffix}"
    return copy


def _find(modules: tuple[UserModule, ...], kind: Kind, name: str) -> Addition:
    if addition := Extension(modules).additions(kind).get(name):
        return addition
    raise EvolevenError(f"none of the team's modules defines its {kind} {name!r}")


@cache
def compiled_hook(
    modules: tuple[UserModule, ...], kind: Kind, names: tuple[str, ...], signature: Any
) -> Any:
    found = [_find(modules, kind, name) for name in names]
    reach = Reach(addition.function for addition in found)
    digest = sha256(repr((reach.digest, names, [(m.path, m.source) for m in modules])).encode())
    tag = digest.hexdigest()[:24]
    for function in reach.plain_functions:
        _as_python_would(function)
    entry, last, link = _PARTS[kind]
    chain = _as_python_would(last)
    for number, addition in enumerate(found):
        RunFailure.suspects[key := f"{tag}_{number}"] = addition
        chain = _as_python_would(_renamed(link(chain, addition, key, number), key))
    hook: Any = entry_point(_renamed(entry, tag, _chain=chain))
    try:
        hook.compile(signature)
    except Exception:
        for addition in found:
            check_compiles(addition, signature.args[0], reach.plain_functions)
        raise
    return hook


_PARTS: dict[Kind, tuple[Link, Link, Callable[..., Link]]] = {
    "feature": (_feature_entry, _no_feature, _feature_link),
    "action": (_action_entry, _no_action, _action_link),
}
