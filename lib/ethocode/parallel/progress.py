"""A progress bar for long work."""

from collections.abc import Iterable

from tqdm import tqdm


def progress[Result](steps: Iterable[Result], description: str, total: int) -> Iterable[Result]:
    """Show a progress bar over `steps`, once they have taken more than a moment."""
    return tqdm(steps, description, total, leave=False, position=0, delay=3, mininterval=2)
