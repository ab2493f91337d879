"""Paired comparisons of accuracy, with uncertainty from resampling whole days.

Fights on one day share their cast, so the day, and not the fight, is the independent unit.
Without dates, another of `Fights.blocks` stands in for it.
"""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from ethocode.arrays import Array, Seed
from ethocode.conflict.evaluation.accuracy import Models, evaluate
from ethocode.conflict.evaluation.splits import Split
from ethocode.data.fights import Fights
from ethocode.uncertainty import INTERVAL, N_RESAMPLES, Estimate, bootstrap_weights

# One row per day, with the columns ("correct", label) and ("guesses", label).
type Tally = pd.DataFrame


def daily_tally(
    models: Models,
    fights: Fights,
    splits: Sequence[Split],
    *,
    random_state: Seed = 0,
    n_jobs: int = -1,
) -> Tally:
    """Each model's correct guesses, and guesses, on each day, summed over the splits.

    Parameters
    ----------
    models : dict
        From a label to an estimator.
    fights : Fights
    splits : list of (rows in sample, rows held out)
        As `random_splits` gives them.
    random_state : int, Generator or None
        The seed.
    n_jobs : int
        The number of workers; -1 is all. It never changes the result.

    Returns
    -------
    DataFrame
        For `bootstrap`: a row for each day, and the columns ("correct", label) and ("guesses",
        label).

    Examples
    --------
    >>> import ethocode as ec
    >>> fights = ec.datasets.simulate_society(12, 200)
    >>> tally = ec.daily_tally({"pairs": ec.SpinGlassModel()}, fights, ec.day_splits(fights, 2))
    >>> list(tally)
    [('correct', 'pairs'), ('guesses', 'pairs')]
    """
    results = evaluate(
        models, fights, splits, measure=accuracy_and_marks, random_state=random_state, n_jobs=n_jobs
    )
    return tally_results(results, fights, splits)


def tally_results(results: pd.DataFrame, fights: Fights, splits: Sequence[Split]) -> Tally:
    """From a table of `evaluate` with a column of ``marks``. A split's starts are averaged."""
    marks = {}
    for label, rows in results.groupby("model", sort=False):
        by_split = (np.mean(each.tolist(), axis=0) for _, each in rows.groupby("split")["marks"])
        marks[label] = np.concatenate(list(by_split))
    tested = np.concatenate([held_out for _, held_out in splits])
    return tally_marks(pd.DataFrame(marks, tested), fights)


def tally_marks(marks: pd.DataFrame, fights: Fights) -> Tally:
    """Sum by day a table of correct guesses that is indexed by the fights' row numbers."""
    guesses = pd.DataFrame(dict.fromkeys(marks, fights.sizes[marks.index]), marks.index)
    both = pd.concat({"correct": marks, "guesses": guesses}, axis=1)
    return both.groupby(fights.blocks.numbers[marks.index]).sum()


def bootstrap(
    tally: Tally, statistic: Callable[[pd.DataFrame], pd.Series], random_state: Seed = 0
) -> Estimate:
    """A function of the models' accuracies, with a 95% interval from resampling days.

    Parameters
    ----------
    tally : DataFrame
        From `daily_tally`.
    statistic : function
        It is given a table with a column of accuracies for each model, and returns one column.
    random_state : int, Generator or None
        The seed.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> import ethocode as ec
    >>> fights = ec.datasets.simulate_society()
    >>> models = {"pairs": ec.CovarianceModel(), "rates": ec.FrequencyModel()}
    >>> tally = ec.daily_tally(models, fights, ec.day_splits(fights, 2))
    >>> lead = ec.bootstrap(tally, lambda accuracy: accuracy["pairs"] - accuracy["rates"])
    >>> print(lead.low > 0)
    True
    """
    weights = bootstrap_weights(len(tally), N_RESAMPLES, random_state)
    sums = pd.DataFrame(weights @ tally.fillna(0).to_numpy(), columns=tally.columns)
    values = statistic(sums["correct"] / sums["guesses"]).replace([np.inf, -np.inf], np.nan)
    return Estimate(np.array(values[0]), *values[1:].quantile(INTERVAL))


def accuracies(tally: Tally, random_state: Seed = 0) -> dict[Any, Estimate]:
    """Each model's accuracy, with its 95% interval."""
    return {label: bootstrap(tally, itemgetter(label), random_state) for label in tally["correct"]}


def accuracy_and_marks(model: Any, in_sample: Array, held_out: Array) -> list[dict[str, Any]]:
    """A measure: the ``accuracy``, and the ``marks`` of each held-out fight that it comes from."""
    marks = getattr(model, "best_estimator_", model).correct_guesses(held_out)
    return [{"accuracy": marks.sum() / held_out.sum(), "marks": marks}]
