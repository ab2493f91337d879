"""Eq. 3: a fight's energy is the cost of its cheapest description, L(x) = min_a E(a, B, x).

The minimum is not unique: a basis vector can be left almost off, or be switched fully on. So each
fight is solved from two fixed starts, all off and a ridge regression, and the lower result kept.
"""

from typing import NamedTuple

import numpy as np

from ethocode.arrays import Array
from ethocode.compiled import compiled
from ethocode.conflict.distinct import Memory, distinct, individual_keys
from ethocode.conflict.models.sparse_code.lanes import SparseRows, lanes_for, multiply, sparse_rows
from ethocode.conflict.models.sparse_code.parts import blocks_of, list_members, parts_of
from ethocode.conflict.models.sparse_code.steps import (
    F,
    curvature_weights,
    error_slope,
    step_coefficients,
    survey,
)
from ethocode.parallel.blas import one_blas_thread
from ethocode.vector_sums import blank_table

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
type Starts = tuple[tuple[float, float], ...]
STARTS: Starts = ((1.0, 0.0), (0.4, 1.5))


class Block(NamedTuple):
    """A block's part of B: `whole`, and without its faint elements. A start is a = x @ guesses[s].

    Member i is row `row_of[i]`. The first `n_strong` rows are those with more than faint elements.
    """

    whole: SparseRows
    forward: SparseRows
    backward: SparseRows
    weights: SparseRows
    guesses: Array
    row_of: Array
    n_strong: int


class FightSolver:
    """Eq. 3 for one basis: `components`, with unit norm and one vector per row.

    It keeps up to `n_remembered` of the energies that it has found, which is a power of two.
    """

    def __init__(
        self, components: Array, sparseness: float, starts: Starts = STARTS, n_remembered: int = 1
    ) -> None:
        self.sparseness = F(sparseness)
        self.n_vectors = len(components)
        self.memory = Memory(n_remembered)
        used = np.flatnonzero(components.any(axis=1))
        basis = _without_faint(np.ascontiguousarray(components[used].T, dtype=F), NEGLIGIBLE)
        with one_blas_thread():
            self.block_of = blocks_of(basis.T)
            guesses = _first_guesses(basis, starts)
        self.basis = basis
        self.last_guess = guesses[-1]
        block_of_vector = self.block_of[np.abs(components[used]).argmax(axis=1)]
        self.blocks = {}
        for block in np.unique(block_of_vector).tolist():
            members = np.flatnonzero(self.block_of == block)
            vectors = np.flatnonzero(block_of_vector == block)
            self.blocks[block] = members, used[vectors], _block(basis, guesses, members, vectors)

    def roughly_rebuilt(self, fights: Array) -> Array:
        """tanh(B a), where a is each fight's last start, before any descent."""
        with one_blas_thread():
            return np.tanh(fights.astype(F) @ self.last_guess @ self.basis.T)

    def energies(self, fights: Array) -> Array:
        """The energy of each fight."""
        return self.solve(fights, keep_coefficients=False)[0]

    def solve(self, fights: Array, keep_coefficients: bool = True) -> tuple[Array, Array]:
        """The energy of each fight, and its coefficients, shape (n_fights, n_vectors)."""
        fights = np.ascontiguousarray(fights, np.uint8)
        parts = parts_of(fights, self.block_of, individual_keys(fights.shape[1]))
        where, which = distinct(parts.key)
        energies = self.memory.recall(parts.key[where])
        new = np.flatnonzero(np.isnan(energies) | keep_coefficients)
        block_of_new = parts.block[where[new]]
        energies[new] = 1  # the cost of one who is in no vector
        coefficients = np.zeros((len(fights) if keep_coefficients else 0, self.n_vectors))
        for number in self.blocks.keys() & np.bincount(block_of_new).nonzero()[0].tolist():
            members, vectors, block = self.blocks[number]
            own = new[block_of_new == number]
            patterns = fights[parts.fight[where[own]]]
            patterns = patterns if len(members) == fights.shape[1] else patterns.take(members, 1)
            found = np.zeros((len(own) if keep_coefficients else 0, len(vectors)), F)
            energies[own] = _descend(block, self.sparseness, patterns, found)
            if keep_coefficients:
                mine = parts.block == number
                coefficients[parts.fight[mine, None], vectors] = found[
                    own.searchsorted(which[mine])
                ]
        self.memory.keep(parts.key[where[new]], energies[new])
        return np.bincount(parts.fight, energies[which], len(fights)).astype(float), coefficients


def _first_guesses(basis: Array, starts: Starts) -> Array:
    """For each start, the matrix S for which it is a = x @ S."""
    gram = basis.T.astype(float) @ basis
    guesses = np.zeros((len(starts), *basis.shape), F)
    for guess, (ridge, gain) in zip(guesses, starts, strict=True):
        if gain:
            guess[:] = gain * np.linalg.solve(gram + ridge * np.diag(gram.diagonal()), basis.T).T
    return guesses


