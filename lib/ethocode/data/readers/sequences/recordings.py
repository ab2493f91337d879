"""Recordings from a table, before their labels are matched up across files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.readers.foreign import SUMMARY
from ethocode.data.readers.sequences.clock import Clock, clock_of, times_in_seconds
from ethocode.data.readers.sequences.factor_columns import factor_columns, stretches
from ethocode.data.readers.sequences.state_columns import labels_in
from ethocode.data.readers.tables import vocabulary as words
from ethocode.data.readers.tables.cells import has_digits, in_blocks, mostly, numbers
from ethocode.data.readers.tables.row_times import counts_time, is_dated, row_times, time_columns
from ethocode.data.readers.tables.table import Table
from ethocode.errors import InputError

FRACTION = re.compile(r"-?\d*[.,]\d+")
TOTALS = words.COUNT | {"usage", "percent", "mean"}
LONG_BREAK = np.timedelta64(4, "h")  # ends a recording, if it is also ten times the usual step


@dataclass(frozen=True, eq=False)
class Recording:
    """Step t has the label ``labels[codes[t]]``. An empty label is no behaviour.

    A design may call it by any of its `names`.
    """

    animal: str
    codes: Array
    labels: Sequence[str]
    names: tuple[str, ...] = ()
    factors: Mapping[str, str] = field(default_factory=dict)
    clock: Clock | None = None


def recordings_in_table(table: Table, name: str) -> list[Recording]:
    """One recording for each animal and session, in order of time. Unnamed ones are called `name`."""
    labels = labels_in(table)
    agrees = len if table.options.get("letters") else _names_animals  # then each row is a recording
    animals = table.assign("animal", words.ANIMAL, agrees)
    sessions = table.given("recording")
    if sessions is None:
        sessions = table.take("recording", table.candidates(words.RECORDING, agrees))
    clock = time_columns(table, words.FRAME)
    table.require_filled(animals + sessions)
    if table.take("end", table.candidates(words.END, has_digits)):
        table.options.setdefault("bouts", True)

    times = None
    dates = []
    if clock and counts_time(table, clock):  # seconds or frames, which start afresh on each date
        times = numbers(table.cells[clock[-1]])
        dates = clock[:-1]
    elif clock:
        moments = row_times(table, clock)
        times = moments["time"].to_numpy()
        steps = moments["time"].groupby(table.groups(animals + sessions)).diff()
        if not is_dated(moments) and (steps < -pd.Timedelta("12h")).any():
            problem = f"The time goes back at row {steps.idxmin()}, and there is no date."
            raise InputError(problem, ("If the rows are in order, give", {"time": []}))
    groups = table.groups(animals + sessions + dates)
    factors = factor_columns(table, groups)
    apart = table.groups(animals + sessions + dates + factors)
    _ask_about_the_rest(table, labels, apart.to_numpy(), times)
    starts, lengths = times_in_seconds(table, clock, times)
    level = table.groups(factors).to_numpy()

    recordings = []
    for rows in groups.groupby(groups).indices.values():
        first = table.cells.iloc[rows[0]]
        animal = " ".join(first[animals]).strip() or " ".join([name, *first[sessions]]).strip()
        names = (*first[sessions], " ".join(first[sessions]), animal)
        for stretch in stretches(rows, level, times):
            own = dict(table.cells.iloc[stretch[0]][factors])
            pieces = [stretch] if times is None else _unbroken(stretch, times)
            if len(pieces) > 1:
                table.notes.append("A break of over 4 hours starts a new recording.")
            for piece in pieces:
                began, lasted = (
                    None if each is None else each[piece] for each in (starts, lengths)
                )
                timed = clock_of(began, lasted, len(piece), table.options)
                codes = labels.codes[piece]
                recordings.append(Recording(animal, codes, labels.categories, names, own, timed))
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


def _ask_about_the_rest(
    table: Table, labels: pd.Categorical, groups: Array, times: Array | None
) -> None:
    """Stop if the table is a summary, or if a free column may tell recordings apart."""
    rows = pd.DataFrame({"group": groups, "key": labels.codes if times is None else times})
    has_totals = any(TOTALS.intersection(words.tokens(column)) for column in table.free)
    if has_totals and times is None and not rows.duplicated().any():
        raise InputError(SUMMARY)
    if "recording" in table.options or table.tool:
        return
    before = rows.shift()
    went_back = ((rows["key"] < before["key"]) & (rows["group"] == before["group"])).any()
    overlap = times is not None and rows.duplicated().mean() > 0.25
    found = []
    for column in table.free:
        cells = table.cells[column]
        if not 1 < cells.nunique() <= len(cells) / 2 or (cells == "").any():
            continue
        if mostly(cells, FRACTION.fullmatch):
            continue  # it is a measurement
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
