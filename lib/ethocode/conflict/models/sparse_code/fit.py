"""Eq. 1: find the basis B and coefficients A that minimise

    E = |X - tanh(B A)|^2 + λ sum_kj ln(1 + A_kj^2 |B|^2).

E is unchanged when B shrinks and A grows in step, so B is kept at unit norm throughout. A and B
descend together. Every few steps E is checked: a rise is undone, and the steps are shortened.
A descent can leave some fights stuck with a dear description, so each is then solved afresh, and
the descent goes on if that helped.
"""

import numpy as np

from ethocode.arrays import Array
from ethocode.compiled import compiled
from ethocode.conflict.models.sparse_code.energy import STARTS, FightSolver
from ethocode.conflict.models.sparse_code.steps import (
    FLUSH,
    F,
    curvature_weights,
    error_slope,
    step_coefficients,
    survey,
)
from ethocode.packs import PACK
from ethocode.parallel.blas import one_blas_thread

STEPS_PER_ROUND = 5
MAX_ROUNDS = 1000
PATIENCE = 4  # stop when this many rounds together lower E by less than TOLERANCE x E
TOLERANCE = 1e-5
RATE = 0.6
MOMENTUM = 0.95
MAX_DESCENTS = 6
WORTH_A_DESCENT = 2e-4
MANY_STARTS = (*STARTS, (0.001, 1.0), (0.03, 4.0), (1.0, 8.0))
DEAD = 1e-2  # a vector that adds less than this to |B A|^2 is on its way to zero, and is dropped


def random_orthonormal_basis(n_individuals: int, rng: np.random.Generator) -> Array:
    """The paper's start: uniform random vectors, made orthonormal."""
    return np.linalg.qr(rng.uniform(-1, 1, (n_individuals, n_individuals)))[0]


def fit_basis(
    fights: Array, weights: Array, sparseness: float, basis: Array
) -> tuple[Array, Array]:
    """Descend from B = `basis`, and the A for which B A = X, to a local minimum of Eq. 1.

    Fight j counts `weights[j]` times. Returns B, with unit norm and only its live columns, and A.
    """
    B = basis / np.linalg.norm(basis)
    with one_blas_thread():
        A = np.linalg.pinv(B) @ fights.T
        for _ in range(MAX_DESCENTS):
            B, A = descend(fights, weights, sparseness, B, A)
            error = np.sum((fights.T - np.tanh(B @ A)) ** 2, axis=0)
            now = error + sparseness * np.log1p(A**2).sum(axis=0)
            afresh, found = FightSolver(B.T, sparseness, MANY_STARTS).solve(fights)
            A[:, afresh < now] = found[afresh < now].T
            if weights @ np.maximum(now - afresh, 0) <= WORTH_A_DESCENT * (weights @ now):
                break
    return B, A


def descend(
    fights: Array, weights: Array, sparseness: float, B: Array, A: Array, n_rounds: int = MAX_ROUNDS
) -> tuple[Array, Array]:
    """One descent, of at most `n_rounds`, from a B of unit norm and its A."""
    X, w, A = map(_in_whole_packs, (fights.T, weights, A))
    found = _descend(X, w, F(sparseness), np.array(B, F, order="C"), A, n_rounds)
    B, A = (array.astype(float) for array in found)
    return B / np.linalg.norm(B), A[:, : len(fights)]


def _in_whole_packs(table: Array) -> Array:
    """Filled out with empty fights, which have no weight."""
    *others, n_fights = table.shape
    filled = np.zeros((*others, n_fights + -n_fights % PACK), F)
    filled[..., :n_fights] = table
    return filled


