"""Recordings from .npy, .mat and HDF5 files."""

from pathlib import Path

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.limits import require_within_limit
from ethocode.data.readers.arrays import read_variables
from ethocode.data.readers.recordings import Recording
from ethocode.data.readers.table import clean, listed
from ethocode.errors import InputError, LayoutError, require_choice

# The variables that tools save labels under, the most specific first.
TOOL_VARIABLES = (
    "syllable",
    "syllables_reindexed",
    "syllables",
    "watershedRegions",
    "transition_states",
)


def recordings_in_arrays(
    path: Path, variable: str | None, told_unlabelled: bool, notes: list[str]
) -> list[Recording]:
    """The recordings in a .npy, .mat or HDF5 file."""

    def choose(names: list[str]) -> list[str]:
        ends = {name: name.rpartition("/")[2] for name in names}
        if variable is not None:
            require_choice("state", variable, dict.fromkeys([*ends.values(), *names]))
        candidates = (
            [variable]
            if variable
            else [*TOOL_VARIABLES, *(set(ends.values()) if len(set(ends.values())) == 1 else ())]
        )
        for candidate in candidates:
            if chosen := [name for name in names if candidate in (name, ends[name])]:
                return chosen + ["zValLens"] * (
                    "zValLens" in names and candidate == "watershedRegions"
                )
        raise LayoutError(f"Can't tell which of {listed(names)} holds the behaviour. Give state=.")

    variables, recordings = read_variables(path, choose, "frames"), []
    lengths = variables.pop("zValLens", None)
    for name, parts in variables.items():
        parts = [_one_dimensional(part, name) for part in parts]
        if lengths is not None and len(parts) == 1:
            ends = np.cumsum(np.concatenate([each.ravel() for each in lengths])).astype(int)
            if ends[-1] != len(parts[0]):
                raise InputError(
                    f"zValLens adds up to {ends[-1]:,}, but {name} has {len(parts[0]):,} frames."
                )
            parts = np.split(parts[0], ends[:-1])
        for number, part in enumerate(parts, start=1):
            codes, values = pd.factorize(part, use_na_sentinel=False)
            require_within_limit("states", len(values) - 1)
            labels = [
                clean(value.decode() if isinstance(value, bytes) else value) for value in values
            ]
            if "0" in labels and name.startswith("watershedRegions"):
                labels[labels.index("0")] = ""  # MotionMapper counts its regions from 1
            elif "0" in labels and path.suffix.lower() == ".mat" and not told_unlabelled:
                raise InputError(
                    f"Is 0 in {name} a behaviour? Give unlabelled=[] if so, or unlabelled=[0] if not."
                )
            animal = f"{path.stem} {name.rpartition('/')[0] or number}"
            recordings.append(Recording(animal, codes.astype(np.int16), labels))
    notes += [f"States are from {listed({name.rpartition('/')[2] for name in variables})}."] * (
        path.suffix.lower() != ".npy"
    )
    return recordings


def _one_dimensional(array: Array, name: str) -> Array:
    if sum(size > 1 for size in np.shape(array)) > 1 or array.dtype.kind not in "biufUSO":
        raise LayoutError(
            f"{name} has shape {np.shape(array)}, and a recording is one list of labels."
        )
    return np.ravel(array).astype(array.dtype.newbyteorder("="), copy=False)
