"""The spin glass: every pair attracts or repels. L(x) = sum_ij x_i J_ij x_j."""

import math

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.compiled import compiled
from ethocode.conflict.covariance import covariance, significance, strongest_pairs
from ethocode.conflict.models.energy_based import FightModel
from ethocode.conflict.models.frequency import FrequencyModel
from ethocode.conflict.models.probability_flow import TINY_PENALTY, ProbabilityFlow, joining_cost
from ethocode.errors import require_at_least, require_choice
from ethocode.parallel.blas import one_blas_thread

PAIR_RANKINGS = {"covariance": covariance, "significance": significance}


class SpinGlassModel(FightModel):
    """A pairwise (Ising) model on x in {0, 1}, fitted by minimum probability flow.

    Parameters
    ----------
    penalty : float
        The weight of sum_{i<j} J_ij^2. Anything smaller than the default is raised to it, which
        only keeps J finite, and gives the paper's full model.
    n_kept : int, optional
        The paper's regularisation: model only this many individuals, those in the strongest
        pairs. The others are never guessed, and are ignored when present.
    keep_by : {"covariance", "significance"}
        How pairs are ranked: by the size of their covariance, or by its z-score.

    Attributes
    ----------
    couplings_ : array, shape (n_individuals, n_individuals)
        J, symmetric. A negative J_ij draws i and j into the same fights.
    kept_ : bool array, shape (n_individuals,)
        Who is modelled.

    Examples
    --------
    >>> import ethocode as ec
    >>> model = ec.SpinGlassModel().fit([[1, 1, 0, 0], [0, 0, 1, 1]] * 20)
    >>> model.guess([[0, 0, 1, 0]])
    array([[0., 0., 0., 1.]])
    """

    _dtype = np.uint8
    _attracting_signs = (-1,)
    couplings_: Array

    def __init__(
        self,
        *,
        penalty: float = TINY_PENALTY,
        n_kept: int | None = None,
        keep_by: str = "covariance",
    ) -> None:
        self.penalty = penalty
        self.n_kept = n_kept
        self.keep_by = keep_by

    def stored_values(self) -> Array:
        """J_ij for j ≥ i, among the individuals kept."""
        return self.couplings_[self._stored_places()]

    def naming_bits(self) -> float:
        """log2 of the number of ways to choose the individuals kept."""
        return math.log2(math.comb(len(self.kept_), self.kept_.sum()))

    def set_stored_values(self, values: Array) -> None:
        upper = np.zeros_like(self.couplings_)
        upper[self._stored_places()] = values
        self.couplings_ = upper + np.triu(upper, 1).T

    def _stored_places(self) -> Array:
        return np.triu(np.outer(self.kept_, self.kept_))

    def _proposal_weights(self) -> Array:
        return super()._proposal_weights() * self.kept_

    def learn(self, fights: Array) -> None:
        require_at_least(0, penalty=self.penalty)
        self.kept_ = self._choose_individuals(fights)
        modelled = fights[:, self.kept_]
        flow = ProbabilityFlow(modelled, max(self.penalty, TINY_PENALTY))
        with one_blas_thread():
            couplings = flow.minimise(np.diag(FrequencyModel().fit(fights).fields_[self.kept_]))
        self.couplings_ = np.zeros((fights.shape[1], fights.shape[1]))
        self.couplings_[np.ix_(self.kept_, self.kept_)] = couplings

    def _choose_individuals(self, fights: Array) -> Array:
        require_choice("keep_by", self.keep_by, PAIR_RANKINGS)
        everyone = np.arange(fights.shape[1])
        if self.n_kept is None or self.n_kept >= len(everyone):
            return np.ones(len(everyone), dtype=bool)
        require_at_least(1, n_kept=self.n_kept)
        ranked = pd.unique(strongest_pairs(PAIR_RANKINGS[self.keep_by](fights)).ravel())
        return np.isin(everyone, ranked[: self.n_kept])

    def energy_of(self, fights: Array) -> Array:
        return _energies(fights, self.couplings_)

    def joining_cost(self, others: Array) -> Array:
        return np.where(self.kept_, joining_cost(self.couplings_, others), np.inf)


@compiled
def _energies(fights: Array, couplings: Array) -> Array:
    """Few take part in a fight, so only their couplings are visited."""
    energies = np.zeros(len(fights))
    members = np.empty(len(couplings) + 1, np.int64)
    for fight in range(len(fights)):
        size = 0
        for i in range(len(couplings)):
            members[size] = i
            size += fights[fight, i] != 0
        for first in range(size):
            for second in range(size):
                energies[fight] += couplings[members[first], members[second]]
    return energies
