"""Verdicts, and the studies that put the book's claims to their controls."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_1samp

import ethocode as ec
from ethocode.conflict.evaluation.memory_sweep import MemorySweep
from ethocode.publish.book.claims import HEADLINES, headlines_markdown, outcomes_markdown
from ethocode.studies.conflict import allies, memory
from ethocode.studies.conflict.casts import across_casts, casts
from ethocode.studies.conflict.generating import LikelihoodGlass
from ethocode.studies.sequences import personality
from ethocode.uncertainty import UNKNOWN, above, below, jackknife_error, judged, mean_interval
from oracles import all_fights, boltzmann


def test_intervals_of_a_mean_are_scipys(rng):
    values = rng.normal(size=7)
    found = mean_interval([*values, np.nan])
    assert [found.low, found.high] == pytest.approx(ttest_1samp(values, 0).confidence_interval())
    without_each = (values.sum() - values) / 6
    assert jackknife_error(without_each) == pytest.approx(pd.Series(values).sem())


@pytest.mark.parametrize(
    ("side", "found", "control", "outcomes"),
    [
        (above, (4, 3, 5), (1, -1, 3), [True, False]),
        (above, (4, 3, 5), (1, 0.5, 2), [True, True]),
        (above, (4, 3, 5), (2, -5, 9), [True, True]),
        (above, (1, -1, 3), (1, -1, 3), [None, False]),
        (below, (4, 3, 5), (1, -1, 3), [False, False]),
        (below, (-4, -5, -3), (3, 2, 4), [True, False]),
    ],
)
def test_a_verdict_and_its_control(side, found, control, outcomes):
    verdict = judged(side, ec.Estimate(*found), ec.Estimate(*control))
    assert [verdict["holds"], verdict["control_holds"]] == outcomes


def test_one_value_or_none_decides_nothing():
    assert [above(each) for each in (mean_interval([5]), mean_interval([]), UNKNOWN)] == [None] * 3


def test_only_what_holds_and_beats_its_control_is_a_headline():
    outcomes = [
        ("held", "holds", "the animals"),
        ("method", "holds", "the method"),
        ("failed", "does not hold", "the animals"),
        ("undecided", "undecided", "the animals"),
    ]
    claims = pd.DataFrame(
        [(*key, *outcome) for key, outcome in zip(HEADLINES, outcomes, strict=False)],
        columns=["notebook", "name", "claim", "verdict", "about"],
    ).assign(found="so much", control="less")
    [line] = headlines_markdown(claims).splitlines()
    assert "[held]" in line
    assert all(
        text.count("[") == 1 and f"[{kind}]" in text
        for kind, text in outcomes_markdown(claims).items()
    )


def test_societies_that_share_animals_get_one_vote():
    members = {"a": "ABCD", "b": "CDEF", "c": "EFGH", "d": "AXYZ"}
    cast_of = casts({k: ec.Fights(np.ones((1, 4)), list(names)) for k, names in members.items()})
    assert cast_of.tolist() == ["a to c"] * 3 + ["d"]
    assert across_casts(pd.Series([1, 2, 3, 10], list("abcd")), cast_of).value == 6


def test_models_are_compared_at_one_accuracy():
    rows = [
        ("sparse code", 0, 10, 0.10),
        ("sparse code", 0, 1000, 0.26),
        ("spin glass", 0, 500, 0.20),
        ("spin glass", 0, 40, 0.02),
        ("spin glass", 1, 50, 0.18),
        ("frequency", 0, 20, 0.05),
    ]
    trials = pd.DataFrame(rows, columns=["model", "variant", "bits", "accuracy"]).assign(split=0)
    sweep = MemorySweep(trials, trials)
    target = memory.common_target(sweep)
    assert target[0] == pytest.approx(0.18)
    assert memory.bits_at(sweep, target).loc[0].tolist() == pytest.approx(
        [100, 50, np.nan], nan_ok=True
    )
    assert memory.gain_from_refitting(sweep, "spin glass", pd.Series([100]))[0] == pytest.approx(
        0.16
    )


@pytest.mark.parametrize("size_term", [False, True])
def test_a_likelihood_glass_matches_what_it_is_fitted_to(small_society, size_term):
    model = LikelihoodGlass(size_term=size_term).fit(small_society)
    fights = all_fights(12)
    chances = boltzmann(model.energy(fights))
    n = len(small_society)
    assert (fights.T * chances) @ fights == pytest.approx(
        ec.co_occurrence(small_society) / n, abs=0.015
    )
    sizes = (
        np.bincount(fights.sum(axis=1), chances)
        - np.bincount(small_society.sizes, minlength=13) / n
    )
    assert (np.abs(sizes).max() < 0.015) == size_term


def test_it_settles_where_some_fights_are_brawls(society):
    made = LikelihoodGlass(size_term=True).fit(society[:500]).sample(5000, random_state=0)
    assert ec.size_divergence(society.matrix[:500], made).value < 0.06


@pytest.mark.parametrize(
    ("planted", "rung", "least"),
    [({"strength": 0, "n_dens": 4}, "being there", 2), ({}, "siblings", 0.4)],
)
def test_the_ladder_credits_what_was_planted_and_its_control_does_not(planted, rung, least):
    fights = ec.datasets.simulate_society(**planted)
    bits = allies.bits_by_rung(fights, 0)
    [other] = {"being there", "siblings"} - {rung}
    assert bits[rung] > least
    assert bits[other] < 0.02
    assert allies.bits_by_rung_in_nulls(fights, 0)[rung] < 0.1


def test_a_hidden_animal_is_never_added_to_the_roll(small_society):
    only_bystanders = replace(small_society, present=np.zeros_like(small_society.matrix))
    assert allies.bits_by_rung(only_bystanders, 0)["being there"] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(("actors", "share"), [(("Ash", "Bay"), 1), (("Ash",), 0)])
def test_a_pair_that_always_fights_together_can_be_allies_or_opponents(actors, share):
    rows = []
    for day, time in enumerate(pd.date_range("2020-01-01", periods=60)):
        target = f"other {day % 10}" if share else "Bay"
        rows += [(time, actor, target) for actor in actors]
        rows += [
            (time + pd.Timedelta("1h"), f"other {day % 10}", f"other {(day + 1 + day // 10) % 10}")
        ]
    log = pd.DataFrame(rows, columns=["time", "actor", "recipient"])
    fights = ec.fights_from_acts(log, ["actor", "recipient"], time="time")
    found = allies.share_allied(fights, 0)
    assert found["others"] == 0
    assert (found["grouped"] > 0.3) == share


@pytest.mark.parametrize(
    ("planted", "needs_personality"),
    [
        ({"individuality": 0, "timescales": (8000, 800, 80)}, False),
        ({"individuality": 0.8, "timescales": (100, 50, 25)}, True),
    ],
)
def test_personality_is_needed_only_where_it_was_planted(planted, needs_personality):
    flies = ec.datasets.simulate_flies(30, n_states=32, **planted)
    assert below(personality.window_differences(flies).share_explained(), 0.5) is needs_personality


def test_one_animal_has_no_personality_to_explain():
    with pytest.raises(ec.TooLittleDataError, match="at least 5"):
        personality.window_differences(ec.datasets.simulate_flies(1, 1000, 16))


def test_windows_of_noise_differ_as_chi_square_says(rng):
    noise = ec.Sequences(tuple(rng.integers(5, size=(200, 2048))), tuple(range(5)))
    found = personality.window_differences(noise)
    assert found.overall[0] == pytest.approx(4 / found.lengths, rel=0.12)
    assert found.neighbours[0, :-1] == pytest.approx(4 / found.lengths[:-1], rel=0.12)


def test_a_shuffle_within_windows_keeps_only_what_is_slower():
    flies = ec.datasets.simulate_flies(10, 8000, 16, individuality=0, timescales=(400, 300))
    left = personality.information_left(flies, 50, [100, 8000], 5)["value"]
    assert left[100] > 0.9
    assert left[8000] < 0.15
