"""Treeness: are finer partitions splits of coarser ones?

A path steps from a cluster on one level to a cluster on the next, in proportion to their overlap.
Going forward, from coarse to fine, it has entropy H_f = sum_k H(Z_k+1 | Z_k); going backward,
H_b = sum_k H(Z_k | Z_k+1). In a tree there is only one way back, so H_b = 0.

    treeness = (H_f - H_b) / H_f
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from ethocode.arrays import Array, Seed
from ethocode.data.sequences import Sequences, SequencesLike, as_sequences
from ethocode.errors import InputError, TooLittleDataError
from ethocode.information import entropy, normalised
from ethocode.parallel import draw_seeds, run_tasks
from ethocode.sequences.lag_profile import lag_profile
from ethocode.sequences.partitions import best_partitions
from ethocode.sequences.surrogates import ring_walk, shannon_shuffle
from ethocode.sequences.transitions import require_pairs, transition_counts

SURROGATES = ("one chain for all", "one chain each", "ring")


def level_overlap(coarse: Array, fine: Array, weights: Array) -> Array:
    """[a, b]: the weight of the states in cluster a of one level, and cluster b of the next."""
    rows, columns = (np.unique(labels, return_inverse=True)[1] for labels in (coarse, fine))
    overlap = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(overlap, (rows, columns), weights)
    return overlap


def matched_labels(partitions: Array) -> Array:
    """The same partitions, renumbered so that a cluster keeps its number from level to level."""
    levels = [np.unique(partitions[0], return_inverse=True)[1]]
    for labels in partitions[1:]:
        overlap = level_overlap(levels[-1], labels, np.ones(len(labels)))
        square = np.pad(overlap, [(0, max(overlap.shape) - size) for size in overlap.shape])
        _, number = linear_sum_assignment(square.T, maximize=True)
        levels.append(number[np.unique(labels, return_inverse=True)[1]])
    return np.array(levels)


def path_entropies(partitions: ArrayLike, weights: ArrayLike) -> tuple[float, float]:
    """H_f and H_b in bits, for rows of labels from coarse to fine, and each state's occupancy."""
    levels, shares = np.asarray(partitions), normalised(weights)
    if levels.ndim != 2 or len(levels) < 2 or levels.shape[1] != len(shares):
        raise InputError("Treeness needs two or more rows of labels, and a weight for each column.")
    forward = backward = 0.0
    for coarse, fine in pairwise(levels):
        overlap = level_overlap(coarse, fine, shares)
        forward += entropy(overlap) - entropy(overlap.sum(axis=1))
        backward += entropy(overlap) - entropy(overlap.sum(axis=0))
    return forward, backward


def treeness(partitions: ArrayLike, weights: ArrayLike) -> float:
    """1 for perfect nesting, and lower the more that levels cut across each other.

    >>> treeness([[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 2, 2]], [1, 1, 1, 1])
    1.0
    """
    forward, backward = path_entropies(partitions, weights)
    if forward < 1e-12:
        raise TooLittleDataError("No level splits the one before it, so treeness is undefined.")
    return (forward - backward) / forward


def treeness_trials(
    sequences: SequencesLike,
    lags: Sequence[int],
    max_clusters: int = 6,
    *,
    n_surrogates: int = 19,
    n_resamples: int = 0,
    random_state: Seed = 0,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Treeness of levels 1 to K, for K from 3 up, at each lag: for the data and its comparisons.

    ``source`` is "data", "resampled" (a bootstrap over animals), one of `SURROGATES`, each of which
    is clustered afresh, or "permuted" (the data's own levels, with states shuffled within each).
    """
    recordings = as_sequences(sequences)
    n_visited = int(np.count_nonzero(recordings.occupancy))
    if min(max_clusters, n_visited) < 3:
        raise TooLittleDataError("Two levels always nest, so treeness needs at least three states.")
    require_pairs(recordings.lengths, max(lags))
    sources = ["data", *["resampled"] * n_resamples, *SURROGATES * n_surrogates]
    seeds = draw_seeds(random_state, len(sources))
    moduli = [lag_profile(recordings, [lag], n_modes=1).moduli[0, 0] for lag in lags]
    tasks = [
        (recordings, source, int(lag), modulus, min(max_clusters, n_visited), seed)
        for lag, modulus in zip(lags, moduli, strict=True)
        for source, seed in zip(sources, seeds, strict=True)
    ]
    return pd.DataFrame(
        [row for rows in run_tasks(_trial, tasks, "Clustering", n_jobs) for row in rows]
    )


def _trial(
    recordings: Sequences, source: str, lag: int, modulus: float, top: int, seed: int
) -> list[dict[str, object]]:
    rng = np.random.default_rng(seed)
    if source == "resampled":
        recordings = recordings.resampled(rng)
    elif source == "ring":
        recordings = ring_walk(recordings, modulus, lag, random_state=rng)
    elif source != "data":
        recordings = shannon_shuffle(
            recordings, pooled=source == "one chain for all", random_state=rng
        )
    [counts], weights = transition_counts(recordings, lag), recordings.occupancy
    if not counts.any():  # a merged surrogate, or a resample, can be too short for the lag
        return []
    levels = best_partitions(counts, range(1, top + 1), random_state=rng)
    stacks = [(source, levels)] + [
        ("permuted", rng.permuted(levels, axis=1)) for _ in range(20 * (source == "data"))
    ]
    entropies = [
        (name, k, *path_entropies(stack[:k], weights))
        for name, stack in stacks
        for k in range(3, top + 1)
    ]
    return [
        {"source": name, "lag": lag, "levels": k, "H_f": f, "H_b": b, "treeness": (f - b) / f}
        for name, k, f, b in entropies
        if f > 1e-12
    ]
