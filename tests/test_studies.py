"""The answers to a study's questions, where the truth is known."""

import itertools
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind, ttest_rel

import ethocode as ec
from ethocode.conflict.groups.carry_over import carry_over
from ethocode.conflict.groups.kin_effect import kin_effect
from ethocode.plots.style import KEY, drawn_name
from ethocode.sequences.study import timescale
from ethocode.studies.conflict import partners

mice = ec.datasets.simulate_mice


@pytest.mark.parametrize("planted", [60, 20])
def test_a_timescale_is_near_the_planted_one(planted):
    found = [ec.memory_timescale(mice(timescales=[planted], random_state=s)) for s in range(5)]
    assert np.median([each.value for each in found]) == pytest.approx(planted, rel=0.25)
    assert sum(each.low < planted < each.high for each in found) >= 4
    assert {each.unit for each in found} == {"seconds"}


def test_a_timescale_is_the_same_from_frames_and_from_bouts():
    frames = mice(6, 5, timescales=[10])
    assert ec.memory_timescale(frames).value == ec.memory_timescale(frames.collapsed()).value


def test_a_timescale_says_when_it_is_not_one():
    assert ec.memory_timescale(mice(8, 5, timescales=[60], strength=0)).caveat == (
        timescale.NO_MEMORY
    )
    two = ec.datasets.simulate_flies(12, 10_000, 32, timescales=[500, 25])
    assert ec.memory_timescale(two).caveat == timescale.SEVERAL
    slow = ec.memory_timescale(mice(8, 5, timescales=[600]))
    assert "than the recordings" in slow.caveat


def test_a_threefold_timescale_is_found_as_that_and_nothing_else():
    found = ec.compare_animals(mice(random_state=1)).differences
    [row] = found[found["differs"]].to_dict("records")
    assert row["measure"] == "memory timescale"
    assert row["low"] < 1 / 3 < row["high"]
    assert (row["n first"], row["n second"]) == (8, 8)


@pytest.mark.parametrize("paired", [False, True])
def test_a_comparison_is_scipys_test_with_its_share_of_the_risk(paired):
    study = mice(5, 2, timescales=[5, 5])
    if paired:
        study = replace(study, factors=pd.DataFrame({"day": ["first", "second"] * 10}))
    comparison = ec.compare_animals(study)
    found = comparison.differences
    for row in found[found["measure"] == "usage"].itertuples():
        values = comparison.animals.query("measure == 'usage' and item == @row.item")
        first, second = (
            values[values["level"] == level].sort_values("animal")["value"]
            for level in (row.first, row.second)
        )
        test = ttest_rel(second, first) if paired else ttest_ind(second, first, equal_var=False)
        n_shares = 8 * found["measure"].nunique()
        assert row.paired == paired
        assert (row.low, row.high) == pytest.approx(test.confidence_interval(1 - 0.05 / n_shares))
        assert row.p == pytest.approx(min(test.pvalue * n_shares, 1))


def test_usage_is_each_animals_share_of_frames():
    study = mice(3, 1, timescales=[5, 5])
    animals = ec.compare_animals(study).animals
    usage = animals.query("measure == 'usage' and animal == 'm01'").set_index("item")["value"]
    frames = np.concatenate(study.arrays[:2])
    shares = np.bincount(frames, minlength=8) / len(frames)
    assert usage[list(study.states)].to_numpy() == pytest.approx(shares)


def test_recording_an_animal_twice_does_not_make_two_animals():
    once = mice(4, 1, timescales=[5, 5], n_sessions=1)
    twice = once[[*range(8), *range(8)]]
    a, b = (ec.compare_animals(x).differences.query("measure == 'usage'") for x in (once, twice))
    assert b["n first"].tolist() == [4] * 8
    assert b["effect"].to_numpy() == pytest.approx(a["effect"].to_numpy())


@pytest.mark.parametrize("name", ["太郎", "أحمد", "long " * 20])
def test_only_a_name_that_cannot_be_drawn_gets_a_number(name):
    assert KEY[drawn_name(name)] == name
    for label in ("Ωμέγα", "unrelated moods (simulated):\nnot shown to nest"):
        assert drawn_name(label) == label


def by_day(rows):
    table = pd.DataFrame(np.concatenate(rows).astype(int), columns=list("abcdefgh"))
    days = pd.date_range("2021-01-01", periods=len(rows)).repeat(len(rows[0]))
    return ec.read_fights(table.assign(date=days.strftime("%Y-%m-%d")))


def random_days(rng, n_days, n_fights):
    return rng.permuted(np.tile(np.arange(8) < 3, (n_days, n_fights, 1)), axis=2)


def test_carry_over_compares_with_every_order_of_a_days_fights(rng):
    days = random_days(rng, 7, 4)
    shares, _ = carry_over(by_day(days))

    def shared(order):
        return np.sum(days[:, order[1:]] & days[:, order[:-1]]) / days[:, order[1:]].sum()

    assert shares["last"].value == pytest.approx(shared([0, 1, 2, 3]))
    every = [shared(list(order)) for order in itertools.permutations(range(4))]
    assert shares["period"].value == pytest.approx(np.mean(every))


def test_carry_over_tells_a_repeat_from_a_day(rng):
    repeats = np.repeat(random_days(rng, 40, 4), 2, axis=1)
    assert carry_over(by_day(repeats))[0]["over period"].low > 0
    shuffled = np.array([rng.permutation(day) for day in repeats])
    shares, _ = carry_over(by_day(shuffled))
    assert shares["over period"].low < 0 < shares["over any"].low


def test_kinship_explains_families_and_not_their_null():
    society = ec.datasets.simulate_society(20, 800)
    planted = kin_effect(society, ec.pair_table(society))
    assert planted.p_value < 0.01
    assert planted.ratio.low > 1
    null = ec.null_fights(society)
    dull = kin_effect(null, ec.pair_table(null))
    assert dull.ratio.low < 1 < dull.ratio.high
    assert dull.explained < planted.explained / 4


def test_the_exports_agree_with_the_fights(small_society):
    edges = partners.edge_list(small_society, ec.pair_table(small_society))
    graph = nx.parse_graphml(partners.as_graphml(small_society, edges))
    matrix = partners.group_by_individual(small_society).astype(int)
    together = matrix.T @ matrix
    weights = nx.to_numpy_array(graph, small_society.names)
    assert np.array_equal(weights, together - np.diag(np.diag(together)))
    for edge in edges.itertuples():
        either = (matrix[edge.first] | matrix[edge.second]).sum()
        assert edge.simple_ratio == pytest.approx(edge.together / either)
