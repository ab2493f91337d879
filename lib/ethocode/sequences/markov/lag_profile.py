"""How fast the present is forgotten: eigenvalues of T(τ), and information, against the lag τ.

In a Markov chain T(τ) = T(1)^τ, so each eigenvalue decays as |λ_k(1)|^τ, and its timescale
-τ / ln |λ_k(τ)| is the same at every lag.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigs

from ethocode.arrays import Array, Seed
from ethocode.data.sequences import Sequences, SequencesLike, as_sequences
from ethocode.errors import TooLittleDataError
from ethocode.information import mutual_information
from ethocode.parallel.tasks import run_tasks
from ethocode.sequences.markov.transitions import (
    checked_lags,
    counts_by_animal,
    markov_chain,
    require_pairs,
    transition_counts,
)
from ethocode.uncertainty import bootstrap_weights
from ethocode.vector_sums import as_sparse, sparse_product

# Up to so many states, every eigenvalue is found. Seeking only the largest is quicker from about
# 80 states, but can miss one that is repeated exactly, which matters less in an error bar.
ALL_MODES = 200
ALL_MODES_OF_RESAMPLES = 80
CELLS_AT_ONCE = 2**20  # of counts: more would leave the processor's cache


@dataclass(frozen=True, eq=False)
class LagProfile:
    """Measures of memory at each lag.

    Attributes
    ----------
    lags : int array, shape (n_lags,)
    moduli : array, shape (n_lags, n_modes)
        |λ_2|, |λ_3|, ... of T(τ). The first eigenvalue is always 1, and is not listed.
    information : array, shape (n_lags,)
        I(X_t; X_t+τ) in bits.
    moduli_sd, information_sd : arrays like the above, or None
        Standard errors from resampling animals; None with one animal, or no resampling.
    notes : tuple of str
        What was left out, and why.
    """

    lags: Array
    moduli: Array
    information: Array
    moduli_sd: Array | None
    information_sd: Array | None
    notes: tuple[str, ...]

    @property
    def timescales(self) -> Array:
        """-τ / ln |λ_k(τ)|, in steps: infinite for a mode that never decays."""
        with np.errstate(divide="ignore"):
            return self.lags[:, None] / np.abs(np.log(self.moduli))

    def to_frame(self) -> pd.DataFrame:
        """One row per lag."""
        moduli = {f"modulus {k + 2}": values for k, values in enumerate(self.moduli.T)}
        return pd.DataFrame({"lag": self.lags, "information": self.information, **moduli})


def lag_profile(
    sequences: SequencesLike,
    lags: Sequence[int] | Array,
    *,
    n_modes: int = 4,
    n_resamples: int = 0,
    random_state: Seed = 0,
    n_jobs: int = -1,
) -> LagProfile:
    """Measure memory at each lag, pooling counts over animals, and bootstrapping over them.

    Parameters
    ----------
    sequences : Sequences, or a list of integer arrays
        One array for each recording.
    lags : list of int
        In steps.
    n_modes : int
        How many eigenvalues to keep, after the first. With 0, information alone is much quicker.
    n_resamples : int
        Of the animals, for standard errors. With 0 there are none.
    random_state : int, Generator or None
        The seed.
    n_jobs : int
        The number of workers; -1 is all. It never changes the result.

    Returns
    -------
    LagProfile

    Examples
    --------
    >>> import ethocode as ec
    >>> profile = ec.lag_profile([[0, 0, 1, 1] * 100], [1, 2])
    >>> profile.information.round(2).tolist()
    [0.0, 1.0]
    """
    recordings = as_sequences(sequences)
    asked = checked_lags(lags)
    require_pairs(recordings.lengths, int(asked.min()))
    animals = recordings.by_animal() if n_resamples else [recordings]
    if len(animals) == 1:
        n_resamples = 0
    draws = bootstrap_weights(len(animals), n_resamples, random_state)[1:]
    tasks = [(animals, int(lag), draws, n_modes) for lag in asked]
    results = run_tasks(_at_lag, tasks, "Measuring memory", n_jobs)

    usable = np.array([result is not None for result in results])
    if not usable.any():
        raise TooLittleDataError("No state is ever returned to at these lags.")
    values, errors, coverage = map(np.array, zip(*filter(None, results), strict=True))
    notes = []
    if not usable.all():
        notes.append(f"Lags {asked[~usable].tolist()} were left out: too few pairs of steps.")
    if coverage.min() < 1:
        notes.append(
            "Eigenvalues leave out states that can't both reach and be reached from the rest "
            f"(up to {1 - coverage.min():.2%} of pairs)."
        )
    return LagProfile(
        lags=asked[usable],
        moduli=values[:, 1:],
        information=values[:, 0],
        moduli_sd=errors[:, 1:] if n_resamples > 1 else None,
        information_sd=errors[:, 0] if n_resamples > 1 else None,
        notes=tuple(notes),
    )


def _at_lag(
    animals: list[Sequences], lag: int, draws: Array, n_modes: int
) -> tuple[Array, Array, float] | None:
    """The measures, their spread over resamples, and the chain's coverage; None if no chain."""
    counts = counts_by_animal(animals, lag)
    square = (animals[0].n_states,) * 2
    whole = _measures(counts.sum(axis=0).reshape(square), n_modes)
    if whole is None:
        return None
    tables = ((weights @ counts).reshape(square) for weights in draws)
    resampled = (_measures(table, n_modes, ALL_MODES_OF_RESAMPLES) for table in tables)
    usable = [values for values, _ in filter(None, resampled)]
    return whole[0], np.std([whole[0], *usable], axis=0), whole[1]


def _measures(
    counts: Array, n_modes: int, few_states: int = ALL_MODES
) -> tuple[Array, float] | None:
    if n_modes == 0:
        return (np.array([mutual_information(counts)]), 1.0) if counts.any() else None
    try:
        chain = markov_chain(counts)
    except TooLittleDataError:
        return None
    eigenvalues = _leading_eigenvalues(chain.matrix, n_modes + 1, few_states)
    largest_first = np.sort(np.abs(eigenvalues))[::-1]
    moduli = largest_first[1 : n_modes + 1].clip(max=1)
    padded = np.pad(moduli, (0, n_modes - len(moduli)))  # a small chain has no further modes
    return np.append(mutual_information(counts), padded), chain.coverage


def _leading_eigenvalues(matrix: Array, count: int, few_states: int) -> Array:
    if len(matrix) > max(few_states, 4 * count):  # finding them all takes time n^3
        start = np.random.default_rng(0).random(len(matrix))
        with suppress(ArpackNoConvergence):  # as when many are of equal modulus
            return eigs(
                LinearOperator(
                    matrix.shape, partial(sparse_product, as_sparse(matrix)), dtype=float
                ),
                count + 2,
                v0=start,
                rng=0,  # for fresh starts, which a chain of low rank needs
                ncv=4 * count + 30,
                maxiter=100,
                tol=1e-7,
                return_eigenvectors=False,
            )
    return np.linalg.eigvals(matrix)


def lagged_information(sequences: SequencesLike, lags: Sequence[int] | Array) -> Array:
    """I(X_t; X_t+τ) in bits at each lag, from counts pooled over the recordings."""
    recordings = as_sequences(sequences)
    steps = checked_lags(lags)
    n_at_once = max(CELLS_AT_ONCE // recordings.n_states**2, 1)
    batches = np.split(steps, range(n_at_once, len(steps), n_at_once))
    tables = (counts for batch in batches for counts in transition_counts(recordings, batch))
    return np.array([mutual_information(counts) for counts in tables])
