"""A mostly empty matrix, times a table with a column for each of several fights: its lanes.

One animal is in few basis vectors, so a dense product would spend its time on zeros.
"""

from typing import NamedTuple

import numpy as np

from ethocode.arrays import Array
from ethocode.compiled import compiled
from ethocode.vector_sums import row_summer

WIDE = 64
NARROW = 16
FEW = 800  # descents
_sum_wide_rows = row_summer(WIDE)
_sum_narrow_rows = row_summer(NARROW)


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
    return SparseRows(
        starts, columns.astype(np.int32), matrix.ravel()[rows * matrix.shape[1] + columns]
    )


@compiled
def lanes_for(n_descents: int) -> int:
    """Wide tables are quicker when full, but with few descents most lanes wait for the slowest."""
    return NARROW if n_descents < FEW else WIDE


@compiled
def multiply(matrix: SparseRows, table: Array, out: Array) -> None:
    """out = matrix @ table. Both tables are float32, in C order, and `WIDE` or `NARROW`."""
    starts, columns, values = matrix
    if table.shape[1] == WIDE:
        for row in range(len(out)):
            _sum_wide_rows(out, row, table, columns, values, starts[row], starts[row + 1])
    else:
        for row in range(len(out)):
            _sum_narrow_rows(out, row, table, columns, values, starts[row], starts[row + 1])
