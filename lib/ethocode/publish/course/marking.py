"""`ethocode mark`: a folder of students' notebooks, against what was planted for each student.

A notebook is read as data. Only the answers in its saved output are used, and no code is run.
"""

import json
import sys
from pathlib import Path
from typing import Any

import pandas as pd

from ethocode.data.source import counted
from ethocode.errors import InputError, require_choice
from ethocode.parallel.progress import progress
from ethocode.publish.course.assignment import (
    HANDED_IN,
    checked_answers,
    drawn_for,
    fingerprint,
    student_number,
)
from ethocode.publish.course.planted import PARTS
from ethocode.publish.folders import new_folder
from ethocode.publish.notebook.cells import results_in
from ethocode.publish.text import spreadsheet_csv, write_csv

MOST_BYTES = 100_000_000
FIRST_COLUMNS = ["file", "student", "assignment", "mark", "out of"]


def write_marks(submissions: Path, out: Path, overwrite: bool = False) -> Path:
    """Write ``marks.csv`` in `out`, and say which files need a look."""
    with new_folder(out, overwrite, "mark") as folder:
        marks = mark_folder(submissions)
        write_csv(folder / "marks.csv", spreadsheet_csv(marks))
    for row in marks[marks["note"] != ""].itertuples():
        print(f"{row.file!r}: {row.note!r}", file=sys.stderr)
    print(f"Marked {marks['mark'].count()} of {counted(len(marks), 'file')}.", file=sys.stderr)
    return out / "marks.csv"


def mark_folder(folder: Path) -> pd.DataFrame:
    """A row for every file, at any depth. One that can't be marked has a ``note`` and no ``mark``."""
    if not folder.is_dir():
        raise InputError(f"{folder} isn't a folder. Put the students' notebooks in one.")
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    # Jupyter and macOS leave hidden copies beside the real files.
    names_shown = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    if not names_shown:
        raise InputError(f"{folder} has no files in it.")
    rows = []
    for name in progress(names_shown, "Marking", len(names_shown)):
        try:
            row = _marked(_handed_in(folder / name))
        except (InputError, OSError) as error:
            row = {"note": str(error)}
        rows.append({"file": name.as_posix(), "note": ""} | row)

    marks = pd.DataFrame(rows)
    questions = [column for column in marks if column not in (*FIRST_COLUMNS, "note")]
    marks = marks.reindex(columns=[*FIRST_COLUMNS, *questions, "note"])
    repeated = marks.duplicated(["student", "assignment"], keep=False) & marks["mark"].notna()
    marks.loc[repeated, "note"] = "Another file has the same student number, for this assignment."
    return marks.astype({"assignment": "Int64", "out of": "Int64"})


def _handed_in(path: Path) -> dict[str, Any]:
    """What `Assignment.hand_in` recorded in a notebook."""
    if path.suffix.lower() != ".ipynb":
        raise InputError("It isn't a notebook.")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"It is over the limit of {MOST_BYTES // 10**6} MB.")
    try:
        cells = json.loads(path.read_bytes())["cells"]
        records = [record for cell in cells for record in results_in(cell, HANDED_IN)]
        kept = [
            {key: record[key] for key in ("part", "student", "data")}
            | {"answers": dict(record["answers"])}
            for record in records
        ]
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise InputError("It is damaged, or isn't a notebook.") from None
    if not kept:
        raise InputError("It has no answers. Its last cell must be run before it is saved.")
    if any(record != kept[0] for record in kept):
        raise InputError("It has different answers in different cells. Only one may call hand_in.")
    return kept[0]


def _marked(record: dict[str, Any]) -> dict[str, Any]:
    require_choice("assignment", record["part"], PARTS)
    part = int(record["part"])
    student = student_number(record["student"])
    row: dict[str, Any] = {"student": student, "assignment": part}
    data, questions = drawn_for(part, student)
    if record["data"] != fingerprint(data):
        note = "Its data isn't what this number gives here. Use the same versions of ethocode and NumPy."
        return row | {"note": note}
    answers = checked_answers(questions, record["answers"])
    earned = {
        name: round(question.marks * question.score(answers[name]), 1) if name in answers else 0.0
        for name, question in questions.items()
    }
    possible = sum(question.marks for question in questions.values())
    return row | {"mark": round(sum(earned.values()), 1), "out of": possible} | earned
