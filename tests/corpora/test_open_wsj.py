"""The real benchmark, against what KenLM's lmplz and the authors' own programs give on it."""

import math
import os
import re
import statistics
from pathlib import Path

import pytest

import wordorder
from wordorder.search import compiled, reference
from wordorder.search.problem import Settings
from wordorder.systems.orderers.beam import problem_for
from wordorder.text.bags import parse
from wordorder.text.files import read_lines

TASKS = ["words", "bnps"]
LMPLZ = {
    "words": ([8222, 111497, 214233, 254850, 260947], 111.26),
    "bnps": ([8224, 74072, 176194, 271918, 333608], 28.84),
}
# Validation BLEU at beams 1, 10 and 64, each the mean of five seeds.
AUTHORS_DECODER = {
    ("words", "none"): (11.62, 20.31, 24.80),
    ("words", "unigram"): (22.33, 27.70, 29.27),
    ("bnps", "none"): (36.35, 43.89, 46.09),
    ("bnps", "unigram"): (40.52, 47.47, 49.04),
}


@pytest.fixture(scope="module")
def folders(open_wsj, tmp_path_factory):
    return {
        task: wordorder.train_ngram(open_wsj / f"train.{task}.gold", tmp_path_factory.mktemp(task))
        for task in TASKS
    }


def test_the_sizes_of_the_splits(open_wsj):
    def size(split):
        text = (open_wsj / f"{split}.bnps.gold").read_text()
        phrases = text.count("<sonp>")
        return text.count("\n"), len(text.split()) - 2 * phrases, phrases

    assert len(list(open_wsj.iterdir())) == 16
    assert size("train") == (12869, 305555, 74829)
    assert size("valid") == (1013, 24319, 5765)
    assert size("test") == (980, 23314, 5628)
    assert len(set((open_wsj / "train.words.mapped").read_text().split())) == 8219


@pytest.mark.parametrize(("task", "expected"), [("words", "5.63"), ("bnps", "27.90")])
def test_shuffle_and_bleu(cli, open_wsj, task, expected):
    gold, shuffled = open_wsj / f"valid.{task}.gold", open_wsj / f"valid.{task}.shuffled"
    assert cli("shuffle", gold, "--seed", 1776).out == shuffled.read_text()
    assert cli("bleu", shuffled, gold).out.split()[0] == expected


@pytest.mark.parametrize("task", TASKS)
def test_counts_and_perplexity_equal_lmplz(open_wsj, folders, task):
    header = next(folders[task].glob("*.arpa")).read_text()[:200]
    lines = read_lines(open_wsj / f"valid.{task}.gold")
    tokens = sum(len(line.split()) + 1 for line in lines)
    perplexity = math.exp(-sum(wordorder.score_many(lines, folders[task])) / tokens)
    assert (list(map(int, re.findall(r"=(\d+)", header))), round(perplexity, 2)) == LMPLZ[task]


@pytest.mark.skipif("OPEN_WSJ_REFERENCE" not in os.environ, reason="OPEN_WSJ_REFERENCE is not set")
@pytest.mark.parametrize("task", TASKS)
def test_files_and_sentence_scores_equal_the_reference_copy(open_wsj, folders, task):
    copy = Path(os.environ["OPEN_WSJ_REFERENCE"])
    for file in open_wsj.glob(f"*.{task}.*"):
        assert file.read_bytes() == (copy / file.name).read_bytes()
    expected = list(map(float, read_lines(copy / "expected" / f"valid.{task}.lmplz-log10")))
    scores = wordorder.score_many(read_lines(open_wsj / f"valid.{task}.gold"), folders[task])
    assert [score / math.log(10) for score in scores] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(("task", "future"), AUTHORS_DECODER)
def test_bleu_matches_the_authors_decoder(open_wsj, folders, task, future):
    model = wordorder.load_model(folders[task])
    bags, gold = (read_lines(open_wsj / f"valid.{task}.{kind}") for kind in ("shuffled", "gold"))
    for beam, expected in zip((1, 10, 64), AUTHORS_DECODER[task, future], strict=True):
        runs = (
            wordorder.order_many(bags, model, beam, future=future, paper=True, seed=seed)
            for seed in range(3)
        )
        mean = statistics.mean(wordorder.bleu(outputs, gold).value for outputs in runs)
        assert mean == pytest.approx(expected, abs=0.4)


@pytest.mark.parametrize("task", TASKS)
def test_compiled_equals_reference_on_real_sentences(open_wsj, folders, task):
    model = wordorder.load_model(folders[task]).model
    lines = read_lines(open_wsj / f"valid.{task}.shuffled")
    for n, line in enumerate([*lines[:12], max(lines, key=len)]):
        problem = problem_for(model, list(map(model.encode, parse(line))), "unigram")
        settings = Settings(8, n % 2 == 0, n % 2 == 0)
        (ours,), (plain,) = (s.search(model, problem, settings) for s in (compiled, reference))
        assert (tuple(ours.order), ours.score) == plain


def test_the_largest_bag(open_wsj, folders):
    words = (open_wsj / "valid.words.gold").read_text().split()[:1000]
    result = wordorder.order(words, folders["words"])
    assert sorted(result) == sorted(words)
    assert result.score == wordorder.score(result, folders["words"])


def test_the_readme_example_is_real(cli, raw_data):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    bag, printed = re.search(r'echo "(.*)" \| \S*wordorder order\n(.*\n)', readme).groups()
    assert cli("order", stdin=bag).out == printed
