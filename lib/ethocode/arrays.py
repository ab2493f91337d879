"""Array types and array helpers, shared by the whole library."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ethocode.errors import require_at_least

type Array = NDArray[Any]
type Seed = int | np.random.Generator | None


def largest_elements(values: Array, n_elements: int) -> Array:
    """A copy of `values` with all but the `n_elements` of largest magnitude set to zero."""
    require_at_least(1, n_elements=n_elements)
    keep = np.argsort(-np.abs(values), axis=None, kind="stable")[:n_elements]
    kept = np.zeros(values.shape)
    kept.flat[keep] = values.flat[keep]
    return kept
