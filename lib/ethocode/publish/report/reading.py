"""How a user's file is understood: what `ethocode read` prints, and what a report opens with."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ethocode.data.fights import Fights
from ethocode.data.readers.files import data_files
from ethocode.data.readers.tables.cells import listed
from ethocode.data.readers.tables.times import NO_DATE
from ethocode.data.sequences import Sequences
from ethocode.data.source import counted
from ethocode.errors import InputError, LayoutError
from ethocode.publish.notebook.effort import effort_for
from ethocode.publish.notebook.named_data import (
    FIGHTS,
    SEQUENCES,
    open_data,
    open_file,
    option_names,
)
from ethocode.publish.notebook.parameters import convert
from ethocode.publish.notebook.settings import OPTIONS, with_options_gathered

KINDS = {"fights": FIGHTS, "sequences": SEQUENCES}
MOST_NAMES = 120
N_EXAMPLES = 5
EITHER_KIND = "This could be fights or sequences. Add --kind fights or --kind sequences."


def reader_settings(given: Mapping[str, Any]) -> tuple[dict[str, Any], int, str]:
    """The reader's options, the seed and the profile. An option may be named as it is for `run`."""
    options = with_options_gathered(given)
    options = options.pop(OPTIONS, {}) | options
    seed = convert("seed", options.pop("seed", 0), "int")
    profile = effort_for(options.pop("profile", "auto")).name
    return options, seed, profile


def named_kinds(source: str) -> list[str]:
    """The kinds of data that have a data set of this name."""
    return [name for name, kind in KINDS.items() if source in kind.names]


def read_either(
    source: str, options: Mapping[str, Any], kind: str | None, top: int | None = None, seed: int = 0
) -> Fights | Sequences:
    """The data, as whichever kind it can be. Of fights, `top` individuals stay unless `options` say."""
    if named_kinds(source) and not Path(source).exists():
        named = [kind] if kind else named_kinds(source)
        if len(named) > 1:
            raise InputError(EITHER_KIND)
        return open_data(KINDS[named[0]], source, options, seed)
    data_files(source)
    if kind is None and not Path(source).expanduser().is_file():
        kind = "sequences"
    kinds = [name for name, each in KINDS.items() if set(options) <= set(option_names(each))]
    outcomes: dict[str, Any] = {}
    for name in [kind] if kind else kinds or KINDS:
        usual = {"top": top} if top and name == "fights" else {}
        try:
            outcomes[name] = open_file(KINDS[name], source, usual | dict(options))
        except InputError as error:
            outcomes[name] = error
    possible = [each for each in outcomes.values() if not isinstance(each, LayoutError)]
    if not possible:
        problems = dict.fromkeys(error.problem for error in outcomes.values())
        answers = [
            (f"As {name}: {choice}", added)
            for name, error in outcomes.items()
            for choice, added in error.answers
        ]
        raise InputError("\n".join(problems), *answers)
    if len(possible) == 2 and not all(isinstance(each, InputError) for each in possible):
        sequences = outcomes["sequences"]
        if (
            isinstance(sequences, Sequences)
            and "behaviour" in dict(sequences.source.roles).values()
        ):
            return sequences  # never two ticks in a row, so no fights to speak of
        raise InputError(EITHER_KIND)
    if isinstance(possible[0], InputError):
        raise possible[0]
    return possible[0]


def describe(data: Fights | Sequences) -> dict[str, list[str]]:
    """Lines of text, under their headings."""
    by_role: dict[str, list[str]] = {}
    for column, role in data.source.roles:
        by_role.setdefault(role, []).append(column)
    sections = {
        "Files": _files(data.source.files),
        "Collected by": [data.source.credit] if data.source.credit else [],
        "Columns": [f"{role}: {listed(columns)}" for role, columns in by_role.items()],
        **(_of_fights(data) if isinstance(data, Fights) else _of_sequences(data)),
        "Notes": list(data.source.notes),
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def as_text(data: Fights | Sequences) -> str:
    """`describe`, for a terminal."""
    lines = [data.headline]
    for heading, section in describe(data).items():
        lines += [heading, *(f"    {line}" for line in section)]
    return "\n".join(lines)


def _files(paths: tuple[str, ...]) -> list[str]:
    if not paths:
        return []
    folder = os.path.commonpath([Path(path).parent for path in paths])
    names = [os.path.relpath(path, folder) for path in paths]
    return [f"{len(names)}: {listed(names)}" if len(names) > 1 else listed(names)]


def _of_fights(fights: Fights) -> dict[str, list[str]]:
    def shown(row: int) -> str:
        names = listed(np.array(fights.names)[fights.matrix[row] > 0])
        return names if fights.times is None else f"{_moment(fights.times[row])}  {names}"

    utc = " (times are in UTC)" if fights.dates is not None else ""
    return {
        "Individuals": [listed(fights.names, MOST_NAMES)],
        "The largest fight": [
            f"{fights.sizes.max()} took part: {shown(int(fights.sizes.argmax()))}"
        ],
        f"The first fights{utc}": [shown(row) for row in range(min(len(fights), N_EXAMPLES))],
    }


def _moment(time: np.datetime64) -> str:
    moment = pd.Timestamp(time)
    return f"{moment:%H:%M:%S}" if moment.normalize() == NO_DATE else f"{moment:%Y-%m-%d %H:%M:%S}"


def _levels(name: str, levels: pd.Series, sequences: Sequences) -> str:
    sizes = pd.Series(sequences.animals).groupby(levels.to_numpy(), sort=False).nunique()
    text = ", ".join(f"{level} ({counted(n, sequences.unit)})" for level, n in sizes.items())
    unknown = f"; unknown for {counted(levels.isna().sum(), 'recording')}" if levels.hasnans else ""
    return f"{name}: {text}{unknown}"


def _clock(sequences: Sequences) -> str:
    if sequences.step_seconds is None:
        return "None was found, so time is counted in steps. If rows are frames, give -p fps N."
    minutes = sequences.step_seconds * sequences.lengths.sum() / 60
    return f"{minutes:,.1f} minutes in all, so that a step lasts {sequences.step_seconds:.3g} s on average."


def _of_sequences(sequences: Sequences) -> dict[str, list[str]]:
    animals = list(dict.fromkeys(sequences.animals))
    starts = [
        f"{listed([animal])}, {len(array):,} steps: {listed((sequences.states[s] for s in array[:11]), 10)}"
        for animal, array in zip(sequences.animals[:N_EXAMPLES], sequences.arrays, strict=False)
    ]
    factors = [] if sequences.factors is None else sequences.factors.items()
    return {
        f"{sequences.unit.capitalize()}s": [f"{len(animals)}: {listed(animals)}"],
        "Factors": [_levels(str(name), levels, sequences) for name, levels in factors],
        "Clock": [_clock(sequences)],
        "States": [listed(sequences.states, MOST_NAMES)],
        "The first steps": starts,
    }
