import numba
import numpy as np
import pytest

from ethocode.packs import PACK, in_float64, load, store


@numba.njit
def formula(a, b):
    return max(min(a / b - 2, b), 1 - a) * (0.5 + a) + 3 / b


@numba.njit
def in_packs(a, b, out):
    for i in range(a.size // PACK):
        store(out, i, formula(load(a, i), load(b, i)))


@numba.njit
def summed_rows(table, out):
    total = in_float64(0)
    for row in range(len(table)):
        total = total + in_float64(load(table, row))
    store(out, 0, total)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_pack_computes_what_numpy_does(rng, dtype):
    a, b = rng.normal(size=(2, 3, 2 * PACK)).astype(dtype)
    room = np.full(a.size + 2, 7, dtype)
    in_packs(a, b, room[1:-1])
    expected = np.maximum(np.minimum(a / b - 2, b), 1 - a) * (0.5 + a) + 3 / b
    assert room[1:-1] == pytest.approx(expected.ravel(), rel=1e-4, abs=1e-5)
    assert room[[0, -1]].tolist() == [7, 7]


def test_a_sum_in_float64_keeps_what_float32_would_lose():
    table = np.repeat(np.float32([[2**24], [1], [1], [1]]), PACK, axis=1)
    out = np.zeros(PACK)
    summed_rows(table, out)
    assert (out == 2**24 + 3).all()


def test_a_pack_is_not_stored_in_a_table_of_other_floats():
    with pytest.raises(numba.TypingError):
        in_packs(np.ones(PACK), np.ones(PACK), np.ones(PACK, np.float32))


def test_a_table_with_gaps_is_refused():
    with pytest.raises(numba.TypingError, match="C order"):
        in_packs(np.ones(2 * PACK)[::2], np.ones(PACK), np.ones(PACK))
