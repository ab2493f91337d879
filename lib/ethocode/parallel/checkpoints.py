"""Finished tasks kept on disk, so that an interrupted build picks up where it stopped.

Off unless ``ETHOCODE_CHECKPOINTS`` names a folder, as in the kernels that our commands start.
That folder is in the user's own cache, and holds only what this module wrote there.

`joblib.Memory` can't do this job. It gives the old result once a model's class is edited, and prints
a traceback into the notebook for a damaged entry.
"""

import hashlib
import io
import os
import pickle
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

VARIABLE = "ETHOCODE_CHECKPOINTS"
# The folder is named after the versions of these. Any other code may have been edited since.
VERSIONED = {"ethocode", "numpy", "pandas", "sklearn", "builtins", "copyreg", "datetime"}


class _OnlyVersionedCode(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, type | FunctionType):
            package, *_ = thing.__module__.split(".")
            if package not in VERSIONED:
                raise pickle.PicklingError(f"{thing} is known only by its name.")
        return NotImplemented


def checkpoints_for(function: object, tasks: Sequence[tuple[Any, ...]]) -> list[Path | None]:
    """Where the result of each task, a tuple of arguments, is kept; None for one that isn't."""
    folder = os.environ.get(VARIABLE)
    if not folder or not Path(folder).is_dir():
        return [None] * len(tasks)
    # Most tasks share their largest argument, the data, which is read only once.
    parts = {id(part): part for task in tasks for part in (function, *task)}
    digests = {key: _digest(part) for key, part in parts.items()}
    paths: list[Path | None] = []
    for task in tasks:
        own = [digests[id(part)] for part in (function, *task)]
        paths.append(Path(folder, hashlib.sha256(b"".join(own)).hexdigest()) if all(own) else None)
    return paths


def _digest(thing: object) -> bytes:
    """Empty if `thing` holds code that could be edited unnoticed."""
    identity = io.BytesIO()
    try:
        _OnlyVersionedCode(identity).dump(thing)
    except pickle.PicklingError, AttributeError:  # a lambda or a local function has no name
        return b""
    return hashlib.sha256(identity.getbuffer()).digest()


def recall(checkpoints: Sequence[Path | None]) -> dict[int, Any]:
    """The stored results, by position. One that is missing or damaged must be computed again."""
    results = {}
    for index, checkpoint in enumerate(checkpoints):
        with suppress(Exception):  # a damaged pickle can raise nearly anything
            if checkpoint is not None:
                results[index] = pickle.loads(checkpoint.read_bytes())
    return results


def store(checkpoint: Path, result: Any) -> None:
    """Keep a result, whole or not at all."""
    checkpoint.parent.mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=checkpoint.parent, delete=False) as unfinished:
        pickle.dump(result, unfinished)
    Path(unfinished.name).replace(checkpoint)
