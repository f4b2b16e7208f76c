"""Whole-program compilation: kernels are optimised once, inside the entry point that calls them.

Left alone, Numba optimises every function and generates its machine code again for each caller
up the chain, which takes several times as long. This leans on Numba's internals, so it is tried
on a small program first, and if that fails Numba is left alone.
"""

from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

import numba
from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import register_jitable


class _KernelLibrary(JITCodeLibrary):
    """Holds one function's unoptimised code, which is only ever linked into others."""

    @property
    def codegen(self) -> Any:
        # There is no machine code in which to store an environment.
        return SimpleNamespace(set_env=lambda name, environment: None)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def own_module(self) -> Any:
        return super()._get_module_for_linking()

    def _get_module_for_linking(self) -> Any:
        """This function with all that it calls. Callers come first, or the linker drops callees."""
        module = self._final_module.clone()
        exported = [function.name for function in module.functions if not function.is_declaration]
        for library in reversed(self._callees_first({})):
            if library is not self:
                ours = isinstance(library, _KernelLibrary)
                part = library.own_module() if ours else library._get_module_for_linking()
                module.link_in(part, preserve=True)
        for name in exported:
            if module.get_function(name).linkage == Linkage.external:
                module.get_function(name).linkage = Linkage.linkonce_odr
        return module

    def _callees_first(self, found: dict[Any, None]) -> dict[Any, None]:
        for library in self._linking_libraries:
            if library not in found and isinstance(library, _KernelLibrary):
                library._callees_first(found)
            found[library] = None
        found[self] = None
        return found


class _InlinedLibrary(_KernelLibrary):
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and "noinline" not in function.attributes:
                function.attributes.add("alwaysinline")
        super().add_ir_module(module)


class _ProgramLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # With every caller in sight, LLVM can drop the status that each Numba function returns.
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        super()._optimize_final_module()


def _compiler_with(kind: type, wanted: Callable[[], bool]) -> type:
    class CompilerWithLibrary(Compiler):
        def compile_extra(self, function: Any) -> Any:
            if wanted():
                self.state.library = kind(self.state.targetctx.codegen(), function.__qualname__)
                self.state.library.enable_object_caching()
            return super().compile_extra(function)

    return CompilerWithLibrary


def _options(wanted: Callable[[], bool]) -> dict[str, dict[str, Any]]:
    bare = {"_nrt": False, "no_cfunc_wrapper": True}
    return {
        "kernel": {"pipeline_class": _compiler_with(_KernelLibrary, wanted), **bare},
        "inlined": {"pipeline_class": _compiler_with(_InlinedLibrary, wanted), **bare},
        "entry_point": {"pipeline_class": _compiler_with(_ProgramLibrary, wanted)},
    }


@cache
def _works() -> bool:
    options = _options(lambda: True)
    double = register_jitable(**options["inlined"])(lambda x: 2 * x)
    odd = register_jitable(**options["kernel"])(lambda x: double(x) + 1)
    try:
        return numba.njit(**options["entry_point"])(lambda x: odd(x))(3) == 7
    except Exception:
        return False


OPTIONS = _options(_works)
