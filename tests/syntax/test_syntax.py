import hashlib
import json
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
from conftest import assert_refused, toy_sentences
from hypothesis import given, strategies
from plain_linearizer import PlainLinearizer, Shift
from toy_trees import as_conll, is_projective_tree, toy_trees

import wordorder
from wordorder.corpora.open_wsj import OPEN_WSJ
from wordorder.corpora.tagger import trained_tagger
from wordorder.corpora.treebanks.trees import Tree, collapsed, projective
from wordorder.syntax import beam, passes
from wordorder.syntax.feature_lm import held_out, no_lm
from wordorder.syntax.lexicon import Lexicon, tag_counts, word_counts
from wordorder.syntax.linearizer import Linearizer
from wordorder.syntax.parser import Parser
from wordorder.syntax.perceptron import Perceptron
from wordorder.syntax.settings import SyntaxSettings
from wordorder.syntax.templates import FAMILIES, LINEARIZING, PARSING
from wordorder.syntax.transitions import oracle
from wordorder.systems.saved import syntax as saved
from wordorder.systems.saved.folder import read_manifest
from wordorder.systems.saved.syntax import SyntaxOrderer
from wordorder.text.bags import line_of, words_of
from wordorder.text.clock import Stopwatch

pytestmark = pytest.mark.filterwarnings("ignore:most words")


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    path = tmp_path_factory.mktemp("trees") / "toy.conllu"
    path.write_text(as_conll(toy_trees(300)))
    return path


@pytest.fixture(scope="module")
def folder(treebank):
    return wordorder.train_syntax(treebank, treebank.parent / "model", epochs=3)


@pytest.fixture(scope="module")
def model(folder):
    return wordorder.load_model(folder)


def wsj_trees(split, task):
    pairs = zip(OPEN_WSJ.syntax.trees(split), OPEN_WSJ.sentences(split, task), strict=False)
    return [projective(collapsed(*pair)) for pair in pairs]


def test_the_templates_are_zgens():
    assert list(map(len, FAMILIES.values())) == [20, 32, 16, 16, 4, 8, 4, 6]
    assert len(set(map(frozenset, LINEARIZING))) == 106
    assert len(set(map(frozenset, PARSING))) == len(PARSING)


@pytest.mark.parametrize(("task", "extras"), [("words", False), ("bnps", False), ("bnps", True)])
def test_training_and_search_equal_plain_python(raw_data, task, extras):
    trees = [tree for tree in wsj_trees("train", task) if len(tree.items) <= 14][:8]
    settings = SyntaxSettings(passes=6, beam=4, dictionary=True, lm=extras, shared=extras)
    ours, _ = Linearizer.train(trees, settings)

    plain, generator = PlainLinearizer(extras), np.random.default_rng(settings.seed)
    lms = held_out([words_of(tree.items) for tree in trees], []) if extras else [None] * 8
    for n in (n for _ in range(settings.passes) for n in generator.permutation(len(trees))):
        entries = [ours.entry(item, lms[n]) for item in trees[n].items]
        shifts = map(Shift, entries, map(ours.lexicon.tag_ids.get, trees[n].tags))
        actions = list(map(["left", "right", *shifts].__getitem__, oracle(trees[n].heads)))
        plain.learn(entries, actions, settings.beam, lms[n] and lms[n].trie)

    means = [total / plain.sentences for total in plain.sums.values() if total]
    assert np.sort(ours.weights["pair_weights"]) == pytest.approx(sorted(means), abs=1e-5)
    # Beams wide enough for every derivation of three items, and a narrow one on a whole bag.
    for items, width in ((trees[0].items[:3], 10_000), (trees[1].items, 3)):
        entries = [ours.entry(item, ours.lm) for item in items]
        expected = plain.last_beam(entries, width, ours.lm.trie if extras else no_lm())
        found = beam.search(ours.model, ours.task(entries)[1], width, np.zeros(0, np.int64))
        assert found.scores == pytest.approx([state.score for state in expected], abs=1e-2)


def test_one_pass_comes_near_zgen_itself(raw_data):
    """ZGen scored 32.0 after one pass over these trees, with its POS dictionary."""
    settings = SyntaxSettings(passes=1, dictionary=True)
    orderer = SyntaxOrderer(Linearizer.train(wsj_trees("train", "bnps"), settings)[0])
    found = wordorder.order_many(OPEN_WSJ.sentences("valid", "bnps", "shuffled"), orderer)
    score = wordorder.bleu(found, OPEN_WSJ.sentences("valid", "bnps"))
    assert score.value == pytest.approx(32.0, abs=1)


