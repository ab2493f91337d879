"""The wheel, installed elsewhere, builds the simulated edition with no data and no network."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from ethocode.publish.book.claims import HEADLINES
from ethocode.publish.course.lessons import read_lessons
from ethocode.publish.notebook.results import Results
from ethocode.publish.sources import book_root

pytestmark = pytest.mark.slow

PAGES = sorted(
    path.relative_to(book_root()).with_suffix(".html").as_posix()
    for pattern in ("book/*.md", "docs/*.md", "notebooks/*.ipynb")
    for path in book_root().glob(pattern)
)
PROBLEMS = r"""() => {
    const article = document.querySelector("article.bd-article");
    const all = (selector) => [...article.querySelectorAll(selector)];
    const prose = article.cloneNode(true);
    prose.querySelectorAll("pre, code, mjx-container, dl.py").forEach((node) => node.remove());
    const odd = prose.textContent.match(/\{\{|\}\}|\\[a-z(\[]+|\$|\bnan\b|\binf\b|\bNone\b(?!\s[a-z])/g);
    const wide = document.documentElement.scrollWidth > window.innerWidth;
    return [
        ...all("img").filter((i) => !i.naturalWidth || i.alt.length < 20).map((i) => i.src),
        ...all(".math").filter((m) => !m.querySelector("mjx-container")).map((m) => m.textContent),
        ...all("mjx-merror").map((m) => m.textContent),
        ...(odd || []),
        ...(wide ? ["wider than the screen"] : []),
    ];
}"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Runs a module of the built wheel, in an environment that has no trace of the checkout."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=book_root(),
        check=True,
    )
    venv.create(folder / "env", symlinks=os.name != "nt")
    paths = {"base": folder / "env", "platbase": folder / "env"}
    python = Path(sysconfig.get_path("scripts", "venv", paths), "python")
    [wheel] = folder.glob("*.whl")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
        wheel,
    ]
    subprocess.run(pip, check=True, capture_output=True)
    # The dependencies are borrowed. The editable install isn't, since it lives in a .pth of its own.
    Path(sysconfig.get_path("purelib", "venv", paths), "borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("ETHOCODE_DATA", "PYTHONPATH")
    }
    environment |= {
        "ETHOCODE_OFFLINE": "1",
        "ETHOCODE_CACHE": str(folder / "cache"),
        "ETHOCODE_PROFILE": "smoke",
    }
    environment["JUPYTER_PATH"] = str(Path(sys.prefix, "share", "jupyter"))  # borrowed templates

    def run(*arguments):
        result = subprocess.run(
            [python, "-m", *arguments], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return result

    run.folder = folder
    return run


@pytest.fixture(scope="module")
def built(installed):
    return installed.folder / "_build", installed("ethocode", "build")


@pytest.fixture(scope="module")
def course(installed, built):
    installed("ethocode", "course", "--out", "course")
    return installed.folder / "course"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("Chromium isn't on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def opened(browser, path, width=1280):
    """The page, and a growing list of its errors and its requests to any host."""
    problems = []
    with browser.new_page(viewport={"width": width, "height": 720}) as page:
        page.route("http*://**", lambda route: (problems.append(route.request.url), route.abort()))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("requestfailed", lambda request: problems.append(request.url))
        page.goto(path.as_uri())
        page.evaluate("window.MathJax?.startup?.promise")
        yield page, problems


def test_the_build_says_once_that_it_is_simulated_and_names_the_page(built):
    folder, result = built
    assert result.stderr.count("Building the simulated edition") == 1
    assert "warning" not in result.stderr.lower()
    assert result.stdout.strip() == f"Open {folder / 'html' / 'index.html'}"


@pytest.mark.parametrize(
    ("page", "banner"),
    [
        ("book/index", 1),
        ("book/markov", 1),
        ("notebooks/fights", 1),
        ("book/recovery", 0),
        ("book/record", 0),
    ],
)
def test_pages_that_wanted_real_data_carry_a_banner(built, page, banner):
    assert (built[0] / "html" / f"{page}.html").read_text().count("Simulated edition") == banner


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_on_a_phone_with_no_network(built, browser, name):
    with opened(browser, built[0] / "html" / name, width=390) as (page, problems):
        problems += page.evaluate(PROBLEMS)
        links = page.eval_on_selector_all("a[href]", "links => links.map((a) => a.href)")
    for link in map(urlparse, {urldefrag(link).url for link in links}):
        if link.scheme == "file" and not Path(url2pathname(link.path)).exists():
            problems.append(link.path)
    assert problems == []


def test_every_figure_has_its_caption_in_the_notebook_and_a_link_to_its_cell(built, browser):
    for folder in (built[0] / "results").iterdir():
        figures = Results.read(folder, folder.name).figures
        html = (built[0] / "html/notebooks" / f"{folder.name}.html").read_text(encoding="utf-8")
        article = BeautifulSoup(html, "html.parser").select_one("article.bd-article")
        captions = [words.text for words in article.select(".figure-words")]
        assert captions == [figure["caption"] for figure in figures.values()]
        assert not re.search(r"page\.(record|claim|caption|alt_text)", article.text)
        assert article.select('a[href^="../book/"], a[href^="../docs/"]')

    with opened(browser, built[0] / "html/book/memory.html") as (page, _):
        assert page.get_by_text("See the code.").count() == page.locator("figure").count() == 3
        page.get_by_text("See the code.").last.click()
        page.wait_for_url("**/notebooks/memory.html#*")
        assert "plot_fronts" in page.locator(":target").inner_text()


def test_every_figure_and_number_is_saved_for_reuse(built):
    for picture in built[0].glob("results/*/*.png"):
        assert (picture.parent / "figures" / f"{picture.stem}.pdf").exists()
        assert len(pd.read_csv(picture.parent / "figures" / f"{picture.stem}.csv", nrows=5))
    for table in built[0].glob("results/*/*.csv"):
        assert not re.search(r"\d%|±|\d \(-?\d", table.read_text(encoding="utf-8")), table
    values = pd.read_csv(built[0] / "values.csv", index_col=["notebook", "name"])
    assert values["value"].dtype == float
    claims = pd.read_csv(built[0] / "claims.csv", index_col=["notebook", "name"])
    assert set(claims.index.difference(values.index)) <= {("timescales", "perron")}


def test_no_inserted_value_is_empty_and_every_claim_is_listed(built):
    results = [Results.read(folder, folder.name) for folder in (built[0] / "results").iterdir()]
    empty = {name for each in results for name, value in each.values.items() if not value.strip()}
    assert empty == {"credit"}  # nobody collected simulated data
    claims = pd.read_csv(built[0] / "claims.csv")
    assert len(claims) == sum(len(each.claims) for each in results)
    assert claims.notna().all(axis=None)
    assert (claims["control"] != "none").all()
    assert set(HEADLINES) <= set(zip(claims["notebook"], claims["name"], strict=True))


@pytest.mark.parametrize("chapter", ["three_models", "markov", "information_bottleneck"])
def test_a_slider_works_by_keyboard(built, browser, chapter):
    with opened(browser, built[0] / "html" / "book" / f"{chapter}.html") as (page, problems):
        seen = []
        for key in ("Home", "ArrowRight", "End"):
            page.locator(".explorable input").press(key)
            frame = page.locator(".explorable img:visible")
            assert page.locator(".explorable output").inner_text() == frame.get_attribute(
                "data-value"
            )
            seen.append(frame.get_attribute("src"))
        assert (len(set(seen)), problems) == (3, [])
        assert page.url.endswith(f"{chapter}.html")


def test_a_notebook_runs_as_downloaded(installed, built, browser):
    with opened(browser, built[0] / "html" / "notebooks" / "first_look.html") as (page, _):
        link = page.locator(".btn-download-source-button").evaluate("link => link.href")
    shutil.copy(url2pathname(urlparse(link).path), installed.folder / "downloaded.ipynb")
    installed("ethocode", "run", "downloaded.ipynb", "--out", "rerun")
    assert (installed.folder / "rerun" / "basis.png").exists()


def test_the_wheel_writes_a_report(installed):
    (installed.folder / "acts.csv").write_text("actor,target\na,b\nb,c\n")
    installed("ethocode", "report", "acts.csv")
    assert "It needs 50 fights" in (installed.folder / "results/report/report.html").read_text()


def test_students_get_no_solutions_and_instructors_get_them_all(course):
    for name, lesson in read_lessons(book_root()).items():
        student, instructor = (
            "\n".join(
                cell.source for cell in nbformat.read(course / part / f"{name}.ipynb", 4).cells
            )
            for part in ("student", "instructor")
        )
        assert not re.search(r"page\.(record|claim|alt_text)", student)
        for exercise in lesson.exercises:
            assert exercise.question in student
            for secret in filter(None, (exercise.answer, exercise.solution)):
                assert secret in instructor
                assert secret not in student


def test_the_syllabus_leads_to_slides_that_work_offline(course, browser):
    with opened(browser, course / "syllabus.html") as (page, _):
        links = [
            course / href
            for href in page.eval_on_selector_all(
                "a", "all => all.map((a) => a.getAttribute('href'))"
            )
        ]
    assert all(link.exists() for link in links)
    decks = [link for link in links if link.suffix == ".html"]
    assert len(decks) == 2 + 6
    for deck in decks:
        with opened(browser, deck) as (page, problems):
            page.keyboard.press("ArrowRight")
            assert page.evaluate("scrollY") == 720
            assert (
                page.locator(".maths mjx-container").count() == page.locator(".maths").count() > 0
            )
            assert (
                page.evaluate("[...document.images].filter((image) => image.naturalWidth).length")
                >= 4
            )
            assert problems == []


def test_the_pdf_has_every_part_with_its_maths_and_figures(installed, built, browser):
    installed("ethocode", "build", "--pdf")
    pdf = PdfReader(built[0] / "book.pdf")
    pages = pdf.pages[:25]
    text = " ".join(page.extract_text() for page in pages)
    assert "Remember pairs" in text
    assert "\\sum" not in text
    assert sum(len(page.images) for page in pages) >= 8
    assert "Bibliography" in str(pdf.outline)
    assert str(installed.folder).encode() not in (built[0] / "book.pdf").read_bytes()
