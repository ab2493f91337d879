"""The real data against values from a separate NumPy and SciPy implementation."""

import numpy as np
import pandas as pd
import pytest

import ethocode as ec
from ethocode.studies.conflict import allies, online

pytestmark = pytest.mark.slow


def test_hyena_tables(hyenas):
    assert (hyenas.shape, hyenas.matrix.sum()) == ((1519, 47), 4346)
    assert (hyenas.sizes.min(), hyenas.sizes.max()) == (1, 16)
    assert (hyenas.names[0], hyenas.counts[0]) == ("bo", 188)
    assert hyenas.attribute("rank")["bsh"] == 1
    assert (np.diff(hyenas.times) >= np.timedelta64(0, "s")).all()
    other = ec.datasets.load_hyenas("happy.zebra", 2015)
    assert (other.shape, other.matrix.sum()) == ((821, 47), 2600)


def test_every_clan_and_year_loads_and_no_other(hyenas):
    for clan, year in ec.datasets.hyena_clan_years():
        assert ec.datasets.load_hyenas(clan, year).sizes.min() >= 1
    with pytest.raises(ec.InputError, match="1988, 1989"):
        ec.datasets.load_hyenas(year=1950)


@pytest.mark.parametrize(
    ("model", "mean", "sd"),
    [
        (ec.FrequencyModel(), 0.044, 0.003),
        (ec.SpinGlassModel(), 0.144, 0.007),
        (ec.SpinGlassModel(penalty=10), 0.179, 0.006),
        (ec.SparseCodeModel(0.316), 0.163, 0.011),
        (ec.CovarianceModel(), 0.179, 0.008),
        (ec.DictionaryModel(), 0.181, 0.009),
    ],
    ids=str,
)
def test_hyena_accuracy(hyenas, model, mean, sd):
    results = ec.evaluate({"model": model}, hyenas, ec.random_splits(hyenas, 10))
    assert results["accuracy"].mean() == pytest.approx(mean, abs=sd)


def test_fly_eigenvalues_and_information(flies):
    assert (len(flies), flies.n_states, flies.lengths.sum()) == (59, 117, 639_759)
    expected = [
        [1, 2.451503, 0.971069, 0.899051],
        [10, 1.070904, 0.809548, 0.736154],
        [100, 0.473343, 0.597081, 0.458098],
        [1000, 0.203803, 0.407058, 0.236086],
        [5000, 0.126259, 0.239342, 0.188891],
    ]
    profile = ec.lag_profile(flies, [1, 10, 100, 1000, 5000], n_modes=2)
    assert profile.to_frame().to_numpy() == pytest.approx(np.array(expected), abs=1e-6)


@pytest.mark.parametrize(
    ("pooled", "expected"), [(True, [0.74, 0.06, 0.01, 0.02]), (False, [0.78, 0.30, 0.25, 0.25])]
)
def test_fly_surrogates(flies, pooled, expected):
    profile = ec.lag_profile(ec.shannon_shuffle(flies, pooled=pooled), [10, 100, 1000, 5000])
    assert profile.moduli[:, 0] == pytest.approx(expected, abs=0.04)


def test_the_fly_map_agrees_with_the_sequences(flies):
    inside = flies.map.regions >= 0
    mass = np.bincount(flies.map.regions[inside], flies.map.density[inside])
    assert np.corrcoef(mass, flies.occupancy)[0, 1] > 0.85


def test_hyena_temperature_and_fight_sizes(hyenas):
    [(in_sample, held_out)] = ec.random_splits(hyenas, 1)
    models = {
        "sparse code": ec.SparseCodeModel(random_state=0),
        "spin glass": ec.SpinGlassModel(),
        "frequency": ec.FrequencyModel(),
    }
    chains = ec.generate({name: m.fit(hyenas[in_sample]) for name, m in models.items()}, 5000)
    assert chains["sparse code"].temperature == pytest.approx(0.30, abs=0.015)
    bits = [ec.size_divergence(hyenas[held_out], run.fights).value for run in chains.values()]
    assert bits == pytest.approx([0.10, 0.25, 0.23], abs=0.05)


