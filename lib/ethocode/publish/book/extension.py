"""The Sphinx extension that puts an edition's results into the book's pages.

`ethocode build` hands it an edition. Under plain `jupyter-book build .` it prepares its own.
"""

import re
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat
from sphinx.application import Sphinx

from ethocode.publish.book.build import claim_build_folder, prepared
from ethocode.publish.book.claims import (
    claims_markdown,
    claims_table,
    headlines_markdown,
    outcomes_markdown,
)
from ethocode.publish.book.docstrings import plain_bars
from ethocode.publish.book.edition import Edition, prepare_edition
from ethocode.publish.book.notebook_pages import notebook_page
from ethocode.publish.book.pages import filled_in
from ethocode.publish.book.substitutions import substitutions
from ethocode.publish.course.lessons import exercises_markdown, read_lessons
from ethocode.publish.digests import library_digest
from ethocode.publish.notebook.parameters import as_typed
from ethocode.publish.provenance import write_provenance
from ethocode.publish.text import markdown_text, spreadsheet_csv, write_csv

BANNER = """:::{admonition} Simulated edition
:class: warning
This page was computed from **simulated** animals, not real ones. For the real data, run
`ethocode data download` and build the book again.
:::"""
NOT_RUN = """:::{{admonition}} This analysis can't be run on this edition's data
:class: warning
{reason} The method is explained below, but its figures and results are left out.
:::"""


def setup(app: Sphinx) -> dict[str, Any]:
    """Called by Sphinx."""
    root = Path(app.srcdir)
    out = Path(app.outdir).parent
    edition = prepared.get() or prepare_edition(root, claim_build_folder(out, check=False))
    claims = claims_table(edition.results, root)
    write_csv(out / "claims.csv", spreadsheet_csv(claims))

    write_provenance(out, "build", list(edition.results.values()), changes=edition.changes)
    names = substitutions(edition, root) | {
        "claims": {
            "table": claims_markdown(claims),
            "headlines": headlines_markdown(claims),
            **outcomes_markdown(claims),
        },
        "exercises": {name: exercises_markdown(each) for name, each in read_lessons(root).items()},
        "edition": _about(edition),
    }

    def rewrite(_: Sphinx, page: str, source: list[str]) -> None:
        source[0] = _with_results(edition, names, root, PurePosixPath(page), source[0])

    # When this value changes, Sphinx rereads every page.
    app.add_config_value("ethocode_fingerprint", "", "env")
    app.config.ethocode_fingerprint = edition.fingerprint + library_digest()
    app.connect("autodoc-process-docstring", plain_bars)
    app.connect("source-read", rewrite)
    app.connect("html-page-context", _without_thebe)
    return {"parallel_read_safe": True}


def _without_thebe(_: Sphinx, page: str, template: str, context: dict[str, Any], *__: Any) -> None:
    """The book has no live kernel, and Jupyter Book's script for one loads twice and throws."""
    scripts = context["script_files"]
    scripts[:] = [s for s in scripts if "thebe" not in f"{s.filename} {s.attributes}".lower()]


def _about(edition: Edition) -> str:
    """For the front page: how this edition differs from the default one."""
    if not edition.changes:
        return ""
    lines = [":::{admonition} This edition was built with other settings", ":class: note"]
    for name, value in edition.changes.items():
        typed = value if isinstance(value, str) else as_typed(value)
        if name.endswith("dataset"):
            typed = Path(typed).name  # the book gets shared, and the folders above needn't be
        lines.append(f"- **{markdown_text(name)}:** {markdown_text(typed)}")
    for name, results in edition.results.items():
        if results.not_run:
            link = f"[{markdown_text(results.title)}](../notebooks/{name}.ipynb)"
            lines.append(f"\n{link} has no results. {markdown_text(results.not_run)}")
    return "\n".join([*lines, ":::"])


def _banners(edition: Edition, page: str, quoted: set[str]) -> list[str]:
    banners = [BANNER] if quoted & edition.stand_ins else []
    if page in edition.results and (reason := edition.results[page].not_run):
        banners.append(NOT_RUN.format(reason=markdown_text(reason)))
    return banners


def _with_results(
    edition: Edition, names: dict[str, Any], root: Path, page: PurePosixPath, source: str
) -> str:
    folder = page.parent.name
    if folder == "notebooks":
        notebook = notebook_page(edition.results[page.name], root)
        banners = _banners(edition, page.name, {page.name})
        notebook.cells[1:1] = map(nbformat.v4.new_markdown_cell, banners)
        return nbformat.writes(notebook)
    if folder != "book" and not re.search(r"(?m)^\{\{", source):  # the manual also talks of braces
        return source
    quoted = re.findall(r"\{\{\s*(\w+)", source)
    if "claims" in quoted:
        quoted += edition.results
    text = filled_in(source, names, strict=not edition.changes)
    used = (edition.results[name] for name in (page.name, *quoted) if name in edition.results)
    if folder == "book" and (first := next(used, None)) and not first.not_run:
        values = first.values
        text += f"\n\n*Computed with the {values['profile']} profile, and seed {values['seed']}.*\n"
    banners = _banners(edition, page.name, set(quoted)) if folder == "book" else []
    return re.sub(r"(?m)^# .*$", lambda title: "\n\n".join([title[0], *banners]), text, count=1)
