"""`ethocode sweep`: one run for each value of a parameter, and a page that compares them."""

import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ethocode.errors import DataUnavailableError, InputError
from ethocode.publish.folders import MANIFEST, new_folder
from ethocode.publish.notebook.execution import attempt, side_by_side
from ethocode.publish.notebook.parameters import as_typed, typed_list
from ethocode.publish.notebook.results import Results
from ethocode.publish.notebook.settings import parameters_for
from ethocode.publish.notebook.stored import STAMP, fingerprint, keeping_checkpoints, stored_run
from ethocode.publish.provenance import values_table, write_provenance
from ethocode.publish.sources import Notebook
from ethocode.publish.sweep.page import claims_by_value, write_page
from ethocode.publish.text import spreadsheet_csv, write_csv

MOST_VALUES = 200


def write_sweep(
    notebook: Notebook,
    name: str,
    values: str,
    given: Mapping[str, Any],
    out: Path,
    overwrite: bool = False,
) -> Path:
    """Run `notebook` with each of `values`, a list as it is typed, for `name`. Returns the page."""
    settings = _settings(notebook, name, typed_list(name, values), given)
    with new_folder(out, overwrite, "sweep") as folder, keeping_checkpoints() as kept:
        # Finished runs wait in the cache, where the same command finds them if this one is stopped.
        places = {label: kept / fingerprint(notebook, own) for label, own in settings.items()}

        def run(label: str) -> Results:
            results = attempt(
                notebook, lambda: stored_run(notebook, settings[label], places[label]), _tolerated
            )
            print(f"{name} = {label}: {results.not_run or 'done'}", file=sys.stderr)
            return results

        runs = dict(zip(settings, side_by_side(run, settings), strict=True))
        done = {label: results for label, results in runs.items() if not results.not_run}
        if not done:
            raise InputError(f"No value could be run. {next(iter(runs.values())).not_run}")
        folders = {label: f"runs/{n}" for n, label in enumerate(runs, start=1) if label in done}
        for label, own in folders.items():
            private = shutil.ignore_patterns(STAMP, MANIFEST)
            shutil.copytree(places[label], folder / own, ignore=private)

        tables = [values_table([each]).assign(**{name: label}) for label, each in done.items()]
        table = pd.concat(tables)
        write_csv(folder / "claims.csv", spreadsheet_csv(claims_by_value(name, done)))
        record = write_provenance(
            folder,
            "sweep",
            list(done.values()),
            table.assign(**{name: _as_numbers(table[name])}),
            notebook=notebook.name,
            over=name,
            folders=folders,
            parameters={label: results.parameters for label, results in done.items()},
            **{"not run": {label: each.not_run for label, each in runs.items() if each.not_run}},
        )
        write_page(folder, name, runs, folders, table, record)
    for place in places.values():
        shutil.rmtree(place, ignore_errors=True)
    return out / "sweep.html"


def _settings(
    notebook: Notebook, name: str, values: list[Any], given: Mapping[str, Any]
) -> dict[str, dict[str, Any]]:
    """The parameters of each run, by its value as text."""
    if name in given:
        raise InputError(f"{name} is swept, so it can't also be given one value.")
    if not 0 < len(values) <= MOST_VALUES:
        raise InputError(f"A sweep takes 1 to {MOST_VALUES} values, not {len(values)}.")
    settings: dict[str, dict[str, Any]] = {}
    for value in values:
        label = value if isinstance(value, str) else as_typed(value)
        own = parameters_for(notebook.parameters, {**given, name: value})
        if own in settings.values():
            raise InputError(f"The value {label} is given twice.")
        settings[label] = own
    return settings


def _tolerated(error: InputError) -> bool:
    """One value may be a year with no data, but with no data set there is nothing to go on with."""
    return not isinstance(error, DataUnavailableError)


def _as_numbers(labels: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(labels, errors="coerce")
    return numbers if numbers.notna().all() else labels
