"""The paper's Fig. 2, from the tables of `sweep_sparseness` and `evaluate`."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ethocode.conflict.prediction import SIZE_LABELS, summarise
from ethocode.plots.style import (
    BLACK,
    BLUE,
    GREY,
    LINES,
    ORANGE,
    axes,
    band,
    line_style,
    log_axis,
    name_ticks,
    percent_axis,
)

SPARSENESS_LABEL = "sparseness λ"
ACCURACY_LABEL = "left-out participants guessed right"


def plot_accuracy(results: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Fig. 2A: the sparse code against λ, and each other model as a level. Bands are ± 1 s.d."""
    ax = axes(ax, 4.4)
    swept = results["model"] == "sparse code"
    curve = summarise(results[swept], "sparseness")
    band(ax, curve.index, curve["mean"], curve["sd"], marker="o", **line_style("sparse code"))
    ends = [curve.index.min(), curve.index.max()]
    for model, level in summarise(results[~swept], "model").iterrows():
        band(ax, ends, np.full(2, level["mean"]), level["sd"], **line_style(str(model)))
    log_axis(ax, SPARSENESS_LABEL)
    percent_axis(ax.yaxis, ACCURACY_LABEL)
    ax.set_ylim(bottom=0)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
    return ax


def plot_group_size(sweep: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Fig. 2B: the mean size of the groups in a basis, against λ."""
    ax = axes(ax)
    curve = summarise(sweep, "sparseness", "group_size")
    band(ax, curve.index, curve["mean"], curve["sd"], marker="o", color=BLUE)
    log_axis(ax, SPARSENESS_LABEL)
    ax.set(ylabel="mean group size (individuals)", ylim=(0, None))
    return ax


def plot_cost_terms(sweep: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Fig. 2C: R^2 and E_s, as shares of their sum (triangles) and of their maximum (circles)."""
    ax = axes(ax)
    terms = {"reconstruction_error": ("$R^2$", BLACK), "sparseness_cost": ("$E_s$", ORANGE)}
    for column, (symbol, colour) in terms.items():
        scales = {
            ("sum", "^", "--"): sweep[list(terms)].sum(axis=1),
            ("maximum", "o", "-"): summarise(sweep, "sparseness", column)["mean"].max(),
        }
        for (name, marker, dashes), scale in scales.items():
            curve = summarise(sweep.assign(share=sweep[column] / scale), "sparseness", "share")
            style = {"marker": marker, "linestyle": dashes, "label": f"{symbol} / {name}"}
            band(ax, curve.index, curve["mean"], curve["sd"], color=colour, **style)
    log_axis(ax, SPARSENESS_LABEL)
    ax.set(ylabel="relative size", ylim=(-0.04, 1.3), yticks=np.linspace(0, 1, 6))
    ax.legend(ncols=2, loc="upper center", columnspacing=1, borderaxespad=0)
    return ax


def plot_scores(results: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """One bar per model for its mean accuracy, and a dot for each fit."""
    models = list(dict.fromkeys(results["model"]))
    ax = axes(ax, 1.2 + 0.35 * len(models))
    for row, model in enumerate(models):
        scores = results.loc[results["model"] == model, "accuracy"]
        ax.barh(row, scores.mean(), color=LINES.get(model, {}).get("color", GREY), alpha=0.75)
        ax.plot(scores, np.full(len(scores), row), ".", color=BLACK)
    name_ticks(ax.yaxis, models)
    ax.set_ylim(len(models) - 0.5, -0.5)
    percent_axis(ax.xaxis, ACCURACY_LABEL)
    return ax


def plot_accuracy_by_size(results: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Accuracy against the size of the fight, from `evaluate` with `accuracy_by_size`."""
    ax = axes(ax)
    for model, rows in results.groupby("model", sort=False):
        curve = summarise(rows, "size")
        curve = curve.loc[[size for size in SIZE_LABELS if size in curve.index]]
        band(ax, curve.index, curve["mean"], curve["sd"], marker="o", **line_style(str(model)))
    percent_axis(ax.yaxis, ACCURACY_LABEL)
    ax.set(xlabel="fight size, the hidden individual included", ylim=(0, None))
    ax.legend()
    return ax
