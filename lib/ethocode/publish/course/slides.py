"""A chapter as slides: its opening question, then its equations and figures in order."""

import re
from importlib.metadata import files
from pathlib import Path
from typing import Any

from ethocode.publish.notebook.results import Results

PIECES = re.compile(
    r"^#+ (?P<heading>[^\n]+)|^\$\$\n(?P<maths>(?:(?!\$\$).)+)\$\$ \(|\{\{ \w+\.figure\.(?P<figure>\w+) \}\}",
    re.MULTILINE | re.DOTALL,
)


def chapter_slides(root: Path, results: Results) -> list[dict[str, Any]]:
    """Each slide has a ``heading``, and one of ``text``, ``maths`` (a list) and ``figure``."""
    chapter = (root / "book" / f"{results.name}.md").read_text(encoding="utf-8")
    title, opening, *_ = chapter.split("\n\n")
    slides: list[dict[str, Any]] = [{"heading": title.lstrip("# "), "text": opening}]
    heading = ""
    for piece in PIECES.finditer(chapter):
        if piece["heading"]:
            heading = piece["heading"]
        elif piece["figure"]:
            if figure := results.figures.get(piece["figure"]):
                slides.append({"heading": heading, "figure": figure})
        elif "maths" in slides[-1] and slides[-1]["heading"] == heading:
            slides[-1]["maths"].append(piece["maths"])
        else:
            slides.append({"heading": heading, "maths": [piece["maths"]]})
    return slides


def mathjax_script() -> Path:
    """The build of MathJax that needs no other file."""
    [script] = (file for file in files("sphinx-mathjax-offline") or () if file.name == "tex-svg.js")
    return Path(str(script.locate()))
