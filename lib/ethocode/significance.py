"""Many comparisons against simulated nulls, with one error rate for them all."""

import numpy as np

from ethocode.arrays import Array

LEVEL = 0.05


def max_statistic_p_values(observed: Array, nulls: Array) -> Array:
    """For each statistic, how often the *largest* of a null's statistics is as extreme.

    Statistics are compared as z-scores, and large values count as extreme. If the data is like
    the nulls, the chance that any p-value is at most α is at most α.

    Parameters
    ----------
    observed : array, shape (n_statistics,)
    nulls : array, shape (n_nulls, n_statistics)
    """
    return family_p_values(observed, observed, nulls)


def family_p_values(values: Array, observed: Array, nulls: Array) -> Array:
    """The p-values that `values`, shape (..., n_statistics), would get in place of `observed`."""
    # The data is standardised together with the nulls, so that it stays exchangeable with them.
    everything = np.vstack([observed, nulls])
    mean = everything.mean(axis=0)
    spread = everything.std(axis=0)
    varies = spread > 1e-12 * np.abs(everything).max(axis=0)
    spread = np.where(varies, spread, np.inf)
    largest = np.sort(((everything - mean) / spread).max(axis=1, initial=-np.inf))
    n_as_extreme = len(largest) - np.searchsorted(largest, (values - mean) / spread - 1e-9)
    return np.where(varies, n_as_extreme / len(largest), 1.0)
