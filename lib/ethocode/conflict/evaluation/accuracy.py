"""The leave-one-out test, repeated over splits of the data and starts of the fit."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from ethocode.arrays import Array, Seed
from ethocode.conflict.evaluation.splits import Split
from ethocode.data.fights import FightsLike, as_matrix
from ethocode.errors import require_at_least
from ethocode.parallel.seeds import draw_seeds
from ethocode.parallel.tasks import run_tasks

# From a fitted model, its in-sample fights and the held-out ones, to rows of results.
type Measure = Callable[[Any, Array, Array], list[dict[str, Any]]]
type Models = Mapping[Any, BaseEstimator | Sequence[BaseEstimator]]

SIZE_LABELS = ("1", "2", "3", "4", "5–6", "7–9", "10+")
SWEPT = ("sparseness", "penalty", "n_kept")


def accuracy(model: Any, in_sample: Array, held_out: Array) -> list[dict[str, Any]]:
    """The default measure: the share of held-out participants guessed right."""
    return [{"accuracy": model.score(held_out)}]


def accuracy_by_size(model: Any, in_sample: Array, held_out: Array) -> list[dict[str, Any]]:
    """A measure: the accuracy within fights of 1, 2, 3, 4, 5 to 6, 7 to 9, and 10 or more."""
    sizes = held_out.sum(axis=1)
    correct = model.correct_guesses(held_out)
    bins = pd.cut(sizes, [0, 1, 2, 3, 4, 6, 9, np.inf], labels=SIZE_LABELS)
    sums = pd.DataFrame({"correct": correct, "guesses": sizes}).groupby(bins, observed=True).sum()
    return [{"size": size, "accuracy": row.correct / row.guesses} for size, row in sums.iterrows()]


def evaluate(
    models: Models,
    fights: FightsLike,
    splits: Sequence[Split],
    *,
    n_starts: int = 1,
    measure: Measure = accuracy,
    random_state: Seed = 0,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Fit and test every model on the same splits, in parallel.

    Parameters
    ----------
    models : dict
        From a label to an estimator, or to a list of them that differ in their parameters.
    fights : Fights, or a 0/1 table with a row per fight
    splits : list of (rows in sample, rows held out)
        As `random_splits` gives them.
    n_starts : int
        How often a model with a ``random_state`` is fitted to each split.
    measure : function
        From a fitted model, its in-sample fights and the held-out ones, to a list of rows, each a
        dict. The default gives one row, with the ``accuracy``.
    random_state : int, Generator or None
        Seeds the models whose own ``random_state`` is None. One that has a seed keeps it for its
        first start, and draws its other starts from it.
    n_jobs : int
        The number of workers; -1 is all. It never changes the result.

    Returns
    -------
    DataFrame
        Columns ``model``, ``split`` and ``start``; any of ``sparseness``, ``penalty`` and
        ``n_kept``; and the measures.

    Examples
    --------
    >>> import ethocode as ec
    >>> fights = [[1, 1, 0, 0], [0, 0, 1, 1]] * 20
    >>> results = ec.evaluate({"pairs": ec.SpinGlassModel()}, fights, ec.random_splits(fights, 2))
    >>> results["accuracy"].tolist()
    [1.0, 1.0]
    """
    require_at_least(1, n_starts=n_starts)
    matrix = as_matrix(fights)
    tasks = []
    tags = []
    seeds = [draw_seeds(seed, n_starts) for seed in draw_seeds(random_state, len(splits))]
    for label, variants in models.items():
        for model in variants if isinstance(variants, Sequence) else [variants]:
            parameters = model.get_params()
            seeded = [name for name in parameters if name.endswith("random_state")]
            shown = {name: parameters[name] for name in SWEPT if name in parameters}
            for split, rows in enumerate(splits):
                for start, seed in enumerate(seeds[split][: n_starts if seeded else 1]):
                    own = {name: _seed_of_start(parameters[name], start, seed) for name in seeded}
                    fresh = clone(model).set_params(**own)
                    tasks.append((fresh, matrix, rows, measure))
                    tags.append({"model": label, "split": split, "start": start, **shown})
    results = run_tasks(_fit_and_measure, tasks, "Fitting and testing", n_jobs)
    return pd.DataFrame(
        [tag | row for tag, rows in zip(tags, results, strict=True) for row in rows]
    )


def _seed_of_start(own: Seed, start: int, otherwise: int) -> Seed:
    if own is None:
        return otherwise
    own = copy.deepcopy(own)  # a generator must not be shared between workers
    return own if start == 0 else draw_seeds(own, start)[-1]


def _fit_and_measure(
    model: Any, matrix: Array, split: Split, measure: Measure
) -> list[dict[str, Any]]:
    in_sample = matrix[split[0]]
    held_out = matrix[split[1]]
    return measure(model.fit(in_sample), in_sample, held_out)


def summarise(results: pd.DataFrame, by: str | list[str], value: str = "accuracy") -> pd.DataFrame:
    """The mean and spread of one column over splits and starts.

    Parameters
    ----------
    results : DataFrame
        From `evaluate` or `sweep_sparseness`.
    by : column or columns
        Rows that agree in these are summarised together.
    value : column

    Returns
    -------
    DataFrame
        The ``mean`` and ``sd`` for each value of `by`. The sd of a single fit is 0.

    Examples
    --------
    >>> import ethocode as ec
    >>> fights = [[1, 1, 0, 0], [0, 0, 1, 1]] * 20
    >>> results = ec.evaluate({"pairs": ec.SpinGlassModel()}, fights, ec.random_splits(fights, 2))
    >>> ec.summarise(results, "model").loc["pairs"].tolist()
    [1.0, 0.0]
    """
    groups = results.groupby(by, sort=False)[value]
    return pd.DataFrame({"mean": groups.mean(), "sd": groups.std().fillna(0)})
