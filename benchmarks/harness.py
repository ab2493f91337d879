"""Timing, and the rows of the results table."""

import time
from dataclasses import dataclass

from threadpoolctl import threadpool_info


def timed(function, *arguments, repeats=1, **options):
    """The function's result, and its shortest time in seconds."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = function(*arguments, **options)
        seconds.append(time.perf_counter() - began)
    return result, min(seconds)


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size or unit == "µs":
            return f"{seconds / size:.3g} {unit}"


@dataclass
class Row:
    """One piece of work, done by us and by a peer in the same run."""

    work: str
    peer: str
    our_seconds: float
    peer_seconds: float
    floor: float
    quality: str
    good_enough: bool

    HEADER = "| Work | Peer | Ours | Theirs | Ratio | Floor | Quality | Met |\n" + "|---" * 8 + "|"

    @property
    def met(self):
        return self.good_enough and self.peer_seconds / self.our_seconds >= self.floor

    def __str__(self):
        times = [duration(self.our_seconds), duration(self.peer_seconds)]
        ratios = [f"**{self.peer_seconds / self.our_seconds:,.0f}×**", f"{self.floor}×"]
        cells = [self.work, self.peer, *times, *ratios, self.quality, "yes" if self.met else "NO"]
        return "| " + " | ".join(cells) + " |"


def blas_kernels() -> str:
    """Which were loaded. An older processor's can halve the speed of a peer that leans on them."""
    names = {
        pool.get("architecture", pool["internal_api"])
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    return f"BLAS kernels: {', '.join(sorted(names))}"
