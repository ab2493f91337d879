"""The fights themselves: who, how often, and how many at once."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ethocode.arrays import Array
from ethocode.data.fights import Fights
from ethocode.plots.style import BLACK, BLUE, GREY, axes, name_ticks, percent_axis


def plot_acts(acts: pd.DataFrame, fight_of_act: Array, ax: Axes | None = None) -> Axes:
    """A short log (``time``, ``aggressor``, ``recipient``) as arrows, with each fight shaded."""
    ax = axes(ax, 2.5)
    names = pd.Index(sorted({*acts["aggressor"], *acts["recipient"]}))
    minutes = (acts["time"] - acts["time"].min()).dt.total_seconds() / 60
    rows = names.get_indexer(acts["aggressor"]), names.get_indexer(acts["recipient"])
    for minute, start, end in zip(minutes, *rows, strict=True):
        ax.annotate("", (minute, end), (minute, start), arrowprops={"arrowstyle": "-|>", "fc": "k"})
    ax.plot(minutes, rows[0], "o", color=BLACK)
    for number, (_, times) in enumerate(minutes.groupby(fight_of_act), start=1):
        ax.axvspan(times.min() - 0.4, times.max() + 0.4, color=BLUE, alpha=0.15, linewidth=0)
        ax.text((times.min() + times.max()) / 2, -0.55, f"fight {number}", ha="center")
    name_ticks(ax.yaxis, names)
    ax.set(xlabel="time (minutes)", ylim=(len(names) - 0.5, -1))
    ax.grid(axis="y", alpha=0.3)
    return ax


def plot_raster(fights: Fights, ax: Axes | None = None) -> Axes:
    """One row per individual, most frequent first, and one column per fight."""
    ax = axes(ax, 6.2)
    order = np.argsort(-fights.counts, kind="stable")
    fight, row = np.nonzero(fights.matrix[:, order])
    ax.vlines(fight + 1, row - 0.42, row + 0.42, color=BLACK, linewidth=0.5)
    name_ticks(ax.yaxis, np.array(fights.names)[order])
    label = "fight" if fights.times is None else "fight, in time order"
    ax.set(xlabel=label, ylabel="individual", xlim=(0, len(fights) + 1), ylim=(len(order), -1))
    return ax


def plot_frequencies(fights: Fights, ax: Axes | None = None) -> Axes:
    """The share of fights that each individual took part in."""
    ax = axes(ax, 2.8)
    order = np.argsort(-fights.counts, kind="stable")
    ax.bar(range(len(order)), fights.counts[order] / len(fights), color=GREY)
    name_ticks(ax.xaxis, np.array(fights.names)[order], rotation=90)
    percent_axis(ax.yaxis, "share of fights")
    ax.set(xlabel="individual", xlim=(-1, len(order)))
    return ax


def plot_sizes(fights: Fights, ax: Axes | None = None) -> Axes:
    """How many fights had each number of participants."""
    ax = axes(ax, 2.8)
    ax.bar(*np.unique(fights.sizes, return_counts=True), color=GREY, log=True)
    ax.set(xlabel="fight size (individuals)", ylabel="number of fights", ylim=(0.6, None))
    ax.locator_params(axis="x", integer=True)
    return ax
