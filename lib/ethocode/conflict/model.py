"""What every model of fights can do, and the test that they all sit.

A model gives each possible fight x an energy L(x), with P(x) proportional to exp(-L(x)). To test
it, remove each participant of a fight in turn, and guess the absent individual whose addition
gives the lowest energy.
"""

import copy
import warnings
from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from ethocode.arrays import Array, Seed
from ethocode.conflict.distinct import distinct_fights
from ethocode.conflict.guessing import Energy, energy_with, share_of_guess
from ethocode.conflict.metropolis import Chains, Walkers, run_chains
from ethocode.data.fights import Fights, FightsLike, as_matrix
from ethocode.data.limits import require_fights_within_limits
from ethocode.errors import InputError, SamplingWarning, TooLittleDataError

BLOCK_BYTES = 2**26  # candidate fights are built this much at a time


class FightModel(BaseEstimator, ABC):
    """A scikit-learn estimator of which fights are likely. ``X`` is `Fights` or a 0/1 array."""

    def fit(self, X: FightsLike, y: None = None) -> Self:
        """Learn from fights, shape (n_fights, n_individuals)."""
        fights = as_matrix(X)
        if not fights.any():
            raise TooLittleDataError("There is no fight to learn from.")
        require_fights_within_limits(*fights.shape)
        self._fit(fights)
        self.n_features_in_ = fights.shape[1]
        sizes = fights.sum(axis=1)
        self.mean_size_, self.large_size_ = float(sizes.mean()), float(np.quantile(sizes, 0.99))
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
            credit[part] = self._mark(others, left_out[part])
        return np.bincount(fight, credit, minlength=len(fights))

    def guess(self, X: FightsLike) -> Array:
        """Who is missing from each fight: 1 on the best guess, or shared evenly among ties."""
        others = self._checked(X)
        return share_of_guess(np.where(others, np.inf, self._joining_energy(others)))

    def sample(self, n: int, random_state: Seed = None) -> Array:
        """`n` fights drawn from the model, shape (n, n_individuals), empty ones included.

        Chains that run away into huge fights are left out with a warning. See `run_chains`.
        """
        chains = self.run_chains(n, random_state)
        if chains.ran_away.any():
            lost = f"{chains.ran_away.sum()} of {len(chains.ran_away)} chains"
            warnings.warn(
                f"{lost} ran away into huge fights, and are left out.", SamplingWarning, 2
            )
        if not chains.converged:
            warnings.warn(f"The chains disagree (R-hat {chains.r_hat:.2f}).", SamplingWarning, 2)
        return chains.fights

    def run_chains(self, n: int, random_state: Seed = None) -> Chains:
        """`n` fights drawn by Metropolis, with the chains' diagnostics."""
        return run_chains(self._walkers(random_state), n, self._ceiling())

    @abstractmethod
    def stored_values(self) -> Array:
        """The numbers that an observer would have to remember."""

    def with_stored_values(self, values: Array) -> Self:
        """A copy that remembers `values` instead."""
        changed = copy.copy(self)
        changed._restore(values)
        return changed

    def naming_bits(self) -> float:
        """The bits needed to say which individuals the stored values are about."""
        return 0.0

    @abstractmethod
    def _fit(self, fights: Array) -> None: ...

    @abstractmethod
    def _energy(self, fights: Array) -> Array: ...

    @abstractmethod
    def _restore(self, values: Array) -> None: ...

    def _mark(self, others: Array, hidden: Array) -> Array:
        others, which = distinct_fights(others)
        return self.guess(others)[which, hidden]

    def _joining_energy(self, others: Array) -> Array:
        """[f, i]: the energy of fight f once the absent i joins, up to a constant for each f."""
        energies, absent = np.full(others.shape, np.inf), np.nonzero(others == 0)
        energies[absent] = energy_with(self._energy, others, *absent)
        return energies

    def _walkers(self, random_state: Seed) -> Walkers:
        check_is_fitted(self, "n_features_in_")
        rng = np.random.default_rng(random_state)
        return Walkers(self._sampling_energy(), self._proposal_weights(), rng)

    def _sampling_energy(self) -> Energy:
        return self._energy

    def _proposal_weights(self) -> Array:
        return np.full(self.n_features_in_, self.mean_size_ / self.n_features_in_)

    def _ceiling(self) -> float:
        return (self.large_size_ + self.n_features_in_) / 2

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
