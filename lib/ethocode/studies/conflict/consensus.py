"""The paper's Fig. 5: its null bases, and how fitted ones compare."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.spatial.distance import squareform

from ethocode.arrays import Seed, largest_elements
from ethocode.conflict.covariance import covariance
from ethocode.conflict.groups.basis_groups import Group
from ethocode.conflict.groups.consensus import Bases
from ethocode.conflict.sampling.null_fights import null_fights
from ethocode.data.fights import Fights
from ethocode.plots.colours import BLUE, GREY
from ethocode.plots.style import axes, legend_label, percent_axis
from ethocode.uncertainty import (
    UNKNOWN,
    Estimate,
    as_share,
    mean_interval,
    resampled_interval,
    t_interval,
)

N_LARGEST = 20
N_RESAMPLES = 200


def substituted_bases(
    bases: Sequence[Iterable[Group]], fights: Fights, n: int = 1000, random_state: Seed = 0
) -> list[list[Group]]:
    """The paper's null: bases with the same group sizes, and members drawn by their frequency."""
    rng = np.random.default_rng(random_state)
    weights = fights.counts + 1e-9
    nulls = []
    for index in range(n):
        sizes = sorted(len(group) for group in bases[index % len(bases)])
        # The first to arrive in an exponential race are a weighted draw without replacement.
        arrivals = np.argsort(rng.exponential(size=(len(sizes), len(weights))) / weights, axis=1)
        nulls.append([tuple(order[:size]) for order, size in zip(arrivals, sizes, strict=True)])
    return nulls


def lead_in_meaning(fitted: pd.DataFrame, substituted: pd.DataFrame) -> Estimate:
    """The fitted bases' mean share of meaningful groups, less that of each substituted basis."""
    leads = fitted["any"].mean() - substituted["any"].dropna()
    return resampled_interval(leads.mean(), leads) if len(leads) else UNKNOWN


def describe_bases(bases: Bases) -> dict[str, Estimate]:
    """What the paper reports of its bases, with intervals over bases."""
    costs = bases.fits["objective"]
    ends = np.cumsum([len(vectors) for vectors in bases.vectors])
    shares = {
        "excess cost": costs / costs.min() - 1,
        "small": [np.mean([len(group) <= 3 for group in groups]) for groups in bases.groups],
        "covariant": bases.covariant_shares(),
        "mixed": [each.mean() for each in np.split(bases.mixed_signs(), ends[:-1])],
    }
    found = {name: mean_interval(values) for name, values in shares.items()}
    # Each overlap belongs to two bases, which doubles the error of the mean over bases.
    own = pd.Series(squareform(bases.overlaps()).sum(axis=1) / (len(costs) - 1))
    found["overlap"] = t_interval(own.mean(), 2 * own.sem(), len(own))
    return {name: as_share(each) for name, each in found.items()}


def negative_covariances(fights: Fights, random_state: Seed = 0) -> Estimate:
    """How many of the `n_large` covariances of largest magnitude are negative. Days are resampled."""
    rng = np.random.default_rng(random_state)
    counts = [_n_negative(fights.resampled_days(rng)) for _ in range(N_RESAMPLES)]
    count = t_interval(_n_negative(fights), float(np.std(counts, ddof=1)), N_RESAMPLES)
    return Estimate(count.value, np.maximum(count.low, 0), count.high)


def negative_when_shuffled(fights: Fights, random_state: Seed = 0) -> Estimate:
    """The mean of that count over many shuffles, since one shuffle's is mostly luck."""
    rng = np.random.default_rng(random_state)
    shuffles = (null_fights(fights, rng, anywhere=True) for _ in range(N_RESAMPLES))
    return mean_interval([_n_negative(each) for each in shuffles])


def _n_negative(fights: Fights) -> int:
    pairs = covariance(fights)[np.triu_indices(len(fights.names), 1)]
    return int(np.sum(largest_elements(pairs, n_large(fights)) < 0))


def n_large(fights: Fights) -> int:
    """How many covariances count as large: 20, or a tenth of the pairs in a small group."""
    return int(np.clip(math.comb(len(fights.names), 2) // 10, 1, N_LARGEST))


def plot_meaning(shares: Mapping[str, pd.DataFrame], ax: Axes | None = None) -> Axes:
    """The share of groups with any meaning, over the "fitted" bases and the "substituted" ones."""
    ax = axes(ax, 3.0)
    for (label, table), colour in zip(shares.items(), (BLUE, GREY), strict=True):
        weights = np.full(len(table), 1 / len(table))
        ax.hist(
            table["any"],
            20,
            range=(0, 1),
            weights=weights,
            color=colour,
            alpha=0.7,
            label=legend_label(label),
        )
    percent_axis(ax.xaxis, "share of a basis's groups that are socially meaningful")
    percent_axis(ax.yaxis, "share of bases")
    ax.legend()
    return ax
