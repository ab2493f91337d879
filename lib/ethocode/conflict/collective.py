"""Statistics of whole collections of fights, which no model was fitted to directly.

As in the paper, they count only fights of two or more.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ethocode.arrays import Array, Seed
from ethocode.conflict.covariance import co_occurrence
from ethocode.conflict.metropolis import Chains
from ethocode.conflict.model import FightModel
from ethocode.data.fights import FightsLike, as_matrix
from ethocode.errors import RunawayError, TooLittleDataError
from ethocode.information import kl_divergence
from ethocode.parallel import draw_seeds, run_tasks

UNSEEN_COUNT = 0.5  # given to a size that is in the data but that a model never produced
N_RESAMPLES = 1000


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value, or an array of them, with a bootstrapped 95% interval."""

    value: Array
    low: Array
    high: Array


def generate(
    models: Mapping[str, FightModel], n: int, *, random_state: Seed = 0, n_jobs: int = -1
) -> dict[str, Chains | None]:
    """`run_chains` for each fitted model; None for one whose chains nearly all ran away."""
    seeds = draw_seeds(random_state, len(models))
    tasks = [(model, n, seed) for model, seed in zip(models.values(), seeds, strict=True)]
    return dict(zip(models, run_tasks(_chains, tasks, "Generating fights", n_jobs), strict=True))


def _chains(model: FightModel, n: int, seed: int) -> Chains | None:
    try:
        return model.run_chains(n, seed)
    except RunawayError:
        return None


def size_distribution(fights: FightsLike, random_state: Seed = 0) -> Estimate:
    """The share of fights of each size; element 0 is size 2."""
    counts = _size_counts(fights)
    shares = _resampled(counts, np.random.default_rng(random_state)) / counts.sum()
    return Estimate(counts / counts.sum(), *np.quantile(shares, [0.025, 0.975], axis=0))


def size_divergence(data: FightsLike, generated: FightsLike, random_state: Seed = 0) -> Estimate:
    """D_KL(data || model) between size distributions, in bits. Both sets are resampled."""

    def divergence(seen: Array, made: Array) -> float:
        return kl_divergence(seen, np.where((made == 0) & (seen > 0), UNSEEN_COUNT, made))

    rng, counts = np.random.default_rng(random_state), (_size_counts(data), _size_counts(generated))
    resampled = list(map(divergence, *(_resampled(each, rng) for each in counts)))
    return Estimate(np.array(divergence(*counts)), *np.quantile(resampled, [0.025, 0.975]))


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
    observed, rows = collective_statistics(data), []
    for label, fights in generated.items():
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


def _resampled(counts: Array, rng: np.random.Generator) -> Array:
    return rng.multinomial(counts.sum(), counts / counts.sum(), N_RESAMPLES)
