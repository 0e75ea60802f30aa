"""What the kernel adds to numba, through its extension API: references, and calls to parts.

Numba passes a named tuple of fifty arrays as hundreds of separate arguments, which is slow to run
and slower to compile. A `Reference` is one pointer, and reads like the tuple that it points to.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, get_args, get_type_hints

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
)

from otk.learning.kernel.parts import PARTS
from otk.learning.kernel.state import FEW, Ints

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}


class Reference(types.Type):
    def __init__(self, target: type) -> None:
        self.target = target
        super().__init__(f"Reference({target.__module__}.{target.__qualname__})")


register_model(Reference)(models.OpaqueModel)


@cache
def hints(annotated: Any) -> dict[str, Any]:
    return get_type_hints(annotated, include_extras=True)


def _example(hint: Any) -> Any:
    if hasattr(hint, "_fields"):
        return hint(*map(_example, hints(hint).values()))
    _, dtype, dimensions = get_args(hint)
    return np.zeros((1,) * dimensions, dtype) if dimensions else np.zeros(1, dtype)[0]


@cache
def by_value(hint: Any) -> Any:
    """Return numba's type for an annotation from `state`."""
    return _SCALARS[hint] if hint in _SCALARS else numba.typeof(_example(hint))


def by_reference(hint: Any) -> Any:
    return Reference(hint) if hasattr(hint, "_fields") else by_value(hint)


def signature(function: Callable[..., Any], passing: Callable[[Any], Any]) -> Any:
    *arguments, result = map(passing, hints(function).values())
    return result(*arguments)


@infer_getattr
class _Fields(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        return by_reference(hints(reference.target)[name])


@lower_getattr_generic(Reference)
def _read(context: Any, builder: Any, reference: Reference, address: Any, name: str) -> Any:
    fields = hints(reference.target)
    layout = context.get_value_type(by_value(reference.target))
    target = builder.bitcast(address, layout.as_pointer())
    member = cgutils.gep_inbounds(builder, target, 0, list(fields).index(name))
    kind = by_reference(fields[name])
    if isinstance(kind, Reference):
        return builder.bitcast(member, address.type)
    # A caller that counts references will give one up, so it must be given one.
    return impl_ret_borrowed(context, builder, kind, builder.load(member))


@intrinsic
def referenced(typing_context: Any, target: Any) -> Any:
    """Return a reference to a named tuple, good until the calling function returns."""

    def store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = cgutils.alloca_once_value(builder, arguments[0])
        return builder.bitcast(address, context.get_value_type(signature.return_type))

    return Reference(target.instance_class)(target), store


def _make_callable(part: Callable[..., Any], slot: int) -> None:
    """Compile a call to `part(state, ...)` as a call to the address `state.parts[slot]`."""
    declared = signature(part, by_reference)
    type_callable(part)(lambda context: wraps(part)(lambda *given: declared))

    @lower_builtin(part, *declared.args)
    def call(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        table = _read(context, builder, declared.args[0], arguments[0], "parts")
        addresses = cgutils.create_struct_proxy(by_value(Ints))(context, builder, value=table)
        address = builder.load(cgutils.gep(builder, addresses.data, slot))
        result = context.get_value_type(declared.return_type)
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        return builder.call(builder.inttoptr(address, kind.as_pointer()), arguments)


for slot, part in enumerate(PARTS):
    _make_callable(part, slot)


@intrinsic
def either(typing_context: Any, condition: Any, yes: Any, no: Any) -> Any:
    """Choose a whole number without a branch, for a condition that cannot be predicted."""

    def choose(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.int64(types.boolean, types.int64, types.int64), choose


@intrinsic
def count_above(typing_context: Any, values: Any, start: Any, bar: Any) -> Any:
    """Count those of `values[start : start + FEW]` that exceed `bar`, in a few instructions."""

    def count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = cgutils.create_struct_proxy(values)(context, builder, value=arguments[0])
        vector = ir.VectorType(ir.DoubleType(), FEW)
        first = builder.bitcast(builder.gep(array.data, [arguments[1]]), vector.as_pointer())
        bars = vector(ir.Undefined)
        for lane in range(FEW):
            bars = builder.insert_element(bars, arguments[2], ir.IntType(32)(lane))
        above = builder.fcmp_ordered(">", builder.load(first, align=8), bars)
        return builder.zext(builder.ctpop(builder.bitcast(above, ir.IntType(FEW))), ir.IntType(64))

    return types.int64(values, types.int64, types.float64), count


@intrinsic
def lowest_bit(typing_context: Any, bits: Any) -> Any:
    def count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), count
