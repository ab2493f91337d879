"""The compiled steps that fitting a basis (Eq. 1) and scoring a fight (Eq. 3) have in common.

With the basis B scaled to unit norm, a fight x and its coefficients a cost

    E = sum_i (x_i - tanh(B a)_i)^2 + λ sum_k ln(1 + a_k^2).

Both solvers descend with Nesterov momentum, and divide each slope by a bound on the curvature in
that direction. The bound matters: where tanh saturates, plain gradient steps crawl.

Tables are float32, with one fight per column and a whole number of packs in each row.
"""

import numpy as np

from ethocode.arrays import Array
from ethocode.compiled import compiled
from ethocode.packs import PACK, Pack, in_float64, load, store

F = np.float32  # a bare literal would promote the arithmetic to float64
TANH_SATURATES = F(6.29)
ROUGH_TANH_SATURATES = F(3.6467)
FLUSH = F(1e-12)  # adding and clipping at this size keeps slow denormal numbers out of the loops


@compiled
def tanh(z: Pack) -> Pack:
    """Lambert's continued fraction to nine terms, which is within 1e-5 of tanh."""
    z = min(max(z, -TANH_SATURATES), TANH_SATURATES)
    s = z * z
    above = (((s + F(990)) * s + F(135135)) * s + F(4729725)) * s + F(34459425)
    below = (((F(45) * s + F(13860)) * s + F(945945)) * s + F(16216200)) * s + F(34459425)
    return z * above / below


@compiled
def rough_tanh(z: Pack) -> Pack:
    """The same to five terms, and within 2e-3: enough to step by, since E itself uses `tanh`."""
    z = min(max(z, -ROUGH_TANH_SATURATES), ROUGH_TANH_SATURATES)
    s = z * z
    return z * ((s + F(105)) * s + F(945)) / ((F(15) * s + F(420)) * s + F(945))


@compiled
def error_slope(drive: Array, fights: Array) -> None:
    """Overwrite `drive` = B A with the slope of the squared error with respect to it."""
    for i in range(drive.size // PACK):
        t = rough_tanh(load(drive, i))
        store(drive, i, (t - load(fights, i)) * (F(2) - F(2) * t * t))


@compiled
def survey(
    drive: Array, fights: Array, coefficients: Array, sparseness: np.float32, curvature: Array
) -> Array:
    """Return each fight's E. Fill `curvature` with a bound on the error's, per element, and leave
    in `drive` what `error_slope` would."""
    n_fights = fights.shape[1]
    n_packs = n_fights // PACK
    energy = np.empty(n_fights)
    for j in range(n_packs):
        error = in_float64(0)
        for row in range(len(fights)):
            i = row * n_packs + j
            t = tanh(load(drive, i))
            miss = t - load(fights, i)
            gain = F(1) - t * t
            bend = F(2) * t * miss
            store(drive, i, F(2) * gain * miss)
            store(curvature, i, F(2) * gain * (gain + max(bend, F(0) - bend)))
            error = error + in_float64(miss * miss)
        store(energy, j, error)
    # A sum of logarithms is the logarithm of a product, taken in blocks that can't overflow.
    products = np.empty(n_fights)
    for first in range(0, len(coefficients), 32):
        for j in range(n_packs):
            product = in_float64(1)
            for k in range(first, min(first + 32, len(coefficients))):
                a = load(coefficients, k * n_packs + j)
                product = product * in_float64(F(1) + a * a)
            store(products, j, product)
        for j in range(n_fights):
            energy[j] += sparseness * np.log(products[j])
    return energy


@compiled
def curvature_weights(vectors: Array) -> Array:
    """W such that W @ curvature bounds the error's curvature in each coefficient (Gershgorin).

    `vectors` is B transposed, and W has its shape.
    """
    weights = np.empty_like(vectors)
    totals = np.zeros(vectors.shape[1], F)
    for k in range(len(vectors)):
        for i in range(len(totals)):
            totals[i] += abs(vectors[k, i])
    for k in range(len(vectors)):
        for i in range(len(totals)):
            weights[k, i] = abs(vectors[k, i]) * totals[i]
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
    n_packs = len(rate) // PACK
    pull = F(2) * sparseness
    for k in range(len(coefficients)):
        for j in range(n_packs):
            i = k * n_packs + j
            a = load(coefficients, i)
            # The penalty's slope is 2λa / spread, and 2λ / spread bounds its curvature.
            spread = F(1) + a * a
            downhill = (load(slope, i) * spread + pull * a) / (load(bound, i) * spread + pull)
            step = load(rate, j) * downhill
            speed = load(momentum, j) * load(velocity, i) - step
            store(velocity, i, speed)
            store(coefficients, i, a + load(momentum, j) * speed - step + FLUSH)
