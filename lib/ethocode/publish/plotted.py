"""What a figure plots, read back from its axes as one long table."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.ticker import FixedLocator

from ethocode.plots.style import DECORATION, KEY

COLUMNS = ("panel", "series", "kind", "x", "y", "x2", "y2", "value", "text")
MOST_PIXELS = 120_000  # in all of a figure's images; beyond that, they are thinned evenly

# An artist, its colour, the kind of mark that it is, and its columns.
type Marks = Iterator[tuple[Any, Any, str, dict[str, Any]]]


def plotted_table(figure: Figure) -> pd.DataFrame:
    """A row for each point, bar, cell or word, with its panel's axis labels and any names on them.

    A mark with two ends, such as a bar, a band or an error bar, runs from x, y to x2, y2.
    """
    panels = [ax for ax in figure.axes if ax.get_label() != "<colorbar>"]
    n_pixels = sum(np.prod(image.get_size()) for ax in panels for image in ax.images)
    stride = max(int(np.ceil(np.sqrt(n_pixels / MOST_PIXELS))), 1)
    tables = []
    for number, ax in enumerate(panels, start=1):
        marks = [*_lines(ax), *_collections(ax), *_shapes(ax), *_images(ax, stride)]
        # A band, or an error bar, belongs to the line of its colour.
        series = {to_hex(colour): _label(artist) for artist, colour, *_ in marks if _label(artist)}
        parts = [
            pd.DataFrame(columns).assign(
                series=_label(artist) or series.get(to_hex(colour)), kind=kind
            )
            for artist, colour, kind, columns in marks
        ]
        if parts:
            title = ax.get_title("left") or ax.get_title()
            table = pd.concat(parts).assign(panel=f"{number} {title}".strip())
            tables.append(table.assign(**_axis_words(ax, table)))
    table = pd.concat(tables or [pd.DataFrame()])
    order = [*COLUMNS, *table.columns.difference(COLUMNS)]
    return table.reindex(columns=order).dropna(axis=1, how="all")


def _as_written(drawn: str) -> str:
    return re.sub(r"№\d+", lambda number: KEY.get(number[0], number[0]), drawn.replace(r"\$", "$"))


def _label(artist: Any) -> str | None:
    """Its entry in a legend. That of a bar, or of a line with error bars, is its container's."""
    owners = (each for each in artist.axes.containers if artist is each[0])
    label = next(owners, artist).get_label()
    return None if not label or label.startswith("_") else _as_written(label.strip())


def _axis_words(ax: Axes, table: pd.DataFrame) -> dict[str, Any]:
    words: dict[str, Any] = {}
    for letter, shared in (("x", ax.get_shared_x_axes()), ("y", ax.get_shared_y_axes())):
        axes = [getattr(each, f"{letter}axis") for each in (ax, *shared.get_siblings(ax))]
        words[f"{letter} axis"] = next(filter(None, (a.get_label_text() for a in axes)), None)
        axis = axes[0]
        named = isinstance(axis.get_major_locator(), FixedLocator) or axis.units is not None
        if named and letter in table:
            places = axis.get_majorticklocs()
            names = (_as_written(n) for n in axis.get_major_formatter().format_ticks(places))
            words[f"{letter} name"] = (
                table[letter].round().map(dict(zip(places, names, strict=True)))
            )
    return words


def _lines(ax: Axes) -> Marks:
    for line in ax.lines:
        x, y = np.transpose(line.get_xydata())
        if line.get_gid() == DECORATION or not len(x):
            continue
        if line.get_transform() is ax.get_xaxis_transform():  # it runs right across the panel
            yield line, line.get_color(), "rule", {"x": x[:1]}
        elif line.get_transform() is ax.get_yaxis_transform():
            yield line, line.get_color(), "rule", {"y": y[:1]}
        else:
            kind = "point" if line.get_linestyle() == "None" else "line"
            yield line, line.get_color(), kind, {"x": x, "y": y}


def _collections(ax: Axes) -> Marks:
    for each in ax.collections:
        paths = [np.asarray(path.vertices) for path in each.get_paths()]
        colour = next(iter([*each.get_facecolor(), *each.get_edgecolor()]), "none")
        if isinstance(each, PathCollection):
            x, y = np.transpose(each.get_offsets())
            yield each, colour, "point", {"x": x, "y": y}
        elif isinstance(each, LineCollection):
            yield each, colour, "segment", _ends(paths)
        elif isinstance(each, PolyCollection) and paths:
            edges = pd.DataFrame(np.vstack(paths)).groupby(0)[1].agg(["min", "max"])
            yield each, colour, "band", {"x": edges.index, "y": edges["min"], "y2": edges["max"]}
        elif paths:
            x, y = np.vstack(paths).T
            yield each, colour, "outline", {"x": x, "y": y}


def _shapes(ax: Axes) -> Marks:
    for bars in ax.containers:
        if len(bars) and hasattr(bars, "orientation"):
            left, bottom, right, top = np.transpose([bar.get_bbox().extents for bar in bars])
            columns = {"x": (left + right) / 2, "y": top, "y2": bottom}
            if bars.orientation == "horizontal":
                columns = {"x": right, "x2": left, "y": (bottom + top) / 2}
            yield bars[0], bars[0].get_facecolor(), "bar", columns
    if curves := [patch for patch in ax.patches if isinstance(patch, FancyArrowPatch)]:
        columns = _ends([curve.get_path().vertices for curve in curves])
        widths = [curve.get_linewidth() for curve in curves]
        yield curves[0], "none", "curve of width", columns | {"value": widths}
    if ax.texts:
        x, y = np.transpose([text.get_position() for text in ax.texts])
        words = [_as_written(text.get_text()) for text in ax.texts]
        yield ax.texts[0], "none", "text", {"x": x, "y": y, "text": words}


def _images(ax: Axes, stride: int) -> Marks:
    for image in ax.images:
        values: Any = np.ma.masked_invalid(np.ma.asarray(image.get_array()))
        left, right, bottom, top = image.get_extent()
        first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
        row, column = stride * np.argwhere(~np.ma.getmaskarray(values)[::stride, ::stride]).T
        columns = {
            "x": left + (right - left) * (column + 0.5) / values.shape[1],
            "y": first + (last - first) * (row + 0.5) / values.shape[0],
            "value": values.data[row, column],
        }
        yield image, "none", "cell" if stride == 1 else f"cell (1 in {stride} each way)", columns


def _ends(paths: list[Any]) -> dict[str, Any]:
    ends = np.reshape([[*path[0], *path[-1]] for path in paths if len(path)], (-1, 4))
    return dict(zip(("x", "y", "x2", "y2"), ends.T, strict=True))
