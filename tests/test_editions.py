"""The whole book with other parameters."""

import json
import re
from collections import defaultdict
from pathlib import Path

import jinja2
import pytest

import ethocode as ec
from ethocode.cli import main
from ethocode.data.real import downloads
from ethocode.publish.book import edition
from ethocode.publish.book.changes import changes_in_words, parameters_by_notebook
from ethocode.publish.book.pages import NOTHING_LEFT, Figures, filled_in
from ethocode.publish.notebook.settings import read_settings
from ethocode.publish.sources import all_notebooks, book_root, find_notebook

NOTEBOOKS = all_notebooks()


def affected(changes):
    chosen = parameters_by_notebook(NOTEBOOKS, changes | {"profile": "quick"})
    chosen = {k: {n: v for n, v in own.items() if n != "profile"} for k, own in chosen.items()}
    return {name: own for name, own in chosen.items() if own}


def test_a_change_reaches_only_the_notebooks_that_it_is_about():
    assert affected({"seed": "0", "markov.demonstrations": "true"}) == {}
    assert len(affected({"seed": "1"})) == len(NOTEBOOKS)
    assert affected({"hierarchy.lag": "20"}) == {"hierarchy": {"lag": 20}}
    songs = affected({"sequences.dataset": "finch"})
    assert {"markov", "networks", "personality"} <= set(songs)
    assert not {"behaviour_map", "fights"} & set(songs)
    fights = affected({"conflict.options": "{clan: serena.n}", "conflict.options.year": "2016"})
    assert fights["societies"] == {"options": {"clan": "serena.n", "year": "2016"}}
    assert not {"recovery", "markov"} & set(fights)


def test_the_nearer_name_wins_and_options_stay_with_their_data():
    changes = {
        "seed": "1",
        "order.seed": "2",
        "conflict": {"options": {"year": "1990", "top": "20"}},
        "order.options.top": "10",
        "memory.dataset": "simulated",
    }
    chosen = affected(changes)
    assert chosen["order"] == {"seed": 2, "options": {"year": "1990", "top": "10"}}
    assert chosen["memory"] == {"seed": 1, "dataset": "simulated"}


def test_only_real_changes_are_announced():
    changes = {"seed": "0", "profile": "smoke", "markov.shown_lag": "5", "conflict.dataset": "auto"}
    said = changes_in_words(changes, parameters_by_notebook(NOTEBOOKS, changes))
    assert said == {"markov.shown_lag": "5"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-p", "sed", "1"], "NOTEBOOK.PARAMETER"),
        (["-p", "markof.seed", "1"], "markov"),
        (["-p", "markov.lags", "1"], "shown_lag"),
        (["-p", "conflict.seed", "1"], "dataset, options"),
        (["-p", "seed", "1", "--seed", "2"], "given twice"),
        (["-p", "sequences.dataset", "finch"], "ETHOCODE_OFFLINE"),
        (["-p", "conflict.options", "{year: 1990}"], "ETHOCODE_OFFLINE"),
        (["-p", "conflict.dataset", "finch"], "neither a file nor one of"),
        (["--parameters", "absent.yml"], "absent.yml"),
    ],
)
def test_a_mistake_stops_the_build_before_anything_is_run(
    arguments, message, tmp_path, no_data, capsys
):
    assert main(["build", *arguments, "--out", str(tmp_path / "out")]) == 1
    said = capsys.readouterr().err
    assert message in said
    assert "Ran " not in said


def test_a_question_about_the_file_gives_the_option_as_build_takes_it(tmp_path, no_data, capsys):
    (log := tmp_path / "log.csv").write_text("troop,actor,target\nn,a,b\ns,c,d\n")
    assert main(["build", "-p", "conflict.dataset", str(log), "--out", str(tmp_path / "o")]) == 1
    assert "-p conflict.options '{where: {troop: n}}'" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_parameters_keeps_text_as_text(tmp_path, encoding):
    path = tmp_path / "p.yml"
    path.write_text("# mine\r\nseed: 1\r\nconflict:\r\n  options: {id: 007, x: no}\r\n", encoding)
    assert read_settings(path) == {"seed": "1", "conflict": {"options": {"id": "007", "x": "no"}}}


