"""`world.params`: a read-only array over the team's own, of which a world holds the address.

A record cannot hold an array of any length, so the name is added to it: once for compiled code,
and once for plain Python.
"""

import ctypes
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, lower_getattr

from evoleven.agent.beliefs.world import World
from evoleven.agent.mind.hooks import WORLD
from evoleven.base.records import Array, dtype_of

_PARAMS = types.Array(types.float64, 1, "C", readonly=True)


@infer_getattr
class _WorldAttributes(AttributeTemplate):
    key = WORLD

    def generic_resolve(self, world: Any, name: str) -> Any:
        return _PARAMS if name == "params" else world.typeof(name)


@intrinsic
def _floats_at(typing: Any, address: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return types.CPointer(types.float64)(types.int64), build


def _params_of(world: World) -> Any:
    return numba.carray(_floats_at(world.params_at), world.param_count)


@lower_getattr(WORLD, "params")
def _lower_params(context: Any, builder: Any, _: Any, world: Any) -> Any:
    return context.compile_internal(builder, _params_of, _PARAMS(WORLD), [world])


class _WithParams(np.record):  # type: ignore[misc]
    @property
    def params(self) -> Any:
        memory = (ctypes.c_double * self["param_count"]).from_address(int(self["params_at"]))
        return np.frombuffer(memoryview(memory).toreadonly())


def with_params(worlds: Any) -> Array[World]:
    """The same worlds, for functions that run as plain Python."""
    return worlds.view(np.dtype((_WithParams, dtype_of(World))))
