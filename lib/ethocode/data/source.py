"""Where a data set came from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """The name that every figure carries, who collected the data, and how it was read.

    For a user's data, `files` are those that were read, and `roles` has each column's role.
    """

    name: str = "unnamed data"
    credit: str = ""
    simulated: bool = False
    notes: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    roles: tuple[tuple[str, str], ...] = ()

    def describe(self, size: str) -> str:
        """How a data set of this `size` shows itself: one line, and then its notes."""
        return "\n  ".join([f"<{size}: {self.name}>", *self.notes])