@compiled
def _block(basis: Array, guesses: Array, members: Array, vectors: Array) -> Block:
    own = np.empty((len(members), len(vectors)), F)
    own_guesses = np.empty((len(guesses), len(members), len(vectors)), F)
    for i, member in enumerate(members):
        for k, vector in enumerate(vectors):
            own[i, k] = basis[member, vector]
            for start in range(len(guesses)):
                own_guesses[start, i, k] = guesses[start, member, vector]
    strong = _without_faint(own, FAINT)
    all_faint = np.count_nonzero(strong, axis=1) == 0
    strong_rows = np.flatnonzero(~all_faint)
    order = np.concatenate((strong_rows, np.flatnonzero(all_faint)))
    row_of = np.empty_like(order)
    row_of[order] = np.arange(len(order))
    strong = strong[strong_rows]
    transposed = strong.T.copy()
    return Block(
        sparse_rows(own[order]),
        sparse_rows(strong),
        sparse_rows(transposed),
        sparse_rows(curvature_weights(transposed)),
        own_guesses,
        row_of,
        len(strong),
    )


@compiled
def _descend(block: Block, sparseness: np.float32, fights: Array, found: Array) -> Array:
    """Each fight's lowest energy from any start. Its coefficients go in `found`, if that has rows.

    Descents go side by side, and a lane takes the next as soon as its own is done. So that the
    newcomer needn't wait for a survey, its first steps are sized as if every vector were off.
    """
    n_starts, n_individuals, n_vectors = block.guesses.shape
    n_descents = n_starts * len(fights)
    n_lanes = lanes_for(n_descents)
    x = blank_table(n_individuals, n_lanes)
    drive = blank_table(n_individuals, n_lanes)
    curvature = blank_table(n_individuals, n_lanes)
    a = blank_table(n_vectors, n_lanes)
    velocity = blank_table(n_vectors, n_lanes)
    slope = blank_table(n_vectors, n_lanes)
    bound = blank_table(n_vectors, n_lanes)
    rate = np.zeros(n_lanes, F)
    momentum = np.zeros(n_lanes, F)
    fight_in = np.full(n_lanes, -1)
    rounds = np.zeros(n_lanes, np.int64)
    previous = np.zeros(n_lanes)
    first_guess = np.zeros(n_vectors, F)
    members = np.empty((n_lanes, n_individuals + 1), np.uint32)
    sizes = np.zeros(n_lanes, np.int64)
    strong_drive = drive[: block.n_strong]
    lowest = np.full(len(fights), np.inf)
    n_loaded = n_done = 0

    curvature[:] = 2  # as it is where every coefficient is zero
    multiply(block.weights, curvature, bound)
    bound_when_off = bound[:, 0].copy()

    while n_done < n_descents:
        for lane in range(n_lanes):
            if fight_in[lane] < 0 and n_loaded < n_descents:
                start, fight_in[lane] = divmod(n_loaded, len(fights))
                for index in range(sizes[lane]):
                    x[block.row_of[members[lane, index]], lane] = 0
                sizes[lane] = list_members(fights, fight_in[lane], members[lane])
                # A lane's numbers lie far apart, so its start is summed elsewhere first.
                for k in range(n_vectors):
                    first_guess[k] = 0
                for index in range(sizes[lane]):
                    x[block.row_of[members[lane, index]], lane] = 1
                    guess = block.guesses[start, members[lane, index]]
                    for k in range(n_vectors):
                        first_guess[k] += guess[k]
                for k in range(n_vectors):
                    a[k, lane] = first_guess[k]
                    velocity[k, lane] = 0
                    bound[k, lane] = bound_when_off[k]
                rounds[lane] = 0
                previous[lane] = np.inf
                rate[lane] = RATE
                momentum[lane] = MOMENTUM
                n_loaded += 1

        for _ in range(STEPS_PER_ROUND - 1):
            multiply(block.forward, a, strong_drive)
            error_slope(strong_drive, x)
            multiply(block.backward, drive, slope)
            step_coefficients(a, velocity, slope, bound, sparseness, rate, momentum)

        multiply(block.whole, a, drive)
        energy = survey(drive, x, a, sparseness, curvature)
        for lane in range(n_lanes):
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
                fight_in[lane] = -1
                rate[lane] = 0
                momentum[lane] = 0
                n_done += 1
            elif fall < 0:  # overshot
                for k in range(n_vectors):
                    velocity[k, lane] = 0
                rate[lane] *= F(0.7)

        multiply(block.weights, curvature, bound)
        multiply(block.backward, drive, slope)
        step_coefficients(a, velocity, slope, bound, sparseness, rate, momentum)
    return lowest


@compiled
def _without_faint(basis: Array, share: float) -> Array:
    kept = basis.copy()
    for k in range(basis.shape[1]):
        sizes = np.abs(basis[:, k])
        kept[:, k] *= sizes >= share * sizes.max()
    return kept
