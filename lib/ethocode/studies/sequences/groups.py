"""Figures for a study of labelled behaviour, with a dot for every animal."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ethocode.plots.colours import BLACK, BLUE, GREY, PALETTE
from ethocode.plots.style import axes, drawn_name, log_axis, panels, percent_axis
from ethocode.sequences.study.measures import (
    BY_RATIO,
    HIERARCHY,
    TIMESCALE,
    TRANSITIONS,
    USAGE,
)
from ethocode.sequences.study.timescale import Timescale

N_ROWS = 10
MARKERS = "osD^vPX*"


def plot_animals(
    values: pd.DataFrame, label: str, ax: Axes | None = None, *, starred: Any = ()
) -> Axes:
    """A row for each ``item``, and in it a dot for each ``animal``'s ``value`` at each ``level``."""
    ax = axes(ax)
    items = list(dict.fromkeys(values["item"]))
    levels = list(values["level"].astype("category").cat.categories)
    lane = 0.8 / len(levels)
    offset = {level: lane * (n - (len(levels) - 1) / 2) for n, level in enumerate(levels)}
    animals = values["animal"].unique()
    scatter = dict(
        zip(animals, 0.5 * lane * np.resize([0, -0.5, 0.5, -0.25, 0.25], len(animals)), strict=True)
    )
    y = [items.index(r.item) + offset[r.level] + scatter[r.animal] for r in values.itertuples()]
    values = values.assign(y=y)
    for _, own in values.groupby(["item", "animal"]):
        if len(own) > 1:
            ax.plot(own["value"], own["y"], color=GREY, linewidth=0.4, alpha=0.6)
    for level, colour, marker in zip(levels, PALETTE, MARKERS, strict=False):
        own = values[values["level"] == level]
        style: dict[str, Any] = {"color": colour, "markersize": 3.2, "alpha": 0.85}
        ax.plot(own["value"], own["y"], marker, label=f" {drawn_name(level, 24)}", **style)
    words = [" → ".join(drawn_name(s, 14) for s in item.split(" → ")) for item in items]
    words = [word + " *" * (item in starred) for item, word in zip(items, words, strict=True)]
    for row in range(1, len(items), 2):
        ax.axhspan(row - 0.5, row + 0.5, color=GREY, alpha=0.08, linewidth=0)
    ax.set_yticks(range(len(items)), words, size=9)
    ax.tick_params(axis="y", length=0)
    ax.set(xlabel=label, ylim=(len(items) - 0.5, -0.5))
    return ax


def plot_measures(
    values: pd.DataFrame, units: Mapping[str, str], found: pd.DataFrame | None = None
) -> Any:
    """A panel of `plot_animals` for each ``measure``, with its `N_ROWS` commonest or surest items."""
    measures = list(dict.fromkeys(values["measure"]))
    order = list(dict.fromkeys(values["level"]))
    values = values.assign(level=pd.Categorical(values["level"], order))
    n_rows = -(-len(measures) // 2)
    heights = [
        3.3 if set(measures[2 * row : 2 * row + 2]) - {TIMESCALE, HIERARCHY} else 1.6
        for row in range(n_rows)
    ]
    grid = panels(
        n_rows, min(len(measures), 2), sum(heights) + 0.4, squeeze=False, height_ratios=heights
    )
    for ax, measure, letter in zip(grid.flat, measures, "ABCDE", strict=False):
        own = values[values["measure"] == measure]
        items = list(dict.fromkeys(own["item"]))
        starred: Any = ()
        if found is not None:
            rows = found[found["measure"] == measure].sort_values("p", kind="stable")
            starred = set(rows.loc[rows["differs"], "item"])
            items = [
                *dict.fromkeys(rows.loc[rows["differs"], "item"]),
                *(i for i in items if i not in starred),
            ]
        own = own.set_index("item").loc[items[:N_ROWS]].reset_index()
        plot_animals(own, units[measure], ax, starred=starred).set_title(
            f"{letter}  {measure.capitalize()}"
        )
        if measure in (USAGE, TRANSITIONS):
            percent_axis(ax.xaxis, units[measure])
        elif measure in BY_RATIO and own["value"].max() > 10 * own["value"].min():
            log_axis(ax, units[measure])
    for ax in grid.flat[len(measures) :]:
        ax.remove()
    if len(order) > 1:
        entries = grid.flat[0].get_legend_handles_labels()
        grid.flat[0].figure.legend(*entries, loc="outside upper center", ncols=3, markerscale=1.8)
    return grid.flat[0]


def plot_decays(timescales: Mapping[str, Timescale], ax: Axes | None = None) -> Axes:
    """Each curve of a `memory_timescale` and its fit, as shares of where the fit begins."""
    ax = axes(ax, 3.3)
    colours = PALETTE if len(timescales) > 1 else [BLUE]
    for (name, each), colour in zip(timescales.items(), colours, strict=False):
        top = each.fitted[0]
        ax.plot(each.lags, each.excess / top, ".", color=colour, markersize=3, alpha=0.6)
        ax.plot(each.lags, each.fitted / top, color=colour, label=f" {drawn_name(name, 24)}")
        ax.axvline(min(each.value, each.lags[-1]), color=colour, linestyle=":", linewidth=1)
    ax.axhline(0, color=BLACK, linewidth=0.6)
    log_axis(ax, f"time apart ({each.unit})")
    percent_axis(ax.yaxis, "memory left")
    ax.legend()
    return ax
