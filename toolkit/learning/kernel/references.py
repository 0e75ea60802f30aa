"""Passing the kernel's state by address.

Numba passes a named tuple of forty arrays as three hundred separate arguments, which is slow to
run and slower to compile. A `Reference` is one pointer, and reads like the tuple it points to.
"""

from typing import TYPE_CHECKING, Any, TypeVar

from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model


class Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target.instance_class.__name__})")

    @property
    def key(self) -> Any:
        return self.target

    def field(self, name: str) -> Any:
        member = self.target.types[self.target.fields.index(name)]
        return Reference(member) if isinstance(member, types.BaseNamedTuple) else member


register_model(Reference)(models.OpaqueModel)


@infer_getattr
class _Fields(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        return reference.field(name)


@lower_getattr_generic(Reference)
def _read(context: Any, builder: Any, reference: Reference, address: Any, name: str) -> Any:
    target = builder.bitcast(address, context.get_value_type(reference.target).as_pointer())
    member = cgutils.gep_inbounds(builder, target, 0, reference.target.fields.index(name))
    if isinstance(reference.field(name), Reference):
        return builder.bitcast(member, cgutils.voidptr_t)
    return builder.load(member)


if TYPE_CHECKING:
    Target = TypeVar("Target")

    def referenced(target: Target) -> Target: ...

else:

    @intrinsic
    def referenced(typing_context, target):
        """Return a reference to a named tuple, good until the calling function returns."""

        def store(context, builder, signature, arguments):
            address = cgutils.alloca_once_value(builder, arguments[0])
            return builder.bitcast(address, cgutils.voidptr_t)

        return Reference(target)(target), store
