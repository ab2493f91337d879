"""The sparse code: a fight is likely if a few familiar groups can rebuild it."""

import numpy as np

from ethocode.arrays import Array, Seed
from ethocode.conflict.distinct import distinct_fights
from ethocode.conflict.model import FightModel
from ethocode.conflict.sparse_energy import solve_fights
from ethocode.conflict.sparse_fit import fit_basis, random_orthonormal_basis
from ethocode.data.fights import FightsLike
from ethocode.errors import InputError


class SparseCodeModel(FightModel):
    """Fights as x ≈ tanh(B a), with few large coefficients in a.

    Fitting minimises Eq. 1 of Daniels, Krakauer & Flack (2012), E = R^2 + λ E_s, from a random
    orthonormal basis. `energy` is their Eq. 3 at T = 1.

    Parameters
    ----------
    sparseness : float
        λ: the price of a large coefficient, against the price of a wrong reconstruction.
    random_state : int, Generator or None
        Picks the start, and so the local minimum.

    Attributes
    ----------
    components_ : array, shape (n_individuals, n_individuals)
        B transposed, with unit Frobenius norm: one basis vector per row, longest first, each with
        its largest element positive. Unused vectors are zero.
    objective_, reconstruction_error_, sparseness_cost_ : float
        E, R^2 and E_s on the fights that were fitted.
    """

    def __init__(self, sparseness: float = 0.316, *, random_state: Seed = None) -> None:
        self.sparseness = sparseness
        self.random_state = random_state

    def transform(self, X: FightsLike) -> Array:
        """Each fight's coefficients a, shape (n_fights, n_individuals)."""
        fights = self._checked(X)
        return solve_fights(self.components_, self.sparseness, fights, keep_coefficients=True)[1]

    def inverse_transform(self, coefficients: Array) -> Array:
        """The fights that `coefficients` describe: tanh(B a)."""
        return np.tanh(coefficients @ self.components_)

    def _fit(self, fights: Array) -> None:
        if not 0 < self.sparseness < np.inf:
            raise InputError(f"sparseness must be a positive number, not {self.sparseness}.")
        fights, which = distinct_fights(fights)
        weights = np.bincount(which)
        start = random_orthonormal_basis(fights.shape[1], np.random.default_rng(self.random_state))
        B, A = fit_basis(fights, weights, self.sparseness, start, start.T @ fights.T)

        self.reconstruction_error_ = float(weights @ np.sum((fights - np.tanh(B @ A).T) ** 2, 1))
        self.sparseness_cost_ = float(np.log1p(A**2).sum(axis=0) @ weights)
        self.objective_ = self.reconstruction_error_ + self.sparseness * self.sparseness_cost_
        vectors = B.T[np.argsort(-np.linalg.norm(B, axis=0))]
        largest = np.take_along_axis(vectors, np.abs(vectors).argmax(axis=1)[:, None], axis=1)
        self.components_ = np.zeros_like(start)
        self.components_[: len(vectors)] = vectors * np.sign(largest)

    def _energy(self, fights: Array) -> Array:
        return solve_fights(self.components_, self.sparseness, fights)[0]
