"""Tables with a column of yes and no for each individual (or, one-hot, for each behaviour)."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.readers.table import Table, listed
from ethocode.data.readers.times import NUMBER
from ethocode.errors import InputError

YES = {"1", "true", "t", "yes", "y", "x", "wahr", "vrai"}
NO = {"0", "-1", "false", "f", "no", "n", "falsch", "faux"}


def yes_no_columns(table: Table, besides: Collection[str] = ()) -> list[str]:
    """The columns that are mostly yes, no or empty. Unnamed ones are row names, and don't count."""
    return [
        column
        for column, cells in table.cells.items()
        if column not in besides
        and not column.startswith("(column ")
        and _share_yes_no(cells) > 0.7
    ]


def yes_no_matrix(table: Table, columns: list[str]) -> Array:
    """Those columns as 0 and 1. An empty cell is a no only if the table never spells one out."""
    marks = {c: {text: _mark(text) for text in table.cells[c].unique()} for c in columns}
    used = {mark for column in marks.values() for mark in column.values()}
    if {"0", "-1"} <= used:
        raise InputError(
            "The table holds both 0 and -1. Use 0 and 1, or -1 and 1, but not all three."
        )
    allowed = YES | NO if used & NO else YES | {""}
    for column, found in marks.items():
        if odd := [text for text, mark in found.items() if mark not in allowed]:
            row = table.cells.index[table.cells[column] == odd[0]][0]
            raise InputError(
                f"Row {row} has {listed(odd[:1])} under {column!r}, where 0 or 1 belongs."
            )
    present = [
        table.cells[c].isin([t for t, mark in marks[c].items() if mark in YES]) for c in columns
    ]
    return np.column_stack(present).astype(np.uint8)


def _mark(text: str) -> str:
    text = text.lower().replace("−", "-")
    return f"{float(text.replace(',', '.')) + 0:g}" if NUMBER.fullmatch(text) else text


def _share_yes_no(cells: pd.Series) -> float:
    counts = cells.value_counts()
    marks = [_mark(text) for text in counts.index]
    # A column of remarks is mostly empty too, and one of sexes is half "f".
    wordy = any(re.search(r"[^\W\d]", m) and m not in YES | NO | {"na", "nan"} for m in marks)
    if wordy and not {"0", "1"} & set(marks):
        return 0.0
    return counts[[mark in YES | NO | {""} for mark in marks]].sum() / len(cells)
