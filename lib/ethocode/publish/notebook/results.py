"""What an executed notebook found, read back from the tags that `Page` left on its outputs."""

import base64
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from ethocode.publish.notebook.cells import METHOD, has_tag, method_name, results_in
from ethocode.publish.sources import title_of
from ethocode.publish.text import write_csv

FILES_READ = "files_read"  # in a freshly executed notebook's metadata
PARAMETERS = "parameters_used"
NOT_RUN = "not_run"
EXPORTS = {"pdf": base64.b64decode, "csv": lambda text: text.encode("utf-8-sig")}


@dataclass
class Results:
    """An executed notebook, and its values, figures, tables and claims by name."""

    name: str
    notebook: NotebookNode
    values: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, dict[str, Any]] = field(default_factory=dict)
    inputs: list[dict[str, str]] = field(default_factory=list)
    figures: dict[str, dict[str, Any]] = field(default_factory=dict)
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)
    claims: dict[str, dict[str, Any]] = field(default_factory=dict)
    skipped: dict[str, dict[str, Any]] = field(default_factory=dict)
    findings: dict[str, dict[str, Any]] = field(default_factory=dict)
    answers: dict[str, dict[str, Any]] = field(default_factory=dict)
    procedures: dict[str, dict[str, Any]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # what each exported file is
    explorables: dict[str, dict[str, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Taken out of the notebook, which gets shared, while paths needn't.
        self.files_read: dict[str, str] = self.notebook.metadata.pop(FILES_READ, {})
        self.parameters: dict[str, Any] = dict(self.notebook.metadata.get(PARAMETERS, {}))
        self.not_run: str = self.notebook.metadata.get(NOT_RUN, "")  # the reason
        self._exports: dict[str, bytes] = {}
        named = {
            "table": self.tables,
            "claim": self.claims,
            "skip": self.skipped,
            "explorable": self.explorables,
            "finding": self.findings,
            "answer": self.answers,
            "methods": self.procedures,
        }
        for cell in self.notebook.cells:
            for fields in results_in(cell, "values"):
                self.values.update(fields)
            for fields in results_in(cell, "numbers"):
                self.numbers |= {row["name"]: dict(row) for row in fields["rows"]}
            for fields in results_in(cell, "loaded"):
                self.inputs += fields["inputs"]
                self.parameters |= fields["parameters"]
            for fields in results_in(cell, "export"):
                self.files[fields["name"]] = fields["what"]
                if "content" in fields:  # R would take a byte-order mark for part of a name
                    self._exports[fields["name"]] = fields.pop("content").encode()
            for kind, by_name in named.items():
                by_name.update({fields["name"]: dict(fields) for fields in results_in(cell, kind)})
        self._complete_figures()

    def __repr__(self) -> str:
        return f"<the results of {self.name}>"

    def _complete_figures(self) -> None:
        """Give each figure its picture, and the words that later cells supplied."""
        captions: dict[str, str] = {}
        alts: dict[str, str] = {}
        for cell in self.notebook.cells:
            captions |= {each["name"]: each["caption"] for each in results_in(cell, "caption")}
            for each in results_in(cell, "alt"):
                alts |= each
        for output in (out for cell in self.notebook.cells for out in cell.get("outputs", ())):
            if figure := output.get("metadata", {}).get("ethocode", {}).get("figure"):
                name = figure["name"]
                for suffix in EXPORTS.keys() & figure.keys():  # too large to stay in the notebook
                    self._exports[f"figures/{name}.{suffix}"] = EXPORTS[suffix](figure.pop(suffix))
                alt = alts.get(name, figure["alt"])
                output.metadata["image/png"] = {"alt": alt}
                words = {"caption": captions.get(name, ""), "alt": alt}
                self.figures[name] = {"name": name, "png": output.data["image/png"], **words}

    @property
    def methods(self) -> dict[str, str]:
        """The source of each cell that writes out a method."""
        cells = (cell for cell in self.notebook.cells if has_tag(cell, METHOD))
        return {method_name(cell): cell.source for cell in cells}

    @property
    def title(self) -> str:
        """The notebook's heading."""
        return title_of(self.notebook)

    @classmethod
    def read(cls, folder: Path, name: str) -> Results:
        """The results that `write` left in `folder`."""
        return cls(name, nbformat.read(folder / f"{name}.ipynb", as_version=4))

    def write(self, folder: Path) -> None:
        """Save the notebook, its figures as PNG, its tables as CSV, and the folder ``figures``."""
        folder.mkdir(parents=True, exist_ok=True)
        nbformat.write(self.notebook, folder / f"{self.name}.ipynb")
        for name, figure in self.figures.items():
            (folder / f"{name}.png").write_bytes(base64.b64decode(figure["png"]))
        for name, content in self._exports.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        for name, table in self.tables.items():
            write_csv(folder / f"{name}.csv", table["csv"])
