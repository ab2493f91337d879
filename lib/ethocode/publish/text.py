"""Text that stays text: in Markdown, in a notebook, and in a spreadsheet."""

import re
from collections.abc import Sequence

import pandas as pd


def markdown_text(text: object) -> str:
    """`text` on one line, with every character that MyST could act on escaped."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """A table from cells that are already Markdown. The first row is the header."""
    header, *body = ("| " + " | ".join(row) + " |" for row in rows)
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body])


def spreadsheet_csv(table: pd.DataFrame) -> str:
    """CSV in which text that looks like a formula gets a leading apostrophe."""

    def defuse(cell: object) -> object:
        formula = isinstance(cell, str) and re.match(r"\s*[=+\-@]", cell)
        return f"'{cell}" if formula else cell

    return table.map(defuse).rename(columns=defuse).to_csv(index=False, lineterminator="\n")


def plus_minus(mean: float, sd: float, style: str = ".1%") -> str:
    """A mean and its spread.

    >>> plus_minus(0.163, 0.011)
    '16.3 ± 1.1%'
    """
    return f"{format(mean, style).rstrip('%')} ± {sd:{style}}"
