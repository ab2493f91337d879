"""Lagged information by its source, and treeness within single animals."""

import pandas as pd
from matplotlib.axes import Axes

from ethocode.plots.style import BLACK, BLUE, GREEN, GREY, ORANGE, VERMILION, axes, band, log_axis
from ethocode.plots.transitions import LAG_LABEL
from ethocode.sequences.breakdown import Breakdown

COLOURS = {
    "one step": VERMILION,
    "individuality": BLUE,
    "drift": ORANGE,
    "memory": GREEN,
    "noise": GREY,
}


def plot_breakdown(breakdown: Breakdown, ax: Axes | None = None) -> Axes:
    """Each part against the lag, ± 1 s.e. The one-step part may start above the top of the frame."""
    ax, bits = axes(ax), breakdown.bits
    for (part, colour), marker in zip(COLOURS.items(), "vs^o ", strict=True):
        band(
            ax,
            bits.index,
            bits[part],
            breakdown.errors[part],
            color=colour,
            marker=marker,
            ms=3,
            label=part,
        )
    ax.axhline(0, color=BLACK, linewidth=0.6)
    log_axis(ax, LAG_LABEL)
    others = bits.drop(columns="one step").to_numpy()
    ax.set(
        ylabel="information (bits)",
        ylim=(1.3 * min(others.min(), 0) - 0.01, 1.3 * others.max() + 0.01),
    )
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=5, columnspacing=1)
    return ax


def plot_treeness_by_animal(scores: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Each animal's treeness against its own shuffle's. Above the line, the animal nests better."""
    ax = axes(ax)
    ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
    ax.plot(scores["shuffle"], scores["data"], "o", color=BLUE, alpha=0.7)
    ax.set(xlabel="treeness of its shuffle", ylabel="treeness of the animal", aspect="equal")
    ax.set(xlim=(0.2, 1.02), ylim=(0.2, 1.02))
    return ax
