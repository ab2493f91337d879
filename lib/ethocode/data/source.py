"""Where a data set came from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """The name that every figure carries, who collected the data, and how it was read."""

    name: str = "unnamed data"
    credit: str = ""
    simulated: bool = False
    notes: tuple[str, ...] = ()
