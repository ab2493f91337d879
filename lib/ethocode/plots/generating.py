"""Generated fights against real ones, and the chains that generated them."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from ethocode.arrays import Array
from ethocode.conflict.evaluation.collective_statistics import size_distribution
from ethocode.conflict.sampling.metropolis import SCOUTS, Chains
from ethocode.data.fights import FightsLike
from ethocode.plots.colours import BLACK, GREY, colour_of
from ethocode.plots.style import DECORATION, axes, line_style, log_axis


def plot_burn_in(
    chains: Mapping[str, Chains],
    ax: Axes | None = None,
    *,
    scouts: Mapping[str, Array] | None = None,
) -> Axes:
    """The mean fight size of the sampled chains (solid), and of the scouts (dotted).

    `scouts` has their sizes, with a row for each step, if they were followed beyond the burn-in.
    """
    ax = axes(ax)
    for label, run in chains.items():
        scouted = scouts[label] if scouts else run.sizes[:, SCOUTS]
        for sizes, dashes in ((run.sizes[:, ~SCOUTS], "-"), (scouted, ":")):
            steps = np.arange(1, len(sizes) + 1)
            ax.plot(steps, sizes.mean(axis=1), dashes, color=colour_of(label), linewidth=1)
    log_axis(ax, "step")
    ax.set(ylabel="mean fight size (individuals)", ylim=(0, None))
    return ax


def plot_autocorrelation(chains: Mapping[str, Chains], ax: Axes | None = None) -> Axes:
    """How fast a chain forgets its fight size. A dot marks the thinning that was used."""
    ax = axes(ax)
    for label, run in chains.items():
        longest = min(2 * run.thinning, run.burn_in // 2 - 1)
        lags = np.unique(
            np.append(np.geomspace(1, longest, 40).astype(int), min(run.thinning, longest))
        )
        marked = [int(np.abs(lags - run.thinning).argmin())]
        ax.plot(lags, run.autocorrelation(lags), marker="o", markevery=marked, **line_style(label))
    log_axis(ax, "steps apart")
    ax.set(ylabel="correlation of fight size", ylim=(-0.05, 1.45), yticks=[0, 0.5, 1])
    ax.legend(loc="upper right")
    return ax


def plot_size_distributions(fights: Mapping[str, FightsLike], ax: Axes | None = None) -> Axes:
    """The paper's Fig. 3, with 95% intervals. The entry called "data" is drawn as points."""
    ax = axes(ax, 4.2)
    largest = 2
    rarest = 1.0
    for label, each in fights.items():
        shares = size_distribution(each)
        sizes = np.arange(len(shares.value)) + 2
        seen = shares.value > 0
        if label == "data":
            errors = np.abs([shares.low, shares.high] - shares.value)[:, seen]
            ax.errorbar(sizes[seen], shares.value[seen], errors, fmt="o", color=BLACK, label=label)
            largest = int(sizes[seen].max())
            rarest = shares.value[seen].min()
        else:
            [line] = ax.plot(sizes, np.where(seen, shares.value, np.nan), **line_style(label))
            ax.fill_between(sizes, shares.low, shares.high, color=line.get_color(), alpha=0.2, lw=0)
    ax.set(yscale="log", xlim=(1.5, largest + 1.5), ylim=(rarest / 20, 1.2))
    ax.set(xlabel="fight size (individuals)", ylabel="share of fights of two or more")
    ax.locator_params(axis="x", integer=True)
    ax.legend()
    return ax


def plot_agreement(
    observed: Array, generated: Array, ax: Axes | None = None, *, model: str
) -> Axes:
    """A model's value of a statistic against the data's. Points on the diagonal agree."""
    ax = axes(ax)
    ax.scatter(observed, generated, s=7, alpha=0.6, linewidths=0, color=colour_of(model))
    ax.axline(
        (float(np.nanmean(observed)),) * 2,
        slope=1,
        color=GREY,
        linewidth=0.8,
        zorder=0,
        gid=DECORATION,
    )
    ax.set(xlabel="held-out fights", ylabel="generated fights")
    ax.locator_params(nbins=3)
    return ax
