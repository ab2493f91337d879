"""Do clusters of behaviour nest, or would unrelated modules, or a ring, explain them as well?

Treeness can't tell, so this test looks at the traffic *between* clusters. With C_ab the pairs of
steps, a lag apart, that join clusters a and b, and E_ab their number if each animal had no memory,

    affinity M_ab = ln(C_ab / E_ab).

The clusters, and three `shapes` for M, are fitted to half of the animals. The tree must have clearly
the smallest error on the other half. Then the halves change places.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import t

from ethocode.arrays import Array, Seed
from ethocode.data.sequences import Sequences, SequencesLike, as_sequences
from ethocode.errors import InputError, TooLittleDataError
from ethocode.sequences.bottleneck.partitions import best_partitions
from ethocode.sequences.bottleneck.shapes import SHAPES, best_shapes, pattern
from ethocode.sequences.markov.transitions import checked_lags, transition_counts
from ethocode.significance import LEVEL
from ethocode.uncertainty import Estimate, jackknife_error, t_interval

FEWEST_CLUSTERS = 4  # any three fit unrelated modules exactly
MOST_CLUSTERS = 7  # every tree and every ring is tried
FEWEST_UNITS = 12
LAGS_PER_UNIT = 5
# Both are shares of the clusters' mean separation.
DISTINCT = 0.1  # two clusters closer than this are halves of one module
SLIGHT = 0.02  # with enough data, flat modules give a lead this small by how they overlap


@dataclass(frozen=True, eq=False)
class HierarchyTest:
    """The outcome of `hierarchy_test`.

    Attributes
    ----------
    p_value : float
        The larger of those against unrelated modules and against a ring. It is 1 if the animals
        have fewer than four distinct clusters, since those can't show a tree.
    n_clusters : int
        How many distinct clusters were found, in the half of the animals that had fewer.
    errors : dict
        The RMS error in held-out animals of the "tree", the "flat" modules and the "ring", as a share of the
        clusters' mean separation. Empty with fewer than four clusters.
    leads : dict of Estimate
        For "flat" and "ring", by how much the tree's error is the smaller.
    """

    p_value: float
    n_clusters: int
    errors: dict[str, float]
    leads: dict[str, Estimate]

    @property
    def nested(self) -> bool:
        """Whether the tree beats both rivals, at the 5% level."""
        return self.p_value <= LEVEL


def hierarchy_test(
    sequences: SequencesLike, lag: int, *, max_clusters: int = 6, random_state: Seed = 0
) -> HierarchyTest:
    """Test whether clusters of behaviour nest, against unrelated modules and against a ring.

    It doesn't rule out behaviours that lie along a line, whose stretches nest too.

    Parameters
    ----------
    sequences : Sequences, or a list of integer arrays
        Animals are the independent units. Fewer than twelve are cut into stretches.
    lag : int
        In steps. It should be long enough for the one-step transitions to be forgotten.
    max_clusters : int
        From 4 to 7. The test uses the most, up to this, that are all distinct.
    random_state : int, Generator or None
        The seed of the search for clusters.

    Returns
    -------
    HierarchyTest

    Examples
    --------
    >>> import ethocode as ec
    >>> ec.hierarchy_test(ec.datasets.simulate_flies(20), 100).nested
    True
    >>> ec.hierarchy_test(ec.datasets.simulate_flies(20, nested=False), 100).nested
    False
    """
    if not FEWEST_CLUSTERS <= max_clusters <= MOST_CLUSTERS:
        raise InputError(f"max_clusters is from {FEWEST_CLUSTERS} to {MOST_CLUSTERS}.")
    [lag] = checked_lags(lag)
    units = _units(as_sequences(sequences), lag)
    halves = units[::2], units[1::2]
    labels = [_distinct_clusters(half, lag, max_clusters, random_state) for half in halves]
    n_clusters = int(min(each.max() for each in labels)) + 1
    if n_clusters < FEWEST_CLUSTERS:
        return HierarchyTest(1.0, n_clusters, {}, {})

    folds = [
        _held_out_errors(*halves, lag, labels[0]),
        _held_out_errors(*halves[::-1], lag, labels[1]),
    ]
    errors = {shape: float(np.mean([fold[shape][0] for fold in folds])) for shape in SHAPES}
    leads = {}
    p_values = []
    for rival, margin in (("flat", SLIGHT), ("ring", 0)):
        lead = errors[rival] - errors["tree"]
        first, second = (jackknife_error((fold[rival] - fold["tree"])[1:]) for fold in folds)
        error = np.hypot(first, second) / 2
        leads[rival] = t_interval(lead, error, len(units) - 1)
        p_values.append(t.sf((lead - margin) / max(error, 1e-12), len(units) - 2))
    return HierarchyTest(float(max(p_values)), n_clusters, errors, leads)


def nesting_scores(parts: Sequence[Sequences], lag: int, own_lags: Array, seed: int) -> Array:
    """How strongly each part, at its own lag, has the tree that fits them all best at `lag`.

    It is a share of the part's mean separation of clusters, and NaN with fewer than four of those.
    """
    scores = np.full(len(parts), np.nan)
    fitting = [part for part in parts if part.lengths.max() > lag]
    labels = _distinct_clusters(fitting, lag, 6, seed) if fitting else np.zeros(1)
    if labels.max() + 1 < FEWEST_CLUSTERS:
        return scores
    tree = best_shapes(_affinity(_tables(fitting, lag, labels).sum(axis=0)))["tree"]
    for index, (part, own) in enumerate(zip(parts, own_lags, strict=True)):
        if tree.any() and part.lengths.max() > LAGS_PER_UNIT * own:
            affinity = _affinity(_tables([part], own, labels)[0])
            along = pattern(affinity) @ tree / np.sqrt(len(tree) * tree @ tree)
            scores[index] = along / np.abs(_separations(affinity)).mean()
    return scores


def _held_out_errors(
    seen: list[Sequences], unseen: list[Sequences], lag: int, labels: Array
) -> dict[str, Array]:
    """Each shape's error: on all the `unseen` units, and then with each of them left out."""
    learned = _affinity(_tables(seen, lag, labels).sum(axis=0))
    scale = np.abs(_separations(learned)).mean()
    tables = _tables(unseen, lag, labels)
    total = tables.sum(axis=0)
    targets = np.array([pattern(_affinity(total - unit)) for unit in (0, *tables)])
    return {
        name: np.sqrt(np.mean((targets - shape) ** 2, axis=1)) / scale
        for name, shape in best_shapes(learned).items()
    }


