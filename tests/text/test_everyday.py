import json
import pickle

import pytest
from conftest import assert_refused, toy_sentences
from hypothesis import given, strategies as st

import wordorder
from wordorder.text.bags import line_of
from wordorder.text.everyday import Notation
from wordorder.text.prose import tokenize
from wordorder.text.vocabulary import Vocabulary

PROSE = Notation(tokenize=True)
PLAIN = [
    "John didn't eat (much) fish.",
    'Mr. Li said, "It\'s $3.50, or 5% of the U.S. price!"',
    "The dogs' owner can't come; she'll call...",
]
TRICKY = [
    "“She isn’t here,” he said.",
    "Write to a@b.org, AT&T or http://x.org/a?b=1 (I cannot).",
    "¿Qué cafe\u0301 es <script> *este*?",
    "It's 'odd', etc. but so am I.",
]


@pytest.mark.parametrize("text", PLAIN)
def test_prose_gives_the_treebanks_tokens(text):
    spelt = Vocabulary({*tokenize(text), "N", "UNK", "unk"}).word
    assert list(map(spelt, line_of(PROSE.parse(text)).split())) == tokenize(text)


@pytest.mark.parametrize("text", PLAIN + TRICKY)
def test_prose_comes_back_as_typed_even_after_a_shuffle(text):
    bag = PROSE.parse(text)
    assert PROSE.sentence(bag) == text
    for seed in range(5):
        assert sorted(
            PROSE.parse(" ".join(wordorder.shuffle(text, seed, tokenize=True)))
        ) == sorted(bag)


@given(st.text("ab1 .,'\"’“”()$%!?-nts", max_size=30).filter(lambda text: "''" not in text))
def test_tokenizing_loses_no_character(text):
    assert "".join(PROSE.sentence(PROSE.parse(text)).split()) == "".join(text.split())


def test_prose_in_and_out(cli, toy_folder, tmp_path):
    assert (
        cli("order", "-m", toy_folder, "--tokenize", stdin="fish. a ate John\n\n").out
        == "John ate a fish.\n\n"
    )
    assert cli("order", "-m", toy_folder, stdin="John didn't eat (much) fish.").out.count(" ") == 4
    assert wordorder.score("John slept.", toy_folder, tokenize=True) == wordorder.score(
        "John slept .", toy_folder
    )
    (tmp_path / "prose").write_text("\n".join(toy_sentences(300)).replace(" .", "."))
    assert cli("train", "ngram", tmp_path / "prose", "--tokenize", "-o", tmp_path / "m").status == 0
    assert (tmp_path / "m/model.json").read_text() == (toy_folder / "model.json").read_text()
    (tmp_path / "gold").write_text("John ate fish yesterday.")
    assert cli("bleu", "-", tmp_path / "gold", stdin="John ate yesterday fish.").err == ""


@pytest.mark.parametrize(
    ("line", "mark"),
    [
        ("yesterday / ate / the fish / John", "/"),
        ("yesterday/ate/ the  fish /John/", "/"),
        ("yesterday\tate\tthe fish\tJohn", "\t"),
        ("yesterday || ate || the fish || John", " || "),
    ],
)
def test_an_exercise(cli, toy_folder, line, mark):
    flags = "-m", toy_folder, "--separator", mark
    readings = ["John ate the fish yesterday\n", "the fish ate John yesterday\n"]
    assert cli("order", *flags, stdin=line).out in readings
    shuffled = cli("shuffle", "--separator", mark, stdin=line).out
    items = json.loads(cli("order", *flags, "--jsonl", stdin=shuffled).out)["items"]
    assert sorted(items) == ["John", "ate", "the fish", "yesterday"]


def test_an_exercise_in_prose_keeps_each_item_whole(cli, toy, toy_folder):
    result = wordorder.order("yesterday. / slept / John's fish", toy, tokenize=True, separator="/")
    assert (result.text, len(result)) == ("John's fish slept yesterday.", 3)
    made = cli("shuffle", "--tokenize", "--separator", "/", stdin="John slept.").out
    assert sorted(made.strip().split(" / ")) == [".", "John", "slept"]
    assert_refused(cli("order", "-m", toy_folder, "--separator", "", stdin="a"), "separator")


@pytest.mark.parametrize("paper", [False, True])
def test_item_scores_add_up_to_the_score(toy, paper):
    result = wordorder.order(["the fish", "ate", "John", "."], toy, n_best=3, paper=paper)
    for each in result.n_best:
        assert len(each.item_scores) == 4 + (not paper)
        assert sum(each.item_scores) == pytest.approx(each.score)
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
@pytest.mark.parametrize("item_scores", [False, True])
def test_the_view_shows_every_order_and_keeps_words_as_text(toy, item_scores):
    result = wordorder.order("<script> & $5 dog", toy, n_best=2, item_scores=item_scores)
    html = result._repr_html_()
    assert "<script>" not in html
    assert html.count("&lt;script&gt;") == html.count("&amp;") == 3
    assert "tex2jax_ignore" in html
    numbers = [each.score for each in result.n_best] + list(result.item_scores or [])
    assert all(f"{number:.1f}".replace("-", "−") in html for number in numbers)
