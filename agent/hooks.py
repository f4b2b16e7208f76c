"""How users' features and actions enter compiled code, without that being compiled again."""

from typing import Any

import numba
from numba import types

from agent.command import Command, wait
from agent.team import Team
from agent.world import World
from evoleven_base.jit import entry_point
from evoleven_base.records import dtype_of

WORLD = numba.from_dtype(dtype_of(World))
COMMAND = numba.typeof(wait())
FEATURE_HOOK = types.FunctionType(types.int64(WORLD))
ACTION_HOOK = types.FunctionType(COMMAND(WORLD, types.int64))


@entry_point
def _no_features(world: World) -> int:
    return 0


@entry_point
def _no_actions(world: World, action: int) -> Command:
    return wait()


def hooks_for(team: Team) -> tuple[Any, Any]:
    """The team's feature hook and action hook."""
    return _no_features, _no_actions
