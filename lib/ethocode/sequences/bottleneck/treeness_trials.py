"""The treeness of the data beside that of processes with no hierarchy."""

import copy
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ethocode.arrays import Array, Seed
from ethocode.data.sequences import Sequences, SequencesLike, as_sequences
from ethocode.errors import TooLittleDataError
from ethocode.parallel.seeds import draw_seeds
from ethocode.parallel.tasks import run_tasks
from ethocode.sequences.bottleneck.partitions import best_partitions
from ethocode.sequences.bottleneck.treeness import (
    path_entropies,
)
from ethocode.sequences.markov.lag_profile import lag_profile
from ethocode.sequences.markov.surrogates import ring_walk, shannon_shuffle
from ethocode.sequences.markov.transitions import require_pairs, transition_counts

SURROGATES = ("one chain for all", "one chain each", "ring")
N_PERMUTATIONS = 20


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
    modulus_at = dict(zip(map(int, lags), moduli, strict=True))
    tasks = [
        (recordings, source, modulus_at, min(max_clusters, n_visited), seed)
        for source, seed in zip(sources, seeds, strict=True)
    ]
    trials = run_tasks(_trials, tasks, "Clustering", n_jobs)
    return pd.DataFrame([row for lag in modulus_at for by_lag in trials for row in by_lag[lag]])


def _trials(
    recordings: Sequences, source: str, modulus_at: dict[int, float], top: int, seed: int
) -> dict[int, list[dict[str, object]]]:
    """One surrogate serves every lag, except that a ring is paced to suit each."""
    first_rng = np.random.default_rng(seed)
    if source == "resampled":
        recordings = recordings.resampled(first_rng)
    elif source not in ("data", "ring"):
        pooled = source == "one chain for all"
        recordings = shannon_shuffle(recordings, pooled=pooled, random_state=first_rng)
    by_lag = {}
    for lag, modulus in modulus_at.items():
        rng = copy.deepcopy(first_rng)  # so that a lag's result doesn't depend on the other lags
        own = (
            ring_walk(recordings, modulus, lag, random_state=rng)
            if source == "ring"
            else recordings
        )
        by_lag[lag] = _trial(own, source, lag, top, rng)
    return by_lag


def _trial(
    recordings: Sequences, source: str, lag: int, top: int, rng: np.random.Generator
) -> list[dict[str, object]]:
    [counts] = transition_counts(recordings, lag)
    weights = recordings.occupancy
    if not counts.any():  # a merged surrogate, or a resample, can be too short for the lag
        return []
    levels = best_partitions(counts, range(1, top + 1), random_state=rng)
    rows = _scores(source, levels, weights, lag)
    if source == "data":
        for _ in range(N_PERMUTATIONS):
            rows += _scores("permuted", rng.permuted(levels, axis=1), weights, lag)
    return rows


def _scores(source: str, levels: Array, weights: Array, lag: int) -> list[dict[str, object]]:
    """A row for the first K levels, for each K from 3 up at which treeness is defined."""
    rows = []
    for k in range(3, len(levels) + 1):
        forward, backward = path_entropies(levels[:k], weights)
        if forward > 1e-12:
            setting = {"source": source, "lag": lag, "levels": k}
            scores = {"H_f": forward, "H_b": backward, "treeness": (forward - backward) / forward}
            rows.append(setting | scores)
    return rows
