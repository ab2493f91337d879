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
    # The data is standardised together with the nulls, so that it stays exchangeable with them.
    everything = np.vstack([observed, nulls])
    spread = everything.std(axis=0)
    varies = spread > 1e-12 * np.abs(everything).max(axis=0)
    scores = (everything - everything.mean(axis=0)) / np.where(varies, spread, np.inf)
    largest = scores.max(axis=1, initial=-np.inf)
    return np.where(varies, np.mean(largest[:, None] >= scores[0] - 1e-9, axis=0), 1.0)
