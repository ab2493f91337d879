"""Recordings from a table, before their labels are matched up across files."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.readers import vocabulary as words
from ethocode.data.readers.cells import (
    has_digits,
    in_blocks,
    is_numeric,
    is_ticks,
    listed,
    numbers,
    ticks,
)
from ethocode.data.readers.foreign import SUMMARY
from ethocode.data.readers.row_times import counts_time, is_dated, row_times, time_columns
from ethocode.data.readers.table import Table
from ethocode.errors import InputError, LayoutError

LONG_BREAK = np.timedelta64(4, "h")  # ends a recording, if it is also ten times the usual step


@dataclass(frozen=True, eq=False)
class Recording:
    """Step t has the label ``labels[codes[t]]``. An empty label is no behaviour."""

    animal: str
    codes: Array
    labels: Sequence[str]


def recordings_in_table(table: Table, name: str) -> list[Recording]:
    """One recording for each animal and session, in order of time. Unnamed ones are called `name`."""
    labels = _labels(table)
    agrees = len if table.options.get("letters") else _names_animals  # then each row is a recording
    animals = table.assign("animal", words.ANIMAL, agrees)
    sessions = table.given("recording")
    if sessions is None:
        sessions = table.take("recording", table.candidates(words.RECORDING, agrees))
    clock = time_columns(table, words.FRAME)
    table.require_filled(animals + sessions)
    if table.take("end", table.candidates(words.END, has_digits)):
        table.options.setdefault("bouts", True)

    times, dates = None, []
    if clock and counts_time(table, clock):  # seconds or frames, which start afresh on each date
        times, dates = numbers(table.cells[clock[-1]]), clock[:-1]
    elif clock:
        moments = row_times(table, clock)
        times = moments["time"].to_numpy()
        steps = moments["time"].groupby(table.groups(animals + sessions)).diff()
        if not is_dated(moments) and (steps < -pd.Timedelta("12h")).any():
            problem = f"The time goes back at row {steps.idxmin()}, and there is no date."
            raise InputError(problem, ("If the rows are in order, give", {"time": []}))
    groups = table.groups(animals + sessions + dates)
    _ask_about_the_rest(table, labels, groups.to_numpy(), times)

    recordings = []
    for rows in groups.groupby(groups).indices.values():
        first = table.cells.iloc[rows[0]]
        animal = " ".join(first[animals]).strip() or " ".join([name, *first[sessions]]).strip()
        pieces = [rows] if times is None else _unbroken(rows, times)
        recordings += [Recording(animal, labels.codes[p], labels.categories) for p in pieces]
    if len(recordings) > groups.nunique():
        table.notes.append("A break of over 4 hours starts a new recording.")
    return recordings


def _names_animals(cells: pd.Series) -> bool:
    """Not a column that is empty, or that numbers the rows."""
    return (cells != "").any() and not (len(cells) > 2 and has_digits(cells) and cells.is_unique)


def _unbroken(rows: Array, times: Array) -> list[Array]:
    rows = rows[np.argsort(times[rows], kind="stable")]
    if times.dtype.kind != "M" or len(rows) < 3:
        return [rows]
    steps = np.diff(times[rows])
    usual = np.sort(steps)[(len(steps) - 1) // 2]
    return np.split(rows, 1 + np.flatnonzero(steps > max(LONG_BREAK, 10 * usual)))


def _labels(table: Table) -> pd.Categorical:
    """From the column of states, or from a column of 0 and 1 for each."""
    cells = table.cells
    columns = table.given("state")
    worded = [column for column in table.free if not is_ticks(cells[column], slips=True)]
    if columns is None and all(
        table.candidates(w, len, worded) for w in (words.ACTOR, words.RECIPIENT)
    ):
        guess = {"state": (table.candidates(words.ACT, len) or worded)[-1]}
        guess["animal"] = table.candidates(words.ACTOR, len)[0]
        raise LayoutError("This is a log of acts.", ("To read it as sequences, give", guess))
    if columns is None and not table.headed:
        if cells.shape[1] > 3:
            raise LayoutError(
                "This table has no header. Add one, or save the labels as one column."
            )
        columns = [c for c in cells if not is_numeric(cells[c])][:2] or list(cells)
        if len(columns) == 1 and cells.columns[0] not in columns:  # start, perhaps stop, and label
            table.options.setdefault("time", cells.columns[0])
            table.options.setdefault("bouts", cells.shape[1] > 2)
    ticked = [c for c in table.free if c not in worded and not c.startswith("(column ")]
    ticked = [
        c
        for c in ticked
        if (cells[c] != "").any() and not (words.key(c) == "time" and cells[c].is_unique)
    ]
    if columns is None:
        columns = table.candidates(words.STATE, len)
        if len(ticked) > 1 and not set(columns) & set(worded):
            marks = ticks(cells[ticked])
            if not (several := marks.sum(axis=1) > 1).any():
                codes = np.where(marks.any(axis=1), marks.argmax(axis=1), len(ticked))
                return pd.Categorical.from_codes(codes, [*table.take("behaviour", ticked), ""])
            if not columns:
                row = cells.index[several][0]
                raise LayoutError(f"Row {row} marks more than one behaviour at once.")
    if not columns and cells.shape[1] == 1:
        raise LayoutError(
            f"Is {listed(cells)} a header?",
            ("If every letter of every line is a step, give", {"letters": True}),
            ("If it is the first label, give", {"header": False}),
            ("If it is a header, give", {"state": cells.columns[0]}),
        )
    if not columns:
        guesses = sorted(table.free, key=lambda column: is_numeric(cells[column]))[:4]
        answers = [("Give", {"state": column}) for column in guesses]
        raise LayoutError(f"Can't tell which of {listed(cells)} holds the behaviour.", *answers)
    [column] = table.take("state", table.one("state", columns))
    return cells[column].array


def _ask_about_the_rest(
    table: Table, labels: pd.Categorical, groups: Array, times: Array | None
) -> None:
    """Stop if the table is a summary, or if a free column may tell recordings apart."""
    rows = pd.DataFrame({"group": groups, "key": labels.codes if times is None else times})
    totals = [
        c for c in table.free if {*words.tokens(c)} & (words.COUNT | {"usage", "percent", "mean"})
    ]
    if totals and times is None and not rows.duplicated().any():
        raise InputError(SUMMARY)
    went_back = (
        (rows["key"] < rows["key"].shift()) & (rows["group"] == rows["group"].shift())
    ).any()
    if "recording" in table.options or (times is None and not table.free):
        return
    overlap = times is not None and rows.duplicated().mean() > 0.25
    found = []
    for column in table.free:
        cells = table.cells[column]
        if not 1 < cells.nunique() <= len(cells) / 2 or (cells == "").any():
            continue
        if pd.Series(cells.array.codes).groupby(groups).nunique().max() == 1:
            continue  # it describes whole recordings, as a genotype does
        # A column that numbers the bouts, or names the states, changes only with the state.
        if pd.Series(labels.codes).groupby(cells.array.codes).nunique().max() == 1:
            continue
        unmixes = overlap and not rows.assign(part=cells.array).duplicated().any()
        if unmixes or (in_blocks(cells) and (times is None or went_back)):
            found.append(column)
    if found or (overlap and went_back):
        known = table.having("recording")
        raise InputError(
            "Several recordings seem to be joined, or mixed.",
            *((f"If {c!r} is the recording, give", {"recording": [*known, c]}) for c in found[:3]),
            *((f"If {c!r} is the animal, give", {"animal": c}) for c in found[:3]),
            ("If they are one, in the order of the rows, give", {"recording": known, "time": []}),
        )
