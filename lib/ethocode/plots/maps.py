"""Behaviour maps, and quantities painted on them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ethocode.arrays import Array
from ethocode.data.sequences import BehaviourMap
from ethocode.plots.style import axes


def plot_map(behaviour_map: BehaviourMap, ax: Axes | None = None) -> Axes:
    """Where time is spent, with the borders between states."""
    ax = axes(ax, 4.2)
    density = behaviour_map.density / behaviour_map.density.max()
    paint(ax, behaviour_map, density, "density (share of its peak)", cmap="YlGnBu")
    return ax


def paint(
    ax: Axes, behaviour_map: BehaviourMap, pixels: Array, label: str | None = None, **style: Any
) -> None:
    """Show one value per pixel within the map's regions, with a colour bar if given a `label`."""
    regions, axis = behaviour_map.regions, behaviour_map.axis
    place: dict[str, Any] = {"origin": "lower", "extent": (axis[0], axis[-1], axis[0], axis[-1])}
    outside = regions < 0
    image = ax.imshow(np.ma.array(pixels, mask=outside), **place, **style)
    edges = (regions != np.roll(regions, 1, axis=0)) | (regions != np.roll(regions, 1, axis=1))
    shade = np.zeros((*regions.shape, 4))
    shade[..., 3] = 0.3 * edges
    ax.imshow(shade, interpolation="antialiased", **place)
    if label:
        ax.figure.colorbar(image, ax=ax, label=label, shrink=0.7)
    x, y = axis[(~outside).any(axis=0)], axis[(~outside).any(axis=1)]
    ax.set(xlim=(x[0], x[-1]), ylim=(y[0], y[-1]))
    ax.set_axis_off()  # an embedding's coordinates have no meaning, and no units
