"""Weighted sums of a table's rows, for compiled loops over mostly empty matrices.

Written as a loop in Numba, such a sum goes through memory at every term, and takes five times as
long. Here a whole row is one value, which the compiler keeps in registers.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from scipy.sparse import csr_array

from ethocode.arrays import Array
from ethocode.compiled import compiled

STRIP = 32  # columns multiplied at a time, so that they stay in the processor's cache


def row_summer(width: int, n_weights: int = 1, n_at_once: int = 1) -> Any:
    """A function for compiled code, on tables of one type of float, in C order and `width` wide:

        out[row] = sum(weights[p] * table[picks[p]] for p in range(first, last))

    If each of `weights` is `n_weights` numbers, they take turns along the row. A narrow row is
    quicker with several terms at once, and ``last - first`` must then be a multiple of that many.
    """
    turns = ir.Constant(ir.VectorType(ir.IntType(32), width), [i % n_weights for i in range(width)])

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def place(argument: int, index: Any, kind: Any) -> Any:
            array = context.make_array(signature.args[argument])
            data = array(context, builder, arguments[argument]).data
            return builder.gep(builder.bitcast(data, kind.as_pointer()), [index])

        def plus(total: Any, terms: Any) -> None:
            builder.store(builder.fadd(builder.load(total), terms, flags=["contract"]), total)

        number, pick_type = (context.get_value_type(each.dtype) for each in signature.args[2:4])
        whole_row = ir.VectorType(number, width)
        weight = ir.VectorType(number, n_weights)
        zeros = ir.Constant(whole_row, None)
        totals = [cgutils.alloca_once_value(builder, zeros) for _ in range(n_at_once)]
        first, last = arguments[5:]
        with cgutils.for_range_slice(builder, first, last, cgutils.intp_t(n_at_once)) as (index, _):
            for offset, total in enumerate(totals):
                p = builder.add(index, cgutils.intp_t(offset))
                pick = builder.load(place(3, p, pick_type))
                factors = builder.load(place(4, p, weight), align=4)
                factors = builder.shuffle_vector(factors, factors, turns)
                terms = builder.load(place(2, pick, whole_row), align=4)
                plus(total, builder.fmul(factors, terms, flags=["contract"]))
        for total in totals[1:]:
            plus(totals[0], builder.load(total))
        builder.store(builder.load(totals[0]), place(0, arguments[1], whole_row), align=4)

    @intrinsic
    def sum_rows(
        _: Any, out: Any, row: Any, table: Any, picks: Any, weights: Any, first: Any, last: Any
    ) -> Any:
        return types.void(out, row, table, picks, weights, types.intp, types.intp), generate

    return sum_rows


@compiled
def blank_table(n_rows: int, width: int, dtype: Any = np.float32) -> Array:
    """Zeros that start on a cache line, where rows are twice as quick to read."""
    room = np.zeros(n_rows * width + 16, dtype)
    skip = (-np.int64(room.ctypes.data) % 64) // room.itemsize
    return room[skip : skip + n_rows * width].reshape(n_rows, width)


def as_sparse(table: Array) -> csr_array:
    """``csr_array(table)``, in a quarter of the time."""
    places = np.flatnonzero(table != 0)
    n_rows, n_columns = table.shape
    starts = np.searchsorted(places, n_columns * np.arange(n_rows + 1))
    columns = places - np.repeat(n_columns * np.arange(n_rows), np.diff(starts))
    return csr_array((table.take(places), columns, starts), shape=table.shape)


def sparse_product(matrix: csr_array, table: Array) -> Array:
    """``matrix @ table`` in float64, several times as fast as SciPy's."""
    multiply = _by_strips if table.ndim == 2 else _times_vector
    return multiply(matrix.indptr, matrix.indices, matrix.data, np.ascontiguousarray(table))


@compiled
def _times_vector(starts: Array, picks: Array, weights: Array, vector: Array) -> Array:
    product = np.empty(len(starts) - 1)
    for row in range(len(product)):
        total = 0.0
        for p in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total += weights[p] * vector[np.uint32(picks[p])]  # unsigned: no wrap-around checks
        product[row] = total
    return product


_sum_strip = row_summer(STRIP)


@compiled
def _by_strips(starts: Array, picks: Array, weights: Array, table: Array) -> Array:
    product = np.empty((len(starts) - 1, table.shape[1]))
    strip = blank_table(len(table), STRIP, np.float64)
    sums = blank_table(1, STRIP, np.float64)
    for left in range(0, table.shape[1], STRIP):
        width = min(STRIP, table.shape[1] - left)
        for row in range(len(table)):
            given = table[row, left:]
            for column in range(width):
                strip[row, column] = given[column]
        for row in range(len(product)):
            _sum_strip(sums, 0, strip, picks, weights, starts[row], starts[row + 1])
            wanted = product[row, left:]
            for column in range(width):
                wanted[column] = sums[0, column]
    return product