def test_fly_partitions_and_treeness(flies):
    [joint] = ec.transition_counts(flies, 100)
    levels = ec.best_partitions(joint, range(1, 26))
    best_known = {2: 0.17289, 3: 0.28711, 4: 0.35546, 5: 0.39266, 6: 0.40329, 7: 0.41098}
    best_known |= {8: 0.41620, 12: 0.43157, 16: 0.43764, 25: 0.44570}
    for k, bits in best_known.items():
        assert ec.partition_information(joint, levels[k - 1]) >= bits - 1e-5
    assert ec.treeness(levels[:6], flies.occupancy) == pytest.approx(0.94, abs=0.005)
    trials = ec.treeness_trials(flies, [100], n_surrogates=19).query("levels == 6")
    score = trials.groupby("source")["treeness"].mean()
    assert score["permuted"] == pytest.approx(0.30, abs=0.02)
    assert score["ring"] == pytest.approx(0.5, abs=0.1)
    assert score["one chain each"] == pytest.approx(0.8, abs=0.07)


def test_fly_cross_entropies(flies):
    seen, unseen = flies.split_animals()
    assert (len(seen), len(unseen)) == (47, 12)
    models = ec.MarkovModel(1), ec.MarkovModel(2), ec.RecurrentModel("LSTM", n_units=64, n_epochs=5)
    bits = [ec.cross_entropy(model.fit(seen).surprise(unseen)) for model in models]
    assert bits == pytest.approx([4.10, 3.98, 3.72], abs=0.03)


def test_optogenetic_flies(optogenetic):
    flies = optogenetic
    axis = ec.pixel_axis(110)
    for path, light, group in zip(flies.positions, flies.light, flies.groups, strict=True):
        bits = ec.js_divergence(ec.density(path[light], axis), ec.density(path[~light], axis))
        low, high = (0.02, 0.04) if group == "control" else (0.35, 0.84)
        assert low <= round(bits, 2) <= high
    # The reference, 31%, is where EM stands at scikit-learn's default tolerance; ours converges.
    assert ec.find_pauses(flies.positions, flies.fps).shares.mean() == pytest.approx(0.31, abs=0.05)


def test_hyena_splits_by_day_and_forward(hyenas):
    models = {"m": ec.SpinGlassModel(penalty=10)}
    by_day = ec.evaluate(models, hyenas, ec.day_splits(hyenas, 10))["accuracy"].mean()
    forward = ec.evaluate(models, hyenas, ec.forward_splits(hyenas))["accuracy"].mean()
    assert [by_day, forward] == pytest.approx([0.149, 0.056], abs=0.008)


def test_who_keeps_company_predicts_as_well_as_who_fights(hyenas):
    found = list(allies.accuracy_by_knowledge(hyenas, 5, 0).values())
    assert found[:6] == pytest.approx([0.042, 0.156, 0.154, 0.127, 0.164, 0.235], abs=0.02)


def test_adults_are_those_of_age_on_new_years_day_or_of_unknown_age(hyenas):
    adults = ec.datasets.load_hyenas(min_age=2)
    latest = pd.Timestamp("1987-01-02")
    assert not (adults.attribute("birthdate") > latest).any()
    assert adults.attribute("birthdate").isna().any()
    assert (hyenas.attribute("birthdate") > latest).mean() > 0.5
    assert allies.sparse_gain(adults, 5, 0)["frequency"] == pytest.approx(0.13, abs=0.025)


def test_the_members_of_a_coalition_are_in_its_fight(hyenas):
    members = pd.Index(hyenas.names).get_indexer(hyenas.coalitions["member"])
    assert len(members) > 100
    assert hyenas.matrix[hyenas.coalitions["fight"], members].mean() > 0.9


def test_the_forecaster_beats_recency_and_exemplars(hyenas):
    accuracy = online.race(hyenas).sum() / hyenas.sizes[500:].sum()
    assert accuracy["recency"] == pytest.approx(0.231, abs=0.002)
    assert accuracy["forecaster"] > 1.1 * accuracy[["recency", "exemplars"]].max()
