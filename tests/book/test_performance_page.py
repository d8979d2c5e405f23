from importlib import import_module

import pytest
from conftest import ROOT


@pytest.fixture
def benchmarks(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module


def test_the_page_is_what_the_stored_figures_give(benchmarks):
    page, parts = benchmarks("page"), benchmarks("run").PARTS
    assert page.stored_parts().keys() == set(parts)
    assert page.PAGE.read_text("utf-8") == page.page(page.stored_parts()) + "\n"
    assert all(callable(benchmarks(part).run) for part in parts)


def test_the_projection_counts_the_papers_work(benchmarks):
    projection = benchmarks("projection")
    # Table 2 has two n-gram rows a task, on 1,700 sentences; Table 1 has three, on 2,416.
    beams = 2 * 1700 * (1 + 10 + 64 + 128 + 256 + 512) + 2416 * (64 + 64 + 512)
    assert projection.work()["Their cells of Tables 1 and 2"]["NGram beams, words"] == beams
    assert projection.projected({"a": 7200, "b": 7200}, {"a": 1, "b": 2}) == "3 hours"
    assert projection.projected({"a": 1, "b": 1}, {"a": 1}) == "–"
