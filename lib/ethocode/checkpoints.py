"""Finished tasks kept on disk, so that an interrupted build picks up where it stopped.

Off unless ``ETHOCODE_CHECKPOINTS`` names a folder, as it does in the kernels of `ethocode build`.
That folder is in the user's own cache, and holds only what this module wrote there.
"""

import hashlib
import os
import pickle
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")
VARIABLE = "ETHOCODE_CHECKPOINTS"
WORTH_KEEPING = 0.05  # seconds


def resumable(function: Callable[..., Result], task: tuple[Any, ...]) -> Result:
    """``function(*task)``, or its stored result."""
    path = _checkpoint(function, task)
    if path and path.exists():
        return pickle.loads(path.read_bytes())
    began = time.perf_counter()
    result = function(*task)
    if path and time.perf_counter() - began > WORTH_KEEPING:
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as unfinished:
            pickle.dump(result, unfinished)
        Path(unfinished.name).replace(path)
    return result


def _checkpoint(function: Callable[..., Any], task: tuple[Any, ...]) -> Path | None:
    folder = os.environ.get(VARIABLE)
    if not folder or not Path(folder).is_dir():
        return None
    try:
        call = pickle.dumps((function, task))
    except (pickle.PicklingError, AttributeError):  # a lambda or a local function has no name
        return None
    # Functions are identified by name, which says nothing of one that a notebook defines.
    return None if b"__main__" in call else Path(folder, hashlib.sha256(call).hexdigest())
