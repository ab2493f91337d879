"""Marking the leave-one-out test without computing every candidate's energy.

A guess is wrong as soon as one rival has a lower energy than the hidden individual. Most guesses
are wrong, so rivals are tried likeliest first, and only the right guesses face them all. The marks
are exactly those of the full comparison.
"""

import numpy as np

from ethocode.arrays import Array
from ethocode.compiled import compiled
from ethocode.conflict.distinct import Energy, distinct, fight_keys, individual_keys

TIE = 1e-6  # energies this close differ only by rounding
N_TRIED_FIRST = (1, 4)  # rivals in each round, before the beaten guesses are dropped


def hide_each(fights: Array) -> tuple[Array, Array, Array]:
    """For every participant of every fight: the fight's row, its own column, and the others in view."""
    fight, hidden = np.divmod(np.flatnonzero(fights != 0), fights.shape[1])
    in_view = fights[fight]
    in_view[np.arange(len(fight)), hidden] = 0
    return fight, hidden, in_view


def energy_with(energy: Energy, others: Array, fight: Array, joiner: Array) -> Array:
    """The energy of each ``others[fight]`` plus its absent `joiner`, computed once per outcome."""
    where, which = distinct(fight_keys(others)[fight] + individual_keys(others.shape[1])[joiner])
    candidates = others[fight[where]]
    candidates[np.arange(len(where)), joiner[where]] = 1
    return energy(candidates)[which]


def share_of_guess(energies: Array) -> Array:
    """1 on the lowest energy of each row, or shared evenly among ties. Infinity never wins."""
    best = np.isfinite(energies) & (energies <= energies.min(axis=1, keepdims=True) + TIE)
    return best / np.maximum(best.sum(axis=1, keepdims=True), 1)


def mark_lazily(energy: Energy, others: Array, hidden: Array, promise: Array) -> Array:
    """The credit for each `hidden` individual. `promise` orders rivals, and affects only speed."""
    standing = np.arange(len(others))
    own = energy_with(energy, others, standing, hidden)
    n_tied = np.ones(len(others))
    untried = others == 0
    untried[standing, hidden] = False
    for n_rivals in (*N_TRIED_FIRST, None):
        if n_rivals:
            fight, joiner = _take_likeliest(promise, untried, standing, n_rivals)
        else:
            row, joiner = np.nonzero(untried[standing])
            fight = standing[row]
        lead = own[fight] - energy_with(energy, others, fight, joiner)
        n_tied += np.bincount(fight[np.abs(lead) <= TIE], minlength=len(others))
        n_tied[fight[lead > TIE]] = np.inf
        standing = np.flatnonzero(np.isfinite(n_tied))
    return 1 / n_tied


@compiled
def _take_likeliest(promise: Array, untried: Array, rows: Array, count: int) -> tuple[Array, Array]:
    """The places of the `count` most promising `untried` rivals in each row, which become tried."""
    fight = np.empty(len(rows) * count, np.int64)
    joiner = np.empty_like(fight)
    n_taken = 0
    for row in rows:
        for _ in range(count):
            best = -1
            for i in range(untried.shape[1]):
                if untried[row, i] and (best < 0 or promise[row, i] > promise[row, best]):
                    best = i
            if best >= 0:
                untried[row, best] = False
                fight[n_taken] = row
                joiner[n_taken] = best
                n_taken += 1
    return fight[:n_taken], joiner[:n_taken]
