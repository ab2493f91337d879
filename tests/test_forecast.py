"""The forecaster and its rivals."""

import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import minimize
from scipy.special import logsumexp

import ethocode as ec
from ethocode.conflict.models.choice import fit_weights
from ethocode.conflict.models.forecast import clues_about
from ethocode.studies.conflict import online
from strategies import fight_tables


@pytest.fixture(scope="module")
def fitted(small_society):
    return ec.ForecastModel().fit(small_society[:200])


def test_the_weights_are_those_that_scipy_finds(rng):
    clues = rng.normal(size=(200, 6, 3))
    in_view = np.tile([1, 0, 0, 0, 0, 0], (200, 1))
    hidden = 1 + np.argmax(clues[:, 1:] @ [2, -1, 0] + rng.gumbel(size=(200, 5)), axis=1)

    def loss(weights):
        scores = clues @ weights
        surprise = logsumexp(scores[:, 1:], axis=1) - scores[np.arange(200), hidden]
        return surprise.sum() + 0.5 * weights @ weights

    weights = fit_weights(clues, in_view, hidden, 1)
    assert weights == pytest.approx(minimize(loss, np.zeros(3)).x, abs=1e-3)
    assert weights == pytest.approx([2, -1, 0], abs=0.4)


def test_a_fight_fades_by_the_clock():
    clues = clues_about(np.array([[1.0, 0, 0]]), np.array([[1.0, 1, 0]]), np.array([120.0]))
    faded = np.exp(-120 / np.array([10, 120, 2880, 21_600, 216_000]))
    assert np.exp(clues[0, 1, :5]) == pytest.approx(faded + 0.05)
    assert np.exp(clues[0, 2, :5]) == pytest.approx(0.05)


def test_a_forecast_is_that_of_one_fight_at_a_time_from_those_in_view(small_society):
    model = ec.ForecastModel(50).fit(small_society[:200])
    guesses = model.forecast(small_society[200:215])
    for fight, rows in guesses.groupby("fight"):
        whole = small_society[200 + fight : 201 + fight]
        for hidden, bits in zip(rows["hidden"], rows["bits"], strict=True):
            in_view = whole.matrix.copy()
            in_view[0, hidden] = 0
            [chances] = model.predict_proba(ec.Fights(in_view, whole.names, whole.times))
            assert chances.sum() == pytest.approx(1)
            assert not chances[in_view[0] == 1].any()
            assert chances[hidden] == pytest.approx(2**-bits)
        model.partial_fit(whole)


def test_in_noise_it_does_no_better_than_a_blind_guess(rng):
    noise = (rng.random((700, 20)) < 0.15).astype(int)
    guesses = ec.ForecastModel().fit(noise[:300]).forecast(noise[300:])
    blind = np.log2(21 - noise[300:].sum(axis=1))[guesses["fight"]]
    assert 0 < (guesses["bits"] - blind).mean() < 0.05


def test_fights_out_of_order_or_without_times_are_refused(fitted, small_society):
    with pytest.raises(ec.InputError, match="time order"):
        fitted.score(small_society[:100])
    with pytest.raises(ec.InputError, match="need times"):
        fitted.score(small_society.matrix[200:])


def test_a_saved_forecaster_makes_the_same_forecasts(fitted, small_society, tmp_path):
    ec.save_model(fitted, tmp_path / "fit.npz")
    later = small_society[200:]
    assert ec.load_model(tmp_path / "fit.npz").forecast(later).equals(fitted.forecast(later))


@given(fight_tables)
def test_a_tally_is_the_faded_sum_of_the_fights_before(fights):
    expected = [0.5 ** np.arange(row)[::-1] @ fights[:row] for row in range(len(fights))]
    assert online.tallies_before(fights, 0.5) == pytest.approx(np.array(expected))


def test_recency_names_whoever_fought_last_and_breaks_ties_by_the_fight_before():
    earlier = [[1, 0, 0, 1]] * 9 + [[0, 0, 1, 0], [0, 1, 1, 0]]
    for later, right in (([0, 0, 1, 0], 1), ([0, 1, 0, 0], 0), ([0, 1, 1, 0], 2)):
        marks = online.rivals_in_turn(np.array([*earlier, later], np.uint8), len(earlier))
        assert marks["recency"].tolist() == [right]
        assert marks["frequency"].tolist() == [0]


@pytest.mark.parametrize("first", [1, 150])
def test_rivals_guess_together_as_they_would_one_fight_at_a_time(small_society, first):
    fights = small_society.matrix.copy()
    fights[[0, 170, -1]] = [[1], [0], [0]]
    observers = {f"span {span}": ec.ExemplarModel(span) for span in online.EXEMPLAR_SPANS}
    expected = ec.predict_each_next(observers, fights, first)
    found = online.rivals_in_turn(fights, first)[list(observers)]
    assert found.index.equals(expected.index)
    assert found.to_numpy() == pytest.approx(expected.to_numpy())
