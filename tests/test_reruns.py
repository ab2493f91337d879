import json
import shutil
import sys

import jupytext
import pandas as pd
import papermill
import pytest

import ethocode as ec
from ethocode.cli import main
from ethocode.publish import digests
from ethocode.publish.book import edition
from ethocode.publish.notebook import stored
from ethocode.publish.notebook.parameters import convert
from ethocode.publish.notebook.results import Results
from ethocode.publish.sources import Notebook, all_notebooks, find_notebook

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("notebook", all_notebooks(), ids=lambda notebook: notebook.name)
def test_notebooks_are_paired_empty_and_take_the_usual_parameters(notebook):
    script = jupytext.read(notebook.path.with_suffix(".py"))
    for mine, theirs in zip(notebook.content.cells, script.cells, strict=True):
        assert mine.source == theirs.source
        assert mine.metadata.get("tags") == theirs.metadata.get("tags")
        assert not mine.get("outputs")
    assert {"dataset", "options", "seed", "profile"} <= set(notebook.parameters)
    assert set(papermill.inspect_notebook(notebook.path)) == set(notebook.parameters)


def test_a_rerun_changes_with_its_parameter_and_overwrites_only_on_request(tmp_path, no_data):
    out = tmp_path / "out"

    def run(n_individuals, *more):
        options = ["-p", "options", f"{{n_individuals: {n_individuals}}}"]
        return main(
            ["run", "fights", "-p", "dataset", "simulated", *options, "--out", str(out), *more]
        )

    assert run(10) == 0
    (out / "notes.txt").write_text("mine")
    assert run(12) == 1
    assert len(pd.read_csv(out / "individuals.csv")) == 10
    assert run(12, "--overwrite") == 0
    assert len(pd.read_csv(out / "individuals.csv")) == 12
    assert (out / "notes.txt").read_text() == "mine"
    assert (out / "raster.png").read_bytes().startswith(b"\x89PNG")
    assert 'src="http' not in (out / "fights.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predicton"], "prediction, "),
        (["first_look", "-p", "sparsness", "1"], "seed, profile, sparseness"),
        (["first_look", "-p", "seed", "1.5"], "seed takes a whole number"),
        (["first_look", "-p", "profile", "fast"], "smoke, quick, paper"),
        (["first_look", "-p", "dataset", "hyenas"], "ETHOCODE_OFFLINE"),
        (["first_look", "-p", "options", "{yaer: 1990}"], "clan, year, top"),
    ],
)
def test_mistakes_are_named_in_one_line(arguments, message, tmp_path, no_data, capsys):
    assert main(["run", *arguments, "--out", str(tmp_path / "out")]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()


def test_a_notebooks_question_gives_the_whole_option_to_type(tmp_path, no_data, capsys):
    (tmp_path / "log.csv").write_text("troop,actor,target\nn,a,b\ns,c,d\n")
    command = [
        "run",
        "fights",
        "-p",
        "dataset",
        str(tmp_path / "log.csv"),
        "--out",
        str(tmp_path / "out"),
    ]
    assert main([*command, "-p", "options", "{top: 5}"]) == 1
    assert "give -p options '{top: 5, where: {troop: n}}'" in capsys.readouterr().err


def test_plain_papermill_also_refuses_a_misspelt_parameter(tmp_path):
    with pytest.raises(papermill.PapermillExecutionError, match="Unknown parameter 'sead'"):
        papermill.execute_notebook(find_notebook("fights").path, tmp_path / "x.ipynb", {"sead": 1})


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("1e-3", "float", 0.001),
        ("[1,5]", "list[int]", [1, 5]),
        ("[1e-3, 2]", "list[float]", [0.001, 2.0]),
        ("0.3", "list[float]", [0.3]),
        ("{clan: no, id: 007}", "dict", {"clan": "no", "id": "007"}),
        ("[Subject, Modifier #1, ?, *]", "list[str]", ["Subject", "Modifier #1", "?", "*"]),
        ("{Modifier #1: [a?, ? b]}", "dict", {"Modifier #1": ["a?", "? b"]}),
    ],
)
def test_typed_values_are_understood(text, kind, value):
    assert convert("x", text, kind) == value


