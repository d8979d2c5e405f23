"""The published book in headless Chromium. No request leaves the machine."""

import csv
import os
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlsplit

import pytest
from conftest import ROOT

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 800}
FAULTS = """async () => {
    if (document.querySelector('.math')) await window.MathJax?.startup?.promise;
    const all = selector => [...document.querySelectorAll(selector)];
    return [
        ...all('img').filter(e => !e.naturalWidth).map(e => 'image: ' + e.src.slice(-40)),
        ...all('article img').filter(e => !e.alt.includes(' ')).map(e => 'alt: ' + e.alt),
        ...all('.math').filter(e => !e.querySelector('mjx-container')
            || e.querySelector('[data-mml-node=merror], [fill=red]'))
            .map(e => 'formula: ' + e.textContent),
        ...all('div.math > mjx-container').filter(e => e.scrollWidth > e.parentNode.offsetWidth + 1)
            .map(e => 'clipped: ' + e.textContent),
        ...all('article p').filter(e => /\\$[a-z]\\$/i.test(e.innerText))
            .map(e => 'dollars: ' + e.innerText),
    ];
}"""
#: A figure's text is 10 points at 120 dots an inch. A formula's scripts are not counted.
TOO_SMALL = """() => [...document.querySelectorAll('article *:not(mjx-container *, sup, sub)')]
    .filter(e => e.checkVisibility())
    .filter(e => 11 > (e.naturalWidth ? 10 * 120 / 72 * e.width / e.naturalWidth
        : [...e.childNodes].some(n => n.data?.trim())
        ? parseFloat(getComputedStyle(e).fontSize) : 11))
    .map(e => 'small: ' + (e.alt ?? e.textContent).slice(0, 40))"""


@pytest.fixture(scope="module")
def tab():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # The playground's scripts are modules, which otherwise load only from a server.
        flags = ["--allow-file-access-from-files"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        tab = browser.new_page(viewport=DESKTOP)
        tab.route(re.compile("^http"), lambda route: route.abort())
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
        faults += [(url, fault) for fault in tab.evaluate(FAULTS) + tab.evaluate(TOO_SMALL)]
        if tab.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            faults.append((url, "width: wider than a phone"))
        tab.set_viewport_size(DESKTOP)
        faults += [(url, fault) for fault in tab.evaluate(TOO_SMALL)]
        if tab.locator("article h2").count() and not tab.locator("nav.page-toc").is_visible():
            faults.append((url, "contents: hidden on a laptop"))
        links += [
            (url, to) for to in tab.eval_on_selector_all("a[href]", "x => x.map(e => e.href)")
        ]
        targets |= {(url, id_) for id_ in tab.eval_on_selector_all("[id]", "x => x.map(e => e.id)")}
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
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


def test_each_kind_of_fault_is_found(tab, book, tmp_path):
    (mathjax,) = book.parent.glob("_static/mathjax*/tex-svg.js")
    chapter = (book / "executed/algorithm.html").read_text("utf-8")
    settings = re.search("<script>window.MathJax.*?</script>", chapter)[0]
    (page := tmp_path / "broken.html").write_text(
        f'{settings}<script src="{mathjax.as_uri()}"></script>'
        r'<article><img src="no.png"><a href="no.html">a</a><a href="#no">b</a><p class="math">'
        r'\(\nonsense\)</p><p class="math">\(x^\)</p><p class="math">\(x\)</p>'
        r'<div class="math" style="width: 9px">\[x + y \tag{1}\]</div>'
        '<p style="width: 900px">$c$</p><h2 style="font-size: 9px">d</h2>'
        "<script>no()</script></article>"
    )
    kinds = " ".join(sorted(fault.split(":")[0] for _, fault in faults_of(tab, [page])))
    assert kinds == (
        "alt clipped contents dollars formula formula image link link request script small small "
        "width"
    )


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("book")
    build = "from jupyter_book.cli.main import main; main()"
    subprocess.run(
        [sys.executable, "-c", build, "build", "-q", "-W", ROOT, "--path-output", tmp_path],
        env=os.environ | {"GITHUB_SERVER_URL": "https://github.com", "GITHUB_REPOSITORY": "o/r"},
        check=True,
    )
    return tmp_path / "_build/html/book"


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("n-best", "commands.html#ordering"),
        ("--rerank-weight", "commands.html#ordering"),
        ("order_many", "python.html#wordorder.order_many"),
        ("how do I run it on SLURM", "scale.html#on-slurm"),
        ("future cost", "algorithm.html#the-future-cost"),
    ],
)
def test_the_first_hit_of_a_search_is_the_section_that_answers(tab, book, query, place):
    tab.goto((book / "index.html").as_uri())
    tab.keyboard.press("Control+k")
    tab.keyboard.type(query + "\n")
    tab.locator("#hits a").first.click()
    tab.locator(".highlighted").first.wait_for(state="attached")
    tab.wait_for_load_state()
    assert tab.url.endswith(place)


def test_a_long_default_does_not_bury_a_signature(tab, book):
    tab.goto((book / "experiments.html").as_uri())
    signature = tab.locator('[id="wordorder.experiments.table_2"]').inner_text()
    assert "beams=(1, 10, 64, 128, 256, 512), systems=...)" in signature


def test_the_book_is_whole_and_its_buttons_work(tab, book):
    pages = sorted(book.rglob("*.html"))
    assert len(pages) == (ROOT / "_toc.yml").read_text().count("book/")
    faults = faults_of(tab, pages)
    assert not faults, "\n".join(map(str, faults))

    tab.goto((book / "index.html").as_uri())
    assert tab.locator("#playground-text").is_enabled()

    tab.goto((book / "executed/algorithm.html").as_uri())
    assert tab.eval_on_selector_all(".dropdown-launch-buttons a", "x => x.map(e => e.href)") == [
        "https://mybinder.org/v2/gh/o/r/main?urlpath=lab/tree/notebooks/algorithm.ipynb",
        "https://colab.research.google.com/github/o/r/blob/colab/notebooks/algorithm.ipynb",
    ]
    seen = []
    for button in ["Back", *["Next"] * 5, "Back"]:
        tab.locator(".slides").get_by_role("button", name=button).click()
        seen.append(tab.locator(".slide:visible").inner_text().split()[1])
    assert "".join(seen) == "1234554"

    with tab.expect_download() as download:
        tab.get_by_role("link", name="Data (CSV)").first.click()
    assert download.value.suggested_filename == "beams.csv"
    assert download.value.path().read_text().startswith("beam,placed,f,g")
