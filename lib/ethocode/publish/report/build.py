"""`ethocode report`: every analysis that fits a user's file, as one page."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ethocode.data.fights import Fights
from ethocode.data.sequences import Sequences
from ethocode.errors import InputError
from ethocode.publish.folders import new_folder
from ethocode.publish.notebook.execution import attempt, execute, side_by_side
from ethocode.publish.notebook.results import Results
from ethocode.publish.provenance import write_provenance
from ethocode.publish.report.plan import (
    MOST_INDIVIDUALS,
    first_stage,
    second_stage,
    structure_found,
)
from ethocode.publish.report.reading import (
    as_text,
    describe,
    named_kinds,
    read_either,
    reader_settings,
)
from ethocode.publish.report.references import references
from ethocode.publish.report.terms import terms_in
from ethocode.publish.sources import find_notebook
from ethocode.publish.templating import render


@dataclass
class Report:
    """What has been run so far, and what was skipped and why, by notebook."""

    shared: dict[str, Any]
    results: dict[str, Results] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)

    def run(self, plan: Mapping[str, dict[str, Any] | str]) -> None:
        """Carry out a plan, which gives each notebook its own parameters or a reason to skip it."""
        for name, outcome in zip(plan, side_by_side(self._attempt, plan.items()), strict=True):
            if isinstance(outcome, str):
                self.skipped[name] = outcome
            else:
                self.results[name] = outcome

    def _attempt(self, entry: tuple[str, dict[str, Any] | str]) -> Results | str:
        name, own = entry
        if isinstance(own, str):
            return own
        notebook = find_notebook(name)
        parameters = self.shared | own
        if "demonstrations" in notebook.parameters:
            parameters["demonstrations"] = False
        results = attempt(notebook, lambda: Results(name, execute(notebook, parameters, False)))
        # A warning names files of this machine, and has been printed already.
        for cell in results.notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = [each for each in cell.outputs if each.get("name") != "stderr"]
        return results.not_run or results


def write_report(
    source: str,
    given: Mapping[str, Any],
    out: Path,
    *,
    kind: str | None = None,
    models: bool = False,
    overwrite: bool = False,
) -> Path:
    """Analyse a file or a named data set. `given` has the seed, the profile and its options.

    With `models`, the book's own models are fitted too.
    """
    options, seed, profile = reader_settings(given)
    data = read_either(source, options, kind, MOST_INDIVIDUALS, seed)
    if isinstance(data, Fights) and data.source.files and len(data.names) == MOST_INDIVIDUALS:
        options = {"top": MOST_INDIVIDUALS, **options}
    print(as_text(data), file=sys.stderr)
    # A notebook would take a file that is called "flies" for the data set.
    dataset = f"./{source}" if data.source.files and named_kinds(source) else source
    report = Report({"dataset": dataset, "options": options, "seed": seed, "profile": profile})
    with new_folder(out, overwrite, "report") as folder:
        report.run(first_stage(data, models))
        leading = list(report.results)
        if models:
            report.run(second_stage(data, report.results))
        if not report.results:
            reason = report.skipped.get("overview") or next(iter(report.skipped.values()))
            raise InputError(f"Nothing can be analysed. {reason}")
        for name, results in report.results.items():
            results.write(folder / name)
        particulars = {
            "not run": report.skipped,
            "read as": type(data).__name__.lower(),
            "options": options,
            "profile": profile,
            "seed": seed,
            "structure": structure_found(report.results),
        }
        record = write_provenance(folder, "report", list(report.results.values()), **particulars)
        page = _page(data, report, leading, models, record)
        (folder / "report.html").write_text(page, encoding="utf-8")
    return out / "report.html"


def _page(
    data: Fights | Sequences, report: Report, leading: list[str], models: bool, record: str
) -> str:
    runs = sorted(report.results.values(), key=lambda run: run.name != "overview")
    methods = [each for run in runs for each in run.procedures.values()]
    cited = [key for each in methods for key in each["cited"]]
    fitted = {name: run for name, run in report.results.items() if name not in leading}
    if fitted:
        cited.append("daniels2012" if isinstance(data, Fights) else "berman2016")
    return render(
        "report.html.j2",
        data=data,
        of_fights=isinstance(data, Fights),
        reading=describe(data),
        report=report,
        leading={name: report.results[name] for name in leading},
        fitted=fitted,
        models=models,
        terms_in=terms_in,
        titles={name: find_notebook(name).title for name in (*report.results, *report.skipped)},
        methods=[each["name"] for each in methods],
        references=references(cited),
        version=version("ethocode"),
        record=record,
    )
