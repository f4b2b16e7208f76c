"""How users' features and actions enter compiled code, without that being compiled again."""

from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.core.typing import signature
from numba.extending import intrinsic

from evoleven.agent.beliefs.world import World
from evoleven.agent.mind.playbook import Playbook
from evoleven.agent.mind.table import ACTION_NAMES, FEATURES
from evoleven.agent.rules.command import Command, wait
from evoleven.agent.sense.percept import Percept
from evoleven.agent.team.team import Team
from evoleven.base.jit import entry_point
from evoleven.base.records import dtype_of

WORLD = numba.from_dtype(dtype_of(World))
COMMAND = numba.typeof(wait())
FEATURE_HOOK = types.FunctionType(types.int64(WORLD))
ACTION_HOOK = types.FunctionType(COMMAND(WORLD, types.int64))
# A whole mind, which is given the addresses of the other two hooks
_SENSES = (numba.from_dtype(dtype_of(kind)) for kind in (World, Percept, Playbook))
MIND_HOOK = types.FunctionType(types.int64(*_SENSES, types.int64, types.int64))


@entry_point
def _no_features(world: World) -> int:
    return 0


@entry_point
def _no_actions(world: World, action: int) -> Command:
    return wait()


def hooks_for(team: Team) -> tuple[Any, Any]:
    """The team's feature hook and action hook."""
    features = tuple(each.name for each in team.features if each not in FEATURES)
    actions = team.actions[len(ACTION_NAMES) :]
    if not (features or actions):
        return _no_features, _no_actions

    from evoleven.agent.extend.compose import compiled_hook

    return (
        compiled_hook(team.modules, "feature", features, FEATURE_HOOK.signature),
        compiled_hook(team.modules, "action", actions, ACTION_HOOK.signature),
    )


def mind_address(team: Team) -> int:
    """0 for the plain mind. The expert's is compiled apart, so that only its users wait for it."""
    if team.tactics is None:
        return 0

    from evoleven.agent.expert.mind import think

    return address_of(think, MIND_HOOK)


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
mind_hook_at = _hook_at(MIND_HOOK)
