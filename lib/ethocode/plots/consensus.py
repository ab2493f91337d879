"""The paper's Fig. 5: bases as tiles, the commonest groups, and the network of covariances."""

import textwrap

import networkx as nx
import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.patches import Rectangle
from scipy.sparse.csgraph import connected_components

from ethocode.arrays import Array
from ethocode.conflict.covariance import covariance, strongest_pairs
from ethocode.conflict.groups.consensus import Bases
from ethocode.conflict.groups.social_meaning import Society
from ethocode.data.fights import Fights
from ethocode.plots.colours import BLACK, BLUE, GREY
from ethocode.plots.style import axes, drawn_name, percent_axis

TILE_GAP = 0.45


def plot_tiles(bases: Bases, ax: Axes | None = None, *, n_shown: int = 10) -> Axes:
    """Fig. 5A: one basis per column, and one stack of named tiles per group. Relatives are boxed."""
    ax = axes(ax, 7.0)
    society = Society(bases.fights)
    bottom = 0.0
    darkest = max(np.abs(vectors).max() for vectors in bases.vectors[:n_shown])
    for column, vectors in enumerate(bases.vectors[:n_shown]):
        y = 0.0
        for vector in vectors:
            for family in _families(vector, society.kin):
                for offset, member in enumerate(family):
                    label = _marked(bases.fights, society, member, 8)
                    _tile(ax, column, y + offset, label, vector[member] / darkest)
                if len(family) > 1:
                    ax.add_patch(
                        Rectangle(
                            (column - 0.42, y), 0.84, len(family), fill=False, lw=1.8, zorder=3
                        )
                    )
                y += len(family)
            y += TILE_GAP
        bottom = max(bottom, y)
    count = min(n_shown, len(bases.vectors))
    ax.set_xticks(range(count), [f"basis {number + 1}" for number in range(count)], size=9)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.set(xlim=(-0.5, count - 0.5), ylim=(bottom, -0.2), yticks=[], frame_on=False)
    return ax


def _families(vector: Array, kin: Array) -> list[Array]:
    """A vector's members, largest first, with relatives brought together."""
    members = np.argsort(-np.abs(vector), kind="stable")[: np.count_nonzero(vector)]
    n_families, family = connected_components(kin[np.ix_(members, members)], directed=False)
    return [members[family == each] for each in range(n_families)]


def _marked(fights: Fights, society: Society, member: int, longest: int = 12) -> str:
    name = drawn_name(fights.names[member], longest)
    if member in society.alphas:
        name += "*"
    if member in society.policers:
        name += " †"
    return name


def _tile(ax: Axes, x: float, y: float, name: str, value: float) -> None:
    colour = colormaps["Blues" if value > 0 else "Oranges"](0.12 + 0.8 * abs(value))
    ax.add_patch(Rectangle((x - 0.42, y), 0.84, 1, facecolor=colour, edgecolor="white", lw=0.5))
    ink = "white" if abs(value) > 0.6 else BLACK
    ax.text(x, y + 0.54, name, ha="center", va="center", size=8.5, color=ink)


def plot_top_groups(bases: Bases, ax: Axes | None = None, *, n_shown: int = 20) -> Axes:
    """Fig. 5B: the groups that most bases hold."""
    ax = axes(ax, 4.8)
    society = Society(bases.fights)
    top = bases.ranked_groups().head(n_shown)
    ax.barh(range(len(top)), top, color=BLUE)
    names = [", ".join(_marked(bases.fights, society, i) for i in group) for group in top.index]
    short = [textwrap.shorten(name, 45, placeholder=" …") for name in names]
    ax.set_yticks(range(len(top)), short, size=9)
    ax.tick_params(axis="y", length=0)
    percent_axis(ax.xaxis, "share of bases")
    ax.set(ylim=(len(top) - 0.4, -0.6), xlim=(0, 1))
    return ax


def plot_covariance_network(fights: Fights, ax: Axes | None = None, *, n_pairs: int = 20) -> Axes:
    """Fig. 5C: the pairs of largest absolute covariance. Each connected part has its own ring."""
    ax = axes(ax, 5.0)
    C = covariance(fights)
    society = Society(fights)
    graph = nx.Graph(strongest_pairs(C)[:n_pairs].tolist())
    position = rings(graph)
    edges = np.array(graph.edges).T
    frequency = fights.counts / len(fights)
    nx.draw_networkx_edges(
        graph,
        position,
        ax=ax,
        width=list(4 * np.abs(C[tuple(edges)]) / max(np.abs(C[tuple(edges)]).max(), 1e-12)),
        edge_color=[BLACK if kin else GREY for kin in society.kin[tuple(edges)]],
        style=["-" if value >= 0 else ":" for value in C[tuple(edges)]],
    )
    shades = ScalarMappable(Normalize(0, frequency.max()), "Blues")
    for node, (x, y) in position.items():
        box = {"boxstyle": "round,pad=0.3", "fc": shades.to_rgba(frequency[node]), "ec": GREY}
        ink = "white" if frequency[node] > 0.6 * frequency.max() else BLACK
        ax.text(
            x,
            y,
            _marked(fights, society, node),
            ha="center",
            va="center",
            size=9,
            color=ink,
            bbox=box,
        )
    bar = ax.figure.colorbar(shades, ax=ax, shrink=0.6)
    percent_axis(bar.ax.yaxis, "share of fights")
    ax.margins(0.06)
    ax.set_axis_off()
    return ax


def rings(graph: nx.Graph) -> dict[int, Array]:
    """Rings packed in rows. Unlike a spring layout, this never lets two names collide."""
    parts = sorted(nx.connected_components(graph), key=len, reverse=True)
    radii = [0.5 / np.sin(np.pi / len(part)) for part in parts]
    width = max(1.2 * np.sqrt(sum((2 * r + 1) ** 2 for r in radii)), 2 * radii[0] + 1)
    position: dict[int, Array] = {}
    x = y = row_height = 0.0
    for part, radius in zip(parts, radii, strict=True):
        if x + 2 * radius > width:
            x = 0.0
            y = y - row_height
            row_height = 0.0
        row_height = max(row_height, 2 * radius + 0.9)
        order = list(nx.dfs_preorder_nodes(graph, min(part, key=graph.degree)))
        position |= nx.circular_layout(order, radius, (x + radius, y - row_height / 2))
        x += 2 * radius + 1
    return position
