"""Transition matrices at any lag: T_ij(τ) = P(state j at t + τ | state i at t). Rows sum to one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, shortest_path

from ethocode.arrays import Array
from ethocode.compiled import compiled
from ethocode.data.sequences import SequencesLike, as_sequences
from ethocode.errors import InputError, TooLittleDataError
from ethocode.vector_sums import as_sparse

MAX_COUNT_CELLS = 2**28  # 2 GB of counts
USUAL_LAG = 100


def transition_counts(sequences: SequencesLike, lags: int | Sequence[int] | Array) -> Array:
    """Count the pairs of states that are so many steps apart, within recordings.

    Parameters
    ----------
    sequences : Sequences, or a list of integer arrays
        One array for each recording.
    lags : int or list of int
        In steps.

    Returns
    -------
    int array, shape (n_lags, n_states, n_states)
        The row is the earlier state.

    Examples
    --------
    >>> import ethocode as ec
    >>> ec.transition_counts([[0, 1, 0, 1, 1]], [1, 2]).tolist()
    [[[0, 2], [1, 1]], [[1, 1], [0, 1]]]
    """
    recordings = as_sequences(sequences)
    steps = checked_lags(lags)
    n = recordings.n_states
    if len(steps) * n**2 > MAX_COUNT_CELLS:
        raise InputError(f"{len(steps)} lags of {n:,} x {n:,} counts would need more than 2 GB.")
    counts = np.zeros((len(steps), n * n), dtype=np.int64)
    states = np.concatenate(recordings.arrays).view(np.uint32)  # unsigned: no wrap-around checks
    _count_pairs(states, np.cumsum(np.append(0, recordings.lengths)), steps, n, counts)
    return counts.reshape(-1, n, n)


def counts_by_animal(animals: Sequence[SequencesLike], lag: int) -> csr_array:
    """A row for each animal, with its table of `transition_counts` laid out flat. Most is empty."""
    cells = []
    for animal in animals:
        counts = transition_counts(animal, lag).ravel()
        seen = np.flatnonzero(counts != 0)
        cells.append((counts[seen].astype(float), seen))
    values, places = map(np.concatenate, zip(*cells, strict=True))
    starts = np.cumsum([0, *(len(seen) for _, seen in cells)])
    return csr_array((values, places, starts), shape=(len(animals), len(counts)))


def checked_lags(lags: int | Sequence[int] | Array) -> Array:
    """`lags` as an array of positive whole numbers."""
    steps = np.atleast_1d(lags)
    if steps.ndim != 1 or steps.dtype.kind not in "iu" or (steps < 1).any():
        raise InputError(f"Lags are whole numbers of steps, from 1 up, not {lags!r}.")
    return steps.astype(np.int64)


def log_spaced_lags(sequences: SequencesLike, n_lags: int = 20) -> Array:
    """Lags that suit the data, evenly spaced on a logarithmic scale.

    Parameters
    ----------
    sequences : Sequences, or a list of integer arrays
        One array for each recording.
    n_lags : int
        At most so many: there are fewer if some round to the same lag.

    Returns
    -------
    int array
        From 1 to half the length of the recording that a typical step is in.

    Examples
    --------
    >>> import ethocode as ec
    >>> ec.log_spaced_lags([[0, 1] * 100], 3).tolist()
    [1, 10, 100]
    """
    lengths = np.sort(as_sequences(sequences).lengths)
    typical = lengths[np.searchsorted(np.cumsum(lengths), lengths.sum() / 2)]
    return np.unique(np.geomspace(1, max(typical // 2, 1), n_lags).round().astype(int))


def lag_for(sequences: SequencesLike, asked: int = 0) -> int:
    """The lag `asked` for, if it fits. 0 means 100, or a tenth of a typical recording if that is less.

    >>> [lag_for([[0, 1] * 100], asked) for asked in (0, 5, 500)]
    [20, 5, 100]
    """
    longest = int(log_spaced_lags(sequences)[-1])
    return min(asked or max(min(USUAL_LAG, longest // 5), 2), longest)


@compiled
def _count_pairs(states: Array, bounds: Array, lags: Array, n_states: int, counts: Array) -> None:
    width = np.uint32(n_states)
    for index in range(len(lags)):
        table = counts[index]
        lag = lags[index]
        for recording in range(len(bounds) - 1):
            now = states[bounds[recording] : bounds[recording + 1]]
            later = now[lag:]
            for t in range(len(later)):
                table[now[t] * width + later[t]] += 1


@dataclass(frozen=True, eq=False)
class MarkovChain:
    """A transition matrix over states that can all reach each other.

    Attributes
    ----------
    matrix : array, shape (len(states), len(states))
    states : int array
        The states that its rows and columns stand for.
    left_out : int array
        The others: unvisited, or outside the busiest set of mutually reachable states.
    coverage : float
        The share of the counted pairs that `matrix` is built from.
    """

    matrix: Array
    states: Array
    left_out: Array
    coverage: float

    @property
    def stationary(self) -> Array:
        """The long-run share of time in each of `states`: the π with π T = π."""
        n = len(self.matrix)
        return np.linalg.solve((np.eye(n) - self.matrix + 1).T, np.ones(n))

    @property
    def period(self) -> int:
        """The greatest common divisor of all loop lengths. Only at 1 does T^τ settle down."""
        depth = shortest_path(csr_array(self.matrix), unweighted=True, indices=0).astype(int)
        source, target = np.nonzero(self.matrix)
        return int(np.gcd.reduce(depth[source] + 1 - depth[target]))

    def power(self, lag: int) -> Array:
        """T^lag: what T(lag) would be if the process had no memory."""
        return np.linalg.matrix_power(self.matrix, lag)


def markov_chain(counts: Array) -> MarkovChain:
    """Normalise one table of counts, keeping its busiest set of mutually reachable states.

    Outside such a set, a stationary distribution would reflect where recordings happened to end.
    """
    links = as_sparse(counts)
    n_sets, member_of = connected_components(links, connection="strong")
    source_set = np.repeat(member_of, np.diff(links.indptr))
    traffic = np.bincount(source_set, links.data * (source_set == member_of[links.indices]), n_sets)
    if not traffic.any():
        raise TooLittleDataError("No state is ever returned to at this lag, so there is no chain.")
    kept = member_of == traffic.argmax()
    core = counts if kept.all() else counts[kept][:, kept]
    return MarkovChain(
        core / core.sum(axis=1, keepdims=True),
        np.flatnonzero(kept),
        np.flatnonzero(~kept),
        float(core.sum() / counts.sum()),
    )


def transition_matrix(sequences: SequencesLike, lag: int = 1) -> MarkovChain:
    """T(lag), estimated from all recordings pooled. Reversibility is not imposed.

    Parameters
    ----------
    sequences : Sequences, or a list of integer arrays
        One array for each recording.
    lag : int
        In steps.

    Returns
    -------
    MarkovChain
        Over the busiest set of states that can all reach each other.

    Examples
    --------
    >>> import ethocode as ec
    >>> ec.transition_matrix([[0, 0, 1, 0, 1]]).stationary
    array([0.6, 0.4])
    """
    recordings = as_sequences(sequences)
    require_pairs(recordings.lengths, lag)
    return markov_chain(transition_counts(recordings, lag)[0])


def require_pairs(lengths: Array, lag: int) -> None:
    """Raise an error unless some recording is longer than `lag`."""
    if lag >= lengths.max():
        raise TooLittleDataError(
            f"A lag of {lag:,} needs a longer recording: the longest has {lengths.max():,} steps."
        )
