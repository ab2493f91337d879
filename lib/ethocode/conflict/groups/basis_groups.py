"""Reading a sparse basis as groups: the individuals that stand out in each basis vector."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from ethocode.arrays import Array, largest_elements

type Group = tuple[int, ...]


def basis_groups(components: Array, n_elements: int = 30) -> list[Group]:
    """Read a sparse basis as groups.

    Parameters
    ----------
    components : array, shape (n_vectors, n_individuals)
        A model's ``components_``.
    n_elements : int
        How many of the whole basis's largest elements count.

    Returns
    -------
    list of tuples of int
        The members of each vector that has any of those elements, as column numbers.

    Examples
    --------
    >>> import ethocode as ec
    >>> import numpy as np
    >>> ec.basis_groups(np.array([[0.6, 0.5, 0.1], [0.0, 0.1, 0.6], [0.1, 0.0, 0.0]]), 3)
    [(0, 1), (2,)]
    """
    vectors = largest_elements(components, n_elements)
    return [tuple(np.flatnonzero(vector).tolist()) for vector in vectors if vector.any()]


def is_connected(group: Group, linked: Array) -> bool:
    """Whether every member can be reached from every other through `linked` pairs of members."""
    reached = {group[0]}
    frontier = [group[0]]
    while frontier:
        member = frontier.pop()
        frontier += [other for other in group if other not in reached and linked[member, other]]
        reached.update(frontier)
    return len(reached) == len(group)


def pairs_within(groups: Iterable[Group], n_individuals: int) -> Array:
    """A symmetric mask of the pairs who share a group."""
    together = np.zeros((n_individuals, n_individuals), dtype=bool)
    for group in groups:
        for first, second in combinations(group, 2):
            together[first, second] = together[second, first] = True
    return together
