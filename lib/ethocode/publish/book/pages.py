"""A page's text, with an edition's results put in. Pages are Jinja templates."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import jinja2

ABSENT = "\ue000"
ABSENT_FIGURE = "\ue001"
NOTHING_LEFT = "*This section needs results that this edition doesn't have.*"


class _Absent(jinja2.ChainableUndefined):
    def __str__(self) -> str:
        return ABSENT


class Figures(dict[str, str]):
    """A notebook's figures or tables by name, for an edition in which some may be missing."""

    def __missing__(self, name: str) -> str:
        return ABSENT_FIGURE


def filled_in(source: str, results: Mapping[str, Any], strict: bool = True) -> str:
    """If `strict`, a name that doesn't exist is an error. Otherwise, what quotes it is left out.

    >>> print(filled_in("One.\\n\\nIt is {{ a.b }}.\\n\\nThree.", {"a": {}}, strict=False))
    One.
    <BLANKLINE>
    Three.
    <BLANKLINE>
    """
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined if strict else _Absent,
        comment_start_string="{%#",  # "{#" is common in LaTeX and MyST
        keep_trailing_newline=True,
    )
    text = environment.from_string(source).render(results)
    text = re.sub(rf"(?m)^\|.*{ABSENT}.*\n?", "", text)
    text = re.sub(r"(?m)^\|.*\n\|[-|]+\|\n(?!\|)", f"{ABSENT_FIGURE}\n", text)  # no row is left
    blocks = list(filter(None, (block.strip("\n") for block in text.split("\n\n"))))
    kept: list[str] = []
    for before, block in pairwise(["", *blocks]):
        # The paragraph after a figure says how to read it.
        explains = ABSENT_FIGURE in before and not block.startswith(("#", "$$", "```", "*Notebook"))
        if not (explains or ABSENT in block or ABSENT_FIGURE in block):
            kept.append(block)
    text = "\n\n".join(kept) + "\n"
    return re.sub(r"(?m)^(## .*\n\n)(?=## |\*Notebook)", rf"\1{NOTHING_LEFT}\n\n", text)
