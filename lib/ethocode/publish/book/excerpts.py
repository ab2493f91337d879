"""Each page's paragraphs as plain text, for the search page to quote.

Sphinx would fetch the pages, which a browser forbids from ``file://``, and would quote their LaTeX.
"""

import json
import re
from pathlib import Path

from bs4 import BeautifulSoup
from docutils.utils.math.math2html import math2html

SCRIPT = "excerpts.js"
NOT_PROSE = "div.math, .toctree-wrapper, .admonition-title, .rubric"


def write_excerpts(site: Path, pages: list[str]) -> None:
    """Write the script that ``search.js`` reads, from the finished `pages` of a `site`."""
    excerpts = {page: _prose(site / f"{page}.html") for page in sorted(pages)}
    script = f"const EXCERPTS = {json.dumps(excerpts)};"
    (site / "_static" / SCRIPT).write_text(script, encoding="utf-8")


def _prose(page: Path) -> dict[str, list[str]]:
    """Its ``paragraphs``, and the ``terms`` that it defines, which are in italics."""
    html = page.read_text(encoding="utf-8")
    # Menus and code are most of a page, and would take most of the time to parse.
    html = html[html.index("<article") : html.rindex("</article>")]
    article = BeautifulSoup(re.sub(r"(?s)<pre\b.*?</pre>", "", html), "html.parser")
    for element in article.select(NOT_PROSE):
        element.extract()
    for meaning in article.select("dl.myst > dd > p"):
        meaning.insert(0, f"{meaning.find_all_previous('dt', limit=1)[0].text}: ")
    for maths in article.select("span.math"):
        tex = maths.text.removeprefix(r"\(").removesuffix(r"\)")
        maths.replace_with(BeautifulSoup(math2html(f"${tex}$"), "html.parser").text)
    return {
        kind: [" ".join(element.text.split()) for element in article.select(tag)]
        for kind, tag in (("paragraphs", "p"), ("terms", "p em"))
    }
