"""Sequences, their transition matrices, and their memory against the lag."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm

from ethocode.arrays import Array
from ethocode.plots.colours import BLACK, PALETTE
from ethocode.plots.style import axes, band, line_style, log_axis
from ethocode.sequences.markov.lag_profile import LagProfile

LAG_LABEL = "lag τ (steps)"


def plot_ethogram(recording: Array, ax: Axes | None = None) -> Axes:
    """One recording's state at each step."""
    ax = axes(ax, 2.2)
    ax.plot(
        recording,
        ".",
        color=BLACK,
        markersize=1.8 if len(recording) > 1000 else 4,
        markeredgewidth=0,
    )
    ax.set(xlabel="time (steps)", ylabel="state number", xlim=(0, len(recording)))
    ax.locator_params(axis="y", integer=True)
    return ax


def plot_transition_matrix(
    matrix: Array, ax: Axes | None = None, *, baseline: Array, colorbar: bool = True
) -> Axes:
    """T_ij over the `baseline` frequency of j. All white means that the present says nothing."""
    ax = axes(ax)
    ratio = np.clip(matrix / baseline, 1e-3, None)
    image = ax.imshow(ratio, cmap="RdBu", norm=LogNorm(1 / 8, 8))
    ax.set(xlabel="to state", ylabel="from state", xticks=[], yticks=[], frame_on=False)
    if colorbar:
        bar = ax.figure.colorbar(image, ax=ax, shrink=0.8, extend="both", label="times chance")
        bar.set_ticks([1 / 8, 1 / 2, 1, 2, 8], labels=["⅛", "½", "1", "2", "8"])
        bar.minorticks_off()
    return ax


def plot_eigenvalues(profile: LagProfile, ax: Axes | None = None) -> Axes:
    """|λ_k(τ)| with its band and, dashed, a Markov chain's |λ_k(1)|^τ.

    Parameters
    ----------
    profile : LagProfile
        From `lag_profile`.
    ax : Axes, optional
        By default, those of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import ethocode as ec
    >>> flies = ec.datasets.simulate_flies(4, 2000, 16)
    >>> ax = ec.plots.plot_eigenvalues(ec.lag_profile(flies, ec.log_spaced_lags(flies)))
    """
    ax = axes(ax)
    smooth = np.geomspace(profile.lags[0], profile.lags[-1], 200)
    for k, (moduli, colour) in enumerate(zip(profile.moduli.T, PALETTE, strict=False)):
        sd = None if profile.moduli_sd is None else profile.moduli_sd[:, k]
        band(ax, profile.lags, moduli, sd, color=colour, marker="o", label=f"$k$ = {k + 2}")
        ax.plot(smooth, moduli[0] ** (smooth / profile.lags[0]), "--", color=colour, linewidth=1)
    ax.plot([], [], "--", color=BLACK, linewidth=1, label="if Markov")
    log_axis(ax, LAG_LABEL)
    ax.set(ylabel=r"eigenvalue modulus $|\lambda_k(\tau)|$", ylim=(0, 1.02))
    ax.legend()
    return ax


def plot_slowest_mode(profiles: Mapping[str, LagProfile], ax: Axes | None = None) -> Axes:
    """|λ_2(τ)| for the data and its surrogates."""
    ax = axes(ax)
    for label, profile in profiles.items():
        sd = None if profile.moduli_sd is None else profile.moduli_sd[:, 0]
        band(ax, profile.lags, profile.moduli[:, 0], sd, **line_style(label))
    log_axis(ax, LAG_LABEL)
    ax.set(ylabel=r"second eigenvalue modulus $|\lambda_2(\tau)|$", ylim=(0, 1.02))
    ax.legend()
    return ax