@compiled
def _descend(
    X: Array, weights: Array, sparseness: np.float32, B: Array, A: Array, n_rounds: int
) -> tuple[Array, Array]:
    best_B = B.copy()
    best_A = A.copy()
    history = np.full(n_rounds + 1 + PATIENCE, np.inf)
    velocity_B = np.zeros_like(B)
    velocity_A = np.zeros_like(A)
    curvature = np.empty_like(X)
    rates = np.empty_like(weights)
    momenta = np.empty_like(weights)
    rate = RATE
    run_up = 0

    for now in range(PATIENCE, len(history)):
        drive = B @ A
        energy = np.sum(survey(drive, X, A, sparseness, curvature) * weights)
        history[now] = history[now - 1]
        if energy <= history[now - 1]:
            history[now] = energy
            best_B = B.copy()
            best_A = A.copy()
            if history[now - PATIENCE] - energy <= TOLERANCE * energy or now == len(history) - 1:
                break
        else:
            B = best_B.copy()
            A = best_A.copy()
            rate = 0.8 * rate
            run_up = 0
            velocity_B = np.zeros_like(B)
            velocity_A = np.zeros_like(A)
            if rate < 0.01:  # only rounding is left
                break
            continue

        bound_A = curvature_weights(B.T.copy()) @ curvature
        bound_B = _basis_bound(curvature, A, weights)
        rates[:] = rate
        for step in range(STEPS_PER_ROUND):
            if step:
                np.dot(B, A, drive)
                error_slope(drive, X)
            momentum = min(MOMENTUM, run_up / (run_up + 3))
            run_up += 1
            slope_A, slope_B, shrink = slopes(drive, weights, sparseness, B, A)
            momenta[:] = momentum
            step_coefficients(A, velocity_A, slope_A, bound_A, sparseness, rates, momenta)
            norm = _step_basis(B, velocity_B, slope_B, bound_B, shrink, F(rate), F(momentum))
            _scale(B, F(1) / norm)
            _scale(A, norm)

        use = np.sum(B * B, axis=0) * ((A * A) @ weights)
        live = np.flatnonzero(use >= min(DEAD, use.max()))
        if len(live) < len(A):
            B = B[:, live].copy()
            velocity_B = velocity_B[:, live].copy()
            A = A[live]
            velocity_A = velocity_A[live]
    return best_B, best_A


@compiled
def slopes(
    drive: Array, weights: Array, sparseness: np.float32, B: Array, A: Array
) -> tuple[Array, Array, np.float32]:
    """The error's slopes in A (per fight) and in B, and `shrink`: the penalty's is shrink x B.

    `drive` is as `error_slope` leaves it.
    """
    weighted = np.empty_like(A)
    shrink = F(0)
    for k in range(len(A)):
        for j in range(len(weights)):
            weighted[k, j] = weights[j] * A[k, j]
            shrink += weighted[k, j] * A[k, j] / (F(1) + A[k, j] * A[k, j])
    return B.T @ drive, drive @ weighted.T, F(2) * sparseness * shrink


@compiled
def _basis_bound(curvature: Array, A: Array, weights: Array) -> Array:
    """The same bound as for the coefficients, with the roles of A and B exchanged."""
    weighted = curvature_weights(A)
    for k in range(len(A)):
        for j in range(len(weights)):
            weighted[k, j] *= weights[j]
    return curvature @ weighted.T


@compiled
def _scale(table: Array, factor: np.float32) -> None:
    """``table *= factor``, which Numba doesn't vectorise."""
    cells = table.ravel()
    for i in range(len(cells)):
        cells[i] *= factor


@compiled
def _step_basis(
    B: Array,
    velocity: Array,
    slope: Array,
    bound: Array,
    shrink: np.float32,
    rate: np.float32,
    momentum: np.float32,
) -> np.float32:
    """One step in place. Returns the new norm."""
    squares = F(0)
    for i in range(len(B)):
        for k in range(B.shape[1]):
            step = -rate * (slope[i, k] + shrink * B[i, k]) / (bound[i, k] + shrink + FLUSH)
            velocity[i, k] = momentum * velocity[i, k] + step
            B[i, k] += momentum * velocity[i, k] + step + FLUSH
            squares += B[i, k] * B[i, k]
    return np.sqrt(squares)
