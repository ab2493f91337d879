"""A progress bar for long work."""

import threading
from collections.abc import Iterable

from tqdm import tqdm


class _Bar(tqdm):
    """For threads only. The usual lock is also between processes: see `workers._threads`."""


_Bar.set_lock(threading.RLock())


def progress[Result](steps: Iterable[Result], description: str, total: int) -> Iterable[Result]:
    """Show a progress bar over `steps`, once they have taken more than a moment."""
    return _Bar(steps, description, total, leave=False, position=0, delay=3, mininterval=2)
