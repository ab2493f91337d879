"""A mostly empty matrix, times a table with a column for each of `LANES` fights.

One animal is in few basis vectors, so a dense product would spend its time on zeros.
"""

from typing import NamedTuple

import numpy as np

from ethocode.arrays import Array
from ethocode.compiled import compiled
from ethocode.vector_sums import blank_table, row_summer

LANES = 64
_sum_rows = row_summer(LANES)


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
        _sum_rows(out, row, table, columns, values, starts[row], starts[row + 1])


@compiled
def blank_lanes(n_rows: int) -> Array:
    """A table of zeros, with a column for each lane."""
    return blank_table(n_rows, LANES)
