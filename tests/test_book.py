"""The simulated edition, built with no data and no network, and read in a browser."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import sync_playwright

from ethocode.publish.sources import book_root

PAGES = sorted(
    path.relative_to(book_root()).with_suffix(".html").as_posix()
    for pattern in ("book/*.md", "docs/*.md", "notebooks/*.ipynb")
    for path in book_root().glob(pattern)
)
PROBLEMS = r"""() => {
    const article = document.querySelector("article.bd-article");
    const all = (selector) => [...article.querySelectorAll(selector)];
    const prose = article.cloneNode(true);
    prose.querySelectorAll("pre, code, mjx-container").forEach((node) => node.remove());
    const odd = prose.textContent.match(/\{\{|\}\}|\\[a-z(\[]+|\$|\bnan\b|\binf\b|\bNone\b(?! [a-z])/g);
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
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    environment = {name: value for name, value in os.environ.items() if name != "ETHOCODE_DATA"}
    environment |= {"ETHOCODE_OFFLINE": "1", "ETHOCODE_CACHE": str(folder / "cache")}
    command = [sys.executable, "-m", "ethocode", "build", "--profile", "smoke"]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return folder / "_build", result


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("Chromium isn't on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def test_the_build_says_once_that_it_is_simulated_and_names_the_page(built):
    folder, result = built
    assert result.stderr.count("Building the simulated edition") == 1
    assert "warning" not in result.stderr.lower()
    assert result.stdout.strip() == f"Open {folder / 'html' / 'index.html'}"


@pytest.mark.parametrize(
    ("page", "banner"),
    [("book/index", 1), ("book/markov", 1), ("notebooks/fights", 1), ("book/recovery", 0)],
)
def test_pages_that_wanted_real_data_carry_a_banner(built, page, banner):
    assert (built[0] / "html" / f"{page}.html").read_text().count("Simulated edition") == banner


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_on_a_phone_with_no_network(built, browser, name):
    problems = []
    with browser.new_page(viewport={"width": 390, "height": 800}) as page:
        page.route("http*://**", lambda route: (problems.append(route.request.url), route.abort()))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("requestfailed", lambda request: problems.append(request.url))
        page.goto((built[0] / "html" / name).as_uri())
        page.evaluate("window.MathJax?.startup?.promise")
        problems += page.evaluate(PROBLEMS)
        links = page.eval_on_selector_all("a[href]", "links => links.map((a) => a.href)")
    for link in map(urlparse, {urldefrag(link).url for link in links}):
        if link.scheme == "file" and not Path(url2pathname(link.path)).exists():
            problems.append(link.path)
    assert problems == []
