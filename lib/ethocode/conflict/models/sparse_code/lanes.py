"""A mostly empty matrix, times a table with a column for each of `LANES` fights.

One animal is in few basis vectors, so a dense product would spend its time on zeros.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ethocode.arrays import Array
from ethocode.compiled import compiled

LANES = 64


class SparseRows(NamedTuple):
    """Row i has the `values`, in the `columns`, from place `starts[i]` up to `starts[i + 1]`."""

    starts: Array
    columns: Array
    values: Array


@compiled
def sparse_rows(matrix: Array) -> SparseRows:
    """The elements of a float32 matrix that aren't zero."""
    rows, columns = np.nonzero(matrix)
    starts = np.searchsorted(rows, np.arange(len(matrix) + 1))
    return SparseRows(starts, columns.copy(), matrix.ravel()[rows * matrix.shape[1] + columns])


@compiled
def multiply(matrix: SparseRows, table: Array, out: Array) -> None:
    """out = matrix @ table. Both tables are float32, in C order, with `LANES` columns."""
    starts, columns, values = matrix
    for row in range(len(out)):
        _sum_rows(out, row, table, columns, values, starts[row], starts[row + 1])  # type: ignore[call-arg]


@intrinsic
def _sum_rows(
    _: Any, out: Any, row: Any, table: Any, columns: Any, values: Any, first: Any, last: Any
) -> Any:
    """out[row] = sum(values[p] * table[columns[p]] for p in range(first, last)).

    Written as a loop in Numba, the sum goes through memory at every term, and takes five times as
    long. Here a whole row of lanes is one value, which the compiler keeps in registers.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def place(argument: int, index: Any, kind: Any) -> Any:
            array = context.make_array(signature.args[argument])
            data = array(context, builder, arguments[argument]).data
            return builder.gep(builder.bitcast(data, kind.as_pointer()), [index])

        lanes = ir.VectorType(ir.FloatType(), LANES)
        zeros = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
        total = cgutils.alloca_once_value(builder, ir.Constant(lanes, None))
        with cgutils.for_range(builder, arguments[6], start=arguments[5]) as loop:
            column = builder.load(place(3, loop.index, cgutils.intp_t))
            value = builder.load(place(4, loop.index, ir.FloatType()))
            in_first = builder.insert_element(ir.Constant(lanes, None), value, cgutils.int32_t(0))
            in_all = builder.shuffle_vector(in_first, in_first, zeros)
            terms = builder.load(place(2, column, lanes), align=4)
            terms = builder.fmul(in_all, terms, flags=["contract"])
            builder.store(builder.fadd(builder.load(total), terms, flags=["contract"]), total)
        builder.store(builder.load(total), place(0, arguments[1], lanes), align=4)

    return types.void(out, row, table, columns, values, first, last), generate


@compiled
def blank_lanes(n_rows: int) -> Array:
    """A table of zeros whose rows start on cache lines, where they are twice as quick to read."""
    room = np.zeros(n_rows * LANES + 16, np.float32)
    skip = (-np.int64(room.ctypes.data) % 64) // 4
    return room[skip : skip + n_rows * LANES].reshape(n_rows, LANES)
