"""Weighing clues about who is missing: a conditional logit.

    P(i is the one) ∝ exp(w · clues about i),    among those who aren't in view.

The weights w maximise the likelihood of the true answers, less penalty |w|^2 / 2. That is concave,
and Newton's method finds the top in about ten steps.
"""

import numpy as np
from scipy.special import log_softmax

from ethocode.arrays import Array
from ethocode.parallel.blas import one_blas_thread

MAX_STEPS = 50
TOLERANCE = 1e-8


def log_chances(clues: Array, weights: Array, in_view: Array) -> Array:
    """[g, i]: ln P(i is the one), from clues of shape (n_guesses, n_individuals, n_clues)."""
    scores = clues.reshape(-1, len(weights)) @ weights  # one product is quicker than a stack
    return log_softmax(np.where(in_view, -np.inf, scores.reshape(clues.shape[:2])), axis=1)


def fit_weights(clues: Array, in_view: Array, hidden: Array, penalty: float) -> Array:
    """The w that best predicts each guess's `hidden` individual."""
    guess = np.arange(len(hidden))
    clues = np.ascontiguousarray(clues)

    def evaluate(weights: Array) -> tuple[float, Array]:
        logs = log_chances(clues, weights, in_view)
        return penalty * weights @ weights / 2 - logs[guess, hidden].sum(), np.exp(logs)

    weights = np.zeros(clues.shape[2])
    with one_blas_thread():
        loss, chances = evaluate(weights)
        for _ in range(MAX_STEPS):
            expected = np.vecmat(chances, clues)
            slope = np.sum(expected - clues[guess, hidden], axis=0) + penalty * weights
            spread = (clues * np.sqrt(chances)[:, :, None]).reshape(-1, len(weights))
            curvature = spread.T @ spread - expected.T @ expected + penalty * np.eye(len(weights))
            step = -np.linalg.solve(curvature, slope)
            if -slope @ step <= TOLERANCE * loss:
                break
            while (trial := evaluate(weights + step))[0] > loss:
                step /= 2
            weights = weights + step
            loss, chances = trial
    return weights
