"""Ways to divide fights into those a model learns from and those it is tested on."""

import numpy as np

from ethocode.arrays import Array, Seed
from ethocode.data.fights import Fights, FightsLike, as_matrix
from ethocode.errors import TooLittleDataError, require_at_least

type Split = tuple[Array, Array]
PAPER_IN_SAMPLE = 500
MOST_HELD_OUT = 3000


def random_splits(
    fights: FightsLike, n_splits: int, *, n_train: int | None = None, random_state: Seed = 0
) -> list[Split]:
    """Divide the fights at random, as in the paper.

    Parameters
    ----------
    fights : Fights, or a 0/1 table with a row per fight
    n_splits : int
    n_train : int, optional
        The number of fights in sample. By default it is 500, or ten per individual if that is more,
        but at most half.
    random_state : int, Generator or None
        The seed.

    Returns
    -------
    list of (array, array)
        The row numbers in sample, and those held out: the rest, up to 3,000, since more would only
        slow the test.

    Examples
    --------
    >>> import ethocode as ec
    >>> [(in_sample, held_out)] = ec.random_splits(ec.datasets.simulate_society(), 1)
    >>> len(in_sample), len(held_out)
    (500, 578)
    """
    require_at_least(1, n_splits=n_splits)
    matrix = as_matrix(fights)
    rng = np.random.default_rng(random_state)
    n_train = in_sample_size(matrix, n_train)
    orders = [rng.permutation(len(matrix)) for _ in range(n_splits)]
    return [
        (np.sort(order[:n_train]), np.sort(order[n_train:][:MOST_HELD_OUT])) for order in orders
    ]


def day_splits(
    fights: Fights, n_splits: int, *, n_train: int | None = None, random_state: Seed = 0
) -> list[Split]:
    """As `random_splits`, but no day has fights on both sides.

    Parameters
    ----------
    fights : Fights
        With times.
    n_splits : int
    n_train : int, optional
        The number of fights in sample. See `random_splits` for the default.
    random_state : int, Generator or None
        The seed.

    Returns
    -------
    list of (array, array)
        The row numbers in sample, and those held out.

    Examples
    --------
    >>> import ethocode as ec
    >>> fights = ec.datasets.simulate_society()
    >>> [(in_sample, held_out)] = ec.day_splits(fights, 1)
    >>> set(fights.days[in_sample]) & set(fights.days[held_out])
    set()
    """
    require_at_least(1, n_splits=n_splits)
    rng = np.random.default_rng(random_state)
    return [_cut(fights, fights.shuffled_days(rng), n_train) for _ in range(n_splits)]


def forward_splits(fights: Fights, *, n_train: int | None = None) -> list[Split]:
    """One split, in which the earliest fights must predict those of all later days.

    Parameters
    ----------
    fights : Fights
        With times.
    n_train : int, optional
        The number of fights in sample. See `random_splits` for the default.

    Returns
    -------
    list of one (array, array)
        The row numbers in sample, and those held out.

    Examples
    --------
    >>> import ethocode as ec
    >>> [(in_sample, held_out)] = ec.forward_splits(ec.datasets.simulate_society())
    >>> print(in_sample.max(), in_sample.max() < held_out.min())
    499 True
    """
    return [_cut(fights, np.argsort(fights.days, kind="stable"), n_train)]


def _cut(fights: Fights, order: Array, n_train: int | None) -> Split:
    if fights.times is None:
        raise TooLittleDataError("The fights have no dates, so they can't be split by day.")
    in_sample, rest = np.split(order, [in_sample_size(fights.matrix, n_train)])
    held_out = rest[fights.days[rest] != fights.days[in_sample[-1]]][:MOST_HELD_OUT]
    if not len(held_out):
        raise TooLittleDataError("The fights fall on too few days to hold any out.")
    return np.sort(in_sample), np.sort(held_out)


def in_sample_size(matrix: Array, n_train: int | None = None) -> int:
    """`n_train` or its default, checked to leave fights on both sides."""
    n_fights = len(matrix)
    enough = max(PAPER_IN_SAMPLE, 10 * matrix.shape[1])
    n_train = min(enough, n_fights // 2) if n_train is None else n_train
    if not 0 < n_train < n_fights:
        raise TooLittleDataError(f"Can't learn from {n_train} of {n_fights} fights and test too.")
    return n_train
