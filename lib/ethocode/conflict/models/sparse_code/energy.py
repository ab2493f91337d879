"""Eq. 3: a fight's energy is the cost of its cheapest description, L(x) = min_a E(a, B, x).

The minimum is not unique: a basis vector can be left almost off, or be switched fully on. So each
fight is solved from two fixed starts, all off and a ridge regression, and the lower result kept.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ethocode.arrays import Array
from ethocode.compiled import compiled
from ethocode.conflict.distinct import distinct_fights
from ethocode.conflict.models.sparse_code.lanes import LANES, blank_lanes, multiply, sparse_rows
from ethocode.conflict.models.sparse_code.steps import (
    F,
    curvature_weights,
    error_slope,
    step_coefficients,
    survey,
)
from ethocode.parallel.blas import one_blas_thread

# As shares of a vector's largest element. An error in the steps has only a second-order effect on
# the minimum, so they can ignore much more than the energy can.
FAINT = 2e-3
NEGLIGIBLE = 5e-5
STEPS_PER_ROUND = 4
MAX_ROUNDS = 60
TOLERANCE = 5e-4  # a fight is done when a round changes its energy by less
RATE = 1.1
MOMENTUM = 0.65

# A start is (ridge, gain): a ridge regression, times the gain. The ridge is relative to each
# vector's own length, so short vectors get their chance; a gain over 1 starts them further "on".
Starts = tuple[tuple[float, float], ...]
STARTS: Starts = ((1.0, 0.0), (0.4, 1.5))


class FightSolver:
    """Eq. 3 for one basis: `components`, with unit norm and one vector per row.

    Once small elements are zeroed, a basis falls apart into blocks of individuals who share no
    vector. Energies add over blocks, and a small block sees the same few patterns again and again.
    """

    def __init__(self, components: Array, sparseness: float, starts: Starts = STARTS) -> None:
        self.sparseness = F(sparseness)
        self.n_vectors = len(components)
        used = (components != 0).astype(F)
        self.undescribed = ~components.any(axis=0)
        self.blocks = []
        with one_blas_thread():
            linked = used.T @ used
            block_of = (
                np.zeros(len(linked))
                if linked.all()
                else connected_components(csr_array(linked), directed=False)[1]
            )
            for block in np.unique(block_of[~self.undescribed]):
                members = np.flatnonzero(block_of == block)
                vectors = np.flatnonzero(used[:, members].any(axis=1))
                basis = np.ascontiguousarray(components[np.ix_(vectors, members)].T, dtype=F)
                guesses = [_first_guess(basis, *start) for start in starts]
                self.blocks.append((members, vectors, basis, guesses))

    def energies(self, fights: Array) -> Array:
        """The energy of each fight."""
        return self.solve(fights, keep_coefficients=False)[0]

    def solve(self, fights: Array, keep_coefficients: bool = True) -> tuple[Array, Array]:
        """The energy of each fight, and its coefficients, shape (n_fights, n_vectors)."""
        energies = fights[:, self.undescribed].sum(axis=1, dtype=float)
        coefficients = np.zeros((len(fights) if keep_coefficients else 0, self.n_vectors))
        for members, vectors, basis, guesses in self.blocks:
            patterns, which = distinct_fights(fights, members)
            lowest = np.full(len(patterns), np.inf)
            found = np.zeros((len(patterns) if keep_coefficients else 0, len(vectors)), F)
            for guess in guesses:
                _descend(basis, self.sparseness, patterns, guess, lowest, found)
            energies += lowest[which]
            if keep_coefficients:
                coefficients[:, vectors] = found[which]
        return energies, coefficients


def _first_guess(basis: Array, ridge: float, gain: float) -> Array:
    """The matrix S for which a start is a = x @ S."""
    gram = basis.T.astype(float) @ basis
    regression = np.linalg.solve(gram + ridge * np.diag(gram.diagonal()), basis.T).T
    return np.ascontiguousarray(gain * regression, dtype=F)


@compiled
def _descend(
    basis: Array, sparseness: np.float32, fights: Array, start: Array, lowest: Array, found: Array
) -> None:
    """Descend from one start, lowering `lowest` and updating `found` wherever it does better.

    Fights are solved side by side, and a lane takes the next as soon as its own is done.
    """
    n_individuals, n_vectors = basis.shape
    strong = _without_faint(basis, FAINT)
    whole = sparse_rows(_without_faint(basis, NEGLIGIBLE))
    forward = sparse_rows(strong)
    backward = sparse_rows(strong.T.copy())
    weights = sparse_rows(curvature_weights(strong))
    x = blank_lanes(n_individuals)
    drive = blank_lanes(n_individuals)
    curvature = blank_lanes(n_individuals)
    a = blank_lanes(n_vectors)
    velocity = blank_lanes(n_vectors)
    slope = blank_lanes(n_vectors)
    bound = blank_lanes(n_vectors)
    rate = np.zeros(LANES, F)
    momentum = np.zeros(LANES, F)
    fight_in = np.full(LANES, -1)
    rounds = np.zeros(LANES, np.int64)
    previous = np.zeros(LANES)
    first_guess = np.zeros(n_vectors, F)
    n_loaded = n_done = 0

    while n_done < len(fights):
        for lane in range(LANES):
            if fight_in[lane] < 0 and n_loaded < len(fights):
                _load(fights, n_loaded, start, lane, x, a, velocity, first_guess)
                fight_in[lane] = n_loaded
                rounds[lane] = 0
                previous[lane] = np.inf
                rate[lane] = RATE
                momentum[lane] = MOMENTUM
                n_loaded += 1

        multiply(whole, a, drive)
        energy = survey(drive, x, a, sparseness, curvature)
        multiply(weights, curvature, bound)
        for lane in range(LANES):
            fight = fight_in[lane]
            if fight < 0:
                continue
            if energy[lane] < lowest[fight]:
                lowest[fight] = energy[lane]
                for k in range(n_vectors if len(found) else 0):
                    found[fight, k] = a[k, lane]
            fall = previous[lane] - energy[lane]
            previous[lane] = energy[lane]
            rounds[lane] += 1
            if abs(fall) < TOLERANCE or rounds[lane] == MAX_ROUNDS:
                for i in range(n_individuals):
                    if fights[fight, i]:
                        x[i, lane] = 0
                fight_in[lane] = -1
                rate[lane] = 0
                momentum[lane] = 0
                n_done += 1
            elif fall < 0:  # overshot
                velocity[:, lane] = 0
                rate[lane] *= F(0.7)

        for step in range(STEPS_PER_ROUND):
            if step:
                multiply(forward, a, drive)
            error_slope(drive, x)
            multiply(backward, drive, slope)
            step_coefficients(a, velocity, slope, bound, sparseness, rate, momentum)


@compiled
def _load(
    fights: Array,
    fight: int,
    start: Array,
    lane: int,
    x: Array,
    a: Array,
    velocity: Array,
    total: Array,
) -> None:
    """Put a fight in an empty lane. A lane's numbers lie far apart, so they are summed in `total`."""
    total[:] = 0
    for i in range(len(x)):
        if fights[fight, i]:
            x[i, lane] = 1
            for k in range(len(a)):
                total[k] += start[i, k]
    for k in range(len(a)):
        a[k, lane] = total[k]
        velocity[k, lane] = 0


@compiled
def _without_faint(basis: Array, share: float) -> Array:
    kept = basis.copy()
    for k in range(basis.shape[1]):
        sizes = np.abs(basis[:, k])
        kept[:, k] *= sizes >= share * sizes.max()
    return kept
