"""Looking inside a trained network, from its activity along the recordings."""

from collections.abc import Sequence

import numpy as np
from scipy.signal import fftconvolve
from scipy.sparse import csr_array

from ethocode.arrays import Array
from ethocode.data.sequences import Sequences


def transition_field(hidden: Sequence[Array], recordings: Sequences) -> np.ma.MaskedArray:
    """F_ij = E[h_i(t) | behaviour(t) = j]; shape (n_units, n_states), masked for unvisited j."""
    states = np.concatenate(recordings.arrays)
    steps = np.arange(len(states))
    during = csr_array((np.ones(len(states)), (states, steps)), (recordings.n_states, len(states)))
    sums = during @ np.concatenate(hidden)
    return sums.T / np.ma.masked_equal(np.bincount(states, minlength=len(sums)), 0)


def forgetting_times(forget_gates: Sequence[Array]) -> Array:
    """For each unit, the steps that its forget gate takes to shrink a memory by e: -1 / <ln f>."""
    logs = sum(np.log(each.clip(1e-12, 1 - 1e-7)).sum(axis=0, dtype=float) for each in forget_gates)
    return -sum(map(len, forget_gates)) / np.asarray(logs)


def correlation_times(hidden: Sequence[Array]) -> Array:
    """For each unit, the first lag at which its autocorrelation within recordings is below 1 / e."""
    summed = np.zeros(max(hidden, key=len).shape)
    for h in filter(len, hidden):
        centred = h - h.mean(axis=0)
        summed[: len(h)] += fftconvolve(centred, centred[::-1], axes=0)[len(h) - 1 :]
    return np.argmax(summed <= summed[0] / np.e, axis=0).clip(min=1)
