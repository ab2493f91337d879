"""Small fights recur, so work is done once for each distinct one."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ethocode.arrays import Array
from ethocode.compiled import compiled

type Energy = Callable[[Array], Array]


@cache
def individual_keys(n_individuals: int) -> Array:
    """A random 64-bit number each. Their sum identifies a fight, however large the group.

    Two given fights share a sum with probability 2^-64 or so.
    """
    return np.random.default_rng(0).integers(2**64, size=n_individuals, dtype=np.uint64)


def fight_keys(fights: Array) -> Array:
    """The sum of the participants' keys, for each fight."""
    return _summed_keys(fights, individual_keys(fights.shape[1]))


def distinct_fights(fights: Array) -> tuple[Array, Array]:
    """The distinct fights, and which of them each fight is."""
    where, which = distinct(fight_keys(fights))
    return fights[where], which


@compiled
def distinct(keys: Array) -> tuple[Array, Array]:
    """Where each distinct key occurs, and which of them each key is: keys[where][which] == keys."""
    n_slots = 2 ** int(np.log2(len(keys) + 1) + 2)
    slots = np.full(n_slots, -1, np.int32)
    where = np.empty(len(keys), np.int64)
    which = np.empty(len(keys), np.int64)
    n_found = 0
    for index, key in enumerate(keys):
        slot = np.int64(key) & (n_slots - 1)  # the keys are random already, and need no hashing
        while slots[slot] >= 0 and keys[where[slots[slot]]] != key:
            slot = (slot + 1) & (n_slots - 1)
        if slots[slot] < 0:
            slots[slot] = n_found
            where[n_found] = index
            n_found += 1
        which[index] = slots[slot]
    return where[:n_found], which


@compiled
def _summed_keys(fights: Array, keys: Array) -> Array:
    sums = np.empty(len(fights), np.uint64)
    for fight in range(len(fights)):
        total = np.uint64(0)
        for i in range(len(keys)):
            total += keys[i] if fights[fight, i] else np.uint64(0)
        sums[fight] = total
    return sums


class Memory:
    """Values by key, in `n_slots`, a power of two. Each pushes out the last that had its slot."""

    def __init__(self, n_slots: int) -> None:
        self.keys = np.zeros(n_slots, np.uint64)
        self.values = np.full(n_slots, np.nan)

    def recall(self, keys: Array) -> Array:
        """The value of each key, or NaN."""
        slots = self._slots(keys)
        return np.where(self.keys[slots] == keys, self.values[slots], np.nan)

    def keep(self, keys: Array, values: Array) -> None:
        """Remember the values of some distinct keys."""
        slots = self._slots(keys)
        self.keys[slots] = keys
        won = self.keys[slots] == keys  # two of them may have wanted one slot
        self.values[slots[won]] = values[won]

    def _slots(self, keys: Array) -> Array:
        return keys.view(np.int64) & (len(self.keys) - 1)
