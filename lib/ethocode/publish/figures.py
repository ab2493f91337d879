"""A figure as files: a PNG for a page, and a PDF for a journal."""

import io

import matplotlib as mpl
from matplotlib.figure import Figure

# Journals print figures at 89 mm, or at 183 mm across two columns, and want text of 5 pt or more.
# At this width, in inches, our smallest text is still that large once it is reduced to one column.
NARROW = 5.2
MOST_TICKS = 25  # along the bottom of a figure that is to fit in one column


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
