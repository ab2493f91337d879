"""`read_fights`: from a user's file to `Fights`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ethocode.data.fights import Fights
from ethocode.data.limits import require_fights_within_limits
from ethocode.data.readers.arrays import is_array_file, read_variables
from ethocode.data.readers.fight_layouts import from_matrix, from_names, participant_columns
from ethocode.data.readers.fight_times import row_times, time_columns
from ethocode.data.readers.individuals import with_individuals
from ethocode.data.readers.names import case_note, participant_names
from ethocode.data.readers.table import (
    Columns,
    TableSource,
    Where,
    as_list,
    listed,
    read_table,
)
from ethocode.data.source import Source
from ethocode.errors import InputError, LayoutError, TooLittleDataError, require_choice


def read_fights(
    source: TableSource,
    participants: Columns = None,
    time: Columns = None,
    event: Columns = None,
    gap: str = "2min",
    *,
    session: Columns = None,
    where: Where = None,
    min_fights: int = 1,
    top: int | None = None,
    individuals: TableSource | None = None,
    dayfirst: bool | None = None,
    time_unit: str | None = None,
    separator: str | None = None,
    missing: Sequence[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Fights:
    """Read a log of acts, a list of fights, or a matrix. Plainly named columns need no options.

    What was understood, and what was left out, is in the result's ``source.notes``.

    Parameters
    ----------
    participants : column or columns
        Those that hold names. For a matrix, the individuals' own columns.
    time : column, or [date, time of day]
        In a log, more than `gap` between acts starts a new fight. ``[]`` ignores times.
    event : column or columns
        Rows that agree in these are one fight.
    session : column or columns
        A fight never spans two values of these.
    where : dict
        Keep only rows with these values, such as ``{"clan": "a", "act": ["bite", "chase"]}``.
    min_fights, top : int
        Keep only individuals in at least so many fights, or only so many of the most frequent.
    individuals : file or DataFrame
        Names, with any of mother, matriline, role and rank.
    dayfirst, time_unit, separator, missing
        Settle what a file leaves open: whether 03/04 is in April, the unit of numeric times, what
        parts the names in a cell, and which words (such as "NA") stand for nobody.
    sheet, encoding : str
        The worksheet, or the variable in a .mat or HDF5 file; an encoding other than UTF-8, UTF-16
        or Windows-1252.

    Examples
    --------
    >>> import ethocode as ec
    >>> log = pd.DataFrame({"time": ["7:00", "7:01", "7:09"], "actor": [*"aca"], "target": [*"bbc"]})
    >>> ec.read_fights(log).sizes
    array([3, 2])
    """
    if is_array_file(source):
        if any(option is not None for option in (participants, time, event, session, where)):
            raise InputError("An array has no named columns, so options about columns don't apply.")
        fights, notes = (
            _from_array(Path(source).expanduser(), sheet),
            ["Read a matrix with no names."],
        )
    else:
        named = [
            name
            for each in (participants, time, event, session, list(where or ()))
            for name in as_list(each)
        ]
        table = read_table(source, named=named, sheet=sheet, encoding=encoding)
        table.keep(where)
        filters = table.named(list(where or ()), "where")
        columns, is_matrix = participant_columns(table, participants, named)
        clock = [c for c in time_columns(table, time) if c not in columns]
        times = row_times(table, clock, dayfirst, time_unit) if clock else None
        table.notes += [f"Times are from {listed(clock)}."] * bool(clock)
        if is_matrix:
            fights, used = from_matrix(table, columns, times), list[str]()
        else:
            names = participant_names(table, columns, separator, missing)
            fights, used = from_names(table, columns, names, times, event, session, gap)
        ignored = [c for c in table.cells if c not in (*columns, *clock, *used, *filters)]
        notes = table.notes + [f"Ignored the columns {listed(ignored)}."] * bool(ignored)

    fights = _without_rare(fights, min_fights, top, notes)
    if individuals is not None:
        fights, note = with_individuals(fights, individuals)
        notes.append(note)
    name = "a table" if isinstance(source, pd.DataFrame) else Path(source).name
    return replace(fights, source=Source(name, notes=(*notes, *case_note(fights.names))))


def _from_array(path: Path, variable: str | None) -> Fights:
    def choose(names: list[str]) -> list[str]:
        if variable is None and len(names) != 1:
            raise LayoutError(f"{path.name} holds {listed(names)}. Choose the matrix with sheet=.")
        require_choice("sheet", variable or names[0], names)
        return [variable or names[0]]

    [parts] = read_variables(path, choose, "cells of fights x individuals").values()
    if (
        len(parts) != 1
        or parts[0].ndim != 2
        or min(parts[0].shape) < 2
        or parts[0].dtype.kind not in "biuf"
    ):
        raise LayoutError(f"{path.name} isn't one matrix of fights by individuals.")
    require_fights_within_limits(*parts[0].shape)
    matrix = parts[0] > 0 if np.isin(parts[0], (-1, 1)).all() else parts[0]
    return Fights(matrix, tuple(str(number + 1) for number in range(matrix.shape[1])))


def _without_rare(fights: Fights, min_fights: int, top: int | None, notes: list[str]) -> Fights:
    common = int(np.sum(fights.counts >= min_fights))
    if not common or not fights.matrix.any():
        raise TooLittleDataError(f"Nobody is in {max(min_fights, 1)} or more fights.")
    n_kept = common if top is None else min(common, top)
    kept = fights.most_frequent(n_kept) if n_kept < len(fights.names) else fights[fights.sizes > 0]
    if rare := sorted(set(fights.names) - set(kept.names)):
        notes.append(f"Left out the {len(rare)} least frequent individuals: {listed(rare)}.")
    if len(kept) < len(fights):
        notes.append(f"Left out {len(fights) - len(kept):,} fights with nobody in them.")
    return kept
