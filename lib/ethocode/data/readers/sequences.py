"""`read_sequences`: from a user's file, or folder of files, to `Sequences`."""

import glob
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.limits import require_within_limit
from ethocode.data.readers import vocabulary as words
from ethocode.data.readers.arrays import ARRAY_SUFFIXES, is_array_file
from ethocode.data.readers.names import case_note
from ethocode.data.readers.recording_arrays import recordings_in_arrays
from ethocode.data.readers.recordings import (
    BORIS_STATUS,
    TOOL_COLUMNS,
    Recording,
    recordings_in_table,
)
from ethocode.data.readers.table import (
    TEXT_SUFFIXES,
    WORKBOOK_SUFFIXES,
    Columns,
    TableSource,
    Where,
    as_list,
    clean,
    read_table,
)
from ethocode.data.readers.times import NUMBER
from ethocode.data.sequences import Sequences
from ethocode.data.source import Source
from ethocode.errors import InputError, TooLittleDataError, require_at_least, require_choice
from ethocode.parallel import progress

NO_BEHAVIOUR = {
    "",
    "-",
    "?",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "none",
    "null",
    "unlabelled",
    "unlabeled",
    "unassigned",
}
FLICKER = 0.2  # the share of runs that last one frame, above which the reader says so


def read_sequences(
    source: TableSource,
    state: str | None = None,
    animal: Columns = None,
    time: Columns = None,
    *,
    recording: Columns = None,
    where: Where = None,
    unlabelled: Sequence[object] | None = None,
    gaps: str = "join",
    min_run: int = 1,
    dayfirst: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Sequences:
    """Read behaviour labels from a file, a folder or a glob. Known tools' exports need no options.

    Steps are as in the file; ``.collapsed()`` merges runs. What was understood, and what was left
    out, is in the result's ``source.notes``.

    Parameters
    ----------
    state : str
        The column, or the variable of a .mat or HDF5 file, that holds the labels.
    animal, recording, time : column or columns
        Whose behaviour it is, which recording it is from, and its order. ``[]`` means none.
    where : dict
        Keep only rows with these values.
    unlabelled : list
        Labels that mean no behaviour, besides empty cells, NA, NaN, None, "-", "?" and negative numbers.
    gaps : {"join", "break"}
        Whether the steps either side of unlabelled ones follow each other, or the recording is cut.
    min_run : int
        Treat runs shorter than this as unlabelled, to remove flicker.
    dayfirst, sheet, encoding
        As for `read_fights`.

    Examples
    --------
    >>> import ethocode as ec
    >>> labels = ec.read_sequences(pd.DataFrame({"behaviour": ["walk", "walk", "rest"]}))
    >>> labels.states, labels.collapsed().arrays[0].tolist()
    (('rest', 'walk'), [1, 0])
    """
    require_choice("gaps", gaps, ["join", "break"])
    require_at_least(1, min_run=min_run)
    named = [
        name
        for each in (state, animal, time, recording, list(where or ()))
        for name in as_list(each)
    ]
    sources: Sequence[TableSource] = (
        [source] if isinstance(source, pd.DataFrame) else data_files(source)
    )
    recordings: list[Recording] = []
    notes: list[str] = []
    for each in progress(sources, "Reading", len(sources)):
        try:
            if is_array_file(each):
                if any(option is not None for option in (animal, time, recording, where)):
                    raise InputError(
                        "An array has no named columns, so options about columns don't apply."
                    )
                recordings += recordings_in_arrays(Path(each), state, unlabelled is not None, notes)
            else:
                needed = _needed_columns(named)
                table = read_table(each, named=named, sheet=sheet, encoding=encoding, needed=needed)
                table.keep(where)
                stem = each.name if isinstance(each, Path) else ""
                recordings += recordings_in_table(
                    table, stem, state, animal, time, recording, dayfirst
                )
                notes += table.notes
        except InputError as error:
            raise type(error)(
                f"In {Path(each).name}: {error}" if len(sources) > 1 else str(error)
            ) from None
        require_within_limit("frames", sum(len(each.codes) for each in recordings))

    states, arrays = _shared_states(
        recordings, {_canonical(clean(each)) for each in as_list(unlabelled)}
    )
    notes = list(dict.fromkeys(notes)) + _flicker_note(arrays, min_run)
    arrays = [_without_short_runs(array, min_run) for array in arrays]
    if n_unlabelled := sum(int((array < 0).sum()) for array in arrays):
        kind = "unlabelled steps" + f" and runs shorter than {min_run}" * (min_run > 1)
        notes.append(
            f"Left out {n_unlabelled:,} {kind}, and {'joined' if gaps == 'join' else 'cut'} the "
            "recordings there."
        )
    pieces = [
        (r.animal, piece)
        for r, a in zip(recordings, arrays, strict=True)
        for piece in _labelled(a, gaps)
    ]
    if not pieces:
        raise TooLittleDataError("No step has a label.")
    name = (
        "a table"
        if isinstance(source, pd.DataFrame)
        else Path(source).name or Path(source).resolve().name
    )
    animals, kept = zip(*pieces, strict=True)
    return Sequences(kept, states, animals, source=Source(name, notes=(*notes, *case_note(states))))


def data_files(source: str | Path) -> list[Path]:
    """A file, the data files in a folder, or the matches of a glob, in natural order."""
    path = Path(source).expanduser()
    if path.is_file():
        return [path]
    found = path.iterdir() if path.is_dir() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
    suffixes = TEXT_SUFFIXES + WORKBOOK_SUFFIXES + ARRAY_SUFFIXES
    files = [
        f
        for f in found
        if f.suffix.lower() in suffixes and not f.name.startswith((".", "~$")) and f.is_file()
    ]
    if not files:
        raise InputError(f"There is no data file at {path}.")
    return sorted(
        files, key=lambda file: re.sub(r"\d+", lambda number: number[0].zfill(12), str(file))
    )


def _needed_columns(named: list[str]) -> Callable[[list[str]], list[int] | None]:
    """Trackers save dozens of coordinates beside each label, and those are slow to parse."""
    keys = words.KNOWN | BORIS_STATUS | {*TOOL_COLUMNS, *map(words.key, named)}

    def needed(header: list[str]) -> list[int] | None:
        from_a_tracker = any(words.key(name) in TOOL_COLUMNS for name in header)
        return (
            [i for i, name in enumerate(header) if words.key(name) in keys]
            if from_a_tracker
            else None
        )

    return needed


def _canonical(label: str) -> str | int:
    """3, 3.0 and "3" are one state. "03" keeps its spelling."""
    if NUMBER.fullmatch(label) and not re.fullmatch(r"0\d+", label):
        value = float(label.replace(",", "."))
        return int(value) if value.is_integer() else label
    return label


def _shared_states(
    recordings: list[Recording], unlabelled: set[str | int]
) -> tuple[tuple[str | int, ...], list[Array]]:
    """The labels in use, sorted, and each recording as indices into them, or -1."""
    used = {
        _canonical(r.labels[code]) for r in recordings for code in pd.unique(r.codes)
    } - unlabelled
    used = {s for s in used if (s >= 0 if isinstance(s, int) else s.lower() not in NO_BEHAVIOUR)}
    if fractions := sorted(
        s for s in used if isinstance(s, str) and NUMBER.fullmatch(s) and not s.isdigit()
    ):
        raise InputError(
            f"Labels such as {fractions[0]} look like measurements, not states. Check state=."
        )
    wordy = sorted(s for s in used if isinstance(s, str) and not s.isdigit())
    if wordy and len(used) > 3 * len(wordy):
        raise InputError(
            f"{wordy[0]!r} is among numbered states. Give unlabelled=[{wordy[0]!r}], or number it."
        )
    require_within_limit("states", len(used))
    states = tuple(sorted(used, key=lambda state: (isinstance(state, str), state)))
    index = {state: number for number, state in enumerate(states)}
    lookups = (
        np.array([index.get(_canonical(label), -1) for label in r.labels], np.int32)
        for r in recordings
    )
    return states, [lookup[r.codes] for lookup, r in zip(lookups, recordings, strict=True)]


def _run_lengths(array: Array) -> Array:
    return np.diff(np.flatnonzero(array[1:] != array[:-1]), prepend=-1, append=len(array) - 1)


def _flicker_note(arrays: list[Array], min_run: int) -> list[str]:
    lengths = np.concatenate([_run_lengths(array) for array in arrays])
    if min_run > 1 or lengths.mean() < 2 or np.mean(lengths == 1) < FLICKER:
        return []
    return [
        f"Check for flicker: {np.mean(lengths == 1):.0%} of runs last one step. min_run=2 would "
        "drop them."
    ]


def _without_short_runs(array: Array, min_run: int) -> Array:
    if min_run == 1:
        return array
    lengths = _run_lengths(array)
    return np.where(np.repeat(lengths < min_run, lengths), -1, array)


def _labelled(array: Array, gaps: str) -> list[Array]:
    if gaps == "join":
        return [array[array >= 0]] if (array >= 0).any() else []
    edges = np.flatnonzero(np.diff(array >= 0, prepend=False, append=False)).reshape(-1, 2)
    return [array[start:end] for start, end in edges]
