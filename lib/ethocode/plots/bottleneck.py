"""The information bottleneck, and how its partitions nest."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ethocode.arrays import Array
from ethocode.plots.colours import BLACK, BLUE, CLUSTER_COLOURS, GREY, VERMILION
from ethocode.plots.style import axes, band, line_style, log_axis
from ethocode.plots.transitions import LAG_LABEL
from ethocode.sequences.bottleneck.blahut_arimoto import Bottleneck
from ethocode.sequences.bottleneck.treeness import level_overlap

GAP = 0.025


def plot_bottleneck(curves: Mapping[int, Bottleneck], ax: Axes | None = None) -> Axes:
    """Prediction against complexity, one curve per lag. Dotted lines are the limits, I(X; Y)."""
    ax = axes(ax, 4.0)
    for lag, curve in curves.items():
        order = np.argsort(curve.betas)
        [line] = ax.plot(
            curve.complexity[order], curve.prediction[order], marker=".", label=f"τ = {lag:,}"
        )
        ax.axhline(curve.limit, color=line.get_color(), linestyle=":", linewidth=1)
    ax.set(xlabel="remembered of the present, I(X; Z) (bits)", xlim=(0, None))
    ax.set(ylabel="predicted of the future, I(Z; Y) (bits)", ylim=(0, None))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=5)
    return ax


def plot_cluster_gain(
    information: pd.Series,
    ax: Axes | None = None,
    *,
    limit: float,
    folds: pd.DataFrame | None = None,
) -> Axes:
    """I(Z; Y) against the number of clusters, and the table of `held_out_prediction` if given."""
    ax = axes(ax)
    ax.plot(information.index, information, marker="o", color=BLACK, label="all the data")
    if folds is not None:
        scores = folds.groupby("clusters")["held out"]
        band(
            ax,
            scores.mean().index,
            scores.mean(),
            scores.sem(),
            marker="s",
            color=BLUE,
            label="held out",
        )
    ax.axhline(limit, color=GREY, linestyle=":", label="every state kept apart")
    ax.set(xlabel="number of clusters K", ylabel="predicted of the future (bits)")
    ax.locator_params(axis="x", integer=True)
    ax.legend(loc="lower right")
    return ax


def plot_flow(partitions: Array, weights: Array, ax: Axes | None = None) -> Axes:
    """Each level as a column of clusters, joined by ribbons as wide as the time that they share."""
    ax = axes(ax, 4.2)
    levels = _untangled(partitions, weights)
    tops = []
    for x, (labels, original) in enumerate(zip(levels, partitions, strict=True)):
        heights = np.bincount(labels, weights) / weights.sum()
        tops.append(np.cumsum(heights + GAP) - heights - GAP * (len(heights) + 1) / 2)
        colours = [
            CLUSTER_COLOURS[original[labels == z][0] % len(CLUSTER_COLOURS)]
            for z in range(len(heights))
        ]
        ax.bar(
            np.full(len(heights), x + 1),
            heights,
            0.16,
            tops[-1],
            color=colours,
            edgecolor=BLACK,
            lw=0.5,
            zorder=3,
        )
    along = np.linspace(0, 1, 40)
    for x, (coarse, fine) in enumerate(pairwise(levels)):
        overlap = level_overlap(coarse, fine, weights / weights.sum())
        leave = tops[x][:, None] + np.cumsum(overlap, axis=1) - overlap
        arrive = tops[x + 1] + np.cumsum(overlap, axis=0) - overlap
        for a, b in np.argwhere(overlap):
            edge = leave[a, b] + (arrive[a, b] - leave[a, b]) * (1 - np.cos(np.pi * along)) / 2
            colour = "#BBBBBB" if a == overlap[:, b].argmax() else VERMILION
            ax.fill_between(
                x + 1.08 + 0.84 * along, edge, edge + overlap[a, b], color=colour, alpha=0.7, lw=0
            )
    ax.set(
        xlabel="number of clusters K",
        xticks=range(1, len(levels) + 1),
        ylabel="share of time",
        yticks=[],
    )
    ax.spines["left"].set_visible(False)
    ax.use_sticky_edges = False
    ax.invert_yaxis()
    return ax


def _untangled(partitions: Array, weights: Array) -> list[Array]:
    """Each level renumbered so that clusters lie next to where their states came from."""
    levels = [np.unique(partitions[0], return_inverse=True)[1]]
    for labels in partitions[1:]:
        overlap = level_overlap(levels[-1], labels, weights + 1e-12)
        origin = np.arange(len(overlap)) @ overlap / overlap.sum(axis=0)
        levels.append(
            np.argsort(np.argsort(origin, kind="stable"))[np.unique(labels, return_inverse=True)[1]]
        )
    return levels


def plot_treeness(trials: pd.DataFrame, ax: Axes | None = None, *, against: str = "levels") -> Axes:
    """Rows of `treeness_trials` against "levels" or "lag". The data's band is from its resamples."""
    ax = axes(ax)
    by_source = {
        name: rows.groupby(against)["treeness"]
        for name, rows in trials.groupby("source", sort=False)
    }
    resampled = by_source.pop("resampled", None)
    for name, values in by_source.items():
        mean = values.mean()
        spread = resampled if name == "data" else values
        sd = None if spread is None else spread.std().reindex(mean.index).fillna(0)
        band(ax, mean.index, mean, sd, marker="o", **line_style(str(name)))
    if against == "lag":
        log_axis(ax, LAG_LABEL)
    else:
        ax.set(xlabel="levels, from 1 to K", xticks=sorted(set(trials["levels"])))
    ax.set(ylabel="treeness", ylim=(0, 1.04))
    ax.legend(loc="lower left", ncols=2, columnspacing=1, borderaxespad=0.1)
    return ax
