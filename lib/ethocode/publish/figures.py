"""A figure as files: a PNG for a page, and a PDF for a journal."""

import io
import re
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from matplotlib.text import Text

from ethocode.data.source import Source
from ethocode.plots.colours import GREY
from ethocode.plots.style import KEY, drawn_name, plain

# Journals print figures at 89 mm, or at 183 mm across two columns, and want text of 5 pt or more.
# At this width, in inches, our smallest text is still that large once it is reduced to one column.
NARROW = 5.2
MOST_TICKS = 25  # along the bottom of a figure that is to fit in one column


def stamped(drawn: Any, source: Source) -> Figure:
    """The figure of some axes, with the name of its data. pyplot lets go of it."""
    figure = np.ravel(drawn)[0].figure
    stamp = f"Data: {drawn_name(source.name, 70)}" + (
        f"; {plain(source.credit)}" if source.credit else ""
    )
    figure.supxlabel(stamp, x=0.995, ha="right", size=8, color=GREY, wrap=True)
    plt.close(figure)
    return figure


def key_to(figure: Figure) -> str:
    """A sentence that gives the name for each number that stands for one, if there are any."""
    used = (
        {n for text in figure.findobj(Text) for n in re.findall(r"№\d+", text.get_text())}
        if KEY
        else ()
    )
    entries = [f"{number} is {name}" for number, name in KEY.items() if number in used]
    return f"Key: {'; '.join(entries)}." if entries else ""


def as_png(figure: Figure, dpi: int) -> bytes:
    """The figure as the book shows it."""
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=dpi)
    return file.getvalue()


def as_pdf(figure: Figure) -> bytes:
    """With its text as editable text, in embedded fonts. It comes after `as_png`, and may narrow."""
    narrowed = _fits_one_column(figure)
    if narrowed:
        width, height = figure.get_size_inches()
        figure.set_size_inches(min(width, NARROW), height)
    else:
        figure.set_layout_engine(None)  # it is laid out already, and that takes half of the time
    edges = "tight" if narrowed else None  # a long label may now reach past them
    file = io.BytesIO()
    with mpl.rc_context({"pdf.fonttype": 42}):
        figure.savefig(
            file, format="pdf", dpi=300, metadata={"CreationDate": None}, bbox_inches=edges
        )
    return file.getvalue()


def _fits_one_column(figure: Figure) -> bool:
    """Whether it has no panels side by side, and no words that need the room to stay apart."""
    panels = [ax for ax in figure.axes if ax.get_label() != "<colorbar>"]
    specs = [ax.get_subplotspec() for ax in panels]
    if any(spec is None or spec.get_gridspec().ncols > 1 for spec in specs):
        return False
    legends = filter(None, (ax.get_legend() for ax in panels))
    room = 0.8 * NARROW * figure.dpi
    if any(legend.get_window_extent().width > room for legend in legends):
        return False
    return not any(ax.texts or len(ax.get_xticks()) > MOST_TICKS for ax in panels)