@pytest.mark.parametrize("text", ["seed: 1\nseed: 2", "- seed", "seed: [1"])
def test_a_file_of_parameters_that_is_unclear_is_refused(tmp_path, text):
    (tmp_path / "p.yml").write_text(text)
    with pytest.raises(ec.InputError, match=r"p\.yml"):
        read_settings(tmp_path / "p.yml")


def test_what_quotes_a_missing_result_is_left_out_but_only_of_a_changed_edition():
    source = (
        "## A\n\n{{ a.figure.gone }}\n\nHow to read it.\n\n## B\n\nKept.\n\nIt is {{ a.gone }}.\n\n"
        "| x |\n|---|\n| {{ a.here }} |\n| {{ a.found.gone }} |\n"
    )
    text = filled_in(source, {"a": {"here": "{{ 7*7 }}", "figure": Figures()}}, strict=False)
    assert text == f"## A\n\n{NOTHING_LEFT}\n\n## B\n\nKept.\n\n| x |\n|---|\n| {{{{ 7*7 }}}} |\n"
    with pytest.raises(jinja2.UndefinedError):
        filled_in(source, {"a": {"figure": {}}})


@pytest.mark.parametrize(
    ("chapter", "species"),
    [
        *((name, "fl(y|ies)") for name in ("markov", "information_bottleneck", "networks")),
        *((name, "hyena|talek|cubs") for name in ("fights", "prediction", "consensus", "splits")),
        *((name, "hyena|talek|cubs") for name in ("index", "societies", "allies", "closing")),
    ],
)
def test_a_chapter_does_not_call_a_users_animals_by_the_books_names(chapter, species):
    class Anything(dict):
        def __missing__(self, name):
            return {"dataset": "file", "number": defaultdict(lambda: 2)}.get(name, Anything())

        def __contains__(self, name):
            return True

    source = (book_root() / "book" / f"{chapter}.md").read_text(encoding="utf-8")
    names = {name: Anything() for name in ("claims", "exercises", *(n.name for n in NOTEBOOKS))}
    text = filled_in(source, names, strict=False).replace("simulated flies", "")
    assert not re.search(rf"(?i)\b({species})", text)


def test_the_finch_is_not_needed_for_the_real_edition(no_data, monkeypatch):
    def fetch(name):
        return Path(name) if name != "finch" else downloads.fetch(name)

    monkeypatch.setattr(edition, "fetch", fetch)
    assert edition._real_data_ready()


def test_the_finch():
    try:
        songs = ec.datasets.load_finch()
    except ec.DataUnavailableError:
        pytest.skip("the finch is absent")
    lines = downloads.fetch("finch").read_text().split()
    sung = ["".join(str(songs.states[step]) for step in song) for song in songs.arrays]
    assert sung == [line[1:-1] for line in lines]
    assert (len(songs), songs.n_states, songs.lengths.sum()) == (613, 20, 97_914)
    assert len(set(songs.animals)) == 1


@pytest.mark.slow
def test_a_notebook_that_cannot_run_says_why_and_the_rest_do(tmp_path, no_data, capsys):
    (tmp_path / "notebooks").mkdir()
    for name in ("first_look", "societies"):
        source = find_notebook(name).path
        (tmp_path / "notebooks" / source.name).write_bytes(source.read_bytes())
    changes = {"conflict.dataset": "simulated", "conflict.options": {"n_fights": "90"}}
    built = edition.prepare_edition(tmp_path, tmp_path / "results", changes)
    assert "600 fights" in built.results["societies"].not_run
    assert built.results["first_look"].parameters["options"]["n_fights"] == 90
    assert json.dumps(built.changes)
    assert built.stand_ins == set()
    capsys.readouterr()
    edition.prepare_edition(tmp_path, tmp_path / "results", changes | {"societies.seed": "1"})
    assert "Ran first_look" not in capsys.readouterr().err
