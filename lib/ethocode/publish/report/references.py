"""The works that a report's Methods cite, from the book's own bibliography."""

from collections.abc import Iterable

from pybtex.database import parse_file
from pybtex.style.formatting.plain import Style

from ethocode.publish.sources import book_root


def references(keys: Iterable[str]) -> list[str]:
    """As plain text, in alphabetical order."""
    bibliography = parse_file(book_root() / "book" / "references.bib")
    entries = Style(abbreviate_names=True).format_bibliography(bibliography, sorted(set(keys)))
    return [entry.text.render_as("text") for entry in entries]
