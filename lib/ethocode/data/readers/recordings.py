"""Recordings from a table, before their labels are matched up across files."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.readers import vocabulary as words
from ethocode.data.readers.fight_matrix import yes_no_columns, yes_no_matrix
from ethocode.data.readers.table import Columns, Table, listed
from ethocode.data.readers.times import dates_with_clock, is_numeric, moments, numbers
from ethocode.errors import InputError, LayoutError

TOOL_COLUMNS = ("syllablesreindexed", "syllable", "bsoidlabels")
BORIS_STATUS = {"behaviortype", "status"}


@dataclass(frozen=True, eq=False)
class Recording:
    """Step t has the label ``labels[codes[t]]``. An empty label is no behaviour."""

    animal: str
    codes: Array
    labels: Sequence[str]


def recordings_in_table(
    table: Table,
    stem: str,
    state: str | None,
    animal: Columns,
    time: Columns,
    recording: Columns,
    dayfirst: bool | None,
) -> list[Recording]:
    """One recording for each animal and session of a table, in order of time."""
    for column in table.matching(BORIS_STATUS):  # a BORIS state event has a row for each end
        stops = table.cells[column].isin(["STOP", "Stop", "stop"])
        if stops.any() and table.cells[column].isin(["START", "Start", "start"]).any():
            table.notes.append("Each behaviour is placed at its START, and STOP rows are left out.")
            table.cells = table.cells[~stops]
    animals = (
        table.only(words.ANIMAL, "animal") if animal is None else table.named(animal, "animal")
    )
    sessions = (
        table.matching(words.RECORDING)
        if recording is None
        else table.named(recording, "recording")
    )
    clock = _time_columns(table, time)
    labels, found_in = _labels(table, state, [*animals, *sessions, *clock])
    table.notes.append(
        f"States are from {found_in}"
        + f", animals from {listed(animals)}" * bool(animals)
        + f", recordings from {listed(sessions)}" * bool(sessions)
        + (f", in order of {listed(clock)}." if clock else ", in the order of the rows.")
    )

    times, grouping = (
        _times(table, clock, dayfirst) if clock else None,
        list(dict.fromkeys(animals + sessions)),
    )
    groups = (
        table.cells.groupby(grouping, sort=False, observed=True).indices.values()
        if grouping
        else [slice(None)]
    )
    recordings = []
    for rows in groups:
        first, codes = table.cells.iloc[rows].iloc[0], labels.codes[rows]
        if times is not None:
            _require_one_clock(times[rows], clock, is_boris=bool(table.matching(BORIS_STATUS)))
            codes = codes[np.argsort(times[rows], kind="stable")]
        who = " ".join(first[animals]).strip()
        anonymous = who in ("", "No focal subject")
        name = " ".join([stem, *first[sessions]]).strip() if anonymous else who
        recordings.append(Recording(name, codes, list(labels.categories)))
    return recordings


def _time_columns(table: Table, given: Columns) -> list[str]:
    if given is not None:
        return table.named(given, "time")
    clock = table.matching(words.TIME)[:1] or table.matching(words.FRAME)[:1]
    return table.only(words.DATE, "time") + clock


def _times(table: Table, clock: list[str], dayfirst: bool | None) -> Array:
    """Any numbers that put the rows in order."""
    last = table.cells[clock[-1]]
    if not is_numeric(last):
        whole = (
            dates_with_clock(table.cells[clock[0]], last, dayfirst)
            if clock[1:]
            else moments(last, dayfirst)
        )
        return whole.to_numpy()
    within = numbers(last)
    if not clock[1:]:
        return within
    day = pd.factorize(moments(table.cells[clock[0]], dayfirst), sort=True)[0]
    return day * (np.ptp(within) + 1) + within


def _require_one_clock(times: Array, clock: list[str], is_boris: bool) -> None:
    went_back = (times[1:] < times[:-1]).any()
    if went_back and not is_boris and len(pd.unique(times)) < 0.75 * len(times):
        raise InputError(
            f"Times under {listed(clock)} restart and repeat, so several recordings seem to be mixed. "
            "Give animal= or recording=, or time=[] to keep the order of the rows."
        )


def _labels(table: Table, state: str | None, besides: list[str]) -> tuple[pd.Categorical, str]:
    if state is None and table.matching(words.ACTOR) and table.matching(words.RECIPIENT):
        raise LayoutError(
            "This looks like a log of acts. To read it as sequences, give state= and animal=."
        )
    tools = [column for name in TOOL_COLUMNS for column in table.matching({name})]
    columns = table.named(state, "state") or tools[:1] or table.only(words.STATE, "state")
    if columns:
        return table.cells[columns[0]].array, listed(columns)
    rest = [
        column
        for column in table.cells
        if column not in besides and not column.startswith("(column ")
    ]
    if len(rest) > 1 and yes_no_columns(table, besides) == rest:
        ticks = yes_no_matrix(table, rest)
        if (several := ticks.sum(axis=1) > 1).any():
            raise LayoutError(
                f"Row {table.cells.index[several][0]} marks more than one behaviour at once."
            )
        codes = np.where(ticks.any(axis=1), ticks.argmax(axis=1), len(rest))
        return pd.Categorical.from_codes(codes, [*rest, ""]), f"{len(rest)} one-hot columns"
    if table.cells.shape[1] == 1:
        raise LayoutError(
            f"Is {listed(table.cells)} a header? If so give state=; if not, add the header 'state'."
        )
    raise LayoutError(
        f"Can't tell which of {listed(table.cells)} holds the behaviour. Give state=."
    )
