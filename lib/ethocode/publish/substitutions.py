"""An edition's results as MyST substitutions, which is how chapters quote them.

For a notebook ``nb``, a chapter can write ``{{ nb.some_value }}``, ``{{ nb.figure.name }}``,
``{{ nb.table.name }}``, ``{{ nb.verdict.name }}`` and
``{{ nb.found.name }}``. A name that doesn't exist fails the build.
"""

import json
import os
from pathlib import Path
from typing import Any

from ethocode.publish.edition import Edition
from ethocode.publish.results import Results
from ethocode.publish.text import markdown_table, markdown_text


def substitutions(edition: Edition, root: Path) -> dict[str, Any]:
    """Markdown for everything in `edition`, for a book whose sources are under `root`."""
    folder = Path(os.path.relpath(edition.folder.resolve(), root.resolve())).as_posix()
    return {name: _of(results, f"/{folder}/{name}") for name, results in edition.results.items()}


def figure_markdown(figure: dict[str, Any], path: str) -> str:
    """The directive that shows one of a notebook's figures, saved at `path`."""
    target = f"{path}\n:alt: {json.dumps(figure['alt'], ensure_ascii=False)}\n"
    return f"```{{figure}} {target}\n{markdown_text(figure['caption'])}\n```"


def _of(results: Results, folder: str) -> dict[str, Any]:
    figures = {
        name: figure_markdown(each, f"{folder}/{name}.png")
        for name, each in results.figures.items()
    }
    return {name: markdown_text(value) for name, value in results.values.items()} | {
        "figure": figures,
        "table": {
            name: markdown_table([[markdown_text(cell) for cell in row] for row in table["rows"]])
            for name, table in results.tables.items()
        },
        "verdict": {name: f"**{claim['verdict']}**" for name, claim in results.claims.items()},
        "found": {name: markdown_text(claim["found"]) for name, claim in results.claims.items()},
    }
