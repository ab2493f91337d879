"""Three shapes for the affinities M_ab between clusters of behaviour.

Among unrelated modules, where an animal goes doesn't depend on where it was: M_ab = r_a + r_b. A
ring adds a term for how near a and b are on a circle. A tree adds one for each branch that holds
them both. No added term may be negative.
"""

from collections.abc import Iterator
from functools import cache
from itertools import permutations

import numpy as np
from scipy.optimize import nnls

from ethocode.arrays import Array

SHAPES = ("flat", "tree", "ring")


def pattern(square: Array) -> Array:
    """The values between clusters, less the best r_a + r_b, which every shape has."""
    first, second = np.triu_indices(len(square), 1)
    ends = np.eye(len(square))[first] + np.eye(len(square))[second]
    values = square[first, second].astype(float)
    return values - ends @ np.linalg.lstsq(ends, values)[0]


def best_shapes(affinity: Array) -> dict[str, Array]:
    """The `pattern` of the flat shape, and of the tree and the ring that fit best."""
    n = len(affinity)
    target = pattern(affinity)
    shapes = {"flat": np.zeros(len(target))}
    for name, designs in _designs(n).items():
        fits = [design @ nnls(design, target)[0] for design in designs]
        shapes[name] = min(fits, key=lambda fit: np.sum((fit - target) ** 2))
    return shapes


@cache
def _designs(n: int) -> dict[str, list[Array]]:
    """For every tree and every ring, a column with the `pattern` of each of its terms."""
    return {
        name: [np.column_stack([pattern(term) for term in terms]) for terms in candidates]
        for name, candidates in (("tree", _trees(n)), ("ring", _rings(n)))
    }


def _trees(n: int) -> Iterator[list[Array]]:
    """For each tree with n leaves, a mask of the pairs within each of its inner branches."""
    # Seen from leaf 0, a tree is a list of branches. Each new leaf can join any one of them.
    trees = [[{1}]]
    for leaf in range(2, n):
        trees = [
            [each | {leaf} if each > joined else each for each in tree] + [{leaf}, joined | {leaf}]
            for tree in trees
            for joined in tree
        ]
    for tree in trees:
        inner = (np.isin(range(n), list(branch)) for branch in tree if 1 < len(branch) < n - 1)
        yield [np.outer(members, members) for members in inner]


def _rings(n: int) -> Iterator[list[Array]]:
    """For each order round a circle, masks of the pairs within one place, within two, and so on."""
    for others in permutations(range(1, n)):
        place = np.array([0, *others])
        apart = np.abs(place[:, None] - place)
        apart = np.minimum(apart, n - apart)
        yield [apart <= reach for reach in range(1, n // 2)]
