from itertools import product

import numpy as np
import pytest
from embo import InformationBottleneck
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import minimize_scalar
from scipy.stats import entropy

import ethocode as ec
from ethocode.sequences.bottleneck import moves

joints = arrays(
    int, st.tuples(st.integers(3, 6), st.integers(2, 5)), elements=st.integers(0, 9)
).filter(np.any)


def h2(p):
    return entropy([p, 1 - p], base=2)


@pytest.mark.parametrize("beta", [1.2, 2, 3, 10])
def test_the_binary_symmetric_channel_follows_mrs_gerbers_lemma(beta):
    def objective(flip):
        return 1 - h2(flip) - beta * (1 - h2(0.1 + 0.8 * flip))

    best = minimize_scalar(objective, bounds=(0, 0.5), options={"xatol": 1e-12}).fun
    found = ec.soft_bottleneck([[9, 1], [1, 9]], [beta])
    assert found.complexity[0] - beta * found.prediction[0] == pytest.approx(best, abs=1e-4)


def test_a_deterministic_future_with_zeros_at_a_huge_beta():
    found = ec.soft_bottleneck([[1, 0, 0], [1, 0, 0], [0, 0, 0], [0, 2, 0]], [1e9, 0, 5])
    assert found.complexity == pytest.approx([1, 0, 1], abs=1e-9)
    assert found.prediction == pytest.approx([1, 0, 1], abs=1e-9)


@given(joints)
def test_the_curve_obeys_its_bounds(joint):
    found = ec.soft_bottleneck(joint, [0.5, 2, 5, 30, 1e3, 1e6])
    assert (found.prediction <= np.minimum(found.complexity, found.limit) + 1e-9).all()
    assert (np.diff(found.prediction) > -1e-4).all()
    assert found.prediction[-1] == pytest.approx(found.limit, abs=1e-4)
    assert all(encoder.sum(axis=1) == pytest.approx(1) for encoder in found.encoders)


@pytest.mark.filterwarnings("ignore")
def test_no_worse_than_embo(rng):
    joint = rng.dirichlet(np.full(64, 0.5)).reshape(8, 8)
    np.random.seed(0)  # noqa: NPY002  (embo uses the global generator)
    peer = InformationBottleneck(pxy=joint, minbeta=1.5, maxbeta=12, numbeta=8)
    complexity, prediction, _, betas = peer.get_bottleneck()
    ours = ec.soft_bottleneck(joint, betas)
    excess = ours.complexity - complexity - betas * (ours.prediction - prediction)
    assert len(betas) > 4
    assert (excess <= 0.001 * betas).all()


def test_the_vectorised_logarithm_is_accurate():
    values = np.geomspace(1e-200, 1e5, 3000)
    assert [moves._log(value) for value in values] == pytest.approx(np.log(values), abs=1e-12)


@given(st.integers(2, 20), st.floats(0.05, 5), st.integers(0, 99))
def test_a_move_is_never_ruled_out_by_too_tight_a_bound(k, mean_count, seed):
    rng = np.random.default_rng(seed)
    table = rng.poisson(mean_count, (40, 30)) + np.eye(40, 30)
    table /= table.sum()
    labels = rng.permutation(40) % k
    rows = moves.rows_of(table)
    clusters = moves.clusters_of(moves.sums_of(rows, labels, k), labels)
    sized = np.empty_like(clusters.rough[:, 0])
    for each in range(len(sized)):
        moves._size_up(rows, 0, clusters, sized, each)

    def cost(cells):
        return cells.sum() * entropy(cells)

    for z in range(k):
        others = table[1:][labels[1:] == z].sum(axis=0)
        added = cost(others + table[0]) - (cost(others) if others.any() else 0)
        if z == labels[0]:
            assert moves._most_saved(rows, 0, clusters, sized, z) >= added - 1e-6
        else:
            assert moves._least_cost(rows, 0, clusters, sized, z) <= added + 1e-6


@given(joints, st.integers(2, 3))
def test_partitions_match_exhaustive_search(joint, k):
    everything = map(np.array, product(range(k), repeat=len(joint)))
    best = max(ec.partition_information(joint, labels) for labels in everything)
    [found] = ec.best_partitions(joint, [k])
    assert len(set(found)) == k
    assert ec.partition_information(joint, found) == pytest.approx(best, abs=1e-9)


@pytest.mark.parametrize("counts", [0, 4, [1.5]])
def test_impossible_numbers_of_clusters_are_refused(counts):
    with pytest.raises(ec.InputError, match="1 to the 3 states"):
        ec.best_partitions(np.eye(3), counts)


def test_held_out_animals_confirm_real_clusters_and_expose_noise(simulated_flies):
    real = ec.held_out_prediction(simulated_flies, 20, [4]).mean()
    assert real["held out"] == pytest.approx(real["in sample"], rel=0.1)
    noise = ec.held_out_prediction(ec.scramble(simulated_flies), 20, [4]).mean()
    assert noise["held out"] < 0 < noise["in sample"]
