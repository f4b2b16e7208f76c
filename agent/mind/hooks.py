"""Calling compiled functions by address, so that neither caller nor callee is compiled again."""

from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.core.typing import signature
from numba.extending import intrinsic

from evoleven.agent.beliefs.world import World
from evoleven.agent.mind.playbook import Playbook
from evoleven.agent.rules.command import wait
from evoleven.agent.sense.percept import Percept
from evoleven.base.records import dtype_of

WORLD, _PERCEPT, _PLAYBOOK = (numba.from_dtype(dtype_of(it)) for it in (World, Percept, Playbook))
FEATURE_HOOK = types.FunctionType(types.int64(WORLD))
ACTION_HOOK = types.FunctionType(numba.typeof(wait())(WORLD, types.int64))
THINK_HOOK = types.FunctionType(types.int64(WORLD[::1], _PERCEPT[::1], _PLAYBOOK, types.int64))


def address_of(hook: Any, kind: Any) -> int:
    """A hook takes longer to pass from Python than a player takes to think. This does not."""
    hook.compile(kind.signature)
    compiled = hook.overloads[kind.signature.args]
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def _hook_at(kind: Any) -> Callable[[int], Any]:
    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        hook = cgutils.create_struct_proxy(kind)(context, builder)
        hook.jit_addr = builder.inttoptr(arguments[0], cgutils.voidptr_t)
        return hook._getvalue()

    return intrinsic(lambda typing, address: (signature(kind, types.int64), build))


feature_hook_at = _hook_at(FEATURE_HOOK)
action_hook_at = _hook_at(ACTION_HOOK)
think_at = _hook_at(THINK_HOOK)
