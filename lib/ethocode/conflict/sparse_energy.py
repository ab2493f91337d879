"""Eq. 3: a fight's energy is the cost of its cheapest description, L(x) = min_a E(a, B, x).

The minimum is not unique: a basis vector can be left almost off, or be switched fully on. So each
fight is solved from two fixed starts, all off and a ridge regression, and the lower result kept.
"""

import numpy as np

from ethocode.arrays import Array
from ethocode.compiled import compiled
from ethocode.conflict.sparse_steps import (
    F,
    curvature_weights,
    error_slope,
    step_coefficients,
    survey,
)
from ethocode.parallel import one_blas_thread

LANES = 64  # fights solved side by side; a lane takes the next fight as soon as its own is done
STEPS_PER_ROUND = 4
MAX_ROUNDS = 60
TOLERANCE = 5e-4  # a fight is done when a round changes its energy by less
RATE = 1.1
MOMENTUM = 0.65

# A start is (ridge, gain): a ridge regression, times the gain. The ridge is relative to each
# vector's own length, so short vectors get their chance; a gain over 1 starts them further "on".
Starts = tuple[tuple[float, float], ...]
STARTS: Starts = ((1.0, 0.0), (0.4, 1.5))


def solve_fights(
    components: Array, sparseness: float, fights: Array, keep_coefficients: bool = False, starts: Starts = STARTS
) -> tuple[Array, Array]:
    """The energy of each fight and, if kept, its coefficients, shape (n_fights, n_components)."""
    live = components.any(axis=1)
    coefficients = np.zeros((len(fights) * keep_coefficients, len(components)))
    if not live.any():
        return fights.sum(axis=1, dtype=float), coefficients

    basis = np.ascontiguousarray(components[live].T, dtype=F)
    found = np.zeros((len(coefficients), basis.shape[1]), F)
    energies = np.full(len(fights), np.inf)
    with one_blas_thread():
        for start in starts:
            _descend(basis, F(sparseness), fights, _first_guess(basis, *start), energies, found)
    coefficients[:, live] = found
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
    """Descend from one start, lowering `lowest` and updating `found` wherever it does better."""
    n_individuals, n_vectors = basis.shape
    transposed, weights = basis.T.copy(), curvature_weights(basis)
    x, a = np.zeros((n_individuals, LANES), F), np.zeros((n_vectors, LANES), F)
    drive, curvature, velocity, slope, bound = x.copy(), x.copy(), a.copy(), a.copy(), a.copy()
    rate, momentum = np.zeros(LANES, F), np.zeros(LANES, F)
    fight_in, rounds, previous = np.full(LANES, -1), np.zeros(LANES, np.int64), np.zeros(LANES)
    n_loaded = n_done = 0

    while n_done < len(fights):
        for lane in range(LANES):
            if fight_in[lane] < 0 and n_loaded < len(fights):
                _load(fights[n_loaded], start, x[:, lane], a[:, lane], velocity[:, lane])
                fight_in[lane], rounds[lane], previous[lane] = n_loaded, 0, np.inf
                rate[lane], momentum[lane] = RATE, MOMENTUM
                n_loaded += 1

        np.dot(basis, a, drive)
        energy = survey(drive, x, a, sparseness, curvature)
        np.dot(weights, curvature, bound)
        for lane in range(LANES):
            fight = fight_in[lane]
            if fight < 0:
                continue
            if energy[lane] < lowest[fight]:
                lowest[fight] = energy[lane]
                for k in range(n_vectors if len(found) else 0):
                    found[fight, k] = a[k, lane]
            fall, previous[lane] = previous[lane] - energy[lane], energy[lane]
            rounds[lane] += 1
            if abs(fall) < TOLERANCE or rounds[lane] == MAX_ROUNDS:
                fight_in[lane], rate[lane], momentum[lane] = -1, 0, 0
                n_done += 1
            elif fall < 0:  # overshot
                velocity[:, lane] = 0
                rate[lane] *= F(0.7)

        for step in range(STEPS_PER_ROUND):
            if step:
                np.dot(basis, a, drive)
            error_slope(drive, x)
            np.dot(transposed, drive, slope)
            step_coefficients(a, velocity, slope, bound, sparseness, rate, momentum)


@compiled
def _load(fight: Array, start: Array, x: Array, a: Array, velocity: Array) -> None:
    for k in range(len(a)):
        a[k] = velocity[k] = 0
    for i in range(len(x)):
        x[i] = fight[i]
        if fight[i]:
            for k in range(len(a)):
                a[k] += start[i, k]
