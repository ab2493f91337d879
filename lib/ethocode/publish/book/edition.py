"""One edition of the book: every notebook's results, rerun only where something has changed."""

import hashlib
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ethocode.data.real.downloads import IN_THE_BOOK, fetch
from ethocode.data.real.hyenas import converted_path
from ethocode.errors import DataUnavailableError, InputError, TooLittleDataError
from ethocode.publish.book.changes import changes_in_words, kind_of, parameters_by_notebook
from ethocode.publish.notebook.execution import attempt, side_by_side
from ethocode.publish.notebook.named_data import FIGHTS, SEQUENCES, open_data
from ethocode.publish.notebook.results import Results
from ethocode.publish.notebook.stored import STAMP, keeping_checkpoints, stored_run
from ethocode.publish.sources import Notebook, all_notebooks, book_root, chapters_in_order

DATA_KINDS = {"conflict": FIGHTS, "sequences": SEQUENCES}


@dataclass(frozen=True)
class Edition:
    """Results by notebook name, and the folder that holds them.

    `stand_ins` wanted real data and got simulated. `changes` are from the book's defaults.
    """

    folder: Path
    results: dict[str, Results]
    stand_ins: frozenset[str]
    changes: dict[str, Any]
    fingerprint: str


def prepare_edition(
    root: Path, folder: Path, changes: Mapping[str, Any] | None = None, simulated: bool = False
) -> Edition:
    """Bring the results in `folder` up to date with the notebooks under `root`, and the `changes`."""
    notebooks = _in_running_order(all_notebooks(root))
    parameters = parameters_by_notebook(notebooks, changes or {})
    changed = changes_in_words(changes or {}, parameters)
    stand_ins = _stand_ins(notebooks, parameters, simulated)
    for name in stand_ins:
        parameters[name]["dataset"] = "simulated"
    _require_readable(notebooks, parameters)
    conversion = _start_converting(notebooks, parameters)

    def refresh(notebook: Notebook) -> Results:
        own = parameters[notebook.name]
        if conversion and kind_of(notebook) == "conflict":
            conversion.wait()
        if not changed:  # the book as it is written must run whole
            return stored_run(notebook, own, folder / notebook.name)
        results = attempt(
            notebook,
            lambda: stored_run(notebook, own, folder / notebook.name),
            lambda error: isinstance(error, TooLittleDataError),
        )
        if results.not_run:
            print(f"Left out {notebook.name}: {results.not_run}", file=sys.stderr)
        return results

    try:
        with keeping_checkpoints():
            results = {each.name: each for each in side_by_side(refresh, notebooks)}
    finally:
        if conversion:
            conversion.terminate()
            conversion.wait()
    stamps = [each.not_run or (folder / name / STAMP).read_text() for name, each in results.items()]
    fingerprint = hashlib.sha256(repr([stamps, changed, sorted(stand_ins)]).encode()).hexdigest()
    return Edition(folder, results, stand_ins, changed, fingerprint)


def _in_running_order(notebooks: list[Notebook]) -> list[Notebook]:
    """As they are read, since later ones reuse fits; but fights last, as they may need converting."""
    chapters = chapters_in_order(book_root())
    return sorted(
        notebooks, key=lambda n: (kind_of(n) == "conflict", [*chapters, n.name].index(n.name))
    )


def _stand_ins(
    notebooks: list[Notebook], parameters: Mapping[str, Mapping[str, Any]], simulated: bool
) -> frozenset[str]:
    """Data that the user named, or gave options for, never falls back unless it is told to."""
    unnamed = [
        notebook.name
        for notebook in notebooks
        if notebook.parameters["dataset"].default == "auto"
        and "dataset" not in parameters[notebook.name]
        and (simulated or "options" not in parameters[notebook.name])
    ]
    return frozenset(unnamed if simulated or not _real_data_ready() else ())


def _real_data_ready() -> bool:
    try:
        for name in IN_THE_BOOK:
            fetch(name)
    except DataUnavailableError as error:
        print(f"Building the simulated edition: {error}", file=sys.stderr)
        return False
    return True


def _require_readable(
    notebooks: list[Notebook], parameters: Mapping[str, Mapping[str, Any]]
) -> None:
    """Raise any mistake in naming the data now, and not after minutes of other notebooks."""
    requests = {}
    for notebook in filter(kind_of, notebooks):
        own = parameters[notebook.name]
        request = kind_of(notebook), own.get("dataset", "auto"), own.get("options", {})
        if request[1:] not in (("auto", {}), ("simulated", {})):
            requests[repr(request)] = request
    for kind, dataset, options in requests.values():
        try:
            open_data(DATA_KINDS[kind], dataset, options, seed=0)
        except InputError as error:
            answers = [
                (choice, {f"{kind}.options": options | more}) for choice, more in error.answers
            ]
            raise type(error)(error.problem, *answers) from None


def _start_converting(
    notebooks: list[Notebook], parameters: Mapping[str, Mapping[str, Any]]
) -> subprocess.Popen[bytes] | None:
    """Convert the hyenas, if they are wanted, beside the notebooks that don't need them."""
    fights = (parameters[n.name] for n in notebooks if kind_of(n) == "conflict")
    wanted = any(own.get("dataset", "hyenas") == "hyenas" for own in fights)
    if not wanted or converted_path().exists():
        return None
    command = [sys.executable, "-P", "-m", "ethocode", "data", "download", "hyenas"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)
