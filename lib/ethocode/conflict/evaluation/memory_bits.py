"""What a model costs to remember, and how to remember less of it.

    bits = number of stored values x the entropy of those values + a scale + naming any subset.

Zeros count among the values, so a sparse model pays for saying where its non-zero values are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ethocode.arrays import Array, largest_elements
from ethocode.conflict.models.base import Guesser
from ethocode.errors import require_at_least
from ethocode.information import entropy

SCALE_BITS = 16
FULL_PRECISION = 8
EVERYTHING = np.inf  # as a number of elements kept


def quantise(values: Array, precision: int) -> Array:
    """Round to at most 2^precision evenly spaced levels, one of which is zero.

    >>> quantise(np.array([0.1, 0.4, 0.7, 0.9]), 2).round(2)
    array([0. , 0.3, 0.6, 0.9])
    """
    require_at_least(1, precision=precision)
    low = values.min(initial=0)
    n_steps = 2**precision - 1
    step = (values.max(initial=0) - low) / n_steps
    if step == 0:
        return values.copy()
    lowest = np.round(low / step)
    return step * np.clip(np.round(values / step), lowest, lowest + n_steps)


def degrade[Model: Guesser](
    model: Model, precision: int = FULL_PRECISION, n_elements: float = EVERYTHING, *, sign: int = 0
) -> Model:
    """Make a fitted model forget: keep only its largest values, and round them.

    Parameters
    ----------
    model : Guesser
    precision : int
        Values are rounded to at most 2^precision even levels, one of which is zero.
    n_elements : int
        How many values are kept. By default, all are.
    sign : {0, 1, -1}
        Unless it is 0, values of the other sign are forgotten first. A spin glass's attractions
        are its negative values.

    Returns
    -------
    Guesser
        A copy. The model itself is unchanged.

    Examples
    --------
    >>> import ethocode as ec
    >>> model = ec.CovarianceModel().fit(ec.datasets.simulate_society(12, 200))
    >>> print((ec.degrade(model, precision=2, n_elements=5).stored_values() != 0).sum())
    5
    """
    values = model.stored_values()
    values = np.where(sign * values < 0, 0, values)
    kept = largest_elements(values, int(min(n_elements, values.size)))
    return model.with_stored_values(quantise(kept, precision))


def memory_bits(model: Guesser) -> float:
    """The bits needed to store a model. It is only meaningful once values are quantised.

    Parameters
    ----------
    model : Guesser
        As `degrade` returns it.

    Returns
    -------
    float
        The number of stored values times their entropy, plus 16 for the scale, plus the model's
        ``naming_bits``.

    Examples
    --------
    >>> import ethocode as ec
    >>> model = ec.FrequencyModel().fit([[1, 1, 0, 0]])
    >>> ec.memory_bits(ec.degrade(model))
    20.0
    """
    values = model.stored_values()
    counts = np.unique(values, return_counts=True)[1]
    return (values.size * entropy(counts) if values.size else 0) + SCALE_BITS + model.naming_bits()


@dataclass(frozen=True)
class Degradations:
    """A measure for `evaluate`: bits and accuracy for each (precision, n_elements).

    Where some values are zeroed, it also tries keeping only those that draw animals together.
    """

    settings: Sequence[tuple[int, float]]

    def __call__(self, model: Any, in_sample: Array, held_out: Array) -> list[dict[str, Any]]:
        rows = []
        scores = {}
        for (precision, n_elements), sign in product(self.settings, (0, *model._attracting_signs)):
            if sign and n_elements == EVERYTHING:
                continue
            degraded = degrade(model, precision, n_elements, sign=sign)
            stored = degraded.stored_values().tobytes()  # many settings give the same model
            if stored not in scores:
                scores[stored] = {
                    "bits": memory_bits(degraded),
                    "accuracy": degraded.score(held_out),
                }
            setting = {"precision": precision, "n_elements": n_elements, "sign": sign}
            rows.append(setting | scores[stored])
        return rows


def pareto_front(trials: pd.DataFrame) -> pd.DataFrame:
    """The rows with more ``accuracy`` than every row of fewer ``bits``, cheapest first."""
    ordered = trials.sort_values(["bits", "accuracy"], ascending=[True, False])
    best_so_far = ordered["accuracy"].cummax().shift(fill_value=-np.inf)
    return ordered[ordered["accuracy"] > best_so_far]


def bits_to_reach(trials: pd.DataFrame, accuracy: float) -> float:
    """The bits at which the trials' front reaches an `accuracy`; NaN if it never does.

    Between two trials we interpolate, so that a coarse grid favours nobody.
    """
    front = pareto_front(trials)
    logs = np.interp(accuracy, front["accuracy"], np.log(front["bits"]), right=np.nan)
    return float(np.exp(logs))


def saturation(front: pd.DataFrame) -> pd.Series:
    """The cheapest row of a front that is within one s.d. of its best accuracy."""
    best = front.iloc[-1]
    return front[front["accuracy"] >= best["accuracy"] - best["accuracy_sd"]].iloc[0]
