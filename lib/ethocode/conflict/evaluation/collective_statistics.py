"""Statistics of whole collections of fights, which no model was fitted to directly.

As in the paper, they count only fights of two or more.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ethocode.arrays import Array, Seed
from ethocode.conflict.covariance import co_occurrence
from ethocode.data.fights import Fights, FightsLike, as_matrix, names_of, require_same_names
from ethocode.errors import TooLittleDataError
from ethocode.information import kl_divergence
from ethocode.uncertainty import (
    INTERVAL,
    N_RESAMPLES,
    Estimate,
    bootstrap_weights,
    resampled_interval,
)

UNSEEN_COUNT = 0.5  # given to a size that is in the data but that a model never produced


def size_distribution(fights: FightsLike, random_state: Seed = 0) -> Estimate:
    """The share of fights of each size; element 0 is size 2. `Fights` are resampled by whole days."""
    counts = _size_counts(fights)
    resampled = _resampled_counts(fights, np.random.default_rng(random_state))
    shares = resampled / resampled.sum(axis=1, keepdims=True)
    return Estimate(counts / counts.sum(), *np.quantile(shares, INTERVAL, axis=0))


def size_divergence(data: FightsLike, generated: FightsLike, random_state: Seed = 0) -> Estimate:
    """D_KL(data || model) between the sizes of fights of two or more, in bits.

    Parameters
    ----------
    data, generated : Fights, or 0/1 tables
        `Fights` are resampled by whole days, and a plain table, such as a model generates, by rows.
    random_state : int, Generator or None
        The seed.

    Returns
    -------
    Estimate
        A size that only `generated` lacks is credited with half a fight.

    Examples
    --------
    >>> import ethocode as ec
    >>> print(ec.size_divergence([[1, 1, 0]], [[1, 1, 0], [1, 1, 1]]).value)
    1.0
    """
    value, *resampled = _divergences(data, generated, random_state)
    return resampled_interval(value, resampled)


def divergence_lead(
    data: FightsLike, generated: FightsLike, rival: FightsLike, random_state: int = 0
) -> Estimate:
    """By how many bits `generated` has the smaller `size_divergence`, on the same resampled days."""
    leads = _divergences(data, rival, random_state) - _divergences(data, generated, random_state)
    return resampled_interval(leads[0], leads[1:])


def _divergences(data: FightsLike, generated: FightsLike, random_state: Seed) -> Array:
    """The divergence, and then that of each resample."""

    def divergence(seen: Array, made: Array) -> float:
        return kl_divergence(seen, np.where((made == 0) & (seen > 0), UNSEEN_COUNT, made))

    rng = np.random.default_rng(random_state)
    seen = _resampled_counts(data, rng)
    made = _resampled_counts(generated, rng)
    resampled = map(divergence, seen, made, strict=True)
    return np.array([divergence(_size_counts(data), _size_counts(generated)), *resampled])


def collective_statistics(fights: FightsLike) -> dict[str, Array]:
    """Each individual's and each pair's frequency, and the mean size of each one's fights.

    The mean size is NaN for an individual who is in no fight.
    """
    matrix = _two_or_more(fights)
    together = co_occurrence(matrix)
    own = together.diagonal()
    return {
        "individual frequency": own / len(matrix),
        "pair frequency": together[np.triu_indices(len(own), 1)] / len(matrix),
        "mean size given individual": together.sum(axis=1) / np.where(own > 0, own, np.nan),
    }


def compare_statistics(data: FightsLike, generated: Mapping[str, FightsLike]) -> pd.DataFrame:
    """For each set of fights and each statistic: the RMS error from `data`, and the correlation."""
    observed = collective_statistics(data)
    rows = []
    for label, fights in generated.items():
        require_same_names(names_of(data), fights)
        for name, values in collective_statistics(fights).items():
            both = pd.DataFrame({"data": observed[name], "model": values}).dropna()
            error = np.sqrt(np.mean((both["data"] - both["model"]) ** 2))
            rows.append((name, label, error, both.corr().iloc[0, 1]))
    return pd.DataFrame(rows, columns=["statistic", "model", "RMS error", "correlation"])


def _two_or_more(fights: FightsLike) -> Array:
    matrix = as_matrix(fights)
    matrix = matrix[matrix.sum(axis=1) >= 2]
    if not len(matrix):
        raise TooLittleDataError("No fight has two or more participants.")
    return matrix


def _size_counts(fights: FightsLike) -> Array:
    matrix = _two_or_more(fights)
    return np.bincount(matrix.sum(axis=1, dtype=int), minlength=matrix.shape[1] + 1)[2:]


def _resampled_counts(fights: FightsLike, rng: np.random.Generator) -> Array:
    """`_size_counts` for each bootstrap sample."""
    if not isinstance(fights, Fights):
        counts = _size_counts(fights)
        return rng.multinomial(counts.sum(), counts / counts.sum(), N_RESAMPLES)
    counted = fights.sizes >= 2
    by_block = pd.crosstab(fights.blocks.numbers[counted], fights.sizes[counted])
    draws = bootstrap_weights(len(by_block), N_RESAMPLES, rng)[1:]
    counts = np.zeros((N_RESAMPLES, len(fights.names) - 1))
    counts[:, by_block.columns - 2] = draws @ by_block.to_numpy(float)
    return counts