def _units(recordings: Sequences, lag: int) -> list[Sequences]:
    animals = [each for each in recordings.by_animal() if each.lengths.max() > lag]
    if len(animals) >= FEWEST_UNITS:
        return animals
    length = max(recordings.lengths.sum() // (2 * FEWEST_UNITS), LAGS_PER_UNIT * lag)
    stretches = [
        Sequences((stretch,), recordings.states)
        for array in recordings.arrays
        if len(array) >= LAGS_PER_UNIT * lag
        for stretch in np.array_split(array, max(len(array) // length, 1))
    ]
    if len(stretches) < FEWEST_UNITS:
        raise TooLittleDataError(
            f"At a lag of {lag:,}, the test for a hierarchy needs {FEWEST_UNITS} animals, or as "
            f"many stretches of {LAGS_PER_UNIT * lag:,} steps."
        )
    return stretches


def _distinct_clusters(units: list[Sequences], lag: int, most: int, random_state: Seed) -> Array:
    """The finest of the best partitions in which no two clusters are halves of one module."""
    arrays = tuple(array for unit in units for array in unit.arrays)
    [counts] = transition_counts(Sequences(arrays, units[0].states), lag)
    sizes = range(min(most, units[0].n_states), 0, -1)
    for labels in best_partitions(counts, list(sizes), random_state=random_state):
        separations = _separations(_affinity(_tables(units, lag, labels).sum(axis=0)))
        if not len(separations) or separations.min() > DISTINCT * abs(separations.mean()):
            break
    return labels


def _tables(units: list[Sequences], lag: int, labels: Array) -> Array:
    """C and E for each unit, shape (n_units, 2, n_clusters, n_clusters)."""
    clusters = tuple(range(labels.max() + 1))
    tables = []
    for unit in units:
        arrays = tuple(labels[array] for array in unit.arrays)
        [counts] = transition_counts(Sequences(arrays, clusters), lag)
        both_ways = counts + counts.T
        visits = both_ways.sum(axis=1)
        tables.append([both_ways, np.outer(visits, visits) / visits.sum()])
    return np.array(tables)


def _affinity(tables: Array) -> Array:
    counted, expected = tables
    return np.log((counted + 1) / (expected + 1))


def _separations(affinity: Array) -> Array:
    """For each two clusters, how much more each keeps to itself than to the other."""
    own = affinity.diagonal()
    return ((own[:, None] + own) / 2 - affinity)[np.triu_indices(len(own), 1)]
