"""What every command leaves beside its results: ``record.json`` and ``values.csv``."""

import json
import platform
from collections.abc import Iterable
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from ethocode.publish.digests import DEPENDENCIES, computing_digest
from ethocode.publish.notebook.effort import PROFILES
from ethocode.publish.notebook.results import Results
from ethocode.publish.text import spreadsheet_csv, write_csv

VALUE_COLUMNS = ["notebook", "name", "value", "low", "high", "unit"]


def values_table(runs: Iterable[Results]) -> pd.DataFrame:
    """Every number that the notebooks recorded, and those that their verdicts rest on."""
    rows = [{"notebook": run.name, **row} for run in runs for row in run.numbers.values()]
    return pd.DataFrame(rows, columns=VALUE_COLUMNS)


def write_provenance(
    folder: Path, command: str, runs: list[Results], values: Any = None, **particulars: Any
) -> str:
    """Write both files, with any table of `values` in place of the usual one. Returns the record."""
    done = [run for run in runs if not run.not_run]
    inputs = {each["sha256"]: each for run in done for each in run.inputs}
    profiles = sorted({run.values["profile"] for run in done if "profile" in run.values})
    record = {
        "command": command,
        "inputs": list(inputs.values()),
        "parameters": {run.name: run.parameters for run in done},
        "not run": {run.name: run.not_run for run in runs if run.not_run},
        **particulars,
        "counts": {name: asdict(PROFILES[name]) for name in profiles},
        "made": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"python": platform.python_version(), "computing code": computing_digest()}
        | {name: version(name) for name in ("ethocode", *DEPENDENCIES)},
    }
    text = json.dumps(record, indent=2, ensure_ascii=False)
    (folder / "record.json").write_text(text, encoding="utf-8")
    table = values_table(done) if values is None else values
    write_csv(folder / "values.csv", spreadsheet_csv(table))
    return text
