"""Finding the table in a sheet of cells: its delimiter, and the header below any title rows."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice

from ethocode.data.readers.vocabulary import ALONE, KNOWN, NUMBERED, key
from ethocode.errors import InputError

DELIMITERS = ",;\t|"
PREVIEW_ROWS = 300
Rows = Sequence[Sequence[str]]


def preview(text: str, delimiter: str) -> list[list[str]]:
    """The first rows, split into cells."""
    lines = io.StringIO(text[:2_000_000], newline=None)
    try:
        return list(
            islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), PREVIEW_ROWS)
        )
    except csv.Error as error:
        raise InputError(f"This isn't a table of text ({error}).") from None


def choose_delimiter(text: str, named: Collection[str]) -> str:
    """The one that best exposes a header of known names, or else gives the most even rows."""

    def merit(delimiter: str) -> tuple[int, bool, int, int]:
        rows = preview(text, delimiter)
        header = rows[find_header(rows, named)] if rows else []
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
        return _hits(header, named), len(header) > 1, count, width

    return max(DELIMITERS, key=merit)


def find_header(rows: Rows, named: Collection[str]) -> int:
    """The row that heads the table. Titles and preambles are narrower than the table below them."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    widest = max(filled, default=0)

    def merit(index: int) -> tuple[int, bool]:
        hits, wide = _hits(rows[index], named), filled[index] >= min(max(widest - 1, 2), widest)
        alone = filled[index] == 1 and key("".join(rows[index])) in {*ALONE, *named}
        return (hits if wide or alone or hits > 1 else 0), wide

    # In a table of one column, a title is as wide as the header, so look a little further.
    last = filled.index(widest) + (10 if widest <= 2 else 0) if rows else 0
    return max(range(min(last + 1, len(rows))), key=merit, default=0)


def _hits(row: Sequence[str], named: Collection[str]) -> int:
    keys = set(map(key, row))
    return sum(k in KNOWN or k in named or bool(NUMBERED.fullmatch(k)) for k in keys)
