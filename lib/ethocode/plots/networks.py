"""Recurrent networks: how well they predict, and what goes on inside."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm

from ethocode.arrays import Array
from ethocode.plots.style import BLACK, GREY, LINES, axes, line_style, name_ticks


def plot_cross_entropies(by_animal: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """One column per model and one row per animal. Grey lines follow each animal."""
    ax, rows = axes(ax, 3.4), np.arange(by_animal.shape[1])
    ax.plot(by_animal.to_numpy().T, rows, color=GREY, linewidth=0.5, alpha=0.6)
    for row, model in enumerate(by_animal):
        colour = LINES.get(model, {}).get("color", BLACK)
        ax.plot(by_animal[model].mean(), row, "o", color=colour, markersize=8)
    name_ticks(ax.yaxis, by_animal)
    ax.set(xlabel="cross-entropy on held-out animals (bits per step)", ylim=(len(rows) - 0.5, -0.5))
    return ax


def plot_gate(activity: Array, ax: Axes | None = None, *, name: str) -> Axes:
    """One gate, shape (n_steps, n_units), from shut (0) to open (1)."""
    ax = axes(ax, 2)
    image = ax.imshow(activity.T, aspect="auto", cmap="cividis", vmin=0, vmax=1)
    ax.figure.colorbar(image, ax=ax, label=f"{name} gate", ticks=[0, 1], pad=0.01)
    ax.set(xlabel="time (steps)", ylabel="unit")
    return ax


def plot_unit_timescales(times: Mapping[str, tuple[Array, Array]], ax: Axes | None = None) -> Axes:
    """For each network's units: (the timescale of the forget gate, that of the unit's activity)."""
    ax = axes(ax)
    for (label, (forgetting, activity)), marker in zip(times.items(), "o^s", strict=False):
        ax.loglog(forgetting, activity, marker, alpha=0.7, **line_style(label) | {"linestyle": ""})
    ax.axline((1, 1), (10, 10), color=GREY, linewidth=0.8)
    ax.set(
        xlabel="timescale set by the forget gate (steps)",
        ylabel="timescale of the unit's activity (steps)",
    )
    ax.legend()
    return ax


def plot_field(field: Array, ax: Axes | None = None) -> Axes:
    """The transition field, with units in order of the behaviour that drives them most."""
    ax = axes(ax, 3.6)
    image = ax.imshow(
        field[np.argsort(field.argmax(axis=1), kind="stable")],
        aspect="auto",
        cmap="RdBu",
        norm=CenteredNorm(),
    )
    ax.figure.colorbar(image, ax=ax, label="mean activity $F_{ij}$", pad=0.01)
    ax.set(xlabel="behaviour $j$", ylabel="unit $i$")
    return ax
