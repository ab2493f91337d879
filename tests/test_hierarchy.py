from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import entropy
from sklearn.metrics import adjusted_rand_score

import dull
import ethocode as ec
from ethocode.sequences.bottleneck import shapes


def enumerated_entropy(levels, weights):
    """The entropy of whole paths through the levels, given the cluster that they start in."""
    total = 0
    for start in set(levels[0]):
        chances = []
        for rest in product(*map(set, levels[1:])):
            chance = 1
            for (here, there), (a, b) in zip(
                pairwise(levels), pairwise((start, *rest)), strict=True
            ):
                chance *= weights[(here == a) & (there == b)].sum() / weights[here == a].sum()
            chances.append(chance)
        total += weights[levels[0] == start].sum() / weights.sum() * entropy(chances, base=2)
    return total


@given(arrays(int, (4, 6), elements=st.integers(0, 2)), arrays(int, 6, elements=st.integers(1, 9)))
def test_path_entropies_match_enumeration(levels, weights):
    expected = enumerated_entropy(levels, weights), enumerated_entropy(levels[::-1], weights)
    assert ec.path_entropies(levels, weights) == pytest.approx(expected, abs=1e-9)


def test_the_chapters_example_and_an_undefined_case():
    assert ec.treeness([[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 1, 2]], np.ones(4)) == pytest.approx(
        0.75
    )
    with pytest.raises(ec.TooLittleDataError, match="undefined"):
        ec.treeness([[0, 0], [0, 0]], [1, 1])


def test_matched_labels_keep_partitions_and_follow_clusters():
    matched = ec.matched_labels(np.array([[0, 0, 0, 1, 1], [0, 1, 1, 2, 2]]))
    assert matched[1].tolist() == [2, 0, 0, 1, 1]


def test_the_planted_hierarchy_is_recovered_and_beats_a_ring(simulated_flies):
    found = ec.best_partitions(ec.transition_counts(simulated_flies, 20)[0], [2, 4, 8])
    planted = simulated_flies.truth.partitions
    assert min(map(adjusted_rand_score, found, planted, strict=True)) > 0.9
    trials = ec.treeness_trials(simulated_flies, [20], n_surrogates=3).query("levels == 6")
    score = trials.groupby("source")["treeness"].mean()
    assert score["data"] > 0.9 > 0.7 > score["ring"] > score["permuted"]


def test_the_ring_is_as_slow_as_asked():
    like = [np.repeat(np.arange(60), 400)] * 10
    assert ec.lag_profile(ec.ring_walk(like, 0.6, 50), [50]).moduli[0, 0] == pytest.approx(
        0.6, abs=0.03
    )


@pytest.mark.parametrize("n_states", [12, 32])
@pytest.mark.parametrize("merged", [True, False])
def test_a_ring_forgets_as_slowly_as_asked_and_is_no_tree(n_states, merged):
    like = [np.arange(8000) // (1 if merged else 2) % n_states] * 20
    ring = ec.ring_walk(like, 0.6, 50)
    assert (ring.repeats, ring.lengths.tolist()) == (not merged, [8000] * 20)
    assert ec.lag_profile(ring, [50]).moduli[0, 0] == pytest.approx(0.6, abs=0.04)
    levels = ec.best_partitions(ec.transition_counts(ring, 50)[0], range(1, 7))
    assert ec.treeness(levels, ring.occupancy) < 0.8


@pytest.mark.parametrize(("n", "n_trees", "n_rings"), [(4, 3, 6), (5, 15, 24), (6, 105, 120)])
def test_every_tree_and_ring_is_tried(n, n_trees, n_rings):
    distinct = {frozenset(mask.tobytes() for mask in tree) for tree in shapes._trees(n)}
    assert (len(distinct), len(list(shapes._rings(n)))) == (n_trees, n_rings)


def test_each_shape_fits_its_own_affinities_and_the_other_does_not(rng):
    cluster = np.arange(6)
    apart = np.abs(cluster[:, None] - cluster)
    own = rng.normal(size=6)
    planted = {"tree": cluster[:, None] // 2 == cluster // 2, "ring": -np.minimum(apart, 6 - apart)}
    for name, affinity in planted.items():
        affinity = affinity + own[:, None] + own
        fits = shapes.best_shapes(affinity)
        exact = [each for each, fit in fits.items() if np.allclose(fit, shapes.pattern(affinity))]
        assert exact == [name]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "fewest", "most"),
    [
        (dull.NOT_NESTED["Eight unrelated moods"], 0, 1),
        (dull.NOT_NESTED["Six moods of unequal length and frequency"], 0, 1),
        (dull.NOT_NESTED["A ring"], 0, 1),
        (dull.NESTED["Three nested switches"], 8, 10),
    ],
)
def test_only_a_planted_hierarchy_is_called_nested(case, fewest, most):
    assert fewest <= sum(dull.finds_hierarchy(case, seed) for seed in range(10)) <= most


def test_too_little_data_to_test_for_a_hierarchy_is_refused():
    with pytest.raises(ec.TooLittleDataError, match="12 animals"):
        ec.hierarchy_test(ec.datasets.simulate_flies(2, 1000, 16), 100)


@pytest.mark.parametrize("seed", range(3))
def test_four_moods_are_enough_to_tell_a_tree_from_none(seed):
    def test(nested):
        flies = ec.datasets.simulate_flies(
            20, n_states=32, timescales=(600, 150), nested=nested, random_state=seed
        )
        return ec.hierarchy_test(flies, 100, max_clusters=7)

    tree = test(nested=True)
    assert tree.n_clusters == 4
    assert tree.nested
    assert not test(nested=False).nested
