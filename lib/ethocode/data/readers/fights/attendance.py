"""The optional table of who was there: a roll for each day or session, or each one's first and last day."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.fights import Fights
from ethocode.data.readers.tables import vocabulary as words
from ethocode.data.readers.tables.cells import has_digits, is_ticks, listed, ticks
from ethocode.data.readers.tables.sheets import read_table
from ethocode.data.readers.tables.table import Table, TableSource
from ethocode.data.readers.tables.times import moments
from ethocode.data.source import Caution, counted
from ethocode.errors import InputError

FIRST = {
    "first",
    "firstday",
    "firstdate",
    "firstseen",
    "from",
    "start",
    "arrived",
    "arrival",
    "entry",
}
LAST = {"last", "lastday", "lastdate", "lastseen", "to", "end", "left", "departure", "exit"}


def with_attendance(
    fights: Fights, source: TableSource, options: Mapping[str, Any], notes: list[str]
) -> Fights:
    """`fights` with who was `present` at each. Where the table is silent, everyone counts as there."""
    if fights.present is not None:
        raise InputError(
            "The fights already say who was present. Leave out attendance, or ignore that column."
        )
    order = {name: options[name] for name in ("dayfirst", "yearfirst") if name in options}
    headers = FIRST | LAST | words.DATE | words.SESSION | words.ANIMAL | words.PRESENT
    table = read_table(source, order | {"expected": headers})
    first, last = (table.candidates(each, lambda _: True)[:1] for each in (FIRST, LAST))
    is_roll = table.candidates(words.DATE | words.SESSION, len)
    if (first or last) and not is_roll:
        present = _from_stays(fights, table, first, last, notes)
    else:
        present = _from_roll(fights, table, notes)
    if stray := [
        name
        for name, n in zip(fights.names, (fights.matrix > present).sum(axis=0), strict=True)
        if n
    ]:
        notes.append(
            Caution(f"Check attendance: {listed(stray, 6)} fought while listed as absent.")
        )
    return replace(fights, present=present)


def _from_stays(
    fights: Fights, table: Table, first: list[str], last: list[str], notes: list[str]
) -> Array:
    """An animal may have several rows, one for each stay. A blank end is open."""
    names = _names(fights, table, [*first, *last])
    starts = _days(table, first, -np.inf)
    ends = _days(table, last, np.inf)
    if (backwards := starts > ends).any():
        raise InputError(
            f"In row {starts.index[backwards][0]} of attendance, the last day is before the first."
        )
    days = _days_of(fights)
    present = np.tile(~np.isin(fights.names, names), (len(fights), 1))
    for row, name in names[names.isin(fights.names)].items():
        present[:, fights.names.index(name)] |= (days >= starts[row]) & (days <= ends[row])
    notes.append("Took each one's first and last day from attendance.")
    if unlisted := sorted(set(fights.names) - set(names)):
        notes.append(f"It has no row for {listed(unlisted)}, who count as always present.")
    return present


def _from_roll(fights: Fights, table: Table, notes: list[str]) -> Array:
    sessions = table.candidates(words.SESSION, len) if fights.sessions is not None else []
    dates = table.candidates(words.DATE, has_digits)
    if sessions and table.cells[sessions[0]].isin(set(map(str, fights.sessions))).any():  # type: ignore[arg-type]
        when = table.cells[sessions[0]].astype(str)
        wanted = pd.Index(fights.sessions).astype(str)
        if dates and fights.times is not None:  # sessions may be numbered afresh each day
            when = when + " " + _days(table, dates[:1], np.nan).astype(str)
            wanted = wanted + " " + pd.Index(fights.days.astype(float)).astype(str)
    elif dates:
        when = _days(table, dates[:1], np.nan)
        wanted = pd.Index(_days_of(fights), dtype=float)
    else:
        raise InputError(
            "attendance needs a column called date or session, or else ones called first and last."
        )
    keys = [*sessions[:1], *dates[:1]]
    if ticked := [
        name for name in fights.names if name in table.cells and is_ticks(table.cells[name])
    ]:
        seen = pd.DataFrame(ticks(table.cells[ticked]), when, ticked).groupby(level=0).max()
    else:
        names = _names(fights, table, keys)
        for column in table.candidates(words.PRESENT, is_ticks):
            names = names.where(
                pd.Series(ticks(table.cells[[column]])[:, 0] > 0, when.index)[names.index], ""
            )
        seen = pd.crosstab(when[names.index].to_numpy(), names.to_numpy())
    silent = ~wanted.isin(seen.index)
    if silent.all():
        raise InputError("No row of attendance is for the day, or the session, of any fight.")
    notes.append(
        f"Took a roll for each {'session' if when.dtype.kind == 'O' else 'day'} from attendance."
    )
    if silent.any():
        notes.append(
            f"It has none for {counted(silent.sum(), 'fight')}, at which everyone counts as present."
        )
    listed_there = (
        seen.reindex(index=wanted, columns=list(fights.names), fill_value=0).to_numpy() > 0
    )
    return listed_there | silent[:, None]


def _names(fights: Fights, table: Table, taken: list[str]) -> pd.Series:
    """Every name in the columns that hold most, by its row. A cell may list several."""
    known = set(fights.names)
    found = {}
    for column in (each for each in table.cells if each not in taken):
        cells = table.cells[column].astype(str)
        pieces = cells.where(cells.isin(known), cells.str.split(r"\s*[;,|]\s*")).explode()
        if pieces.isin(known).any():
            found[column] = pieces
    if not found:
        raise InputError(f"No column of attendance has the names {listed(fights.names, 4)}.")
    numbered = [
        pieces for column, pieces in found.items() if words.NUMBERED.fullmatch(words.key(column))
    ]
    headed = table.candidates(words.ANIMAL | words.PARTICIPANTS | words.PRESENT, len, found)
    best = max(headed or found, key=lambda column: found[column].isin(known).sum())
    return pd.concat(numbered) if numbered else found[best]


def _days(table: Table, columns: list[str], blank: float) -> pd.Series:
    days = pd.Series(blank, table.cells.index)
    for column in columns:
        cells = table.cells[column].astype(str)
        cells = cells[~cells.str.lower().isin(words.NOTHING)]
        if len(cells):
            days[cells.index] = (
                moments(cells, table.options)["day"].to_numpy("datetime64[D]").astype(int)
            )
    return days


def _days_of(fights: Fights) -> Array:
    if fights.times is None:
        raise InputError("attendance is by date, but the fights have no dates.")
    return fights.days
