"""The names in a table's cells."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd

from ethocode.data.readers import vocabulary as words
from ethocode.data.readers.table import Table, as_list, clean, listed
from ethocode.errors import InputError

SEPARATORS = ";,|"
DOUBTFUL_SEPARATORS = " /+&"
PERHAPS_NOBODY = {"na", "n/a", "nan", "none", "null", "unknown", "-", "?"}


def participant_names(
    table: Table, columns: list[str], separator: str | None, missing: Sequence[str] | None
) -> pd.Series:
    """One entry per name, indexed by its row."""
    texts = {text for column in columns for text in table.cells[column].unique()}
    if separator is None:
        separator = "".join(mark for mark in SEPARATORS if any(mark in text for text in texts))
        doubtful = [t for t in sorted(texts) if set(t) & set(DOUBTFUL_SEPARATORS)]
        if not separator and doubtful and all(words.key(c) in words.PARTICIPANTS for c in columns):
            raise InputError(
                f'Is {doubtful[0]!r} one name or several? Give separator=, or "" for none.'
            )
    table.notes += [f"Names within a cell are split at {listed(separator)}."] * bool(separator)
    pattern, nobody = (
        f"[{re.escape(separator)}]" if separator else "(?!)",
        {"", *map(clean, as_list(missing))},
    )
    split = {
        text: [name for name in map(clean, re.split(pattern, text)) if name not in nobody]
        for text in texts
    }
    by_column = [
        table.cells[column].astype(object).map(split).explode().dropna() for column in columns
    ]

    if missing is None:  # an animal called NA would surely come first in some row
        for name in sorted(
            {name for later in by_column[1:] for name in later.unique()} - set(by_column[0])
        ):
            if name.lower() in PERHAPS_NOBODY:
                raise InputError(
                    f"Is {name!r} a name, or nobody? Give missing=[{name!r}], or missing=[] for a "
                    "name."
                )
    names = pd.concat(by_column)
    if n_nameless := len(table.cells) - names.index.nunique():
        table.notes.append(f"{n_nameless:,} rows name nobody.")
    return names


def case_note(labels: Iterable[object]) -> list[str]:
    """A note about any labels that differ only by case, which are often one label mistyped."""
    spellings = defaultdict(list)
    for label in map(str, labels):
        spellings[label.casefold()].append(label)
    alike = [" and ".join(map(repr, each)) for each in spellings.values() if len(each) > 1]
    return [
        f"Check these, which differ only by case and were kept apart: {'; '.join(alike)}."
    ] * bool(alike)
