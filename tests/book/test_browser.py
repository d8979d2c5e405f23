"""The published book in headless Chromium. No request leaves the machine."""

import csv
import os
import re
import shutil
import subprocess
import sys
import tarfile
from base64 import b64decode
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlsplit

import pytest
from conftest import ROOT

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(
    not (CHROMIUM and shutil.which("npm")), reason="needs Chromium, and npm for MathJax"
)
DESKTOP, PHONE = {"width": 1300, "height": 900}, {"width": 390, "height": 800}
FAULTS = """async () => {
    if (document.querySelector('.math')) await window.MathJax?.startup?.promise;
    const all = selector => [...document.querySelectorAll(selector)];
    return [
        ...all('img').filter(e => !e.naturalWidth).map(e => 'image: ' + e.src.slice(-40)),
        ...all('article img').filter(e => !e.alt.includes(' ')).map(e => 'alt: ' + e.alt),
        ...all('.math').filter(e => !e.querySelector('mjx-container')
            || e.querySelector('mjx-merror, [style*="color: red"]'))
            .map(e => 'formula: ' + e.textContent),
        ...all('div.math > mjx-container').filter(e => e.offsetWidth > e.parentNode.offsetWidth)
            .map(e => 'clipped: ' + e.textContent),
    ];
}"""


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    from playwright.sync_api import sync_playwright

    folder = tmp_path_factory.mktemp("mathjax")
    subprocess.run(["npm", "pack", "--silent", "mathjax@3.2.2"], cwd=folder, check=True)
    with tarfile.open(folder / "mathjax-3.2.2.tgz") as archive:
        archive.extractall(folder, filter="data")

    def answer(route):
        _, is_mathjax, file = route.request.url.partition("/mathjax@3/")
        anywhere = {"Access-Control-Allow-Origin": "*"}
        if is_mathjax:
            route.fulfill(path=folder / "package" / file, headers=anywhere)
        else:
            route.abort()

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=CHROMIUM).new_page(viewport=DESKTOP)
        tab.route(re.compile("^http"), answer)
        yield tab


def faults_of(tab, pages):
    faults, links, targets = [], [], set()
    listeners = {
        "pageerror": lambda error: faults.append((tab.url, f"script: {error.message}")),
        "requestfailed": lambda request: faults.append((tab.url, f"request: {request.url}")),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    for url in map(Path.as_uri, pages):
        tab.set_viewport_size(PHONE)
        tab.goto(url)
        faults += [(url, fault) for fault in tab.evaluate(FAULTS)]
        if tab.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            faults.append((url, "width: wider than a phone"))
        links += [
            (url, to) for to in tab.eval_on_selector_all("a[href]", "x => x.map(e => e.href)")
        ]
        targets |= {(url, id_) for id_ in tab.eval_on_selector_all("[id]", "x => x.map(e => e.id)")}
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.set_viewport_size(DESKTOP)
    return faults + [(url, f"link: {to}") for url, to in links if is_broken(to, targets)]


def is_broken(link, targets):
    page, fragment = urldefrag(link)
    if link.startswith("data:"):
        rows = list(csv.reader(b64decode(link.partition(",")[2]).decode().splitlines()))
        return len(rows) < 2 or len(set(map(len, rows))) > 1
    if link.startswith("file:"):
        missing = not Path(unquote(urlsplit(page).path)).is_file()
        return missing or bool(fragment and (page, unquote(fragment)) not in targets)
    return not link.startswith("https://")


def test_each_kind_of_fault_is_found(tab, tmp_path):
    (page := tmp_path / "broken.html").write_text(
        '<script src="https://cdn.jsdelivr.net/npm/mathjax@3/es5/tex-mml-chtml.js"></script>'
        r'<article><img src="no.png"><a href="no.html">a</a><a href="#no">b</a><p class="math">'
        r'\(\nonsense\)</p><p class="math">\(x^\)</p><p class="math">\(x\)</p>'
        r'<div class="math" style="width: 9px">\[x + y \tag{1}\]</div>'
        '<p style="width: 900px">c</p><script>no()</script></article>'
    )
    kinds = sorted(fault.split(":")[0] for _, fault in faults_of(tab, [page]))
    assert " ".join(kinds) == "alt clipped formula formula image link link request script width"


def test_the_book_is_whole_and_its_buttons_work(tab, tmp_path):
    build = "from jupyter_book.cli.main import main; main()"
    subprocess.run(
        [sys.executable, "-c", build, "build", "-q", "-W", ROOT, "--path-output", tmp_path],
        env=os.environ | {"GITHUB_SERVER_URL": "https://github.com", "GITHUB_REPOSITORY": "o/r"},
        check=True,
    )
    book = tmp_path / "_build/html/book"
    pages = sorted(book.rglob("*.html"))
    assert len(pages) == (ROOT / "_toc.yml").read_text().count("book/")
    faults = faults_of(tab, pages)
    assert not faults, "\n".join(map(str, faults))

    tab.goto((book / "executed/algorithm.html").as_uri())
    assert tab.eval_on_selector_all(".dropdown-launch-buttons a", "x => x.map(e => e.href)") == [
        "https://mybinder.org/v2/gh/o/r/main?urlpath=lab/tree/notebooks/algorithm.ipynb",
        "https://colab.research.google.com/github/o/r/blob/colab/notebooks/algorithm.ipynb",
    ]
    seen = []
    for button in ["Back", *["Next"] * 6, "Back"]:
        tab.locator(".slides").get_by_role("button", name=button).click()
        seen.append(tab.locator(".slide:visible").inner_text().split()[1])
    assert "".join(seen) == "12345665"

    with tab.expect_download() as download:
        tab.get_by_role("link", name="Data (CSV)").first.click()
    assert download.value.suggested_filename == "beams.csv"
    assert download.value.path().read_text().startswith("beam,placed,f,g")
