import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

import ethocode as ec
from oracles import run_chain
from strategies import recordings

TWO_STATES = np.array([[0.9, 0.1], [0.2, 0.8]])


@given(recordings, st.integers(1, 35))
def test_counts_match_a_plain_loop(arrays, lag):
    [counts] = ec.transition_counts(arrays, [lag])
    for array in arrays:
        for now, later in zip(array, array[lag:], strict=False):
            counts[now, later] -= 1
    assert not counts.any()


def test_large_counts_do_not_overflow():
    assert ec.transition_counts([np.zeros(200_000, int)] * 2, 3).item() == 2 * 199_997


def test_small_integer_types_do_not_overflow():
    assert ec.transition_counts([np.array([200, 250], np.uint8)], 1)[0, 200, 250] == 1


@pytest.mark.parametrize("arrays", [[[0, -1]], [[0.5, 1]], [[np.nan]], [0, 1, 0], []])
def test_bad_states_are_refused(arrays):
    with pytest.raises(ec.InputError):
        ec.transition_counts(arrays, 1)


@pytest.mark.parametrize("lags", [0, [-1], [1.5], []])
def test_bad_lags_are_refused(lags):
    with pytest.raises(ec.InputError, match="whole numbers"):
        ec.transition_counts([[0, 1]], lags)


def test_a_two_state_chain_matches_its_closed_form(rng):
    profile = ec.lag_profile([run_chain(TWO_STATES, 100_000, rng)], [1, 2, 5], n_modes=1)
    assert profile.moduli[:, 0] == pytest.approx(0.7**profile.lags, abs=0.015)
    assert profile.timescales[:, 0] == pytest.approx(-1 / np.log(0.7), rel=0.06)
    stationary = np.array([2, 1]) / 3
    bits = entropy(stationary, base=2) - stationary @ entropy(TWO_STATES, base=2, axis=1)
    assert profile.information[0] == pytest.approx(bits, abs=0.01)
    assert ec.markov_chain(TWO_STATES).stationary == pytest.approx(stationary)


def test_absorbing_unvisited_and_disconnected_states_are_left_out():
    chain = ec.transition_matrix([[0, 1, 0, 1, 0, 1, 2, 2], [4, 5, 4]])
    assert (chain.states.tolist(), chain.left_out.tolist()) == ([0, 1], [2, 3, 4, 5])
    assert (chain.period, chain.coverage) == (2, pytest.approx(5 / 9))
    assert chain.stationary == pytest.approx([0.5, 0.5])


def test_a_lag_as_long_as_the_recordings_is_left_out_or_refused():
    profile = ec.lag_profile([[0, 1, 1, 0, 0, 1]], [1, 6])
    assert profile.lags.tolist() == [1]
    assert "[6]" in profile.notes[0]
    with pytest.raises(ec.TooLittleDataError, match="longest has 3 steps"):
        ec.transition_matrix([[0, 1, 0]], 3)


@given(recordings, st.booleans())
def test_a_shuffle_keeps_lengths_and_invents_no_transition(arrays, pooled):
    shuffled = ec.shannon_shuffle(arrays, pooled=pooled)
    assert shuffled.lengths.tolist() == [len(array) for array in arrays]
    assert not ec.transition_counts(shuffled, 1)[ec.transition_counts(arrays, 1) == 0].any()


def test_a_shuffle_keeps_one_step_statistics_and_destroys_longer_ones(simulated_flies):
    flies = simulated_flies
    shuffled = ec.shannon_shuffle(flies, pooled=True)
    chain = ec.transition_matrix(flies)
    assert np.abs(ec.transition_matrix(shuffled).matrix - chain.matrix).mean() < 0.003
    assert np.abs(ec.transition_matrix(shuffled, 30).matrix - chain.power(30)).mean() < 0.004
    assert np.abs(ec.transition_matrix(flies, 30).matrix - chain.power(30)).mean() > 0.015


def test_the_default_shuffle_keeps_each_animal_to_itself():
    first, second = ec.shannon_shuffle([[0, 1] * 20, [0, 2] * 20]).arrays
    assert (set(first), set(second)) == ({0, 1}, {0, 2})


@pytest.mark.parametrize("kind", ["ring", "star"])
def test_error_bars_are_as_if_every_eigenvalue_were_found(rng, monkeypatch, kind):
    if kind == "ring":
        animals = np.cumsum(rng.choice([1, -1], (5, 9000)), axis=1) % 100
    else:  # a chain of rank two
        animals = rng.integers(1, 100, (5, 6000)) * (np.arange(6000) % 2)
    found, again = (ec.lag_profile(list(animals), [1, 7], n_resamples=8) for _ in range(2))
    assert (found.moduli_sd == again.moduli_sd).all()
    monkeypatch.setattr("ethocode.sequences.markov.lag_profile.ALL_MODES_OF_RESAMPLES", 100)
    expected = ec.lag_profile(list(animals), [1, 7], n_resamples=8)
    assert found.moduli_sd == pytest.approx(expected.moduli_sd, abs=1e-7)
