import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from ethocode.vector_sums import STRIP, as_sparse, blank_table, sparse_product

sizes = st.integers(1, 2 * STRIP + 1)


@given(sizes, sizes, sizes, st.floats(0, 1), st.integers(0, 99))
def test_a_sparse_product_is_the_dense_one(n_rows, n_inner, n_columns, filled, seed):
    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(n_rows, n_inner)) * (rng.random((n_rows, n_inner)) < filled)
    table = rng.normal(size=(n_columns, n_inner)).T
    sparse = as_sparse(matrix)
    assert sparse_product(sparse, table) == pytest.approx(matrix @ table)
    assert sparse_product(sparse, table[:, 0]) == pytest.approx(matrix @ table[:, 0])


@pytest.mark.parametrize("order", ["C", "F"])
def test_the_cells_are_those_that_scipy_finds(order, rng):
    table = np.array(rng.poisson(0.2, (30, 7)), order=order)
    ours = as_sparse(table)
    theirs = csr_array(table)
    for part in ("indptr", "indices", "data"):
        assert getattr(ours, part).tolist() == getattr(theirs, part).tolist()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_blank_table_starts_on_a_cache_line(dtype):
    tables = [blank_table(n_rows, 16, dtype) for n_rows in range(1, 20)]
    assert {table.ctypes.data % 64 for table in tables} == {0}
    assert not np.vstack(tables).any()
