"""Eigenvalues in the plane, and timescales and information against the lag."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from ethocode.plots.colours import BLACK, BLUE, GREY, PALETTE, VERMILION
from ethocode.plots.style import axes, band, line_style, log_axis
from ethocode.plots.transitions import LAG_LABEL
from ethocode.sequences.markov.lag_profile import LagProfile
from ethocode.sequences.markov.memory_test import MemoryTest
from ethocode.sequences.markov.spectrum import Spectrum
from ethocode.significance import LEVEL


def plot_spectrum(modes: Spectrum, ax: Axes | None = None) -> Axes:
    """Every eigenvalue, within the unit circle."""
    ax = axes(ax)
    circle = np.exp(1j * np.linspace(0, 2 * np.pi, 200))
    ax.plot(circle.real, circle.imag, color=GREY, linewidth=0.8)
    ax.plot(modes.eigenvalues.real, modes.eigenvalues.imag, ".", color=BLUE)
    ax.set(xlabel="real part", ylabel="imaginary part", aspect="equal")
    return ax


def plot_expansion(modes: Spectrum, ax: Axes | None = None) -> Axes:
    """The largest error in T^τ when only the first few modes are kept."""
    ax = axes(ax)
    counts = range(1, min(len(modes.eigenvalues), 20) + 1)
    for lag in (1, 3, 10, 30):
        whole = modes.expansion(lag)
        errors = [np.abs(modes.expansion(lag, n) - whole).max() for n in counts]
        ax.semilogy(counts, np.maximum(errors, 1e-16), marker=".", label=f"τ = {lag}")
    ax.set(xlabel="modes kept", ylabel="largest error in a probability", ylim=(1e-8, 2))
    ax.locator_params(axis="x", integer=True)
    ax.legend(loc="lower right")
    return ax


def plot_timescales(
    profile: LagProfile, ax: Axes | None = None, *, floor: LagProfile | None = None
) -> Axes:
    """The timescale of each slow mode at each lag. For a Markov chain, the lines would be level."""
    ax = axes(ax)
    for k, colour in enumerate(PALETTE[: min(3, profile.moduli.shape[1])]):
        ax.plot(
            profile.lags, profile.timescales[:, k], marker="o", color=colour, label=f"$k$ = {k + 2}"
        )
        if profile.moduli_sd is not None:
            edges = (profile.moduli[:, k] + np.outer([-1, 1], profile.moduli_sd[:, k])).clip(
                1e-9, 1 - 1e-9
            )
            ax.fill_between(
                profile.lags, *(-profile.lags / np.log(edges)), color=colour, alpha=0.18, lw=0
            )
    if floor is not None:
        ax.plot(floor.lags, floor.timescales[:, 0], **line_style("noise floor"))
    log_axis(ax, LAG_LABEL)
    ax.set(yscale="log", ylabel="timescale (steps)")
    ax.legend()
    return ax


def plot_information(profiles: Mapping[str, LagProfile], ax: Axes | None = None) -> Axes:
    """I(X_t; X_t+τ) for the data and whatever it is compared with."""
    ax = axes(ax)
    for label, profile in profiles.items():
        band(ax, profile.lags, profile.information, profile.information_sd, **line_style(label))
    log_axis(ax, LAG_LABEL)
    ax.set(yscale="log", ylabel="information (bits)")
    ax.legend()
    return ax


def plot_memory_test(test: MemoryTest, ax: Axes | None = None) -> Axes:
    """The information beyond the surrogates' mean, over the whole range of the surrogates."""
    ax = axes(ax, 3.2)
    scatter = test.surrogates - test.surrogates.mean(axis=0)
    ax.fill_between(
        test.lags,
        scatter.min(axis=0),
        scatter.max(axis=0),
        color=GREY,
        alpha=0.5,
        label="surrogates",
    )
    ax.plot(test.lags, test.excess, marker="o", mfc="white", color=BLACK, label="data")
    found = test.p_values <= LEVEL
    ax.plot(test.lags[found], test.excess[found], "o", color=VERMILION, label="significant")
    log_axis(ax, LAG_LABEL)
    ax.set_ylabel("excess information (bits)")
    ax.legend()
    return ax
