"""Estimates with their intervals: in rows, and along a curve."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ethocode.conflict.collective import Estimate
from ethocode.plots.style import (
    BLACK,
    BLUE,
    GREY,
    LINES,
    PALETTE,
    axes,
    band,
    line_style,
    log_axis,
    name_ticks,
    percent_axis,
)


def plot_forest(
    rows: pd.DataFrame, ax: Axes | None = None, *, label: str, marked: Any = ()
) -> Axes:
    """A ``value`` from ``low`` to ``high`` for each row. It is filled if the interval excludes zero."""
    ax, y = axes(ax, 1.2 + 0.22 * len(rows)), np.arange(len(rows))
    colours = np.where(rows.index.isin(marked), BLACK, BLUE)
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.hlines(y, rows["low"], rows["high"], colors=colours.tolist())
    faces = np.where((rows["low"] > 0) | (rows["high"] < 0), colours, "white")
    ax.scatter(rows["value"], y, s=18, c=faces, edgecolors=colours.tolist(), zorder=3)
    name_ticks(ax.yaxis, rows.index)
    percent_axis(ax.xaxis, label)
    ax.locator_params(axis="x", nbins=4)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    return ax


def plot_estimates(
    curves: Mapping[str, Mapping[Any, Estimate]], ax: Axes | None = None, *, label: str
) -> Axes:
    """Accuracies with 95% intervals: a line for each model, over numbers (on a log axis) or names."""
    ax, numeric = axes(ax), not any(isinstance(x, str) for curve in curves.values() for x in curve)
    for index, (model, curve) in enumerate(curves.items()):
        value, low, high = np.array([[e.value, e.low, e.high] for e in curve.values()]).T
        x = (
            np.array(list(curve))
            if numeric
            else np.arange(len(curve)) + 0.08 * (index - (len(curves) - 1) / 2)
        )
        ax.errorbar(
            x,
            value,
            np.abs([value - low, high - value]),
            marker="o",
            elinewidth=0.8,
            **line_style(model),
        )
        if not numeric:
            ax.set_xticks(range(len(curve)), list(curve))
    if numeric:
        log_axis(ax, label)
    percent_axis(ax.yaxis, "guessed right")
    ax.set(xlabel=label, ylim=(0, None))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
    return ax


def plot_running_accuracy(
    marks: pd.DataFrame, sizes: Any, ax: Axes | None = None, *, window: int = 100
) -> Axes:
    """Accuracy over the last `window` fights. Columns are (model, "online" or "frozen")."""
    ax, guesses = (
        axes(ax),
        pd.Series(sizes[marks.index], marks.index).rolling(window, window // 4).sum(),
    )
    for (model, how), correct in marks.items():
        running = correct.rolling(window, window // 4).sum() / guesses
        ax.plot(
            running,
            "-" if how == "online" else ":",
            color=LINES[model]["color"],
            label=f"{model}, {how}",
        )
    percent_axis(ax.yaxis, f"guessed right in the last {window} fights")
    ax.set(xlabel="fight, in time order", ylim=(0, None))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    return ax


def plot_observer_agreement(pairs: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The table of `observer_agreement`, with ± 1 s.e. over pairs."""
    ax = axes(ax)
    for (shared, rows), colour in zip(pairs.groupby("shared"), PALETTE, strict=False):
        overlap = rows.groupby("size")["overlap"]
        band(
            ax,
            overlap.mean().index,
            overlap.mean(),
            overlap.sem(),
            marker="o",
            color=colour,
            label=f"{shared:.0%} the same fights",
        )
    percent_axis(ax.yaxis, "groups in common")
    ax.set(xlabel="fights seen by each", ylim=(0, 1))
    ax.legend(loc="upper left")
    return ax


def plot_scaling(points: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """One factor's rows of `memory_scaling`: every trial, and their geometric means."""
    ax, typical = axes(ax), np.exp(np.log(points[["x", "bits"]]).groupby(points["level"]).mean())
    ax.plot(points["x"], points["bits"], ".", color=GREY, alpha=0.6)
    ax.plot(typical["x"], typical["bits"], marker="o", color=BLUE)
    log_axis(ax, points["factor"].iloc[0])
    ax.set(yscale="log", ylabel="bits needed")
    return ax
