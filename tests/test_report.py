import hashlib
import json
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import dull
import ethocode as ec
from ethocode.cli import main

pytestmark = pytest.mark.slow

ODD_NAMES = ["<b>", "$x^$", "=1+1", "{doc}", "{{ 7*7 }}", 'a"b\\']


def record():
    return json.loads(Path("out/record.json").read_text(encoding="utf-8"))


@pytest.fixture
def report(tmp_path, monkeypatch, no_data):
    """Writes a table, and reports on it by a path relative to the working folder."""
    monkeypatch.chdir(tmp_path)

    def report(table, *arguments, name="my $data.csv"):
        table.to_csv(name, index=False)
        assert main(["report", name, "--profile", "smoke", "--out", "out", *arguments]) == 0
        page = BeautifulSoup(Path("out/report.html").read_text(encoding="utf-8"), "html.parser")
        assert "fault in ethocode" not in page.text
        for written in [Path("out/report.html"), *Path("out").glob("*/*.ipynb")]:
            text = written.read_text(encoding="utf-8")
            assert "Warning" not in text
            assert sys.prefix not in text
        return page

    return report


def test_a_report_on_fights_with_odd_names(report):
    fights = ec.datasets.simulate_society(10, 300, strength=2)
    names = [*ODD_NAMES, *fights.names[6:]]
    pd.DataFrame({"name": names[:4], "matriline": "x"}).to_csv("kin.csv", index=False)
    table = pd.DataFrame(fights.matrix, columns=names)
    page = report(table, "-p", "individuals", "kin.csv", "--models")

    findings = page.find(id="findings").text
    assert "don't meet at random" in findings
    assert "How much does kinship explain?" in findings
    assert [b.text for b in page.find(id="skipped")("b")] == ["Does a random split flatter?"]
    assert "A spin glass is" in page.find(id="prediction").text
    assert "Daniels" in page.find(id="references").text
    assert set(names) <= {cell.text for cell in page.find_all("td")}
    assert all(image["src"].startswith("data:") for image in page.find_all("img"))
    assert "'=1+1" in pd.read_csv("out/fights/individuals.csv")["name"].tolist()
    assert "rule out" in findings
    assert page("h2")[-1].text == "Methods"
    assert pd.read_csv("out/structure/gbi.csv").shape == fights.shape
    assert record()["structure"] is True
    [data, _] = record()["inputs"]
    assert data["sha256"] == hashlib.sha256(Path("my $data.csv").read_bytes()).hexdigest()


def test_a_report_on_null_fights_finds_nothing(report):
    null = ec.null_fights(ec.datasets.simulate_society(10, 300))
    names = ["太郎", "a name that is far too long for any figure to have room for", *null.names[2:]]
    page = report(pd.DataFrame(null.matrix, columns=names), "--models")
    assert "No sign of it" in page.find(id="findings").text
    assert "is 太郎" in " ".join(caption.text for caption in page("figcaption"))
    assert "first 30 of 45 rows" in page.text
    assert "consensus" in page.find(id="skipped").text
    assert record()["structure"] is False


def test_a_report_on_a_few_fights_says_that_it_cannot_tell(report, small_society):
    page = report(pd.DataFrame(small_society.matrix[:30], columns=small_society.names))
    assert "Too little to tell" in page.find(id="findings").text
    assert record()["structure"] is None


def test_a_report_does_not_take_flicker_for_memory(report, rng):
    frames = np.concatenate(dull.mice(rng, 4, flicker=0.02, n_bouts=100).arrays)
    page = report(pd.DataFrame({"state": frames}))
    assert "behave like flicker" in page.find(id="reading").text
    assert record()["structure"] is False


def test_the_reports_test_for_fights_has_false_alarms_near_5_per_cent(small_society):
    nulls = (ec.null_fights(small_society[:120], seed) for seed in range(300))
    p_values = [
        ec.structure_test(null, n_nulls=19, random_state=s, n_jobs=1).p_value
        for s, null in enumerate(nulls)
    ]
    assert np.mean(np.less_equal(p_values, 0.05)) == pytest.approx(0.05, abs=0.03)


def test_a_report_on_one_animals_sequence(report):
    [states] = ec.datasets.simulate_flies(1, 3000, 6, timescales=[200], strength=2).arrays
    page = report(pd.DataFrame({"state": np.array(ODD_NAMES)[np.repeat(states, 2)]}), "--models")
    assert "more predictable" in page.find(id="findings").text
    assert "-p design" in page.find(id="skipped").text
    assert "trains networks" in page.find(id="skipped").text
    assert "slow drift" in page.find(id="findings").text
    assert "individuality" not in page.text
    assert "6,000 steps became 3,000" in page.text


def test_a_report_compares_genotypes_by_animal(report):
    mice = ec.datasets.simulate_mice()
    rows = zip(mice.arrays, mice.animals, mice.factors["genotype"], strict=True)
    videos = [
        pd.DataFrame({"video": n, "mouse": mouse, "genotype": genotype, "state": states})
        for n, (states, mouse, genotype) in enumerate(rows)
    ]
    page = report(pd.concat(videos), "-p", "fps", "30")
    first = page.find(class_="answer").text
    assert "Yes, in memory timescale" in first
    assert "8 wild type and 8 mutant animals" in first
    assert "seconds" in first
    assert "Welch" in page.find(id="methods").text
    assert "Welch" in page.find(id="references").text
    assert "spin glass" not in page.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("state\n" + "a\nb\n" * 99, "-p frames true"),
        ("state\na\na\n", "only one state"),
        ("a,b\n3,x\n", "-p participants"),
    ],
    ids=["two states", "one state", "neither kind"],
)
def test_data_that_supports_nothing_gets_a_reason(tmp_path, capsys, text, message):
    (tmp_path / "f.csv").write_text(text)
    assert main(["report", str(tmp_path / "f.csv"), "--out", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err
    assert os.listdir(tmp_path) == ["f.csv"]  # noqa: PTH208


def test_the_sample_files(samples):
    log = samples / "hz_cohort_aggs.csv"
    assert ec.read_fights(log, ["aggressor", "recip"], ["date", "time"]).shape == (228, 7)
    assert ec.read_fights(log).shape == (228, 7)
    boris = ec.read_sequences(samples / "allboris.csv")
    assert (len(boris), boris.n_states, boris.lengths.sum()) == (63, 8, 1113)
    assert boris.step_seconds > 1
