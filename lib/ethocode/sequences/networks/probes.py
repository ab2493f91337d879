"""Looking inside a trained network, from its activity along the recordings."""

from collections.abc import Sequence

import numpy as np
from scipy.signal import fftconvolve

from ethocode.arrays import Array
from ethocode.data.sequences import Sequences


def transition_field(hidden: Sequence[Array], recordings: Sequences) -> np.ma.MaskedArray:
    """F_ij = E[h_i(t) | behaviour(t) = j]; shape (n_units, n_states), masked for unvisited j."""
    states = np.concatenate(recordings.arrays)
    sums = np.zeros((recordings.n_states, hidden[0].shape[1]))
    np.add.at(sums, states, np.concatenate(hidden))
    return sums.T / np.ma.masked_equal(np.bincount(states, minlength=len(sums)), 0)


def forgetting_times(forget_gates: Sequence[Array]) -> Array:
    """For each unit, the steps that its forget gate takes to shrink a memory by e: -1 / <ln f>."""
    gates = np.concatenate(forget_gates).astype(float).clip(1e-12, 1 - 1e-7)
    return -1 / np.log(gates).mean(axis=0)


def correlation_times(hidden: Sequence[Array]) -> Array:
    """For each unit, the first lag at which its autocorrelation within recordings is below 1 / e."""
    summed = np.zeros(max(hidden, key=len).shape)
    for h in filter(len, hidden):
        centred = h - h.mean(axis=0)
        summed[: len(h)] += fftconvolve(centred, centred[::-1], axes=0)[len(h) - 1 :]
    return np.argmax(summed <= summed[0] / np.e, axis=0).clip(min=1)
