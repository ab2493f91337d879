"""Null fights: every fight keeps its size and everyone their frequency, and nothing else is kept.

Two fights are picked at random and deal out afresh the participants that they don't share (the
curveball algorithm of Strona et al. 2014). Repeated, this draws evenly from all tables with the
same row and column sums.
"""

from dataclasses import replace

import numpy as np

from ethocode.arrays import Array, Seed
from ethocode.compiled import compiled
from ethocode.data.fights import Fights, FightsLike, as_matrix

TRADES_PER_FIGHT = 20


def null_fights(fights: Fights, random_state: Seed = 0) -> Fights:
    """The same individuals and fight sizes, with any preference for company destroyed."""
    source = replace(fights.source, name=f"null fights from {fights.source.name}")
    return replace(fights, matrix=null_matrix(fights, random_state), source=source, truth=None)


def null_matrix(fights: FightsLike, random_state: Seed = 0) -> Array:
    """A random 0/1 table with the same row and column sums."""
    matrix = as_matrix(fights).copy()
    _trade(matrix, TRADES_PER_FIGHT * len(matrix), np.random.default_rng(random_state))
    return matrix


@compiled
def _trade(matrix: Array, n_trades: int, rng: np.random.Generator) -> None:
    unshared = np.empty(matrix.shape[1], np.int64)
    for _ in range(n_trades):
        first = matrix[int(rng.random() * len(matrix))]
        second = matrix[int(rng.random() * len(matrix))]
        n_unshared = places = 0
        for individual in range(len(first)):
            if first[individual] != second[individual]:
                unshared[n_unshared] = individual
                n_unshared += 1
                places += first[individual]
        for dealt in range(n_unshared):
            to_first = rng.random() * (n_unshared - dealt) < places
            first[unshared[dealt]], second[unshared[dealt]] = to_first, not to_first
            places -= to_first
