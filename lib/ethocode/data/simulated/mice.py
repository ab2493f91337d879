"""A simulated study: mice of two genotypes, each filmed twice, with a hidden mood."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ethocode.arrays import Array, Seed
from ethocode.compiled import compiled
from ethocode.data.limits import require_within_limit
from ethocode.data.sequences import Sequences
from ethocode.data.source import Source
from ethocode.errors import InputError, require_at_least

BEHAVIOURS = ("walk", "run", "rear", "sniff", "rest", "groom", "dig", "eat")
ACTIVE = np.array([1, 1, 1, 1, -1, -1, -1, -1])  # one mood favours the first four, one the rest
GENOTYPES = ("wild type", "mutant", "rescue")
FPS = 30
MEAN_BOUT = 0.7  # seconds
BOUT_SPREAD = 0.6  # the s.d. of a bout's log length


def simulate_mice(
    n_mice: int = 8,
    minutes: float = 20,
    *,
    timescales: Sequence[float] = (60, 20),
    n_sessions: int = 2,
    strength: float = 1.0,
    individuality: float = 0.2,
    random_state: Seed = 0,
) -> Sequences:
    """Frames of behaviour, from genotypes that differ only in how long their moods last.

    Parameters
    ----------
    n_mice : int
        Of each genotype.
    minutes : float
        The length of each recording, at 30 frames a second.
    timescales : list of float
        For each of up to three genotypes, its mood's correlation time in seconds.
    n_sessions : int
        How often each mouse is recorded.
    strength : float
        How strongly the mood favours its behaviours. At 0 there is no memory.
    individuality : float
        The s.d. of each mouse's own tastes, and of its log bout lengths.
    random_state : int, Generator or None
        The seed.

    Returns
    -------
    Sequences
        With each recording's ``genotype`` in its ``factors``.

    Examples
    --------
    >>> import ethocode as ec
    >>> mice = ec.datasets.simulate_mice(minutes=1)
    >>> len(mice), len(set(mice.animals))
    (32, 16)
    """
    require_at_least(1, n_mice=n_mice, n_sessions=n_sessions)
    require_at_least(0.1, minutes=minutes, timescales=min(timescales, default=0))
    require_at_least(0, strength=strength, individuality=individuality)
    if len(timescales) > len(GENOTYPES):
        raise InputError(f"There are {len(GENOTYPES)} genotypes at most, with a timescale each.")
    n_frames = round(minutes * 60 * FPS)
    require_within_limit("frames", n_frames * n_mice * n_sessions * len(timescales))
    rng = np.random.default_rng(random_state)
    n = len(BEHAVIOURS)
    shared = rng.normal(0, 0.5, (n, n)) - np.diag(np.full(n, np.inf))
    usual_length = np.log(MEAN_BOUT * FPS) - BOUT_SPREAD**2 / 2 + rng.normal(0, 0.3, n)
    arrays = []
    rows: list[tuple[str, str]] = []
    for genotype, timescale in zip(GENOTYPES, timescales, strict=False):
        for _ in range(n_mice):
            taste, pace = rng.normal(0, individuality, (2, n))
            pull = shared + taste + strength * np.multiply.outer([-1, 1], ACTIVE)[:, None]
            cumulative = np.cumsum(np.exp(pull), axis=2)
            for _ in range(n_sessions):
                flips = rng.random(n_frames) < (1 - np.exp(-1 / (timescale * FPS))) / 2
                moods = (np.cumsum(flips) + rng.integers(2)) % 2
                arrays.append(_live(cumulative, usual_length + pace, moods, rng))
                rows.append((f"m{len(rows) // n_sessions + 1:02}", genotype))
    animals, genotypes = zip(*rows, strict=True)
    return Sequences(
        tuple(arrays),
        BEHAVIOURS,
        animals,
        source=Source("simulated mice", simulated=True),
        step_seconds=1 / FPS,
        factors=pd.DataFrame({"genotype": genotypes}),
    )


@compiled
def _live(cumulative: Array, log_lengths: Array, moods: Array, rng: np.random.Generator) -> Array:
    """Each bout is chosen by the last one, and by the mood in which it begins."""
    frames = np.empty(len(moods), np.int32)
    state = int(rng.random() * len(log_lengths))
    now = 0
    while now < len(frames):
        weights = cumulative[moods[now], state]
        state = int(np.searchsorted(weights, rng.random() * weights[-1], side="right"))
        length = int(np.ceil(np.exp(log_lengths[state] + BOUT_SPREAD * rng.standard_normal())))
        frames[now : now + length] = state
        now += length
    return frames
