import json
import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.special import expit
from scipy.stats import entropy

import ethocode as ec
from ethocode.sequences.networks.cells import gru_step, lstm_step
from ethocode.sequences.networks.streams import Streams
from oracles import run_chain

pytestmark = pytest.mark.slow


def echoes(rng, n_recordings):
    """Each of 4 states repeats the one 3 steps back, 9 times in 10; otherwise it is random."""
    paths = rng.integers(4, size=(n_recordings, 2000))
    for t in range(3, 2000):
        paths[:, t] = np.where(rng.random(n_recordings) < 0.9, paths[:, t - 3], paths[:, t])
    return list(paths)


ECHO_BITS = entropy([0.925, 0.025, 0.025, 0.025], base=2)


def test_markov_models_reach_the_entropy_rate_at_the_right_order(rng):
    train = echoes(rng, 20)
    test = echoes(rng, 10)
    bits = [ec.cross_entropy(ec.MarkovModel(order).fit(train).surprise(test)) for order in range(5)]
    assert bits == pytest.approx([2, 2, 2, ECHO_BITS, ECHO_BITS], abs=0.04)


def test_markov_probabilities_sum_to_one_even_after_an_unseen_context(rng):
    model = ec.MarkovModel(2).fit([run_chain((1 - np.eye(3)) / 2, 200, rng)])
    for context in ([0, 1], [2, 2]):
        surprises = model.surprise([[*context, state] for state in range(3)])
        assert sum(2 ** -each[-1] for each in surprises) == pytest.approx(1)


@pytest.mark.parametrize("cell", ["ReLU", "GRU", "LSTM"])
def test_a_network_learns_a_planted_memory_and_generates_it(cell, rng):
    train = echoes(rng, 20)
    test = echoes(rng, 5)
    model = ec.RecurrentModel(cell, n_units=24, n_epochs=25).fit(train)
    assert ECHO_BITS - 0.04 < ec.cross_entropy(model.surprise(test)) < ECHO_BITS + 0.1
    made = np.array(model.generate(test).arrays)
    assert np.mean(made[:, 3:] == made[:, :-3]) == pytest.approx(0.925, abs=0.03)
    # A prediction may use neither the future nor another recording.
    assert model.surprise([test[0][:50]])[0] == pytest.approx(
        model.surprise(test)[0][:49], abs=1e-4
    )


def test_a_network_does_not_depend_on_the_number_of_cores():
    script = (
        "import ethocode as ec; flies = ec.datasets.simulate_flies(2, 5000); "
        "print(ec.RecurrentModel(n_epochs=1).fit(flies).surprise(flies)[0].tolist())"
    )
    one, four = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PJRT_NPROC": n})
        for n in ("1", "4")
    )
    assert one == four
    assert len(json.loads(one)) > 1000


def test_gates_follow_their_equations():
    half = np.full(1, 0.5)
    none = np.zeros((1, 4))
    (h, c), _ = lstm_step((half, half), np.array([1.0, 2, 3, 4]), none)
    assert c[0] == pytest.approx(expit(1) * 0.5 + expit(2) * np.tanh(4))
    assert h[0] == pytest.approx(expit(3) * np.tanh(c[0]))
    (h, _), _ = gru_step((half, half), np.array([1.0, 2, 3]), none[:, :3])
    assert h[0] == pytest.approx(expit(1) * 0.5 + expit(-1) * np.tanh(3))


def test_probes_against_closed_forms(rng):
    recordings = ec.Sequences(([0, 2, 0],), "abc")
    field = ec.transition_field([np.array([[1.0], [5], [3]])], recordings)
    assert field.tolist() == [[2, None, 5]]
    keep = np.exp(-1 / 20)
    assert ec.forgetting_times([np.full((9, 1), keep)]) == pytest.approx([20])
    leaky = lfilter([1], [1, -keep], rng.normal(size=(200_000, 1)), axis=0)
    assert ec.correlation_times([leaky]) == pytest.approx([20], abs=2)


def test_uneven_recordings_share_streams_without_sharing_memory(rng):
    recordings = [rng.integers(3, size=n) for n in (5, 300, 1, 40, 0, 200, 90)]
    assert Streams(recordings).states.size <= 900
    model = ec.RecurrentModel(n_units=4, n_epochs=1).fit(recordings)
    together = model.surprise(recordings)
    for index in (0, 6):
        assert together[index] == pytest.approx(model.surprise([recordings[index]])[0], abs=1e-5)
    made = model.generate(recordings)
    assert [list(a[:1]) for a in made.arrays] == [list(a[:1]) for a in recordings]
    assert made.lengths.tolist() == [len(each) for each in recordings]


def test_one_short_recording_does_not_cut_correlation_times_short(rng):
    slow = np.repeat(rng.normal(size=(400, 1)), 50, axis=0)
    assert ec.correlation_times([slow, slow[:3]]) == pytest.approx(50 * (1 - 1 / np.e), rel=0.15)
