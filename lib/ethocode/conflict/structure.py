"""Is there any preference for company at all? A test against null fights."""

from dataclasses import dataclass

import numpy as np

from ethocode.arrays import Array, Seed
from ethocode.conflict.covariance import co_occurrence
from ethocode.conflict.null import null_matrix
from ethocode.data.fights import FightsLike, as_matrix
from ethocode.parallel import draw_seeds, run_tasks
from ethocode.significance import max_statistic_p_values

STATISTICS = ("mean over pairs", "most uneven pair")


@dataclass(frozen=True, eq=False)
class StructureTest:
    """The two `STATISTICS` of the data, and of each null. One exact p-value covers both."""

    observed: Array
    nulls: Array
    p_value: float


def unevenness(fights: Array) -> Array:
    """How far meetings stray from the product of frequencies, as a chi-squared: mean and largest.

    The mean notices many weak preferences, and the largest notices one strong one.
    """
    together = co_occurrence(fights)
    pairs = np.triu_indices(len(together), 1)
    met, product = together[pairs], np.outer(together.diagonal(), together.diagonal())[pairs]
    expected = product * met.sum() / max(product.sum(), 1)
    strays = (met - expected) ** 2 / (expected + 1)
    return np.array([strays.sum() / max(len(met), 1), strays.max(initial=0)])


def structure_test(
    fights: FightsLike, *, n_nulls: int = 199, random_state: Seed = 0, n_jobs: int = -1
) -> StructureTest:
    """Test whether sizes and frequencies alone could account for who meets whom."""
    matrix = as_matrix(fights)
    tasks = [(matrix, seed) for seed in draw_seeds(random_state, n_nulls)]
    observed, nulls = (
        unevenness(matrix),
        np.array(run_tasks(_of_null, tasks, "Shuffling fights", n_jobs)),
    )
    return StructureTest(observed, nulls, float(max_statistic_p_values(observed, nulls).min()))


def _of_null(matrix: Array, seed: int) -> Array:
    return unevenness(null_matrix(matrix, seed))
