"""Reading a study: its design, its clock, and who was there."""

import numpy as np
import pandas as pd
import pytest

import ethocode as ec

WALK = list("aabbbcaacc")


@pytest.fixture
def videos(tmp_path):
    folder = tmp_path / "labels"
    folder.mkdir()
    for number in range(1, 5):
        pd.DataFrame({"behaviour": WALK}).to_csv(folder / f"v{number}.csv", index=False)
    return folder


def design(**changes):
    columns = {
        "file": ["v1.csv", "v2.csv", "v3.csv", "v4.csv"],
        "mouse": ["m1", "m1", "m2", "m2"],
        "genotype": ["wt", "wt", "ko", "ko"],
    }
    return pd.DataFrame(columns | changes)


@pytest.mark.parametrize(
    "pattern", ["v{}.csv", "v{}", "labels/v{}.csv", r"D:\films\v{}.mp4", " v{}.csv "]
)
def test_a_design_finds_its_files_however_they_are_written(videos, pattern):
    table = design(file=[pattern.format(n) for n in range(1, 5)])[::-1]
    mice = ec.read_sequences(videos, design=table)
    assert mice.animals == ("m1", "m1", "m2", "m2")
    assert mice.factors["genotype"].tolist() == ["wt", "wt", "ko", "ko"]
    assert mice.headline.startswith("2 animals, 4 recordings")


def test_with_no_design_recordings_are_not_called_animals(videos):
    mice = ec.read_sequences(videos)
    assert mice.unit == "recording"
    assert mice.factors is None


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"file": ["v1.csv", "v2.csv", "v3.csv", "v5.csv"]}, "no row for"),
        ({"genotype": ["wt", "ko", "ko", "ko"]}, "more than one genotype"),
        ({"genotype": ["wt", "wt", "WT", "WT"]}, "only by case"),
        ({"mouse": ["m1", "", "m2", "m2"]}, "names no animal"),
    ],
)
def test_a_slip_in_the_design_is_named(videos, changes, message):
    with pytest.raises(ec.InputError, match=message):
        ec.read_sequences(videos, design=design(**changes))


def test_factors_may_be_columns_of_the_data(videos):
    long = design().merge(pd.DataFrame({"behaviour": WALK}), how="cross")
    within = ec.read_sequences(long)
    beside = ec.read_sequences(videos, design=design())
    assert within.animals == beside.animals
    assert within.factors["genotype"].tolist() == beside.factors["genotype"].tolist()


def seconds_of_bouts(sequences):
    bouts = sequences.collapsed()
    return bouts.durations[0] * bouts.frame_seconds


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"behaviour": WALK}, {"fps": 10}),
        ({"behaviour": WALK, "frame": range(10)}, {"fps": 10}),
        ({"behaviour": WALK, "time": np.arange(10) / 10}, {}),
        ({"behaviour": WALK, "time (ms)": np.arange(10) * 100}, {"time": "time (ms)"}),
        (
            {
                "behaviour": list("abcac"),
                "start": [0, 0.2, 0.5, 0.6, 0.8],
                "stop": [0.2, 0.5, 0.6, 0.8, 1],
            },
            {},
        ),
    ],
)
def test_every_clock_gives_the_same_seconds(columns, options):
    sequences = ec.read_sequences(pd.DataFrame(columns), **options)
    assert seconds_of_bouts(sequences) == pytest.approx([0.2, 0.3, 0.1, 0.2, 0.2], abs=0.005)


def test_a_recording_of_one_row_leaves_the_clock_alone():
    table = pd.DataFrame(
        {"behaviour": [*WALK, "a"], "time": np.arange(11) / 10, "video": ["v1"] * 10 + ["v2"]}
    )
    assert ec.read_sequences(table).frame_seconds == pytest.approx(0.1)


def test_a_rate_that_contradicts_the_times_is_refused():
    with pytest.raises(ec.InputError, match="fps is 30"):
        ec.read_sequences(pd.DataFrame({"behaviour": WALK, "time": np.arange(10) / 10}), fps=30)


DAYS = ["2021-04-01", "2021-04-02", "2021-04-03"]
LOG = pd.DataFrame({"date": DAYS, "actor": ["a", "a", "b"], "recipient": ["b", "c", "c"]})


@pytest.mark.parametrize(
    "attendance",
    [
        {"name": ["a", "c"], "first day": ["", DAYS[1]], "last day": [DAYS[1], ""]},
        {"date": DAYS, "present": ["a; b", "a; b; c", "b; c"]},
        {"date": DAYS, "a": [1, 1, 0], "b": [1, 1, 1], "c": [0, 1, 1]},
        {"date": np.repeat(DAYS, [2, 3, 2]), "name": list("ababcbc")},
    ],
    ids=["stays", "lists", "ticks", "long"],
)
def test_every_table_of_attendance_gives_the_same_roll(attendance):
    fights = ec.read_fights(LOG, attendance=pd.DataFrame(attendance))
    assert fights.names == ("a", "b", "c")
    assert fights.present.astype(int).tolist() == [[1, 1, 0], [1, 1, 1], [0, 1, 1]]


def test_a_fighter_who_is_listed_as_absent_is_pointed_out():
    stays = pd.DataFrame({"name": ["a"], "first": [DAYS[1]]})
    notes = ec.read_fights(LOG, attendance=stays).source.notes
    assert any("'a' fought while listed as absent" in note for note in notes)
