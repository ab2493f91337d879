"""The exercises, and the code in the manual."""

import re
import shlex
import tomllib

import matplotlib
import pytest

from ethocode.publish.course.lessons import PREAMBLE, read_lessons
from ethocode.publish.notebook.named_data import FIGHTS, SEQUENCES, TRAJECTORIES, open_data
from ethocode.publish.notebook.parameters import checked_values
from ethocode.publish.sources import book_root, chapters_by_part, find_notebook

LESSONS = read_lessons(book_root())
KINDS = {"load_fights": FIGHTS, "load_sequences": SEQUENCES, "load_trajectories": TRAJECTORIES}


def test_every_chapter_of_parts_one_and_two_has_three_exercises_and_a_lecture():
    first, second, *_ = chapters_by_part(book_root()).values()
    courses = tomllib.loads((book_root() / "book/course.toml").read_text(encoding="utf-8"))
    assert [
        name for week in courses["weeks"]["lecture"] for name in week["chapters"]
    ] == first + second
    for name in first + second:
        assert [exercise.kind for exercise in LESSONS[name].exercises] == [
            "on paper",
            "in code",
            "rerun",
        ]
        assert f"{{{{ exercises.{name} }}}}" in (book_root() / f"book/{name}.md").read_text(
            encoding="utf-8"
        )


@pytest.mark.parametrize("name", LESSONS)
def test_the_check_passes_the_solution_and_fails_the_blank_and_a_wrong_answer(name, capsys):
    exercise = LESSONS[name].exercises[1]
    off_by_one = exercise.solution.replace("    return ", "    return 1 + ")
    for code in (exercise.solution, exercise.blank, off_by_one):
        exec("\n".join([PREAMBLE, code, exercise.check]), {})
    assert [line[:7] for line in capsys.readouterr().out.splitlines()] == [
        "Correct",
        "Not yet",
        "Not yet",
    ]


@pytest.mark.parametrize("name", LESSONS)
def test_the_rerun_names_real_parameters_and_options(name):
    _, _, notebook, *words = shlex.split(LESSONS[name].exercises[2].command)
    notebook = find_notebook(notebook)
    values = checked_values(notebook.parameters, dict(zip(words[1::3], words[2::3], strict=True)))
    [kind] = [kind for call, kind in KINDS.items() if call in str(notebook.content.cells)]
    dataset = values.get("dataset", notebook.parameters["dataset"].default)
    assert open_data(kind, dataset, values.get("options", {}), 0).source.simulated


@pytest.mark.parametrize("page", ["library", "saved_fits"])
def test_the_manuals_code_runs(page, tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"```python\n(.*?)```", (book_root() / f"docs/{page}.md").read_text(encoding="utf-8"), re.S
    )
    exec("\n".join(blocks), variables := {})
    assert variables["model"].components_.shape == (47, 47)
