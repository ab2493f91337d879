"""Fitting a decay to a curve that was measured against each recording's own average.

A mood of timescale t leaves a share v of its variance in the average of a recording of length L,

    v = 2 (t / L) (1 - (t / L) (1 - exp(-L / t))),

so what is seen of it is a (exp(-τ / t) - v). Without v, long memories would come out too short.
"""

from dataclasses import dataclass

import numpy as np

from ethocode.arrays import Array

N_TIMES = 600


@dataclass(frozen=True, eq=False)
class Decays:
    """For each curve: its best timescale, the amplitude of each decay, and its fit at every lag."""

    times: Array
    amplitudes: Array
    fitted: Array


def fit_decays(
    lags: Array, curves: Array, lengths: Array, reach: float, speeds: tuple[float, ...] = (1,)
) -> Decays:
    """Least squares up to a lag of `reach`, for a decay at each of `speeds` over the timescale.

    `curves` has a row for each curve, and `lengths` are those of the recordings.
    """
    grid = np.geomspace(lags[0] / 4, 40 * lags[-1], N_TIMES)
    times = grid[:, None] / speeds
    lengths = np.quantile(
        lengths, np.linspace(0.05, 0.95, 10), weights=lengths, method="inverted_cdf"
    )
    ratio = times[..., None] / lengths
    in_average = np.mean(2 * ratio * (1 + ratio * np.expm1(-1 / ratio)), axis=-1)
    shapes = np.exp(-lags / times[..., None]) - in_average[..., None]
    near = shapes[..., lags <= reach]
    overlaps = near @ curves[:, lags <= reach].T
    amplitudes = np.linalg.pinv(near @ near.transpose(0, 2, 1)) @ overlaps
    explained = np.sum(amplitudes * overlaps, axis=1)

    # A parabola through the best three puts the answer between grid points, as a jackknife needs.
    best = explained.argmax(axis=0).clip(1, N_TIMES - 2)
    each = np.arange(len(curves))
    below, at, above = (explained[best + step, each] for step in (-1, 0, 1))
    shift = np.clip((above - below) / np.maximum(2 * (2 * at - above - below), 1e-300), -1, 1)
    chosen = amplitudes[best, :, each]
    fitted = np.einsum("cs,csl->cl", chosen, shapes[best])
    return Decays(grid[best] * (grid[1] / grid[0]) ** shift, chosen, fitted)
