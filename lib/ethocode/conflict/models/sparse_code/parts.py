"""Fights cut into parts that can be solved on their own.

Once small elements are zeroed, a basis falls apart into blocks of individuals who share no vector.
Energies add over blocks, and a small block sees the same few parts again and again.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from ethocode.arrays import Array
from ethocode.compiled import compiled
from ethocode.vector_sums import as_sparse


class Parts(NamedTuple):
    """Part p is those of `fight[p]` who are in `block[p]`, and `key[p]` is the sum of their keys."""

    fight: Array
    block: Array
    key: Array


def blocks_of(components: Array) -> Array:
    """The number of each individual's block. One who is in no vector is a block alone."""
    used = (components != 0).astype(np.float32)
    linked = used.T @ used
    if linked.all():
        return np.zeros(len(linked), np.int32)
    return connected_components(as_sparse(linked), connection="strong")[1]


@compiled
def parts_of(fights: Array, block_of: Array, keys: Array) -> Parts:
    """Every part that has someone in it."""
    most = np.count_nonzero(fights)
    parts = Parts(np.empty(most, np.int64), np.empty(most, np.int64), np.zeros(most, np.uint64))
    latest = np.full(len(block_of), -1)  # each block's latest part
    members = np.empty(len(block_of) + 1, np.uint32)
    n_parts = 0
    for fight in range(len(fights)):
        first = n_parts
        for index in range(list_members(fights, fight, members)):
            block = block_of[members[index]]
            if latest[block] < first:
                latest[block] = n_parts
                parts.fight[n_parts] = fight
                parts.block[n_parts] = block
                n_parts += 1
            parts.key[latest[block]] += keys[members[index]]
    return Parts(parts.fight[:n_parts], parts.block[:n_parts], parts.key[:n_parts])


@compiled
def list_members(fights: Array, fight: int, members: Array) -> int:
    """Put one fight's participants in `members`, which has a place to spare, and count them."""
    count = np.uint64(0)
    for i in range(fights.shape[1]):  # with no branch, since it couldn't be predicted
        members[count] = i
        count += np.uint64(fights[fight, i])
    return int(np.int64(count))
