"""`ethocode course`: notebooks, slides and a syllabus, from the same sources as the book."""

import shutil
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from ethocode.publish.book.build import claim_build_folder
from ethocode.publish.book.edition import prepare_edition
from ethocode.publish.course.lessons import PREAMBLE, Lesson, read_lessons
from ethocode.publish.course.slides import chapter_slides, mathjax_script
from ethocode.publish.folders import new_folder
from ethocode.publish.notebook.cells import lesson_of
from ethocode.publish.provenance import write_provenance
from ethocode.publish.sources import book_root, find_notebook
from ethocode.publish.templating import render


def write_course(
    out: Path, build: Path, changes: Mapping[str, Any], overwrite: bool = False
) -> Path:
    """Write the course to `out`, with the results of the book in `build`. Returns the syllabus."""
    root = book_root()
    lessons = read_lessons(root)
    courses = tomllib.loads((root / "book" / "course.toml").read_text(encoding="utf-8"))
    with new_folder(out, overwrite, "course") as folder:
        edition = prepare_edition(root, claim_build_folder(build), changes)
        write_provenance(folder, "course", list(edition.results.values()), changes=edition.changes)
        for part in ("student", "instructor", "slides"):
            (folder / part).mkdir()
        for name, lesson in lessons.items():
            for part in ("student", "instructor"):
                notebook = lesson_notebook(
                    find_notebook(name).content, lesson, solved=part == "instructor"
                )
                nbformat.write(notebook, folder / part / f"{name}.ipynb")

        shared: dict[str, Any] = {"lessons": lessons, "results": edition.results}
        shutil.copy(mathjax_script(), folder / "slides")
        for key, course in courses.items():
            for number, lecture in enumerate(course["lecture"], start=1):
                slides = {
                    name: chapter_slides(root, edition.results[name])
                    for name in lecture["chapters"]
                }
                deck = render("slides.html.j2", lecture=lecture, slides=slides, **shared)
                (folder / "slides" / f"{key}-{number}.html").write_text(deck, encoding="utf-8")
        syllabus = render("syllabus.html.j2", courses=courses, **shared)
        (folder / "syllabus.html").write_text(syllabus, encoding="utf-8")
    return out / "syllabus.html"


def lesson_notebook(analysis: NotebookNode, lesson: Lesson, solved: bool) -> NotebookNode:
    """A chapter's notebook, with its objectives before it and its exercises after."""
    notebook = lesson_of(analysis)
    objectives = "".join(f"\n- {objective}" for objective in lesson.objectives)
    notebook.cells.insert(
        1, new_markdown_cell(f"**After this you should be able to:**\n{objectives}")
    )
    notebook.cells += [new_markdown_cell("## Exercises"), new_code_cell(PREAMBLE)]
    for number, exercise in enumerate(lesson.exercises, start=1):
        notebook.cells.append(
            new_markdown_cell(f"### Exercise {number}: {exercise.kind}\n\n{exercise.prompt}")
        )
        if exercise.solution:
            notebook.cells.append(new_code_cell(exercise.solution if solved else exercise.blank))
            notebook.cells.append(new_code_cell(exercise.check))
        if solved or not exercise.solution:
            notebook.cells.append(
                new_markdown_cell(
                    f"**Solution.** {exercise.answer}" if solved else "*Your answer:*"
                )
            )
    return notebook
