"""Whether planted groups are found, from the table of `recovery_trials`."""

import pandas as pd
from matplotlib.axes import Axes

from ethocode.conflict.structure import STATISTICS, StructureTest
from ethocode.plots.style import BLACK, BLUE, GREY, VERMILION, axes, band, percent_axis

STRENGTH_LABEL = "strength of the planted structure"


def plot_group_counts(trials: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The number of groups proposed and confirmed at each strength, ± 1 s.d."""
    ax = axes(ax)
    _curves(ax, trials, {"proposed": ("proposed", GREY), "confirmed": ("confirmed", BLUE)})
    ax.set(ylabel="groups of two or more", ylim=(-0.5, None))
    ax.legend(loc="lower right")
    return ax


def plot_kin_recovery(trials: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Precision and recall for pairs of relatives at each strength, ± 1 s.d."""
    ax = axes(ax)
    curves = {
        "recall": ("kin pairs that are grouped", BLUE),
        "precision": ("grouped pairs that are kin", VERMILION),
    }
    _curves(ax, trials, curves)
    ax.axhline(trials["chance"].mean(), color=BLACK, linestyle=":", label="all pairs that are kin")
    percent_axis(ax.yaxis, "share of pairs")
    ax.set_ylim(-0.03, 1.03)
    ax.legend(loc="lower right", bbox_to_anchor=(1, 0.07))
    return ax


def _curves(ax: Axes, trials: pd.DataFrame, curves: dict[str, tuple[str, str]]) -> None:
    for column, (label, colour) in curves.items():
        values = trials.groupby("condition")[column]
        mean = values.mean()
        band(ax, mean.index, mean, values.std().fillna(0), marker="o", color=colour, label=label)
    ax.set_xlabel(STRENGTH_LABEL)


def plot_structure_test(test: StructureTest, ax: Axes | None = None, *, which: int = 0) -> Axes:
    """One of the test's two statistics for the data, against that of its null fights."""
    ax = axes(ax, 2.6)
    ax.hist(test.nulls[:, which], 20, color=GREY, label="null fights")
    ax.axvline(test.observed[which], color=BLACK, linewidth=2, label="data")
    ax.set(xlabel=STATISTICS[which], ylabel="count")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    return ax
