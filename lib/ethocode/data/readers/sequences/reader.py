"""`read_sequences`: from a user's file, or folder of files, to `Sequences`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ethocode.data.limits import require_within_limit
from ethocode.data.readers.fights.names import case_note
from ethocode.data.readers.files import label_files, recording_names
from ethocode.data.readers.options import reader_options
from ethocode.data.readers.sequences.array_files import is_array_file
from ethocode.data.readers.sequences.clock import timing
from ethocode.data.readers.sequences.design import factor_table, with_design
from ethocode.data.readers.sequences.labels import as_steps, spelt_out
from ethocode.data.readers.sequences.recording_arrays import recordings_in_arrays
from ethocode.data.readers.sequences.recordings import Recording, recordings_in_table
from ethocode.data.readers.tables.sheets import read_table
from ethocode.data.readers.tables.table import Columns, TableSource, Where
from ethocode.data.sequences import Sequences
from ethocode.data.source import Source
from ethocode.errors import InputError, require_at_least, require_choice
from ethocode.parallel.progress import progress


def read_sequences(
    source: TableSource,
    state: str | None = None,
    animal: Columns = None,
    time: Columns = None,
    *,
    recording: Columns = None,
    design: TableSource | None = None,
    factors: Columns = None,
    fps: float | None = None,
    ignore: Columns = None,
    where: Where = None,
    blanks: Where = None,
    unlabelled: Sequence[object] | None = None,
    keep: Sequence[object] | None = None,
    letters: bool | None = None,
    header: bool | None = None,
    bouts: bool | None = None,
    gaps: str = "join",
    min_run: int = 1,
    dayfirst: bool | None = None,
    yearfirst: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Sequences:
    """Read behaviour labels from a file, a folder or a glob. Known tools' output needs no options.

    Whatever could change the meaning raises an `InputError` that gives the option to add.

    Parameters
    ----------
    source : path, glob or DataFrame
    state : str
        The column, or the variable of an array file, that holds the labels.
    animal, recording, time : column or columns
        Whose behaviour it is, which recording it is from, and its order. ``[]`` means none.
    design : path or DataFrame
        A table with a row for each file: its name, its animal, and any factors.
    factors : column or columns
        What to compare, such as genotype, in the data or the design. By default they are found.
    fps : float
        Frames a second. With this, or with times in seconds, results are in seconds.
    ignore : column or columns
        Those to leave unread.
    where : dict
        Keep only rows with these values.
    blanks : dict
        For a column, whether an empty cell means "above", or its row is to "drop" or "keep".
    unlabelled, keep : list
        More labels that mean no behaviour; and labels, such as "None", that are one after all.
    letters : bool
        Whether each line or cell is a recording, with a letter for each step.
    header : bool
        Whether the first row names the columns.
    bouts : bool
        Whether each step is a whole bout or event, so that a brief one can't be flicker.
    gaps : {"join", "break"}
        Whether a recording goes on across unlabelled steps.
    min_run : int
        Shorter runs of one state count as unlabelled.
    dayfirst, yearfirst : bool
        The order of the parts of a date, where it can't be told.
    sheet, encoding : str
        Of a workbook, and of a text file.

    Returns
    -------
    Sequences
        With steps as in the file; ``.collapsed()`` merges runs. What was understood is in its
        ``source``.

    Examples
    --------
    >>> import ethocode as ec
    >>> import pandas as pd
    >>> labels = ec.read_sequences(pd.DataFrame({"behaviour": ["walk", "walk", "rest"]}))
    >>> labels.states, labels.collapsed().arrays[0].tolist()
    (('rest', 'walk'), [1, 0])
    """
    with reader_options(locals()) as options:
        require_choice("gaps", gaps, ["join", "break"])
        require_at_least(1, min_run=min_run)
        require_at_least(1e-6, fps=1 if fps is None else fps)
        notes: list[str] = []
        files = (
            [] if isinstance(source, pd.DataFrame) else label_files(source, state, notes, design)
        )
        named: list[tuple[Any, str]] = list(zip(files, recording_names(files), strict=True))
        named = named or [(source, "")]
        recordings: list[Recording] = []
        roles: dict[str, str] = {}
        n_frames = 0
        for each, name in progress(named, "Reading", len(named)):
            try:
                if is_array_file(each):
                    found = recordings_in_arrays(Path(each), name, options)
                else:
                    table = read_table(each, options)
                    found = recordings_in_table(table, name)
                    notes += table.notes
                    roles |= dict(table.described())
                    bouts = table.options.get("bouts", bouts)
                called = (Path(each).name, Path(each).as_posix(), name) if files else ()
                found = [replace(one, names=(*called, *one.names)) for one in found]
                recordings += spelt_out(found, letters)
            except InputError as error:
                if len(files) > 1:
                    error.problem = f"In {Path(each).name}: {error.problem}"
                raise
            n_frames += sum(len(recording.codes) for recording in found)
            require_within_limit("frames", n_frames)
        options["bouts"] = bool(letters if bouts is None else bouts)
        by_animal = "animal" in roles.values()
        if design is not None:
            recordings, names_animals = with_design(recordings, design, factors, notes)
            by_animal |= names_animals
        states, pieces = as_steps(recordings, options, notes)
        arrays, origins, rows = zip(*pieces, strict=True)
        levels = factor_table(origins, factors, by_animal)
    for column in () if levels is None else levels:
        if roles.get(column) == "unused":
            roles[column] = "factor"
    name = (Path(source).name or Path(source).resolve().name) if files else "a table"
    notes = [*dict.fromkeys(notes), *case_note(states)]
    read = Source(
        name, notes=tuple(notes), files=tuple(map(str, files)), roles=tuple(roles.items())
    )
    clock = timing([each.clock for each in origins], rows, whole=gaps == "join")
    return Sequences(
        arrays,
        states,
        tuple(each.animal for each in origins),
        source=read,
        unit="animal" if by_animal else "recording",
        factors=levels,
        **{"bouts": options["bouts"]} | clock,
    )
