"""The playground in headless Chromium, served from a folder, with no other site reachable."""

import json
import math
import re
import shutil
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import ROOT, USER_CACHE

import wordorder
from wordorder.corpora.general.everyday import everyday
from wordorder.text.everyday import Notation

sys.path.append(str(ROOT / "book"))
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
PROSE = Notation(tokenize=True)
AWKWARD = [
    'She said, "I didn\'t go." (Really?)',
    "‘It’s the boys’ café,’ said Dr. O'Neil in the U.S. in the '90s...",
    "It costs US$5, or £4.50 ' or \" so \" ' - 10% more!",
    "„Ja“, «oui», naïve Zoë's NASA supercalifragilisticexpialidocious 🙂 constructor __proto__",
    "the the dog dog saw saw",
]
ORDER = """async lines => {
    const [{loadModel}, {search}, {parse, asProse}] = await Promise.all(
        ['model', 'search', 'prose'].map(name => import(`./playground/${name}.js`)));
    const model = await loadModel(() => {}), answers = [];
    for (const items of lines.map(parse)) {
        const [best] = await search(model, items), [given] = await search(model, items, true);
        answers.push({items, features: items.map(item => model.features(item)),
            order: best.items, text: asProse(best.items),
            best: best.probability, given: given.probability});
    }
    return answers;
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    import playground

    root = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "book/_static/playground", root / "playground")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("npm_packages.cache_folder", lambda: USER_CACHE)
        playground.write_files("english", root / "playground")
    (root / "index.html").write_text(f'<meta charset="utf-8">{playground.markup(".")}')
    handler = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield root, f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def tab(site):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        tab = browser.new_page(viewport={"width": 390, "height": 800})
        tab.asked, errors = [], []
        tab.on("request", lambda request: tab.asked.append(request))
        tab.on("pageerror", errors.append)
        tab.route(lambda url: not url.startswith(site[1]), lambda route: route.abort())
        tab.goto(site[1])
        yield tab
        assert not errors
        assert all(r.url.startswith(site[1]) and r.method == "GET" for r in tab.asked)


def submit(tab, text, expected):
    tab.get_by_role("textbox").fill(text)
    tab.keyboard.press("Enter")
    tab.get_by_role("status").filter(has_text=expected).wait_for()


def test_the_page_gives_pythons_orders(tab):
    lines = [*AWKWARD, *map(PROSE.sentence, everyday("valid")[:100])]
    model = wordorder.load_model("english")
    ours = wordorder.order_many(lines, model, 8, tokenize=True)
    given = wordorder.score_many(lines, model, tokenize=True)
    for line, python, score, page in zip(
        lines, ours, given, tab.evaluate(ORDER, lines), strict=True
    ):
        assert list(map(tuple, page["items"])) == (items := PROSE.parse(line))
        assert list(map(tuple, page["features"])) == list(map(model.model.reader.features, items))
        assert page["best"] == pytest.approx(python.probability, rel=1e-2)
        assert page["given"] == pytest.approx(math.exp(score), rel=1e-2)
        assert page["text"] == PROSE.sentence(map(tuple, page["order"]))
        if page["text"] != python.text:  # which only a tie allows
            assert wordorder.score(page["order"], model) == pytest.approx(python.score, abs=1e-4)


def test_a_reader_types_reorders_and_sends_nothing(tab, site):
    assert not any("onnx" in request.url for request in tab.asked)
    submit(tab, "The dog saw a cat.", re.compile("found|prefers"))
    loaded, words = len(tab.asked), tab.locator(".bag .word")
    first = words.all_inner_texts()
    assert sorted(first) == [".", "The", "a", "cat", "dog", "saw"]
    assert first != ["The", "dog", "saw", "a", "cat", "."]
    assert tab.locator(".orders li").count() >= 2
    assert tab.locator(".steps li").count() == 6

    words.first.focus()
    for key in ("Left", "Right", "Right"):
        tab.keyboard.press(f"Arrow{key}")
    assert words.all_inner_texts() == [*first[1:3], first[0], *first[3:]]
    words.nth(2).drag_to(words.first, target_position={"x": 2, "y": 8})
    assert words.all_inner_texts() == first
    tab.locator(".yours").filter(has_text=PROSE.sentence(zip(first))).wait_for()

    submit(tab, "1 < 2 &amp; $x$ > y", "prefers")
    assert {"<", "&amp", "$x$", ">"} <= set(words.all_inner_texts())
    assert len(tab.asked) == loaded
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
    assert sum(file.stat().st_size for file in site[0].rglob("*.*")) < 40e6
    assert str(ROOT).encode() not in next(site[0].rglob("*.onnx")).read_bytes()


def test_what_cannot_be_ordered_gets_a_plain_message(tab):
    cases = {
        "  ": "Type a few words",
        "word " * 31: "31 words",
        "Я люблю собаку": "only English",
        "<img src=x onerror=no()> hello": "HTML",
        "Hello": "One word",
        "a " + "b" * 50: "too long",
    }
    for text, message in cases.items():
        submit(tab, text, message)
    assert not any("onnx" in request.url for request in tab.asked)


@pytest.mark.parametrize("file", ["*.onnx", "*.mjs"])
def test_a_failed_download_says_so_and_can_be_tried_again(tab, file):
    tab.route(f"**/{file}", lambda route: route.abort())
    submit(tab, "dog the", "could not be downloaded")
    tab.unroute(f"**/{file}")
    tab.get_by_role("button", name="The dog chased the cat.").click()
    tab.locator(".orders li").first.wait_for()


def test_without_the_registry_the_page_uses_public_addresses(site, monkeypatch, tmp_path, capsys):
    import npm_packages

    monkeypatch.setenv("NPM_CONFIG_REGISTRY", site[1])  # which has no packages
    monkeypatch.setenv("WORDORDER_CACHE", str(tmp_path))
    address = npm_packages.served_from(npm_packages.RUNTIME, tmp_path)
    assert address.endswith(f"/onnxruntime-web@{npm_packages.RUNTIME.version}/")
    assert address in capsys.readouterr().err
    assert json.loads((site[0] / "playground/files.json").read_text())["wasm"].startswith("./")
