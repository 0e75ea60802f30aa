"""How the kernel is compiled and cached.

This file and `references` reach into numba, which is why the project pins numba's minor version.
"""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import Linkage
from numba.core import event, lowering, types
from numba.core.compiler import Compiler, CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NativeLowering
from numba.extending import lower_builtin, type_callable

Function = TypeVar("Function", bound=Callable[..., Any])
Whole = TypeVar("Whole")

# Without numba's runtime, passing an array costs no reference counting.
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "forceinline": False,  # said outright, or a callee inherits these two from its caller
    "fastmath": False,
}

SOURCE_HASH = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()


class _CompactLower(lowering.Lower):
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.function.attributes.add("optsize")
        library, optimise = self.library, self.library._optimize_final_module

        def optimise_whole() -> None:
            for callee in library._final_module.functions:
                # A shared name would call the unoptimised copy. An `internal` one would let later
                # compilations link to this copy, with the wrong calling convention.
                if callee.linkage == Linkage.linkonce_odr:
                    callee.linkage = Linkage.private
            optimise()

        # Numba would optimise a callee again for each caller above it; once, at the top, is enough.
        is_callee = self.flags.no_cpython_wrapper
        library._optimize_final_module = (lambda: None) if is_callee else optimise_whole


@register_pass(mutates_CFG=True, analysis_only=False)
class _CompactLowering(NativeLowering):
    _name = "compact_lowering"
    lowering_class = _CompactLower


class _Compact(CompilerBase):
    """Optimise for size: unrolling every short loop would double the time to compile."""

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_CompactLowering if step is NativeLowering else step, title)
            for step, title in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


class _Callee(CPUDispatcher):
    """A function for the kernel to call. Called from Python, it stays plain Python."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Otherwise each constant argument, such as True, would get a compilation of its own.
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)

    def __call__(self, *args: Any) -> Any:
        return self.py_func(*args)


def _callee(function: Function, compiler: type = _Compact, **options: bool) -> Function:
    options = _OPTIONS | {"nopython": True, "no_cpython_wrapper": True} | options
    return cast(Function, _Callee(function, {}, options, compiler))


def compiled(function: Function) -> Function:
    return _callee(function)


def inlined(function: Function) -> Function:
    """For a function that costs less than calling it would."""
    return _callee(function, forceinline=True)


def vectorised(function: Function) -> Function:
    """For a function whose loops are worth unrolling."""
    return _callee(function, Compiler)


def reordered(function: Function) -> Function:
    """As `vectorised`, and free to reorder sums. Only for where noise rules out exact ties."""
    return _callee(function, Compiler, fastmath=True)


def either(condition: object, yes: Whole, no: Whole) -> Whole:
    """Choose without a branch, for a condition that the processor could not predict."""
    return yes if condition else no


@type_callable(either)
def _type_either(context: Any) -> Any:
    return lambda condition, yes, no: types.int64(types.boolean, types.int64, types.int64)


@lower_builtin(either, types.boolean, types.int64, types.int64)
def _lower_either(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    choice = builder.select(*arguments)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


def entry(function: Function) -> Function:
    """Compile `function` on its first call, say so, and keep the result on disk."""
    dispatcher: Any = numba.njit(nogil=True, pipeline_class=_Compact, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder at all is writable
        dispatcher.enable_caching()

    class Notice(event.Listener):
        def on_start(self, started: Any) -> None:
            if started.data["dispatcher"] is dispatcher:
                logging.getLogger("otk").warning("Compiling the learner (only this once)...")

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", Notice())
    return cast(Function, dispatcher)
