"""Work that is kept on disk, so that a build or a sweep does only what is left to do."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ethocode.data.readers.files import data_files
from ethocode.data.real.downloads import REMOTE_FILES, cache_folder
from ethocode.errors import InputError
from ethocode.parallel import checkpoints
from ethocode.publish.digests import computing_digest, library_digest
from ethocode.publish.files_read import state
from ethocode.publish.folders import new_folder
from ethocode.publish.notebook.execution import execute
from ethocode.publish.notebook.named_data import FIGHTS, SEQUENCES
from ethocode.publish.notebook.results import Results
from ethocode.publish.sources import Notebook

STAMP = "fingerprint"
# These only lay out finished results, so an edit to one needs no notebook to be rerun.
PRESENTERS = ("cli.py", "publish/book", "publish/course", "publish/sweep")


def stored_run(notebook: Notebook, parameters: Mapping[str, Any], folder: Path) -> Results:
    """The results in `folder`. The notebook is run first, unless they are up to date."""
    notebook.require_in_sync()
    wanted = fingerprint(notebook, parameters)
    if not _is_current(folder, notebook.name, wanted):
        shutil.rmtree(folder, ignore_errors=True)  # a failed run must not leave the old figures
        with new_folder(folder) as staged:
            results = Results(notebook.name, execute(notebook, parameters))
            results.write(staged)
            pinned = {remote.filename for remote in REMOTE_FILES.values()}
            read = {p: seen for p, seen in results.files_read.items() if Path(p).name not in pinned}
            (staged / STAMP).write_text(json.dumps({"fingerprint": wanted, "files read": read}))
    return Results.read(folder, notebook.name)


def fingerprint(notebook: Notebook, parameters: Mapping[str, Any]) -> str:
    """Changes whenever the result could. The real data is pinned by checksums in the library."""
    cells = [cell.source for cell in notebook.content.cells]
    values = {name: each.default for name, each in notebook.parameters.items()} | dict(parameters)
    inputs = [library_digest(*PRESENTERS), cells, values, _own_files(values.get("dataset", ""))]
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


@contextmanager
def keeping_checkpoints() -> Iterator[Path]:
    """Notebooks that start within this block keep their fits in the folder that it yields.

    It is for this version of the computing code. Those of other versions are removed.
    """
    folder = cache_folder() / "checkpoints" / computing_digest()
    folder.mkdir(parents=True, exist_ok=True)
    for other in folder.parent.glob("[0-9a-f]" * 16):
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)
    os.environ[checkpoints.VARIABLE] = str(folder)  # the kernels inherit it
    try:
        yield folder
    finally:
        del os.environ[checkpoints.VARIABLE]


def _is_current(folder: Path, name: str, wanted: str) -> bool:
    try:
        stamp = json.loads((folder / STAMP).read_text())
        json.loads((folder / f"{name}.ipynb").read_bytes())
    except OSError, ValueError:  # missing or damaged
        return False
    unchanged = (state(Path(path)) == seen for path, seen in stamp["files read"].items())
    return stamp["fingerprint"] == wanted and all(unchanged)


def _own_files(dataset: str) -> list[tuple[str, str]]:
    """The files that `dataset` names: a folder can gain one, and HDF5 opens its own unseen."""
    if dataset in ("", *FIGHTS.names, *SEQUENCES.names, *REMOTE_FILES):
        return []
    try:
        return [(str(path.resolve()), state(path)) for path in data_files(dataset)]
    except InputError:  # the notebook will say what is wrong
        return []
