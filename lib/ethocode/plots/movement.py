"""From posture signals to a map, and the speed of movement over it."""

import numpy as np
from matplotlib.axes import Axes
from scipy.stats import norm

from ethocode.arrays import Array
from ethocode.data.trajectories import Posture
from ethocode.plots.style import BLACK, BLUE, GREY, PALETTE, VERMILION, axes, name_ticks
from ethocode.sequences.stereotypy import Pauses

BEHAVIOUR_COLOURS = np.array([*PALETTE[:6], "#DDDDDD"])


def _colours(behaviours: Array) -> Array:
    return BEHAVIOUR_COLOURS[np.where(behaviours < 0, -1, behaviours % 6)]


def plot_posture(posture: Posture, ax: Axes | None = None, *, seconds: float = 16) -> Axes:
    """The first few seconds of each joint's angle, under a strip of the planted behaviours."""
    ax, signals = axes(ax, 2.6), posture.signals[: int(seconds * posture.fps)]
    time, joints = np.arange(len(signals)) / posture.fps, np.arange(signals.shape[1])
    ax.plot(time, signals / 3 + joints, color=BLACK, linewidth=0.5)
    ax.scatter(
        time,
        np.full(len(time), len(joints)),
        c=_colours(posture.behaviours[: len(time)]),
        marker="|",
        s=60,
    )
    ax.set_yticks([*joints, len(joints)], [*(f"joint {j + 1}" for j in joints), "behaviour"])
    ax.set(xlabel="time (s)", xlim=(0, seconds))
    return ax


def plot_amplitudes(
    amplitudes: Array, ax: Axes | None = None, *, fps: float, seconds: float = 16
) -> Axes:
    """Wavelet amplitudes, one band per joint, with frequency rising within each band."""
    ax, shown = axes(ax, 2.6), amplitudes[: int(seconds * fps)]
    joints = np.arange(shown.shape[1])
    extent = (0, len(shown) / fps, -0.5, len(joints) - 0.5)
    image = ax.imshow(
        shown.reshape(len(shown), -1).T, origin="lower", aspect="auto", extent=extent, cmap="YlGnBu"
    )
    ax.hlines(joints[1:] - 0.5, *extent[:2], color=GREY, linewidth=0.6)
    ax.set_yticks(joints, [f"joint {j + 1}" for j in joints])
    ax.set_xlabel("time (s)")
    ax.figure.colorbar(image, ax=ax, label="amplitude", pad=0.01)
    return ax


def plot_embedding(points: Array, behaviours: Array, ax: Axes | None = None) -> Axes:
    """One dot per frame, in the colour of its planted behaviour."""
    ax, order = axes(ax), np.argsort(behaviours, kind="stable")
    ax.scatter(points[order, 0], points[order, 1], c=_colours(behaviours[order]), s=4, linewidths=0)
    ax.set_aspect("equal")
    ax.set_axis_off()
    return ax


def plot_speeds(pauses: Pauses, ax: Axes | None = None) -> Axes:
    """The histogram of log speed, and the two Gaussians fitted to it."""
    ax, (low, high) = axes(ax, 3.2), np.quantile(pauses.log_speeds, [0.001, 1])
    ax.hist(pauses.log_speeds, 90, range=(low, high), density=True, color="#CCCCCC", label="frames")
    grid = np.linspace(low, high, 300)
    modes = pauses.weights * norm.pdf(grid[:, None], pauses.means, pauses.sds)
    ax.plot(grid, modes[:, 0], color=BLUE, label="slow mode")
    ax.plot(grid, modes[:, 1], color=VERMILION, label="fast mode")
    ax.plot(grid, modes.sum(axis=1), "--", color=BLACK, linewidth=1, label="their sum")
    ax.axvline(pauses.threshold, color=BLACK, linestyle=":", linewidth=1, label="threshold")
    ax.set(xlabel="log₁₀ speed (map units per second)", ylabel="probability density")
    ax.legend()
    return ax


def plot_by_group(values: Array, groups: Array, ax: Axes | None = None, *, label: str) -> Axes:
    """One dot per animal, in a row for its group."""
    ax, names = axes(ax, 1.9), list(dict.fromkeys(groups))
    for row, (name, colour) in enumerate(zip(names, PALETTE, strict=False)):
        own = np.asarray(values)[np.asarray(groups) == name]
        ax.plot(own, row + np.linspace(-0.15, 0.15, len(own)), "o", color=colour, markersize=6)
    name_ticks(ax.yaxis, names)
    ax.set(xlabel=label, xlim=(0, None), ylim=(len(names) - 0.5, -0.5))
    return ax