def test_a_briefly_trained_parser_is_accurate_with_predicted_tags(raw_data, tmp_path):
    training, valid = wsj_trees("train", "words"), wsj_trees("valid", "words")
    tagger = trained_tagger(((words_of(tree.items), tree.tags) for tree in training), passes=2)
    Parser.train(training, tagger, passes=4).save(tmp_path)
    parser = Parser.load(tmp_path)
    parses = [parser.parse(words_of(tree.items)).heads for tree in valid]
    assert all(map(is_projective_tree, parses))
    assert np.mean(np.concatenate(parses) == np.concatenate([t.heads for t in valid])) > 0.77


WORDS = ["the", "a", "big", "dog", "John", "Zed", "Yan", "ate", ".", "7", "café", "cafe\u0301"]
ITEMS = strategies.sampled_from([*WORDS, "the old cat", "<sonp> a Zed <eonp>"])


@given(strategies.lists(ITEMS, min_size=1, max_size=12), strategies.integers(1, 9))
def test_outputs_are_permutations_with_projective_trees(model, items, width):
    found = wordorder.order(items, model, width, n_best=width).n_best
    for result in found:
        assert sorted(result.indices) == list(range(len(items)))
        assert is_projective_tree(result.heads)
        assert len(result.tags) == len(items)
    assert len({tuple(result.items) for result in found}) == len(found)
    assert [r.score for r in found] == sorted((r.score for r in found), reverse=True)


@given(strategies.lists(ITEMS, max_size=12), strategies.randoms())
def test_arrival_order_other_lines_and_jobs_change_nothing(model, items, generator):
    alone = wordorder.order(items, model, jobs=1)
    among = wordorder.order_many(["a dog", generator.sample(items, len(items))], model, jobs=2)[1]
    assert replace(alone, indices=[]) == replace(among, indices=[])


def test_the_seed_places_unknown_words(model):
    assert len({wordorder.order("Zed saw Yed .", model, seed=seed).text for seed in range(9)}) == 2


@pytest.mark.parametrize("flags", [[], ["--paper"], ["--paper", "--pos-dictionary", "--lm"]])
@pytest.mark.parametrize("markers", [False, True])
def test_a_toy_grammar_is_learned_from_the_command_line(cli, tmp_path, flags, markers):
    (tmp_path / "trees").write_text(as_conll(toy_trees(300, markers=markers)))
    assert cli("train", "syntax", tmp_path / "trees", "-o", tmp_path / "m", *flags).status == 0
    tree = next(t for t in toy_trees(30, 1, markers) if "slept yesterday" in line_of(t.items))
    outcome = cli(
        "order", "-m", tmp_path / "m", "--jsonl", stdin=line_of(tree.items[::-1]) + "\n\n"
    )
    record, empty = map(json.loads, outcome.out.splitlines())
    assert record["text"] == line_of(tree.items)
    assert (record["heads"], record["tags"], empty["heads"]) == (tree.heads, tree.tags, [])


def test_a_saved_model_orders_as_it_did_and_training_repeats(treebank, folder, model, tmp_path):
    settings = SyntaxSettings(passes=3, dictionary=True, lm=True, shared=True)
    unsaved = SyntaxOrderer(Linearizer.train(toy_trees(300), settings)[0])
    bags = toy_sentences(20, seed=1)
    assert wordorder.order_many(bags, model) == wordorder.order_many(bags, unsaved)
    wordorder.train_syntax(treebank, tmp_path, epochs=3)
    assert (tmp_path / "model.json").read_bytes() == (folder / "model.json").read_bytes()


