"""`read_fights`: from a user's file to `Fights`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.acts import assemble_fights
from ethocode.data.fights import ROLES, Fights, as_matrix
from ethocode.data.readers.fights.attendance import with_attendance
from ethocode.data.readers.fights.columns import ask_about_the_rest, participant_columns
from ethocode.data.readers.fights.individuals import with_individuals
from ethocode.data.readers.fights.names import ask_about_nobody, case_note, names_in, nobody
from ethocode.data.readers.fights.rows import (
    ask_about_events,
    fight_of_rows,
    has_clock,
    sessions_and_events,
)
from ethocode.data.readers.options import reader_options, require_no_columns
from ethocode.data.readers.sequences.array_files import is_array_file, read_variables
from ethocode.data.readers.tables import vocabulary as words
from ethocode.data.readers.tables.cells import counts, is_ticks, listed, ticks
from ethocode.data.readers.tables.row_times import row_times, time_columns
from ethocode.data.readers.tables.sheets import read_table
from ethocode.data.readers.tables.table import DITTO, Columns, Table, TableSource, Where
from ethocode.data.source import Source
from ethocode.errors import (
    LayoutError,
    TooLittleDataError,
    require_at_least,
    require_choice,
)


def read_fights(
    source: TableSource,
    participants: Columns = None,
    time: Columns = None,
    event: Columns = None,
    gap: str = "2min",
    *,
    session: Columns = None,
    present: Columns = None,
    count: Columns = None,
    ignore: Columns = None,
    where: Where = None,
    blanks: Where = None,
    min_fights: int = 1,
    top: int | None = None,
    individuals: TableSource | None = None,
    attendance: TableSource | None = None,
    dayfirst: bool | None = None,
    yearfirst: bool | None = None,
    time_unit: str | None = None,
    separator: Columns = None,
    missing: Sequence[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Fights:
    """Read a log of acts, a list of fights, or a matrix. A clean file needs no options.

    Whatever could change the meaning raises an `InputError` that gives the option to add.

    Parameters
    ----------
    source : path or DataFrame
        A CSV file, other delimited text, or a workbook.
    participants : column or columns
        Those that hold names, the actor's first. For a matrix, the individuals' own columns.
    time : column, or [date, time of day]
        In a log, more than `gap` between acts starts a new fight. ``[]`` ignores times.
    event, session : column or columns
        Rows that agree in `event` are one fight. A fight never spans two sessions.
    gap : str
        The longest silence within a fight, such as "2min" or "30s".
    present : column
        In a table with a row per event and individual, whether that individual took part.
    count : column
        How many times each row happened.
    ignore : column or columns
        Those to leave unread.
    where : dict
        Keep only rows with these values, such as ``{"clan": "a", "act": ["bite", "chase"]}``.
    blanks : dict
        For a column, whether an empty cell means "above", or its row is to "drop" or "keep".
    min_fights, top : int
        Keep only the individuals in at least so many fights, or the `top` who are in the most.
    individuals : path or DataFrame
        A table of each one's mother or matriline, role and rank.
    attendance : path or DataFrame
        A table of who was there on each date or in each session, or of each one's first and last day.
    dayfirst, yearfirst : bool
        The order of the parts of a date, where it can't be told.
    time_unit : str
        The unit of times that are plain numbers, such as "s".
    separator : str or list of str
        What divides the names in one cell.
    missing : list of str
        Names that stand for nobody.
    sheet, encoding : str
        Of a workbook, and of a text file.

    Returns
    -------
    Fights
        What was understood is in its ``source``.

    Examples
    --------
    >>> import ethocode as ec
    >>> import pandas as pd
    >>> log = pd.DataFrame({"time": ["7:00", "7:01", "7:09"], "actor": [*"aca"], "target": [*"bbc"]})
    >>> ec.read_fights(log).sizes
    array([3, 2])
    """
    with reader_options(locals()) as options:
        if is_array_file(source):
            table = Table(pd.DataFrame(), options)
            fights = _from_array(table, Path(source).expanduser())
        else:
            table = read_table(source, options)
            fights = _from_table(table)
    if individuals is not None:
        fights = with_individuals(fights, individuals, table.notes)
    if attendance is not None:
        fights = with_attendance(fights, attendance, options, table.notes)
    files = () if isinstance(source, pd.DataFrame) else (str(Path(source).expanduser()),)
    notes = (*table.notes, *case_note(fights.names))
    name = Path(files[0]).name if files else "a table"
    read_as = Source(name, notes=notes, files=files, roles=table.described(), rule=table.rule)
    return replace(fights, source=read_as)


def _from_table(table: Table) -> Fights:
    columns, is_matrix = participant_columns(table)
    table.take("individual" if is_matrix else "participants", columns)
    are_lists = is_matrix or all(map(words.heads_a_list, columns))
    if is_matrix:
        entries = _ticked(table, ticks(table.cells[columns]), columns, table.cells.index)
    else:
        entries = _written(table, columns, directed=len(columns) == 2 and not are_lists)
    names = entries.stack().dropna().droplevel(1)

    clock = time_columns(table)
    log = row_times(table, clock) if clock else pd.DataFrame(index=table.cells.index)
    sessions, events = sessions_and_events(table, log, is_matrix)
    roll = table.assign("present", words.PRESENT, lambda cells: not is_ticks(cells))
    are_acts = not is_matrix and (len(columns) == 2 or not are_lists)
    by_gap = are_acts and has_clock(log, table.options["gap"])
    one_name_each = len(columns) == 1 and names.index.is_unique
    if one_name_each and not (events or by_gap):
        ask_about_events(table, sessions + clock[:1])
    if events or (one_name_each and by_gap):
        together = table.groups(sessions + (events or clock))
    else:
        together = log.index.to_series()
    sessions = sessions + ask_about_the_rest(table, names, log, together)
    if sessions:
        log["session"] = table.labels(sessions)
    for column in table.having("count"):
        log = log.loc[log.index.repeat(counts(table.cells[column], "fights"))]
    log["fight"] = fight_of_rows(table, log, events, sessions, by_gap)
    seen = log[["fight"]].join(pd.concat(names_in(table, roll)).rename("name")) if roll else None
    return _assembled(table, log.join(entries), columns if is_matrix else None, seen)


def _from_array(table: Table, path: Path) -> Fights:
    def choose(names: list[str]) -> list[str]:
        if "sheet" not in table.options and len(names) != 1:
            answers = [("Choose the matrix with", {"sheet": name}) for name in names[:8]]
            raise LayoutError(f"{path.name} holds {listed(names)}.", *answers)
        require_choice("sheet", table.options.get("sheet", names[0]), names)
        return [table.options.get("sheet", names[0])]

    require_no_columns(table.options)
    [[matrix, *more]] = read_variables(path, choose, "cells of fights x individuals").values()
    if more or matrix.ndim != 2 or min(matrix.shape) < 2 or matrix.dtype.kind not in "biuf":
        raise LayoutError(f"{path.name} isn't one matrix of fights by individuals.")
    matrix = as_matrix(matrix > 0 if np.isin(matrix, (-1, 1)).all() else matrix)
    names = [str(number + 1) for number in range(matrix.shape[1])]
    log = pd.DataFrame({"fight": range(len(matrix))})
    return _assembled(table, log.join(_ticked(table, matrix, names, log.index)), names, None)


def _ticked(table: Table, matrix: Array, names: list[str], rows: pd.Index) -> pd.DataFrame:
    ask_about_nobody(names, table.options)
    row, column = np.nonzero(matrix)
    found = pd.DataFrame({"participant": np.array(names, dtype=object)[column]}, rows[row])
    return found[~found["participant"].isin(nobody(table.options))]


def _written(table: Table, columns: list[str], directed: bool) -> pd.DataFrame:
    """A row for each participant, or for each actor and recipient, indexed by the table's row."""
    if directed and words.word(columns[0]) in words.RECIPIENT:
        columns = columns[::-1]
    table.require_filled(columns[:1], optional=True)
    table.require_filled([c for c in columns if table.cells[c].isin(DITTO).any()], optional=True)
    by_column = names_in(table, columns)
    everyone = pd.concat(by_column)
    if not directed:
        ask_about_nobody(everyone.unique(), table.options)
        return everyone.to_frame("participant")
    acts = by_column[0].to_frame("actor").join(by_column[1].rename("recipient"), how="outer")
    with_others = set(acts[acts["actor"] != acts["recipient"]].stack())
    ask_about_nobody(everyone.unique(), table.options, set(everyone.unique()) - with_others)
    return acts


