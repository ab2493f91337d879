"""From the labels as they were written to one set of states for all recordings."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.limits import require_within_limit
from ethocode.data.readers.sequences.recordings import Recording
from ethocode.data.readers.tables.cells import NUMBER, as_list, clean, listed
from ethocode.data.readers.tables.vocabulary import NOTHING
from ethocode.data.sequences import runs_of
from ethocode.data.source import Caution
from ethocode.errors import InputError, TooLittleDataError

type State = str | int
FLICKER = 0.2  # the share of runs that last one frame, above which the reader says so


def spelt_out(recordings: list[Recording], letters: bool | None) -> list[Recording]:
    """With `letters`, every label is itself a recording, such as a song."""
    if not letters:
        if letters is None and (song := _example_of_a_song(recordings)):
            raise InputError(
                f"Is {listed([song])} one label, or a string of them?",
                ("If each letter is a step, give", {"letters": True}),
                ("If it is one label, give", {"letters": False}),
            )
        return recordings
    spelt = []
    for each in recordings:
        for code in each.codes:
            codes, alphabet = pd.factorize(np.array(list(each.labels[code].replace(" ", "")), str))
            spelt.append(replace(each, codes=codes, labels=alphabet.tolist(), clock=None))
    return spelt


def _example_of_a_song(recordings: list[Recording]) -> str | None:
    """Songs seldom come twice, and are long, or are spelt with much the same letters."""
    texts = {each.labels[code] for each in recordings for code in pd.unique(each.codes[:1000])}
    texts = {text for text in texts if text.isalnum() and not text.isdigit() and len(text) > 1}
    n_steps = sum(min(len(each.codes), 1000) for each in recordings)
    if len(texts) <= n_steps / 2:
        return None
    shared = np.mean([len(set(text)) for text in texts]) / len(set("".join(texts)))
    repeated = np.mean([len(text) / len(set(text)) for text in texts])
    return (
        max(sorted(texts), key=len) if repeated > 2 or (shared > 0.7 and repeated > 1.25) else None
    )


def as_steps(
    recordings: list[Recording], options: Mapping[str, Any], notes: list[str]
) -> tuple[tuple[State, ...], list[tuple[Array, Recording, Array]]]:
    """The states; and each stretch of labelled steps, with its recording and its rows in that."""
    used = {_canonical(each.labels[code]) for each in recordings for code in pd.unique(each.codes)}
    states = _states_among(used, options)
    index = {state: number for number, state in enumerate(states)}
    lookups: dict[int, Array] = {}  # the recordings of one table share their labels
    arrays = []
    for each in recordings:
        if id(each.labels) not in lookups:
            numbers = [index.get(_canonical(label), -1) for label in each.labels]
            lookups[id(each.labels)] = np.array(numbers, np.int32)
        arrays.append(lookups[id(each.labels)][each.codes])

    lengths = [runs_of(array)[1] for array in arrays]
    n_runs = sum(map(len, lengths))
    brief = sum(int((each == 1).sum()) for each in lengths) / max(n_runs, 1)
    left_out = [listed(sorted(map(str, used - set(states))))] if len(used) > len(states) else []
    if (min_run := options["min_run"]) > 1:
        arrays = [
            np.where(np.repeat(n < min_run, n), -1, a) for a, n in zip(arrays, lengths, strict=True)
        ]
        left_out.append(f"runs shorter than {min_run}")
    elif not options["bouts"] and sum(map(len, arrays)) >= 2 * n_runs and brief >= FLICKER:
        note = f"Check for flicker: {brief:.0%} of runs last one step. min_run can drop them."
        notes.append(Caution(note))
    if n_unlabelled := sum(int((array < 0).sum()) for array in arrays):
        how = "joined" if options["gaps"] == "join" else "cut"
        notes.append(
            f"Left out {n_unlabelled:,} unlabelled steps ({' and '.join(left_out)}), and {how} the "
            "recordings there. The option keep makes such a label a behaviour."
        )
    pieces = [
        (array[rows], each, rows)
        for each, array in zip(recordings, arrays, strict=True)
        for rows in _labelled(array, options["gaps"])
    ]
    if not pieces:
        raise TooLittleDataError("No step has a label.")
    return states, pieces


def _canonical(label: str) -> State:
    """3, 3.0 and "3" are one state. "03" keeps its spelling."""
    if NUMBER.fullmatch(label) and not re.fullmatch(r"0\d+", label):
        value = float(label.replace(",", "."))
        return int(value) if value.is_integer() else label
    return label


def _states_among(used: set[State], options: Mapping[str, Any]) -> tuple[State, ...]:
    unlabelled, keep = (
        {_canonical(clean(label)) for label in as_list(options.get(option))}
        for option in ("unlabelled", "keep")
    )
    if options.get("letters"):
        keep |= used - unlabelled  # in a song, even "-" is a syllable
    states = {state for state in used - unlabelled - keep if not _means_nothing(state)}
    wordy = sorted(state for state in states if isinstance(state, str) and not state.isdigit())
    if fractions := [state for state in wordy if NUMBER.fullmatch(state)]:
        raise InputError(f"Labels such as {fractions[0]} look like measurements, not states.")
    if wordy and len(states) > 3 * len(wordy):
        raise InputError(
            f"Among numbered states, there is also {listed(wordy)}.",
            ("If that means no behaviour, give", {"unlabelled": wordy}),
            ("If it is a behaviour, give", {"keep": wordy}),
        )
    states |= used & keep
    require_within_limit("states", len(states))
    return tuple(sorted(states, key=lambda state: (isinstance(state, str), state)))


def _means_nothing(label: State) -> bool:
    return label < 0 if isinstance(label, int) else label.lower() in NOTHING


def _labelled(array: Array, gaps: str) -> list[Array]:
    if gaps == "join":
        return [np.flatnonzero(array >= 0).astype(np.int32)] if (array >= 0).any() else []
    edges = np.flatnonzero(np.diff(array >= 0, prepend=False, append=False)).reshape(-1, 2)
    return [np.arange(start, end, dtype=np.int32) for start, end in edges]
