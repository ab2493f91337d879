"""The compiled steps that fitting a basis (Eq. 1) and scoring a fight (Eq. 3) have in common.

With the basis B scaled to unit norm, a fight x and its coefficients a cost

    E = sum_i (x_i - tanh(B a)_i)^2 + λ sum_k ln(1 + a_k^2).

Both solvers descend with Nesterov momentum, and divide each slope by a bound on the curvature in
that direction. The bound matters: where tanh saturates, plain gradient steps crawl.

Arrays are float32 with one fight per column, so that inner loops run across fights and vectorise.
"""

import numpy as np

from ethocode.arrays import Array
from ethocode.compiled import compiled

F = np.float32  # a bare literal would promote the arithmetic to float64
TANH_SATURATES = F(6.29)
FLUSH = F(1e-12)  # adding and clipping at this size keeps slow denormal numbers out of the loops


@compiled
def tanh(z: np.float32) -> np.float32:
    """Lambert's continued fraction to nine terms: within 1e-5 of tanh, and it vectorises."""
    z = min(max(z, -TANH_SATURATES), TANH_SATURATES)
    s = z * z
    above = (((s + F(990)) * s + F(135135)) * s + F(4729725)) * s + F(34459425)
    below = (((F(45) * s + F(13860)) * s + F(945945)) * s + F(16216200)) * s + F(34459425)
    return z * above / below


@compiled
def error_slope(drive: Array, fights: Array) -> None:
    """Overwrite `drive` = B A with the slope of the squared error with respect to it."""
    z = drive.ravel()
    x = fights.ravel()
    for i in range(len(z)):
        t = tanh(z[i])
        z[i] = F(2) * (t - x[i]) * (F(1) - t * t)


@compiled
def survey(
    drive: Array, fights: Array, coefficients: Array, sparseness: np.float32, curvature: Array
) -> Array:
    """Return each fight's E. Fill `curvature` with a bound on the error's, per element, and leave
    in `drive` what `error_slope` would."""
    n_fights = fights.shape[1]
    energy = np.zeros(n_fights)
    squares = np.empty(n_fights, F)
    for i in range(len(fights)):
        for j in range(n_fights):
            t = tanh(drive[i, j])
            miss = t - fights[i, j]
            gain = F(1) - t * t
            squares[j] = miss * miss
            drive[i, j] = F(2) * miss * gain
            curvature[i, j] = F(2) * gain * (gain + F(2) * abs(t * miss))
        for j in range(n_fights):  # on its own, since float64 would halve the last loop's width
            energy[j] += squares[j]
    # A sum of logarithms is the logarithm of a product, taken in blocks that can't overflow.
    for first in range(0, len(coefficients), 32):
        product = np.ones(n_fights)
        for k in range(first, min(first + 32, len(coefficients))):
            for j in range(n_fights):
                product[j] *= F(1) + coefficients[k, j] * coefficients[k, j]
        for j in range(n_fights):
            energy[j] += sparseness * np.log(product[j])
    return energy


@compiled
def curvature_weights(basis: Array) -> Array:
    """W such that W @ curvature bounds the error's curvature in each coefficient (Gershgorin)."""
    weights = np.empty((basis.shape[1], len(basis)), F)
    for i in range(len(basis)):
        total = F(0)
        for k in range(basis.shape[1]):
            total += abs(basis[i, k])
        for k in range(basis.shape[1]):
            weights[k, i] = abs(basis[i, k]) * total
    return weights


@compiled
def step_coefficients(
    coefficients: Array,
    velocity: Array,
    slope: Array,
    bound: Array,
    sparseness: np.float32,
    rate: Array,
    momentum: Array,
) -> None:
    """One step in place, given the error's `slope` and `bound`; rate and momentum are per fight."""
    for k in range(len(coefficients)):
        for j in range(coefficients.shape[1]):
            a = coefficients[k, j]
            # The penalty's slope is 2λa / spread, and 2λ / spread bounds its curvature.
            spread = F(1) + a * a
            pull = F(2) * sparseness
            step = -rate[j] * (slope[k, j] * spread + pull * a) / (bound[k, j] * spread + pull)
            velocity[k, j] = momentum[j] * velocity[k, j] + step
            coefficients[k, j] = a + momentum[j] * velocity[k, j] + step + FLUSH
