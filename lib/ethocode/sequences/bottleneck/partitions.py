"""Hard bottlenecks: the division of states into K clusters that keeps the most of I(Z; Y).

No exact method is feasible, so this is a local search. From a start, single states move to
whichever cluster gains most, until none does. Starts come from the best partition so far, shaken:
by merging two clusters, splitting one, or both. Solutions thereby pass between neighbouring K.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from ethocode.arrays import Array, Seed
from ethocode.compiled import compiled
from ethocode.errors import InputError
from ethocode.information import joint_distribution, mutual_information
from ethocode.parallel.progress import progress
from ethocode.sequences.bottleneck.moves import (
    LEAST_GAIN,
    Rows,
    clusters_of,
    dissolve,
    rows_of,
    settle,
    split,
    sums_of,
)

N_PASSES = 4
SHAKES_PER_PASS = 12


def best_partitions(
    joint: ArrayLike,
    n_clusters: int | Sequence[int] | Array,
    *,
    effort: int = 1,
    random_state: Seed = 0,
) -> Array:
    """Divide the states into the clusters that best predict the future.

    Parameters
    ----------
    joint : array, shape (n_states, n_futures)
        Counts or probabilities, such as one table of `transition_counts`.
    n_clusters : int or list of int
    effort : int
        Multiplies the length of the search.
    random_state : int, Generator or None
        The seed.

    Returns
    -------
    int array, shape (n_counts, n_states)
        A row of labels for each count. Clusters are numbered by their first state.

    Examples
    --------
    >>> import ethocode as ec
    >>> ec.best_partitions([[9, 1], [1, 9], [8, 2]], [1, 2])
    array([[0, 0, 0],
           [0, 1, 0]])
    """
    table = joint_distribution(joint)
    counts = np.atleast_1d(n_clusters)
    if counts.dtype.kind not in "iu" or not 1 <= counts.min() <= counts.max() <= len(table):
        raise InputError(f"Numbers of clusters are whole, from 1 to the {len(table)} states.")
    rng = np.random.default_rng(random_state)
    top = min(int(counts.max()) + 1, len(table))
    rows = rows_of(table[:, table.any(axis=0)])
    best = np.zeros((top + 1, len(table)), np.int64)
    costs = np.full(top + 1, np.inf)
    up = list(range(2, top + 1))
    down = list(range(top, 1, -1))
    schedule = (up + down) * (N_PASSES * effort // 2)
    for k in progress(schedule, "Searching partitions", len(schedule)):
        _improve(rows, k, best, costs, rng)
    return np.array([pd.factorize(best[k])[0] for k in counts])


def partition_information(joint: ArrayLike, labels: Array) -> float:
    """I(Z; Y) in bits, where Z is the cluster of X."""
    return mutual_information(merge_rows(np.asarray(joint), labels))


def merge_rows(table: Array, labels: Array) -> Array:
    """The sum of the rows in each cluster."""
    return csr_array(np.arange(labels.max() + 1)[:, None] == labels) @ table


@compiled
def _improve(rows: Rows, k: int, best: Array, costs: Array, rng: np.random.Generator) -> None:
    """Try for a better partition into k, starting from the best into k - 1, k and k + 1."""
    for shake in range(SHAKES_PER_PASS):
        source = k + (-1, 0, 1, 0)[shake % 4]
        if source >= len(best) or costs[source] == np.inf:
            source = k - 1
        labels = best[source].copy()
        sums = sums_of(rows, labels, max(source, k))
        if source >= k:
            dissolve(sums, labels, source, rng)
        clusters = clusters_of(sums[:k], labels)
        if source <= k:
            split(rows, labels, clusters, rng)
        cost = settle(rows, labels, clusters, costs[k])
        if cost < costs[k] - LEAST_GAIN:
            costs[k] = cost
            best[k] = labels
