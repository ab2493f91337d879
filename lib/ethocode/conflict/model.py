"""What every model of fights can do, and the test that they all sit.

A model gives each possible fight x an energy L(x), with P(x) proportional to exp(-L(x)). To test
it, remove each participant of a fight in turn, and guess the absent individual whose addition
gives the lowest energy.
"""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from ethocode.arrays import Array
from ethocode.conflict.distinct import distinct, distinct_fights, fight_keys, individual_keys
from ethocode.data.fights import Fights, FightsLike, as_matrix
from ethocode.errors import InputError, TooLittleDataError

TIE = 1e-6  # energies this close differ only by rounding
BLOCK_BYTES = 2**26  # candidate fights are built this much at a time


class FightModel(BaseEstimator, ABC):
    """A scikit-learn estimator of which fights are likely. ``X`` is `Fights` or a 0/1 array."""

    def fit(self, X: FightsLike, y: None = None) -> Self:
        """Learn from fights, shape (n_fights, n_individuals)."""
        fights = as_matrix(X)
        if not fights.any():
            raise TooLittleDataError("There is no fight to learn from.")
        self._fit(fights)
        self.n_features_in_ = fights.shape[1]
        self.names_ = X.names if isinstance(X, Fights) else None
        return self

    def energy(self, X: FightsLike) -> Array:
        """L(x) for each fight: the lower, the likelier."""
        return self._energy(self._checked(X))

    def score(self, X: FightsLike, y: None = None) -> float:
        """The share of left-out participants that the model guesses right."""
        fights = self._checked(X)
        if not fights.any():
            raise TooLittleDataError("There is no participant to guess.")
        return float(self.correct_guesses(fights).sum() / fights.sum())

    def correct_guesses(self, X: FightsLike) -> Array:
        """How many of each fight's participants are guessed right. Ties share the credit."""
        fights = self._checked(X)
        fight, left_out = np.nonzero(fights)
        credit = np.empty(len(fight))
        block = max(BLOCK_BYTES // fights.shape[1] ** 2, 1)
        for first in range(0, len(fight), block):
            part = slice(first, first + block)
            others = fights[fight[part]]
            others[np.arange(len(others)), left_out[part]] = 0
            others, which = distinct_fights(others)
            credit[part] = self.guess(others)[which, left_out[part]]
        return np.bincount(fight, credit, minlength=len(fights))

    def guess(self, X: FightsLike) -> Array:
        """Who is missing from each fight: 1 on the best guess, or shared evenly among ties."""
        others = self._checked(X)
        energies = np.where(others, np.inf, self._joining_energy(others))
        best = np.isfinite(energies) & (energies <= energies.min(axis=1, keepdims=True) + TIE)
        return best / np.maximum(best.sum(axis=1, keepdims=True), 1)

    @abstractmethod
    def _fit(self, fights: Array) -> None: ...

    @abstractmethod
    def _energy(self, fights: Array) -> Array: ...

    def _joining_energy(self, others: Array) -> Array:
        """[f, i]: the energy of fight f once the absent i joins, up to a constant for each f."""
        fight, joiner = np.nonzero(others == 0)
        keys = fight_keys(others)[fight] + individual_keys(others.shape[1])[joiner]
        where, which = distinct(keys)
        candidates = others[fight[where]]
        candidates[np.arange(len(where)), joiner[where]] = 1
        energies = np.full(others.shape, np.inf)
        energies[fight, joiner] = self._energy(candidates)[which]
        return energies

    def _checked(self, X: FightsLike) -> Array:
        check_is_fitted(self, "n_features_in_")
        fights = as_matrix(X)
        if fights.shape[1] != self.n_features_in_:
            raise InputError(
                f"The model knows {self.n_features_in_} individuals, not {fights.shape[1]}."
            )
        if isinstance(X, Fights) and self.names_ not in (None, X.names):
            raise InputError("These fights name other individuals, or name them in another order.")
        return fights
