"""Intervals from resampling independent units, such as days or animals, and rules for reading them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from ethocode.arrays import Array, Seed

N_RESAMPLES = 1000
INTERVAL = (0.025, 0.975)


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value, or an array of them, with a 95% interval.

    Attributes
    ----------
    value, low, high : arrays of one shape
    """

    value: Array
    low: Array
    high: Array


UNKNOWN = Estimate(np.array(np.nan), np.array(np.nan), np.array(np.nan))


def bootstrap_weights(n_units: int, n_resamples: int, random_state: Seed) -> Array:
    """[r, u]: how often unit u is in resample r. Row 0 is the data itself, with every unit once.

    >>> bootstrap_weights(3, 2, 0).sum(axis=1)
    array([3., 3., 3.])
    """
    rng = np.random.default_rng(random_state)
    draws = rng.multinomial(n_units, np.ones(n_units) / n_units, n_resamples)
    return np.vstack([np.ones(n_units), draws])


def resampled_rows(units: Array, rng: np.random.Generator) -> Array:
    """The row numbers of one resample, given each row's unit: for a statistic that isn't a sum."""
    distinct, unit = np.unique(units, return_inverse=True)
    draws = np.bincount(rng.integers(len(distinct), size=len(distinct)), minlength=len(distinct))
    return np.repeat(np.arange(len(units)), draws[unit])


def t_interval(value: float, error: float, n_units: int) -> Estimate:
    """From a standard error that was estimated from `n_units`. One unit gives no bounds."""
    if n_units < 2 or not np.isfinite(error):
        return Estimate(np.array(value), np.array(-np.inf), np.array(np.inf))
    reach = stdtrit(n_units - 1, INTERVAL[1]) * error
    return Estimate(np.array(value), np.array(value - reach), np.array(value + reach))


def mean_interval(values: ArrayLike) -> Estimate:
    """The mean of independent values, with Student's 95% interval. Missing ones are left out.

    >>> print(mean_interval([1, 2, 3]).high.round(2))
    4.48
    """
    known = pd.Series(np.ravel(values), dtype=float).dropna()
    return t_interval(known.mean(), known.sem(), len(known))


def geometric_interval(values: ArrayLike) -> Estimate:
    """As `mean_interval`, on a log scale: for ratios, and for amounts that vary by factors.

    >>> print(geometric_interval([1, 100]).value.round(2))
    10.0
    """
    logs = mean_interval(np.log(np.asarray(values, dtype=float)))
    return Estimate(np.exp(logs.value), np.exp(logs.low), np.exp(logs.high))


def resampled_interval(value: float, resampled: ArrayLike) -> Estimate:
    """A value, with the middle 95% of its bootstrap resamples."""
    return Estimate(np.array(value), *np.quantile(np.asarray(resampled), INTERVAL))


def as_share(estimate: Estimate) -> Estimate:
    """With its bounds brought within 0 and 1."""
    return Estimate(estimate.value, *np.clip([estimate.low, estimate.high], 0, 1))


def jackknife_error(without_each: ArrayLike) -> float:
    """The standard error of a statistic, from its values with each unit left out in turn."""
    values = np.asarray(without_each)
    return float(np.sqrt(len(values) - 1) * values.std())


def above(estimate: Estimate, threshold: float = 0) -> bool | None:
    """True if the whole interval is above `threshold`, False if it is all below, and otherwise None.

    >>> [above(Estimate(2, 1, 3), threshold) for threshold in (0, 2, 4)]
    [True, None, False]
    """
    if estimate.low > threshold:
        return True
    return False if estimate.high < threshold else None


def below(estimate: Estimate, threshold: float = 0) -> bool | None:
    """The opposite of `above`, and None where that is."""
    outcome = above(estimate, threshold)
    return None if outcome is None else not outcome


def judged(
    side: Callable[[Estimate, float], bool | None],
    found: Estimate,
    control: Estimate,
    threshold: float = 0,
) -> dict[str, Any]:
    """Whether a claim, that a value is `above` or `below` a threshold, holds; and whether its control does.

    A control doesn't escape by being noisy. It also counts if it gets half as far past the threshold.
    The answers come with both estimates, as the arguments of `Page.claim`.

    >>> judged(above, Estimate(4, 3, 5), Estimate(3, -1, 7))["control_holds"]
    True
    """
    holds = side(found, threshold)
    halfway = holds and (control.value - threshold) / (found.value - threshold) >= 0.5
    control_holds = bool(side(control, threshold) or halfway)
    return {
        "holds": holds,
        "control_holds": control_holds,
        "value": found,
        "control_value": control,
    }


def about_equal(estimate: Estimate, other: Estimate) -> bool:
    """Whether the other's value is within a tenth of the first's."""
    return bool(np.isclose(other.value, estimate.value, rtol=0.1))


def all_of(outcomes: Iterable[bool | None]) -> bool | None:
    """False if any is false, True if all are true, and otherwise None."""
    seen = set(outcomes)
    if False in seen:
        return False
    return True if seen == {True} else None


def unanimous(outcomes: Iterable[bool | None]) -> bool | None:
    """The outcome that all share; None if they differ."""
    seen = set(outcomes)
    return seen.pop() if len(seen) == 1 else None


def clear_winner(estimates: Mapping[str, Estimate], *, lowest: bool = False) -> str | None:
    """The one whose interval is above all the others' (or below, if `lowest`); otherwise None.

    >>> clear_winner({"a": Estimate(2, 1, 3), "b": Estimate(3, 2, 4)}) is None
    True
    """
    for name, own in estimates.items():
        others = [each for label, each in estimates.items() if label != name]
        if others and all(own.high < o.low if lowest else own.low > o.high for o in others):
            return name
    return None
