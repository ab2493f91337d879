"""Guessing by recall: every remembered fight votes for its own participants.

    vote for i = sum_f similarity(present, f)^2 x_fi / (i's number of fights)^(1/4)

Similarity is Jaccard's: those in both, over those in either. The two exponents were chosen on the
hyenas of `DEVELOPED_ON`, and on no others.
"""

from typing import Self

import numpy as np

from ethocode.arrays import Array, Seed
from ethocode.conflict.models.base import Guesser
from ethocode.data.fights import FightsLike
from ethocode.errors import require_at_least

SHARPNESS = 2
FAMILIARITY = 0.25  # busy individuals get votes merely for being busy, and this discounts them
DEVELOPED_ON = (("talek", 1989), ("talek", 1997), ("talek", 2013), ("happy.zebra", 2015))
BLOCK_CELLS = 2**22
MOST_AT_ONCE = 128  # guesses, which are then near in time and recall much the same fights


class ExemplarModel(Guesser):
    """Remembers the fights themselves, and guesses from those most like the present one.

    Parameters
    ----------
    span : float
        A fight's vote fades by a factor of e for every `span` fights since. Rows must then be in
        time order. By default nothing fades.

    Examples
    --------
    >>> import ethocode as ec
    >>> ec.ExemplarModel(span=1).fit([[1, 1, 0], [1, 0, 1]]).guess([[1, 0, 0]])
    array([[0., 0., 1.]])
    """

    _dtype = np.uint8
    _attracting_signs = ()
    fights_: Array

    def __init__(self, span: float = np.inf) -> None:
        self.span = span

    def partial_fit(self, X: FightsLike, y: None = None) -> Self:
        """Remember some more fights."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X)
        self.fights_ = np.vstack([self.fights_, self._checked(X)])
        return self

    def stored_values(self) -> Array:
        """The fights."""
        return self.fights_

    def set_stored_values(self, values: Array) -> None:
        self.fights_ = (values > 0).astype(np.uint8)

    def learn(self, fights: Array) -> None:
        require_at_least(1, span=self.span)
        self.fights_ = fights.copy()

    def joining_cost(self, others: Array) -> Array:
        return self._costs_knowing(others, np.full(len(others), len(self.fights_)))

    def _costs_knowing(self, others: Array, n_known: Array) -> Array:
        """`joining_cost`, if each row were asked when only the first `n_known` fights had been seen."""
        reach = int(min(100 * self.span, len(self.fights_)))
        too_old = max(n_known.min(initial=len(self.fights_)) - reach, 0)
        fights = self.fights_[too_old:].astype(float)
        fading = np.exp(-np.arange(reach) / self.span)
        n_at_once = np.clip(BLOCK_CELLS // reach, 1, MOST_AT_ONCE)
        costs = np.empty(others.shape)
        for first in range(0, len(others), n_at_once):
            rows = slice(first, first + n_at_once)
            moments, moment_of = np.unique(n_known[rows] - too_old, return_inverse=True)
            recalled = np.arange(max(moments[0] - reach, 0), moments[-1])
            past = fights[recalled[0] : moments[-1]]
            ages = moments[:, None] - 1 - recalled
            freshness = np.where((ages >= 0) & (ages < reach), fading.take(ages, mode="clip"), 0)
            counts = (freshness @ past + 1)[moment_of]
            weights = similarity(others[rows], past) ** SHARPNESS * freshness[moment_of]
            votes = weights @ past / counts**FAMILIARITY
            costs[rows] = -np.log(votes + 1e-50 * counts)  # with no votes, the busiest
        return costs


def similarity(in_view: Array, past: Array) -> Array:
    """[g, f]: the number in both, over the number in either."""
    both = in_view @ past.T
    n_in_view = in_view.sum(axis=1, keepdims=True)
    sizes = past.sum(axis=1)
    alike = both / np.maximum(n_in_view + sizes - both, 1)
    alike[n_in_view[:, 0] == 0] = sizes == 1  # with no clue, recall who fought alone
    return alike


def recommended_model(random_state: Seed = 0) -> ExemplarModel:
    """A good first guesser for fights in no order. For fights in time order, use `ForecastModel`.

    Nothing in it is random, so the seed has no effect.
    """
    return ExemplarModel()
