"""Recordings from .npy, .npz, .mat and HDF5 files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.limits import require_within_limit
from ethocode.data.readers.options import require_no_columns
from ethocode.data.readers.sequences.array_files import read_variables
from ethocode.data.readers.sequences.clock import clock_of
from ethocode.data.readers.sequences.recordings import Recording
from ethocode.data.readers.tables import vocabulary as words
from ethocode.data.readers.tables.cells import clean, listed
from ethocode.data.readers.tools import keypoint_moseq, motionmapper
from ethocode.errors import InputError, LayoutError, require_choice

TOOL_VARIABLES = (*keypoint_moseq.VARIABLES, motionmapper.REGIONS, "transition_states")


def recordings_in_arrays(path: Path, name: str, options: Mapping[str, Any]) -> list[Recording]:
    """The recordings in a file, called after `name`."""
    require_no_columns(options)
    variables = read_variables(
        path, lambda names: _chosen(path, names, options.get("state")), "frames"
    )
    lengths = variables.pop(motionmapper.LENGTHS, None)
    recordings = []
    for variable, parts in variables.items():
        parts = [_one_dimensional(part, variable) for part in parts]
        if variable == motionmapper.REGIONS:
            parts = motionmapper.recordings(parts, lengths)
        for number, part in enumerate(parts, start=1):
            codes, values = pd.factorize(part, use_na_sentinel=False)
            require_within_limit("states", len(values) - 1)
            labels = list(map(clean, values))
            if "0" in labels and path.suffix.lower() == ".mat" and "unlabelled" not in options:
                raise InputError(
                    f"MATLAB counts from 1. Is 0 in {variable} a behaviour?",
                    ("If it is, give", {"unlabelled": []}),
                    ("If it means none, give", {"unlabelled": [0]}),
                )
            called = (
                [name, variable.rpartition("/")[0] or variable] if len(variables) > 1 else [name]
            )
            animal = " ".join([*called, str(number)] if len(parts) > 1 else called)
            clock = clock_of(None, None, len(codes), options)
            recordings.append(
                Recording(animal, codes.astype(np.int16), labels, (called[-1], animal), clock=clock)
            )
    return recordings


def _chosen(path: Path, names: list[str], state: str | None) -> list[str]:
    ends = {name: name.rpartition("/")[2] for name in names}
    kinds = list(dict.fromkeys(ends.values()))
    if state is not None:
        require_choice("state", state, dict.fromkeys([*kinds, *names]))
    labelled = [kind for kind in kinds if words.word(kind).removesuffix("s") in words.STATE]
    by_tool = [kind for kind in TOOL_VARIABLES if kind in kinds][:1]
    wanted = [state] if state else by_tool or labelled or kinds
    is_one_each = path.suffix.lower() == ".npz" and not {*map(words.word, kinds)} & words.KNOWN
    if len(wanted) != 1 and not (is_one_each and wanted):
        answers = [("Give", {"state": kind}) for kind in wanted[:8]]
        raise LayoutError(f"Can't tell which of {listed(names)} holds the behaviour.", *answers)
    if wanted == [motionmapper.REGIONS]:
        wanted = [*wanted, motionmapper.LENGTHS]
    return [name for name in names if name in wanted or ends[name] in wanted]


def _one_dimensional(array: Array, name: str) -> Array:
    if sum(size > 1 for size in array.shape) > 1 or array.dtype.kind not in "biufUSO":
        raise LayoutError(f"{name} has shape {array.shape}, and a recording is one list of labels.")
    return np.ravel(array).astype(array.dtype.newbyteorder("="), copy=False)
