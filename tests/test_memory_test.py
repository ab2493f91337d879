from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from scipy.stats import chisquare

import ethocode as ec
from strategies import recordings


def test_the_spectral_expansion_with_complex_eigenvalues(rng):
    chain = ec.markov_chain(rng.random((6, 6)) + 5 * np.roll(np.eye(6), 1, axis=1))
    modes = ec.spectrum(chain)
    assert np.abs(modes.eigenvalues.imag).max() > 0.1
    assert modes.expansion(7) == pytest.approx(np.linalg.matrix_power(chain.matrix, 7))
    assert modes.left[0] == pytest.approx(chain.stationary)
    assert modes.left @ chain.matrix == pytest.approx(modes.eigenvalues[:, None] * modes.left)


def test_a_periodic_chain_still_lists_its_stationary_mode_first():
    assert ec.spectrum(ec.markov_chain(np.roll(np.eye(4), 1, axis=1))).eigenvalues[
        0
    ] == pytest.approx(1)


@given(recordings)
def test_the_exact_shuffle_keeps_each_recordings_counts_and_ends(arrays):
    for before, after in zip(arrays, ec.exact_shuffle(arrays).arrays, strict=True):
        assert (before[0], before[-1]) == (after[0], after[-1])
        assert (ec.transition_counts([before], 1) == ec.transition_counts([after], 1)).all()


def test_the_exact_shuffle_is_uniform_over_all_such_paths():
    def steps(path):
        return Counter(pairwise(path))

    path = (0, 1, 2, 0, 2, 1, 0, 1, 1, 2)
    possible = {p for p in product(range(3), repeat=10) if p[0] == 0 and steps(p) == steps(path)}
    seen = Counter(map(tuple, ec.exact_shuffle([path] * 6000).arrays))
    assert set(seen) == possible
    assert chisquare(list(seen.values())).pvalue > 0.001


@pytest.mark.parametrize("individuality", [0, 1])
def test_false_alarms_are_near_the_nominal_rate(individuality):
    def alarm(seed):
        flies = ec.datasets.simulate_flies(
            4, 400, 8, strength=0, individuality=individuality, random_state=seed
        )
        return (
            ec.memory_test(flies, [2, 5, 50], n_surrogates=19, random_state=seed, n_jobs=1).p_value
            <= 0.05
        )

    assert 0.015 <= np.mean([alarm(seed) for seed in range(200)]) <= 0.095


def test_planted_memory_is_found(simulated_flies):
    test = ec.memory_test(simulated_flies, [1, 10, 100, 10**6], n_surrogates=19)
    assert test.lags.tolist() == [10, 100]
    assert test.p_values.tolist() == [0.05, 0.05]
