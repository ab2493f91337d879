"""A pack is 16 neighbouring numbers of a table, which compiled code treats as one value.

Numba vectorises a plain loop too, but one register at a time, and in a long formula each operation
then waits for the one before. A pack fills several registers, whose operations overlap.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import TypingError, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

PACK = 16
type Pack = Any  # it takes +, -, *, /, min and max, with a number or with a pack of the same floats


class _PackType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Pack({dtype})")


@register_model(_PackType)
class _PackModel(models.PrimitiveModel):
    def __init__(self, manager: Any, pack: _PackType) -> None:
        number = manager.lookup(pack.dtype).get_value_type()
        super().__init__(manager, pack, ir.VectorType(number, PACK))


def _instruction(definition: Callable[..., Any]) -> Any:
    """`intrinsic`, whose own annotations count an argument that callers don't give."""
    return intrinsic(definition)


@_instruction
def load(_: Any, table: Any, index: Any) -> Any:
    """Pack number `index` of a table in C order."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_place(context, builder, table, *arguments), align=4)

    return _pack_of(table)(table, types.intp), generate


@_instruction
def store(_: Any, table: Any, index: Any, pack: Any) -> Any:
    """Overwrite pack number `index` of a table in C order."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _place(context, builder, table, *arguments[:2]), align=4)

    return types.void(table, types.intp, _pack_of(table)), generate


@_instruction
def in_float64(_: Any, value: Any) -> Any:
    """A pack of float64, from one of float32 or from a number."""
    wide = _PackType(types.float64)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if isinstance(value, _PackType):
            return builder.fpext(arguments[0], context.get_value_type(wide))
        return _as_pack(context, builder, arguments[0], value, wide)

    return wide(value), generate


def _pack_of(table_type: Any) -> _PackType:
    if table_type.layout != "C":
        raise TypingError("Only in C order are a table's neighbours side by side.")
    return _PackType(table_type.dtype)


def _place(context: Any, builder: Any, table_type: Any, table: Any, index: Any) -> Any:
    data = context.make_array(table_type)(context, builder, table).data
    pack = context.get_value_type(_pack_of(table_type))
    return builder.gep(builder.bitcast(data, pack.as_pointer()), [index])


def _as_pack(context: Any, builder: Any, value: Any, value_type: Any, pack: _PackType) -> Any:
    if value_type == pack:
        return value
    number = context.cast(builder, value, value_type, pack.dtype)
    zeros = ir.Constant(context.get_value_type(pack), None)
    first = builder.insert_element(zeros, number, cgutils.int32_t(0))
    always_first = ir.Constant(ir.VectorType(cgutils.int32_t, PACK), None)
    return builder.shuffle_vector(first, zeros, always_first)


def _define(operation: Callable[..., Any], emit: Callable[..., Any]) -> None:
    @_instruction
    def apply(_: Any, left: Any, right: Any) -> Any:
        pack = left if isinstance(left, _PackType) else right

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            typed = zip(arguments, signature.args, strict=True)
            return emit(builder, *(_as_pack(context, builder, *each, pack) for each in typed))

        return pack(left, right), generate

    @overload(operation, jit_options={"forceinline": True}, strict=False)
    def for_packs(left: Any, right: Any) -> Any:
        if isinstance(left, _PackType) or isinstance(right, _PackType):
            return lambda left, right: apply(left, right)
        return None


_define(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=["contract"]))
_define(operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=["contract"]))
_define(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=["contract"]))
_define(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))
_define(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
