"""What the kernel adds to numba, through its extension API: references, and calls to parts.

Numba passes a named tuple of fifty arrays as hundreds of separate arguments, which is slow to run
and slower to compile. A `Reference` is one pointer, and reads like the tuple that it points to.

The arrays that it yields are not counted, so only code compiled with `_nrt=False` may read one:
any other would free them. Everything in `compiling` is compiled in that way.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, get_args, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.experimental import structref
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
)

from otk.kernel.parts import PARTS
from otk.kernel.state import FEW

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}
_CLASSES: dict[Any, Any] = {}  # the inverse of `by_value`


class _Fields(types.StructRef):
    """Has its fields typed as a structref's are. Reading those would take numba's runtime."""


class Reference(_Fields):
    def __init__(self, target: type) -> None:
        super().__init__([(name, by_reference(hint)) for name, hint in hints(target).items()])
        self.target, self.name = target, f"Reference({target.__module__}.{target.__qualname__})"

    def __reduce__(self) -> Any:
        return by_reference, (self.target,)


structref.define_attributes(_Fields)


@register_model(Reference)
class _Pointer(models.StructModel):
    def __init__(self, manager: Any, reference: Reference) -> None:
        super().__init__(manager, reference, [("address", types.voidptr)])


@cache
def hints(annotated: Any) -> dict[str, Any]:
    return get_type_hints(annotated, include_extras=True)


def _example(hint: Any) -> Any:
    if hint in _SCALARS:
        return hint()
    if hasattr(hint, "_fields"):
        return hint(*map(_example, hints(hint).values()))
    _, dtype, dimensions = get_args(hint)
    return np.zeros((1,) * dimensions, dtype) if dimensions else np.zeros(1, dtype)[0]


@cache
def by_value(hint: Any) -> Any:
    """Return numba's type for an annotation from `state`."""
    kind = _SCALARS[hint] if hint in _SCALARS else numba.typeof(_example(hint))
    _CLASSES[kind] = hint
    return kind


@cache
def by_reference(hint: Any) -> Any:
    return Reference(hint) if hasattr(hint, "_fields") else by_value(hint)


def signature(function: Callable[..., Any], passing: Callable[[Any], Any]) -> Any:
    *arguments, result = map(passing, hints(function).values())
    return result(*arguments)


def _point(context: Any, builder: Any, reference: Reference, target: Any) -> Any:
    pointer = cgutils.create_struct_proxy(reference)(context, builder)
    pointer.address = builder.bitcast(target, context.get_value_type(types.voidptr))
    return pointer._getvalue()


@lower_getattr_generic(Reference)
def _read(context: Any, builder: Any, reference: Reference, value: Any, name: str) -> Any:
    address = cgutils.create_struct_proxy(reference)(context, builder, value=value).address
    fields, layout = hints(reference.target), context.get_value_type(by_value(reference.target))
    path = [ir.IntType(32)(step) for step in (0, list(fields).index(name))]
    member = builder.gep(builder.bitcast(address, layout.as_pointer()), path, inbounds=True)
    kind = by_reference(fields[name])
    if isinstance(kind, Reference):
        return _point(context, builder, kind, member)
    return builder.load(member)


@intrinsic
def referenced(typing_context: Any, target: Any) -> Any:
    """Return a reference to a named tuple, good until the calling function returns."""

    def store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(arguments[0].type)
        builder.store(arguments[0], room)
        return _point(context, builder, signature.return_type, room)

    return by_reference(_CLASSES[target])(target), store


def _make_callable(part: Callable[..., Any], slot: int) -> None:
    """Compile a call to `part(state, ...)` as a call to the address in its slot of the table."""
    declared = signature(part, by_reference)
    type_callable(part)(lambda context: wraps(part)(lambda *given: declared))

    @lower_builtin(part, *declared.args)
    def call(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        table = _read(context, builder, declared.args[0], arguments[0], "parts")
        result = context.get_value_type(declared.return_type)
        kind = ir.FunctionType(result, [argument.type for argument in arguments]).as_pointer()
        place = builder.gep(builder.inttoptr(table, kind.as_pointer()), [ir.IntType(32)(slot)])
        return builder.call(builder.load(place), arguments)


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


# The next two work on `FEW` floats at an address. A loop so short takes longer to set up than run.
_VECTOR = ir.VectorType(ir.DoubleType(), FEW)


def _load(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, _VECTOR.as_pointer()), align=8)


def _repeat(builder: Any, number: Any) -> Any:
    vector = _VECTOR(ir.Undefined)
    for lane in range(FEW):
        vector = builder.insert_element(vector, number, ir.IntType(32)(lane))
    return vector


@intrinsic
def count_above(typing_context: Any, address: Any, bar: Any) -> Any:
    def count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, bar = arguments
        above = builder.fcmp_ordered(">", _load(builder, address), _repeat(builder, bar))
        return builder.zext(builder.ctpop(builder.bitcast(above, ir.IntType(FEW))), ir.IntType(64))

    return types.int64(types.int64, types.float64), count


@intrinsic
def add_scaled(typing_context: Any, target: Any, base: Any, extra: Any, scale: Any) -> Any:
    """Do `target = base + extra * scale`."""

    def add(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target, base, extra, scale = arguments
        scaled = builder.fmul(_load(builder, extra), _repeat(builder, scale))
        total = builder.fadd(_load(builder, base), scaled)
        builder.store(total, builder.inttoptr(target, _VECTOR.as_pointer()), align=8)

    return types.none(types.int64, types.int64, types.int64, types.float64), add


@intrinsic
def lowest_bit(typing_context: Any, bits: Any) -> Any:
    def count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), count