def test_results_are_reused_until_something_changes(tmp_path, no_data, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    path = tmp_path / "notebooks" / "fights.ipynb"
    shutil.copy(find_notebook("fights").path, path)
    runs = []

    def pretend(notebook, parameters):
        runs.append(parameters)
        return notebook.content

    monkeypatch.setattr(stored, "execute", pretend)

    def runs_after_build(profile):
        edition.prepare_edition(tmp_path, tmp_path / "results", {"profile": profile})
        return len(runs)

    assert [runs_after_build(profile) for profile in ("smoke", "smoke", "quick")] == [1, 1, 2]
    path.write_text(path.read_text().replace("height=5.4", "height=5"))
    assert runs_after_build("quick") == 3

    library = shutil.copytree(digests.PACKAGE, tmp_path / "lib", ignore=lambda *_: ["__pycache__"])
    (library / "information.py").write_text("# edited")
    monkeypatch.setattr(digests, "PACKAGE", library)
    monkeypatch.setattr(stored, "library_digest", digests.library_digest.__wrapped__)
    assert runs_after_build("quick") == 4

    monkeypatch.setattr(edition, "_real_data_ready", lambda: True)
    assert runs_after_build("quick") == 5
    assert [run.get("dataset") for run in runs[-2:]] == ["simulated", None]


def test_half_of_a_pair_that_is_out_of_sync_is_not_run(tmp_path):
    source = find_notebook("fights").path
    shutil.copy(source, tmp_path)
    (tmp_path / "fights.py").write_text(source.with_suffix(".py").read_text() + "print(1)\n")
    with pytest.raises(ec.InputError, match="jupytext --sync"):
        Notebook(tmp_path / "fights.ipynb").require_in_sync()


def test_another_environments_kernel_is_ignored(tmp_path, monkeypatch, no_data):
    spec = tmp_path / "kernels" / "python3"
    spec.mkdir(parents=True)
    broken = {"argv": [sys.executable, "-c", "exit(1)"], "display_name": "", "language": "python"}
    (spec / "kernel.json").write_text(json.dumps(broken))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert main(["run", "fights", "--out", str(tmp_path / "out")]) == 0
    assert Results.read(tmp_path / "out", "fights").values["data"] == "simulated society"


def test_braces_in_a_notebooks_path_are_just_characters(tmp_path, notebook_with):
    path = notebook_with("print(6 * 7)", folder="{draft} {}")
    assert main(["run", str(path), "--out", str(tmp_path / "out")]) == 0
    assert "42" in (tmp_path / "out" / "mine.html").read_text()
    assert str(tmp_path) not in (tmp_path / "out" / "mine.ipynb").read_text()


def test_a_build_notices_the_files_that_a_notebook_reads(tmp_path, no_data, notebook_with, capsys):
    (labels := tmp_path / "labels").mkdir()
    (labels / "a.csv").write_text("state\nrest\n")
    (tmp_path / "note.txt").write_text("first")
    code = f"import pathlib; print((pathlib.Path({str(tmp_path)!r}) / 'note.txt').read_text())"
    notebook_with(code, dataset=str(labels))

    def build():
        results = edition.prepare_edition(tmp_path, tmp_path / "results").results["mine"]
        return results.notebook.cells[-1].outputs[0].text, "Ran mine" in capsys.readouterr().err

    assert [build(), build()] == [("first\n", True), ("first\n", False)]
    (tmp_path / "note.txt").write_text("other")
    assert build() == ("other\n", True)
    (labels / "b.csv").write_text("state\nwalk\n")
    assert build() == ("other\n", True)
    (tmp_path / "results" / "mine" / "mine.ipynb").write_text("")
    assert build() == ("other\n", True)


def test_a_build_refuses_a_folder_with_other_results(tmp_path, capsys):
    (tmp_path / "results").mkdir()
    assert main(["build", "--out", str(tmp_path)]) == 1
    assert "isn't from an earlier build" in capsys.readouterr().err
