"""Finding the table in a sheet of cells: its delimiter, and the header below any title rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice

from ethocode.data.readers.tables.cells import NUMBER
from ethocode.data.readers.tables.vocabulary import KNOWN, NUMBERED, PARTICIPANTS, STATE, key, word
from ethocode.errors import InputError

DELIMITERS = ",;\t|"
ONE_COLUMN = "\x1f"  # a delimiter that no file has, so that cells may hold lists
PREVIEW_ROWS = 300
type Rows = Sequence[Sequence[str]]


def preview(text: str, delimiter: str) -> list[list[str]]:
    """The first rows, split into cells. Comments at the top, which start "# ", come out empty."""
    lines = io.StringIO(text[:2_000_000], newline=None)
    try:
        rows = list(
            islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), PREVIEW_ROWS)
        )
    except csv.Error as error:
        raise InputError(f"This isn't a table of text ({error}).") from None
    for row in rows:
        if not re.match("#[ #]", delimiter.join(row)) or hits(row, ()):
            break
        row.clear()
    return rows


def choose_delimiter(text: str, named: Collection[str]) -> str:
    """The one that best exposes a header of known names, or else gives the most even rows."""

    def merit(delimiter: str) -> tuple[int, bool, int, int]:
        rows = preview(text, delimiter)
        header = rows[find_header(rows, named)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
        return hits(header, named), len(header) > 1, count, width

    best = max(DELIMITERS, key=merit)
    rows = preview(text, best)
    header = rows[find_header(rows, named)]
    if len(header) != 1:
        return best
    # Spaces part the cells only where R has quoted them, or where rows start with a number.
    if not hits(header, named) and re.search(r'^("[^"\n]*"|[\d.]+) +\S', text[:9999], re.MULTILINE):
        return " "
    return ONE_COLUMN if hits(header, named) else best


def find_header(rows: Rows, named: Collection[str]) -> int:
    """The row that heads the table. Titles and preambles are narrower than the table below them."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    widest = max(filled)
    wide = [count >= min(max(widest - 1, 2), widest) for count in filled]
    # Above a table of one or two columns a title is as wide as the header, so look a little further.
    reach = min(filled.index(widest) + (11 if widest <= 2 else 1), len(rows))
    for index, row in enumerate(rows[:reach]):
        alone = filled[index] == 1 and key("".join(row)) in {*PARTICIPANTS, *STATE, *named}
        if alone or hits(row, named) > (0 if wide[index] else 1):
            is_preamble = (
                widest > 2 and not alone and filled[index] < widest / 2 < len(rows) - index
            )
            if not is_preamble:
                return index
    return wide.index(True)


def is_headless(rows: Rows, named: Collection[str]) -> bool:
    """Whether the first row is like those below: numbers above numbers, or a label that recurs."""
    first, *rest = (row for row in rows if any(row))
    if len(first) == 1 and not NUMBER.fullmatch(first[0]):
        return first in rest and not hits(first, named)
    numeric = [[bool(NUMBER.fullmatch(cell)) for cell in row] for row in [first, *rest[:1]]]
    is_named = any(key(cell) in named for cell in first)
    return numeric[0][0] and numeric[0] == numeric[-1] and not is_named


def hits(row: Sequence[str], named: Collection[str]) -> int:
    """How many cells are headers that we know, or that the user named."""
    return sum(
        word(c) in KNOWN or key(c) in named or bool(NUMBERED.fullmatch(key(c))) for c in set(row)
    )