def _assembled(
    table: Table, log: pd.DataFrame, order: list[str] | None, roll: pd.DataFrame | None
) -> Fights:
    """The rare individuals are left out first, so that the limits apply only to those who stay."""
    roles = list(log.columns.intersection(["participant", *ROLES]))
    taken_part = log.melt("fight", roles)[["fight", "value"]].dropna().drop_duplicates()
    n_fights = taken_part.groupby("value").size().sort_values(ascending=False, kind="stable")
    fewest = table.options["min_fights"]
    top = table.options.get("top", len(n_fights) + 1)
    require_at_least(1, top=top)
    kept = n_fights.index[n_fights >= fewest][:top]
    if len(n_fights) and kept.empty:
        raise TooLittleDataError(f"Nobody is in {fewest} or more fights.")
    log[roles] = log[roles].where(log[roles].isin(set(kept)))
    rare = sorted({*n_fights.index, *(order or ())} - {*kept, *nobody(table.options)})
    in_order = order and [name for name in order if name in kept]
    fights = assemble_fights(log, kept if rare else in_order, roll)
    if rare:
        table.notes.append(f"Left out the {len(rare)} least frequent individuals: {listed(rare)}.")
    if n_empty := log["fight"].nunique() - len(fights):
        table.notes.append(f"Left out {n_empty:,} fights with nobody in them.")
    return fights