def test_the_best_pass_on_validation_is_kept_and_a_stopped_run_resumes(tmp_path, monkeypatch):
    trees, valid = toy_trees(12), [tree.items for tree in toy_trees(40, seed=1)]
    settings = SyntaxSettings(passes=9, beam=2)

    def file_of(name):
        return read_manifest(tmp_path / name).file

    by_pass = saved.train(trees, tmp_path / "whole", settings, valid=valid)["valid"]
    best = 1 + by_pass.index(max(by_pass))
    assert best < 9
    saved.train(trees, tmp_path / "short", replace(settings, passes=best))
    found = wordorder.order_many([sorted(s) for s in valid], tmp_path / "whole", beam=2)
    assert wordorder.bleu(found, valid).value == pytest.approx(max(by_pass))

    learn, steps = Perceptron.learn, []

    def stopping(perceptron, example):
        steps.append(perceptron.steps)
        Stopwatch.carry(3600 * (len(steps) == 1))  # as if the first stage took an hour
        if len(steps) == 8 * len(trees) + 1:
            raise KeyboardInterrupt
        return learn(perceptron, example)

    monkeypatch.setattr(Perceptron, "learn", stopping)
    monkeypatch.setattr(passes, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        saved.train(trees, tmp_path / "stopped", settings, valid=valid)
    (checkpoint,) = (tmp_path / "stopped").iterdir()
    intact = checkpoint.read_bytes()
    checkpoint.write_bytes(intact[:-1] + bytes([intact[-1] ^ 1]))
    with pytest.raises(wordorder.ModelError, match="delete it"):
        saved.train(trees, tmp_path / "stopped", settings, valid=valid)
    checkpoint.write_bytes(intact)
    watch = Stopwatch()
    assert saved.train(trees, tmp_path / "stopped", settings, valid=valid)["valid"] == by_pass
    assert len(steps) == 9 * len(trees) + 1
    assert watch.seconds // 3600 == 1
    assert file_of("stopped") == file_of("short") == file_of("whole")
    assert not checkpoint.exists()


def test_saved_models_keep_their_meaning():
    """Weights are stored under hashes of their features. A new digest needs a new format."""
    settings = SyntaxSettings(passes=2, beam=2, lm=True, shared=True)
    keys = np.sort(Linearizer.train(toy_trees(20), settings)[0].weights["pair_keys"])
    assert hashlib.sha256(keys.astype("<i8")).hexdigest()[:16] == "a19f12218009d076"


def test_non_projective_trees_are_counted(cli, tmp_path):
    crossing = Tree(list(zip("abcd")), list("ABCD"), [2, 3, -1, 2])
    (tmp_path / "trees").write_text(as_conll([crossing, *toy_trees(4)]))
    outcome = cli("train", "syntax", tmp_path / "trees", "-o", tmp_path / "m")
    assert (outcome.status, outcome.err.count("1 of 5 trees were non-projective")) == (0, 1)
    assert cli("order", "-m", tmp_path / "m", stdin="d c b a").out == "a b c d\n"


def test_the_feature_model_has_not_seen_its_sentence():
    sentences = [[f"word{'x' * n}"] * 3 for n in range(10)]
    sentences.append(sentences[0])
    for sentence, lm in zip(sentences, held_out(sentences, [sentences[5], ["y"] * 3]), strict=True):
        assert sentence[0] not in lm.words
        assert "y" in lm.words
        assert sum(word.startswith("word") for word in lm.words) >= 7


def test_which_tags_a_word_may_take():
    pairs = "walked/V talked/V red/A dog/N cat/N Jo/P saw/N saw/V ./. the/D"
    words, tags = zip(*(pair.split("/") for pair in pairs.split()), strict=True)
    trees = [Tree(list(zip(words)), tags, [])]

    def allowed(word, dictionary, guesses):
        lexicon = Lexicon(word_counts(trees), tag_counts(trees), dictionary, guesses)
        return "".join(map(lexicon.tag_names.get, lexicon.tags((word,))))

    assert [allowed(w, True, 1) for w in ("saw", "red", "balked", "Al")] == ["NV", "A", "V", "P"]
    assert [allowed(w, False, 2) for w in ("red", ".")] == ["AV", "."]


def test_a_thousand_items_and_the_limits(cli, folder, model):
    items = random.Random(0).choices(WORDS, k=1000)
    assert sorted(wordorder.order(items, model, beam=4).items) == sorted(items)
    line = " ".join(items)
    assert_refused(cli("order", "-m", folder, "--beam", 10**6, stdin=line), "line 1", "1 GiB")
    assert_refused(cli("order", "-m", folder, "--future", "unigram", stdin="a"), "no future cost")
    assert_refused(cli("score", "-m", folder, stdin="a dog"), "no probability")


def test_bad_settings_and_damaged_models_are_refused(cli, treebank, folder, tmp_path):
    train = "train", "syntax", treebank, "-o", tmp_path / "new"
    assert_refused(cli(*train, "--epochs", 0), "epochs")
    assert_refused(cli(*train, "--no-lm", "--lm-text", treebank), "turned off")
    copy = shutil.copytree(folder, tmp_path / "copy")
    manifest = json.loads((copy / "model.json").read_text())
    (copy / "model.json").write_text(json.dumps({**manifest, "settings": {"size": 1}}))
    assert_refused(cli("order", "-m", copy, stdin="a"), "do not fit")
    (copy / manifest["file"]).write_bytes((folder / manifest["file"]).read_bytes()[:-1])
    assert_refused(cli("order", "-m", copy, stdin="a"), "damaged")
