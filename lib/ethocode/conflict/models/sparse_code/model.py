"""The sparse code: a fight is likely if a few familiar groups can rebuild it."""

import numpy as np
from sklearn.base import TransformerMixin

from ethocode.arrays import Array, Seed
from ethocode.conflict.distinct import Energy, distinct_fights
from ethocode.conflict.models.energy_based import FightModel
from ethocode.conflict.models.marking import mark_lazily
from ethocode.conflict.models.sparse_code.energy import FightSolver
from ethocode.conflict.models.sparse_code.fit import fit_basis, random_orthonormal_basis
from ethocode.conflict.sampling.metropolis import Chains, run_chains
from ethocode.conflict.sampling.temperature import Temperature, match_temperature
from ethocode.data.fights import FightsLike
from ethocode.errors import InputError, require_at_least

# How many energies a solver keeps, since the same fights come up again.
REMEMBERED_TO_MARK = 2**15
REMEMBERED_TO_SAMPLE = 2**21
FEW_CANDIDATES = 200  # so few are solved sooner all together than in rounds


class SparseCodeModel(TransformerMixin, FightModel):
    """Fights as x ≈ tanh(B a), with few large coefficients in a.

    Fitting minimises Eq. 1 of Daniels, Krakauer & Flack (2012), E = R^2 + λ E_s, from a random
    orthonormal basis. `energy` is their Eq. 3 at T = 1.

    Parameters
    ----------
    sparseness : float
        λ: the price of a large coefficient, against the price of a wrong reconstruction.
    start : array, shape (n_individuals, n_individuals), optional
        A basis to start from, one vector per row, in place of a random one.
    random_state : int, Generator or None
        Picks the start, and so the local minimum.

    Attributes
    ----------
    components_ : array, shape (n_individuals, n_individuals)
        B transposed, with unit Frobenius norm: one basis vector per row, longest first, each with
        its largest element positive. Unused vectors are zero.
    objective_, reconstruction_error_, sparseness_cost_ : float
        E, R^2 and E_s on the fights that were fitted.

    Examples
    --------
    >>> import ethocode as ec
    >>> fights = [[1, 1, 0, 0], [0, 0, 1, 1]] * 20
    >>> model = ec.SparseCodeModel(random_state=0).fit(fights)
    >>> sorted(ec.basis_groups(model.components_, 4))
    [(0, 1), (2, 3)]
    """

    _dtype = np.uint8
    _attracting_signs = (1,)
    components_: Array

    def __init__(
        self, sparseness: float = 0.316, *, start: Array | None = None, random_state: Seed = None
    ) -> None:
        self.sparseness = sparseness
        self.start = start
        self.random_state = random_state

    def transform(self, X: FightsLike) -> Array:
        """Each fight's coefficients a, shape (n_fights, n_individuals)."""
        fights = self._checked(X)
        _, coefficients = self._solver().solve(fights)
        return coefficients

    def inverse_transform(self, coefficients: Array) -> Array:
        """The fights that `coefficients` describe: tanh(B a)."""
        return np.tanh(coefficients @ self.components_)

    def temperature(self, random_state: Seed = 0) -> Temperature:
        """The T at which generated fights have the same mean E as the fitted ones."""
        return match_temperature(self._walkers(random_state), self.mean_energy_)

    def run_chains(
        self, n: int, random_state: Seed = None, temperature: float | None = None
    ) -> Chains:
        """`n` fights drawn by Metropolis, at the matched `temperature` unless one is given."""
        rng = np.random.default_rng(random_state)
        if temperature is None:
            temperature = self.temperature(rng).value
        require_at_least(1e-6, temperature=temperature)
        # Fresh walkers, since those that found the temperature have forgotten their starts.
        return run_chains(self._walkers(rng), n, self._ceiling(), temperature)

    def stored_values(self) -> Array:
        """The basis vectors that aren't zero."""
        return self.components_[self.components_.any(axis=1)]

    def set_stored_values(self, values: Array) -> None:
        self.components_ = np.zeros_like(self.components_)
        self.components_[: len(values)] = values / (np.linalg.norm(values) or 1)

    def learn(self, fights: Array) -> None:
        if not 0 < self.sparseness < np.inf:
            raise InputError(f"sparseness must be a positive number, not {self.sparseness}.")
        fights, which = distinct_fights(fights)
        weights = np.bincount(which)
        n = fights.shape[1]
        rng = np.random.default_rng(self.random_state)
        if self.start is not None and np.shape(self.start) != (n, n):
            raise InputError(f"start must be {n} x {n}, not {np.shape(self.start)}.")
        start = random_orthonormal_basis(n, rng) if self.start is None else np.transpose(self.start)
        B, A = fit_basis(fights, weights, self.sparseness, start)

        self.reconstruction_error_ = float(weights @ np.sum((fights - np.tanh(B @ A).T) ** 2, 1))
        self.sparseness_cost_ = float(np.log1p(A**2).sum(axis=0) @ weights)
        self.objective_ = self.reconstruction_error_ + self.sparseness * self.sparseness_cost_
        self.mean_energy_ = self.objective_ / weights.sum()
        vectors = B.T[np.argsort(-np.linalg.norm(B, axis=0))]
        largest = np.take_along_axis(vectors, np.abs(vectors).argmax(axis=1)[:, None], axis=1)
        self.components_ = np.zeros((n, n))
        self.components_[: len(vectors)] = vectors * np.sign(largest)

    def energy_of(self, fights: Array) -> Array:
        return self._solver().energies(fights)

    def _sampling_energy(self) -> Energy:
        return self._solver(REMEMBERED_TO_SAMPLE).energies

    def _mark(self, others: Array, hidden: Array) -> Array:
        if others.size <= FEW_CANDIDATES:
            return super()._mark(others, hidden)
        solver = self._solver(REMEMBERED_TO_MARK)
        # A likely rival is cheap on its own, or already half rebuilt by the others' description.
        alone = solver.energies(np.eye(others.shape[1], dtype=np.uint8))
        promise = 2 * solver.roughly_rebuilt(others) - alone.astype(np.float32)
        return mark_lazily(solver.energies, others, hidden, promise)

    def _solver(self, n_remembered: int = 1) -> FightSolver:
        return FightSolver(self.components_, self.sparseness, n_remembered=n_remembered)
