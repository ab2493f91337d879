"""Each rerun exercise is run as a student's notebook has it, and must come out as its answer says."""

import io
import os

import numpy as np
import pandas as pd
import pytest

import ethocode as ec
from ethocode.publish.course.lessons import read_lessons
from ethocode.publish.sources import book_root

pytestmark = pytest.mark.slow
LESSONS = read_lessons(book_root())


def number(run, name):
    return run.numbers[name]["value"]


def table(run, name):
    return pd.read_csv(io.StringIO(run.tables[name]["csv"]), index_col=0)


def verdict(run, name):
    return run.claims[name]["verdict"]


def fights(run):
    largest = int(run.values["sizes"].split()[-1])
    yield "more than the 12", largest <= 12 < ec.datasets.simulate_society().sizes.max()


def three_models(run):
    yield "Nearly every individual", number(run, "n_live") >= 0.9 * number(run, "n_vectors")
    yield "almost perfectly", number(run, "shown_error") < 0.05
    yield "any other fight", number(run, "typical_error") < 0.05


def prediction(run):
    best = max(number(run, name) for name in ("sparse", "l2"))
    yield "Nothing clearly beats", best < number(run, "frequency") + 0.01
    yield "spin glass does worse", number(run, "spin_glass") < number(run, "frequency")
    yield "neither claim holds", "holds" not in (verdict(run, "correlations"), verdict(run, "peak"))


def recovery(run):
    society = ec.datasets.simulate_society()
    with_all = ec.kin_agreement(ec.discover_groups(society).confirmed, society)["recall"]
    yield "still made of relatives", number(run, "precision") > 0.8
    yield "under half", number(run, "recall") < 0.5 < with_all
    yield "stay rare", number(run, "false_alarms") <= 0.15 * number(run, "n_nulls")


def generating(run):
    chains = table(run, "chains")
    yield "never settle", chains.loc["spin glass", "settled"] == "no"
    yield "R-hat is the largest", chains["R-hat"].idxmax() == "spin glass"
    yield "is undecided", verdict(run, "sizes") == "undecided"
    assert "didn't settle" in run.claims["sizes"]["found"]


def memory(run):
    bits = table(run, "needed")["bits"]
    society = ec.datasets.simulate_society(20)
    yield "one of four families", list(map(len, society.truth.matrilines)) == [4, 3, 5, 3]
    yield "more than that", bits.min() > 20 * np.log2(5)
    yield "under a tenth", bits.max() < number(run, "raw_bits") / 10


def consensus(run):
    yield "about what substitution gives", abs(number(run, "meaning")) < 0.1
    yield "doesn't fall to zero", number(run, "overlap") > 0.2


def order(run):
    shares = table(run, "share")
    gap = shares["share"] - shares["raw"]
    yield "furthest apart in large subsets", gap.idxmax() >= 7
    yield "over 10 points", gap[8] > 0.1


def behaviour_map(run):
    paths = ec.datasets.simulate_trajectories()
    usual = ec.find_pauses(paths.positions, paths.fps).shares
    yield "fewer than 16 states", number(run, "n_states") < 16
    yield "doesn't change at all", np.isclose(number(run, "half"), np.mean(usual))
    yield "no longer holds", verdict(run, "peaks") != "holds"


def repertoire(run):
    yield "No pixel is significant", number(run, "n_significant") == 0
    yield "only 20 dealings", number(run, "n_permutations") == 20


def markov(run):
    yield "the claim holds", verdict(run, "not_markov") == "holds"
    yield "lies on top of the data", abs(number(run, "one_each") - number(run, "measured")) < 0.02
    yield "about the method", run.claims["not_markov"]["about"] == "the method"


def timescales(run):
    p_values = table(run, "test")["p"]
    yield "between one and five times 30", 30 < p_values[p_values <= 0.05].index.max() < 150


def information_bottleneck(run):
    bits = table(run, "information")["bits"]
    yield "Two get most", bits[2] > 0.8 * number(run, "limit")


def hierarchy(run):
    score = number(run, "score")
    yield "Clearly above the permuted floor", score > number(run, "floor") + 0.1
    for rival in ("chain", "ring"):
        yield "no better than", score < number(run, rival) + 2 * number(run, f"{rival}.sd")


def networks(run):
    gains = table(run, "scores")["gain over order 1"]
    bits = table(run, "scores")["bits per step"]
    assert np.allclose(gains, bits["Markov, order 1"] - bits, rtol=0, atol=1e-6)
    yield "the best that a network can do is to tie", gains[["ReLU", "GRU", "LSTM"]].max() < 0.002


@pytest.mark.parametrize("name", LESSONS)
def test_a_rerun_comes_out_as_its_answer_says(name, monkeypatch, capsys):
    monkeypatch.setenv("ETHOCODE_PROFILE", os.environ.get("ETHOCODE_PROFILE", "smoke"))
    exercise = LESSONS[name].exercises[2]
    exec(exercise.rerun, names := {"ec": ec})
    assert capsys.readouterr().out
    assert "simulated" in names["rerun"].values["data"]
    for words, is_true in globals()[name](names["rerun"]):
        assert words in " ".join(exercise.answer.split())
        assert is_true, words
