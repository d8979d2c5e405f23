import tracemalloc

import numpy as np
import pytest
from conftest import toy_sentences, train_quietly

import wordorder
from wordorder.lm.ngram import arpa_writing
from wordorder.lm.ngram.arpa import Arpa, NGrams
from wordorder.lm.sentences import Sentences
from wordorder.text import numbered, training_text
from wordorder.text.cache import cache_folder


def test_the_compiled_writer_prints_as_python_does(monkeypatch):
    monkeypatch.setattr(arpa_writing, "LINES_AT_ONCE", 999)
    generator, words = np.random.default_rng(0), ["a", "café", "語", "x" * 500]
    powers = 10.0 ** np.arange(-17, 3)
    edges = [0, 0.25, *-powers, *(-powers * (1 - 1e-9)), *np.nextafter(-powers, 0), -1.2e-5]
    values = np.array([*edges, *-(10 ** generator.uniform(-17, 2, 20_000))])
    grams = generator.integers(4, size=(len(values), 2), dtype=np.int32)
    model = Arpa(words, [NGrams(grams[:, :n].copy(), values, values[::-1].copy()) for n in (1, 2)])
    rows = list(zip(values, grams, values[::-1], strict=True))
    assert b"".join(arpa_writing.arpa_bytes(model)).decode().split("\n") == [
        *("\\data\\", f"ngram 1={len(values)}", f"ngram 2={len(values)}", "", "\\1-grams:"),
        *(f"{p:.8g}\t{words[u]}\t{b:.8g}" for p, (u, _), b in rows),
        *("", "\\2-grams:"),
        *(f"{p:.8g}\t{words[u]} {words[v]}" for p, (u, v), _ in rows),
        *("", "\\end\\", ""),
    ]


@pytest.mark.parametrize("kind", ["ngram", "lstm", "pointer"])
def test_a_text_on_disk_trains_the_same_model(kind, tmp_path, monkeypatch):
    def train(folder):
        if kind == "ngram":
            train_quietly(toy_sentences(60), folder)
        else:
            trainer = getattr(wordorder, f"train_{kind}")
            trainer(toy_sentences(60), folder, epochs=1, size=8, device="cpu")
        return (folder / "model.json").read_text()

    in_memory = train(tmp_path / "one")
    monkeypatch.setattr(numbered, "BLOCK_TOKENS", 37)
    assert train(tmp_path / "many") == in_memory


def test_a_long_text_is_mapped_and_leaves_no_file(monkeypatch, tmp_path):
    monkeypatch.setenv("WORDORDER_CACHE", str(tmp_path / "new"))
    monkeypatch.setattr(numbered, "BLOCK_TOKENS", 2**10)
    lines = ["the dog saw a cat " * 50] * 1000
    tracemalloc.start()
    text = training_text.numbered(lines, min_count=1)
    sentences = Sentences(text.without_starts())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert sentences.lengths.tolist() == [251] * 1000
    assert peak < text.ids.nbytes / 2
    assert not list(cache_folder().iterdir())


def test_an_ngram_model_is_mapped(toy):
    assert all(isinstance(array.base, np.memmap) for array in toy.model.trie)
