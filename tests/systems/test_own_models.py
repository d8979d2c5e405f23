import math
import sys

import pytest
from conftest import assert_refused

import wordorder
from wordorder.experiments import (
    Experiment,
    NGram,
    System,
    bleu_table,
    own_systems,
    table_1,
)
from wordorder.experiments.runs import ledger
from wordorder.experiments.schmaltz import figure1
from wordorder.text.bags import words_of

MODULE = """
from wordorder import Permutation

class Alphabetical:
    def order(self, bags, options):
        for bag in bags:
            yield [Permutation(sorted(range(len(bag)), key=bag.__getitem__), 0)]

def fails():
    return {}["key"]

def nothing():
    pass

def number():
    return 5
"""


class Bigram(wordorder.LanguageModel):
    end = "</s>"

    def encode(self, item):
        return item

    def start(self, bags):
        return [["<s>"] for _ in bags]

    def advance(self, states, words):
        return [[word] for word in words]

    def log_probs(self, states, candidates):
        pairs = zip(states, candidates, strict=True)
        return [[-3.0 - abs(len(h[-1]) - len(w)) for w in words] for h, words in pairs]


@pytest.fixture
def mine(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.delitem(sys.modules, "mine", raising=False)


@pytest.mark.parametrize("module", ["mine", "mine.py"])
def test_a_factory_in_the_working_folder(mine, cli, module):
    assert cli("order", "-m", f"py:{module}:Alphabetical", stdin="c a b") == (0, "a b c\n", "")
    assert cli("check", f"py:{module}:Alphabetical").out.count("ok: ") == 3


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("py:mine", "py:module:factory"),
        ("py:absent:build", "No module named 'absent'"),
        ("py:absent.py:build", "absent.py"),
        ("py:mine:build", "no function or class 'build'"),
        ("py:mine:fails", "mine.py, line 10: KeyError"),
        ("py:mine:nothing", "returned nothing"),
        ("py:mine:number", "int is not"),
    ],
)
def test_a_bad_factory_is_named(mine, cli, address, cause):
    assert_refused(cli("order", "-m", address, stdin="a"), cause)


def in_place(self, states, words):
    for state, word in zip(states, words, strict=True):
        state.append(word)
    return states


def as_the_first(self, states, candidates):
    return Bigram.log_probs(self, states[:1] * len(states), candidates)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"encode": lambda self, item: item[0]}, "same tuple"),
        ({"encode": lambda self, item: list(item)}, "unhashable"),
        ({"log_probs": lambda self, s, c: [[0.1] * len(ws) for ws in c]}, "log-probability"),
        ({"log_probs": lambda self, s, c: [[-math.inf] * len(ws) for ws in c]}, "finite"),
        ({"advance": in_place}, "leaves the states"),
        ({"log_probs": as_the_first}, "a batch"),
        ({"keys": lambda self, states: [0] * len(states)}, "equal keys"),
        ({"unigram_log_prob": lambda self, word: 0.5}, "unigram"),
    ],
)
def test_each_fault_of_a_language_model_is_caught(fault, cause):
    with pytest.raises(wordorder.ModelError, match=cause):
        wordorder.check_model(type("Faulty", (Bigram,), fault)())


class Answers:
    def __init__(self, answer):
        self.answer, self.asked = answer, 0

    def order(self, bags, options):
        for bag in bags:
            self.asked += 1
            yield [wordorder.Permutation(*p) for p in self.answer([*range(len(bag))], self.asked)]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda order, _: [(order[1:], 0)], "permutation"),
        (lambda order, _: [], "permutation"),
        (lambda order, _: [(order, 0), (order[::-1], 1)], "best first"),
        (lambda order, n: [(order[n % 7 :] + order[: n % 7], 0)], "the same each time"),
    ],
)
def test_each_fault_of_an_orderer_is_caught(answer, cause):
    with pytest.raises(wordorder.ModelError, match=cause):
        wordorder.check_model(Answers(answer))


def test_sound_models_pass_and_unsound_ones_lose_no_words(toy):
    assert len(wordorder.check_model(Bigram())) == len(wordorder.check_model(toy)) == 9
    with pytest.raises(wordorder.ModelError, match=r"line 2: .* permutations"):
        wordorder.order_many(["a", "b c"], Answers(lambda order, _: [([0], 0)]))
    with pytest.raises(wordorder.ModelError, match="has no end, encode"):
        wordorder.load_model(type("Half", (), {"log_probs": None})())
    with pytest.raises(wordorder.ModelError, match="call it"):
        wordorder.load_model(Bigram)


def test_own_rows_join_the_published_table_and_are_not_stored(clone, mine, monkeypatch):
    before = {file: file.read_bytes() for file in clone.glob("results/**/*.*")}
    experiment = Experiment("open")
    for task, split in (("words", "test"), ("bnps", "valid")):
        outputs = experiment.outputs(System(NGram()), task, split)
        (clone / f"{split}.{task}").write_text("\n".join(" ".join(words_of(s)) for s in outputs))
    own = own_systems({"_$5 or $6": "{split}.{task}", "NGram-64": "py:mine:Alphabetical"})
    for each in (experiment, experiment.sample):
        rows = {
            name: [cell and cell.value for cell in cells]
            for (name,), cells in table_1(each, own).rows.items()
        }
        assert rows["_$5 or $6 (yours)"] == [rows["NGram-64"][0], None]
        assert rows["NGram-64 (yours)"][0] < 10

    figures = []
    monkeypatch.setattr(figure1, "show", lambda figure, *_, **__: figures.append(figure))
    figure1.plot_figure_1b(experiment, own)
    *_, label, _ = figures[0].axes[0].get_legend().get_texts()
    assert (label.get_text(), label.get_parse_math()) == ("_$5 or $6 (yours)", False)
    assert before == {file: file.read_bytes() for file in clone.glob("results/**/*.*")}

    (clone / "test.bnps").write_text("one line")
    with pytest.raises(wordorder.InputError, match=r"test\.bnps: has 1 lines"):
        bleu_table(experiment, "t", "", own, "test")
    with pytest.raises(wordorder.InputError, match="no such model"):
        own_systems("nowhere/{split}")


@pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
def test_an_own_row_follows_its_content(own_results, tmp_path):
    experiment = Experiment("open").on_at_most(20)
    sentences = experiment.corpus.sentences("valid", "words")

    def bleu(place):
        return experiment.bleu(own_systems(str(place), 4)[0], "words", "valid").value

    file, scores = tmp_path / "valid.txt", []
    for text in (sentences, [sentence[::-1] for sentence in sentences]):
        file.write_text("\n".join(" ".join(words_of(sentence)) for sentence in text))
        wordorder.train_ngram(text, tmp_path / "model", min_count=1)
        scores.append((bleu(tmp_path / "{split}.txt"), bleu(tmp_path / "model")))
    assert min(scores[0]) > 40 > max(scores[1])
    with ledger.kept(only_reads=True):
        assert bleu(tmp_path / "model") == scores[1][1]
    assert bleu("ngram") == experiment.bleu(System(NGram(), 4), "words", "valid").value
