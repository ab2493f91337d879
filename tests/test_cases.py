"""Small invented files, one for each kind of misreading, with the right results."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import ethocode as ec
from ethocode.cli import main

CASES = Path(__file__).parent / "cases"
F = ec.read_fights
S = ec.read_sequences


def summary(data):
    """Fights as the names in each; sequences as the steps of each recording."""
    if isinstance(data, ec.Fights):
        return [" ".join(sorted(np.array(data.names)[row > 0])) for row in data.matrix]
    return [" ".join(str(data.states[state]) for state in array) for array in data.arrays]


BORIS = ["rest walk call feed", "walk rest"]
MOSEQ = ["0 0 1 1 2 2", "2 2 0 0 1 1"]
FIVE = ["Ash Bay", "Bay Elm", "Ash Elm Fir", "Elm Fir", "Ash Bay Elm"]
THREE = ["Ash Bay", "Ash Elm", "Bay Elm"]
CLEAN = [
    (S, "state_called_name.csv", {"state": "name"}, ["hop peck hop rest peck hop"]),
    (F, "animal_called_who.csv", {}, ["Ash WHO", "Elm WHO", *FIVE[2:4], "Ash Elm WHO"]),
    (S, "behaviour_called_fly.csv", {}, ["fly fly perch walk fly fly walk perch"]),
    (S, "keypoint_moseq_df.csv", {}, MOSEQ),
    (S, "moseq2_df.csv", {}, MOSEQ),
    (S, "boris_own_variable.csv", {}, BORIS),
    (S, "boris_no_focal.csv", {}, BORIS),
    (S, "none_is_a_behaviour.csv", {}, ["rear rear rear rear wash wash"]),
    (
        S,
        "none_is_a_behaviour.csv",
        {"keep": ["None"]},
        ["None None rear rear " * 2 + "None None wash wash"],
    ),
    (S, "bsoid", {}, ["3 3 1 1 1 0 0 2"] * 2),
    (S, "bsoid/*bout*", {}, ["3 3 1 1 1 0 0 2"] * 2),
    (S, "folder_with_notes/*.csv", {}, ["dig wash"]),
    (S, "unsorted_bouts.csv", {"state": "type"}, ["rear wash rear wash rear"]),
    (S, "thousands_points.csv", {}, ["a b c d e"]),
    (S, "labels_no_header.txt", {}, ["gap u gap v"]),
    (S, "hypnogram.txt", {}, ["0 0 1 1 2 2 1 1 0 0"]),
    (F, "cyrillic.csv", {"encoding": "cp1251"}, ["Даша Маша", "Даша Паша"]),
    (S, "text_labels.mat", {}, ["rest walk feed"]),
    (S, "labels.npz", {}, ["0 1 2 1", "2 1 0"]),
    (F, "dominant_subordinate.csv", {}, THREE),
    (F, "ticks.csv", {}, ["Ash Bay", "Bay Elm", "Ash Oak", "Ash Elm Oak"]),
    (F, "r_write_table.txt", {}, FIVE),
]
BORIS_ACTS = {"participants": ["Subject", "Modifier #1"], "missing": ["None"]}
# The last two are the answer to follow, by its place in the message, and what that gives.
QUESTIONS = [
    (
        F,
        "unknown_event_column.csv",
        {"participants": "who_joined"},
        "rush",
        0,
        ["Ash Bay", "Elm Fir", "Ash Oak"],
    ),
    (F, "nobody_column.csv", {}, "'None'", 0, ["Ash Bay", "Bay Elm", "Ash Elm"]),
    (F, "start_and_end_rows.csv", {}, "'Begin', 'Finish'", 0, THREE),
    (
        F,
        "unknown_names.csv",
        {},
        "'UNK_1', 'self', 'unid'",
        0,
        ["Ash", "Bay", "Elm", "Ash Bay", "Elm"],
    ),
    (
        F,
        "two_names_in_a_cell.csv",
        {},
        "several",
        0,
        ["Ash Bay Elm", "Ash Bay", "Elm Oak", "Ash Oak"],
    ),
    (F, "daily_totals.csv", {}, "'count'", 0, ["Ash Bay"] * 4 + ["Ash Elm"] + ["Bay Elm"] * 3),
    (F, "daily_totals.csv", {}, "'count'", 1, THREE),
    (F, "two_groups.csv", {}, "'hill', 'lake'", 0, ["Ash Red", "Ash Bay", "Bay Red"]),
    (F, "all_behaviours.csv", {}, "'sit', 'groom', 'chase'", 0, ["Fir Oak"]),
    (F, "all_behaviours.csv", {}, "kinds of act", 1, ["Ash Bay Elm Fir Oak", "Ash", "Ash Elm"]),
    (S, "two_days_one_animal.csv", {}, "Row 6", 1, ["sit walk", "eat sit"]),
    (S, "animal_written_once.csv", {}, "Row 3", 0, ["walk rest groom", "fly walk rest"]),
    (F, "date_written_once.csv", {}, "Row 3", 0, [*THREE, "Ash Elm", "Ash Bay"]),
    (F, "two_digit_years.csv", {}, "21-04-03", 1, ["Ash Bay", "Bay Elm", "Elm Oak"]),
    (F, "boris_acts.csv", BORIS_ACTS, "'chase', 'bite'", 1, ["Ash Bay", "Elm", "Fir Oak Yew"]),
    (
        S,
        "song_per_line.txt",
        {},
        "letter",
        0,
        ["u u v w w x", "u v v w x", "u u u v w w x x", "u v w x"],
    ),
    (S, "song.mat", {"state": "labels"}, "letter", 0, ["u u v w w x u v w"]),
]
REFUSED = [
    (F, "wins_by_losses.csv", {}, "wins and losses"),
    (F, "wins_by_losses.csv", {"participants": ["Ash", "Bay"]}, "wins and losses"),
    (F, "log_with_no_names.csv", {}, "names nobody"),
    (S, "bsoid_summary.csv", {}, "summary"),
    (S, "vame/results/ash/VAME/hmm-5/motif_usage_ash.npy", {}, "summaries"),
    (S, "poses.csv", {}, "poses"),
    (S, "folder_with_notes", {}, "glob"),
    (F, "ditto_marks.csv", {}, "Row 3"),
    (F, "one_odd_cell.csv", {}, "'x\\?' under 'Oak'"),
    (F, "cyrillic.csv", {"encoding": "utf-8"}, "encoding"),
    (F, "cyrillic.csv", {"encoding": "cp-misspelt"}, "encoding"),
]


def named(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(("read", "name", "options", "expected"), CLEAN, ids=named)
def test_read_with_no_question(read, name, options, expected):
    assert summary(read(CASES / name, **options)) == expected


@pytest.mark.parametrize(
    ("read", "name", "options", "cause", "choice", "expected"), QUESTIONS, ids=named
)
def test_the_answer_as_printed_for_python_settles_it(read, name, options, cause, choice, expected):
    with pytest.raises(ec.InputError, match=cause) as asked:
        read(CASES / name, **options)
    line = str(asked.value).splitlines()[1 + choice]
    option = next(iter(asked.value.answers[choice][1]))
    added = eval(f"dict({line[line.index(option + '=') :]})")
    assert summary(read(CASES / name, **options | added)) == expected


@pytest.mark.parametrize(
    ("read", "name", "options", "cause", "choice", "expected"), QUESTIONS, ids=named
)
def test_the_answer_as_printed_for_the_shell_settles_it(
    read, name, options, cause, choice, expected, capsys
):
    command = ["read", str(CASES / name), "--kind", "fights" if read is F else "sequences"]
    for option, value in options.items():
        command += ["-p", option, value if isinstance(value, str) else f"[{', '.join(value)}]"]
    assert main(command) == 1
    line = capsys.readouterr().err.splitlines()[1 + choice]
    assert main(command + shlex.split(line[line.index("-p ") :])) == 0
    assert re.search(rf"\b{len(expected)} (fight|recording)", capsys.readouterr().out.split(":")[0])


@pytest.mark.parametrize(("read", "name", "options", "cause"), REFUSED, ids=named)
def test_refused_by_name(read, name, options, cause):
    with pytest.raises(ec.InputError, match=cause):
        read(CASES / name, **options)


@pytest.mark.parametrize(
    ("name", "options", "animals"),
    [
        ("same_file_names/*/labels.npy", {}, ("ash_d1", "bay_d1")),
        ("vame/results/*/VAME/hmm-5/*.npy", {}, ("ash", "bay")),
        ("vame/results/ash/VAME/hmm-5", {}, ("ash",)),
        ("vame/results", {"state": "kmeans-5"}, ("ash", "bay")),
        ("moseq2_df.csv", {}, ("ash_d1", "bay_d1")),
        ("boris_no_focal.csv", {}, ("Ash", "Bay")),
        ("two_days_one_animal.csv", {"blanks": {"animal": "drop"}}, ("Ash", "Ash")),
    ],
)
def test_each_recording_is_read_once_and_named(name, options, animals):
    assert S(CASES / name, **options).animals == animals


def test_vame_asks_which_segmentation():
    with pytest.raises(ec.InputError, match=r"state='hmm-5'\n.*state='kmeans-5'"):
        S(CASES / "vame" / "results")


@pytest.mark.parametrize(
    ("name", "options", "times"),
    [
        ("weekday_dates.csv", {}, ["2021-04-03", "2021-04-12", "2021-04-13"]),
        ("two_digit_years.csv", {"yearfirst": True}, ["2021-04-03", "2021-04-17", "2021-05-02"]),
        ("year_month_day.csv", {}, ["2021-04-03 07:00", "2021-04-20 07:00", "2021-05-03 07:01"]),
        ("past_midnight.xlsx", {}, ["2021-04-03 07:00", "2021-04-04 00:05"]),
        (
            "date_written_once.csv",
            {"blanks": {"date": "above"}},
            ["2020-05-01"] * 3 + ["2020-05-02"] * 2,
        ),
    ],
)
def test_times(name, options, times):
    assert F(CASES / name, **options).times.tolist() == np.array(times, "M8[us]").tolist()


def test_bouts_are_never_called_flicker():
    bouts = S(CASES / "bouts_not_flicker.csv")
    assert bouts.bouts
    assert "flicker" not in " ".join(bouts.source.notes)


@pytest.mark.parametrize("name", [name for _, name, options, _ in CLEAN if not options])
def test_the_command_tells_the_kind_of_a_clean_file(name, capsys):
    assert main(["read", str(CASES / name)]) == 0
    assert "The first" in capsys.readouterr().out
