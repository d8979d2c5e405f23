"""Text, treebanks, models and vectors as people really have them."""

import os
import threading

import nltk
import numpy as np
import pytest
from conftest import assert_refused
from test_corpora import bare_machine  # noqa: F401

import wordorder
from wordorder.corpora.nltk_data import read_package
from wordorder.text.everyday import Notation
from wordorder.text.files import read_lines

EXERCISE = "--tokenize", "--separator", "/"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1251", "Привет мир"), ("koi8-r", "мир да"), ("gbk", "你好 世界"), ("utf-16-le", "né ici")],
)
def test_another_encoding_is_named_and_never_guessed(cli, tmp_path, toy_folder, encoding, text):
    (file := tmp_path / "in").write_bytes(f"plain\n{text}\n".encode(encoding))
    unnamed = cli("shuffle", file)
    assert (unnamed.err.count("\n"), "--encoding" in unnamed.err) == (1, True)
    assert unnamed.status or ("line 2" in unnamed.err and "Windows-1252" in unnamed.err)
    named = cli("shuffle", file, "--encoding", encoding)
    assert (sorted(named.out.split()), named.err) == (sorted(["plain", *text.split()]), "")
    cli("embed", "ssg", file, "-o", tmp_path / "v", "--min-count", 1, "--encoding", encoding)
    assert text.split()[1] in wordorder.load_vectors(tmp_path / "v").words
    assert_refused(cli("shuffle", file, "--encoding", "rot13"), "encoding")


def test_a_stray_byte_is_pointed_out_and_a_stray_mark_ignored(tmp_path):
    (file := tmp_path / "in").write_bytes(b"caf\xc3\xa9\nfine\n\xa35\n")
    with pytest.warns(wordorder.WordOrderWarning, match="line 3: .* Windows-1252"):
        read_lines(file)
    for encoding in ("utf-8-sig", "utf-16"):
        file.write_bytes("£5 a\n".encode(encoding) + "b\n".encode(encoding))
        assert read_lines(file) == ["£5 a", "b"]


@pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
def test_a_no_break_space_holds_only_a_number_together(tmp_path):
    found = wordorder.shuffle("10\xa0000\xa0km, pasted\xa0in 1990\xa02")
    assert sorted(found) == ["10\xa0000", "1990", "2", "in", "km,", "pasted"]
    model = wordorder.train_ngram(["tập\u2007luyện đi"] * 5, tmp_path, order=2)
    assert wordorder.order("đi tập\u2007luyện", model).items == ["tập\u2007luyện", "đi"]
    assert "tập\u2007luyện" in wordorder.load_model(model).model.ids


def conllu(sentences):
    def row(n, form):
        return f"{n}\t{form}\t_\tX\t_\t_\t{n - 1}\tdep\t_\t_\n"

    return "".join("".join(row(*each) for each in enumerate(s, 1)) + "\n" for s in sentences)


def numbered(*numbers):
    return conllu([f"w{n}", "tập luyện", "."] for n in range(*numbers))


def written(cli, folder, files):
    for name, text in files.items():
        (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "in" / name).write_text(text)
    outcome = cli("data", folder / "in", folder / "out")
    files = (folder / f"out/{split}.words.gold" for split in ("train", "valid", "test"))
    return outcome, [] if outcome.status else [len(read_lines(file)) for file in files]


def test_a_clone_of_a_treebank_is_read_without_its_sources(cli, tmp_path):
    files = {
        "x-ud-train.conllu": numbered(20),
        "x-ud-dev.conllu": numbered(20, 25),
        "x-ud-test.conllu": numbered(25, 32),
    }
    outcome, sizes = written(cli, tmp_path, files | {"not-to-release/all.conllu": numbered(32)})
    assert (outcome.err, sizes) == ("", [20, 5, 7])
    assert all(
        "tập\u2007luyện" in line for line in read_lines(tmp_path / "out/test.words.shuffled")
    )
    outcome, _ = written(cli, tmp_path, {"all.conllu": numbered(23, 32)})
    assert "7 of the 7 test sentences" in outcome.err


def test_odd_treebanks(cli, tmp_path, toy_folder):
    outcome, sizes = written(cli, tmp_path / "pud", {"x_pud-ud-test.conllu": numbered(50)})
    assert (sizes, "no training file" in outcome.err) == ([40, 5, 5], True)
    assert_refused(
        written(cli, tmp_path / "esl", {"a.conllu": conllu(["__"] * 20)})[0], "every word is _"
    )
    blank = {"a.conllu": numbered(20) + conllu([["a", " "]])}
    assert_refused(written(cli, tmp_path / "blank", blank)[0], "line 82", "white space")
    for command in (["order", "-m", toy_folder], ["embed", "ssg", "-", "-o", tmp_path / "v"]):
        assert_refused(cli(*command, stdin="# text\n" + numbered(1)), "line 2", "CoNLL-U")


def test_text_beside_a_written_benchmark_is_not_ignored_in_silence(cli, tmp_path):
    (tmp_path / "train.txt").write_text("\n".join(f"word {n}" for n in range(30)))
    assert cli("data", tmp_path, tmp_path).err == ""
    assert "train.txt is not" in cli("data", tmp_path, tmp_path).err


@pytest.mark.usefixtures("bare_machine")
def test_nltks_reason_is_passed_on(monkeypatch, caplog):
    def refuse(*_, print_error_to, **__):
        timeout = nltk.downloader.NETWORK_TIMEOUT
        print(f"[nltk_data] Refused behind\n[nltk_data]   a proxy, {timeout}", file=print_error_to)

    monkeypatch.setattr(nltk, "download", refuse)
    with pytest.raises(wordorder.DataError, match="Refused behind a proxy, 30"):
        read_package("treebank")
    assert "Refused behind a proxy" in caplog.text


@pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
def test_an_unknown_word_in_capitals_scores_as_in_kenlm(tmp_path):
    kenlm = pytest.importorskip("kenlm")
    unigrams = "-1\t<s>\t-0.3\n-0.9\t<UNK>\t-0.2\n-0.5\ta\t-0.1\n-0.7\t</s>\n"
    bigrams = "-0.2\t<s> a\n-0.3\ta <UNK>\n"
    header = "\\data\\\nngram 1=4\nngram 2=2\n"
    (file := tmp_path / "m.arpa").write_text(
        f"{header}\n\\1-grams:\n{unigrams}\n\\2-grams:\n{bigrams}\n\\end\\\n"
    )
    assert wordorder.score("a zz", file) == pytest.approx(
        np.log(10) * kenlm.Model(str(file)).score("a zz"), abs=1e-4
    )


@pytest.mark.parametrize(
    "word", ["New York", ". . .", "Route 66", "", "a\nb", "a\tb", "a\1b", "a\xa0b"]
)
@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_vectors_come_back_as_saved_or_are_refused(tmp_path, word, name):
    vectors = wordorder.Vectors([word, "b"], np.array([[1, 2], [3, 0.5]], np.float32))
    try:
        vectors.save(tmp_path / name)
    except wordorder.InputError:
        assert word not in ("a\1b", "a\xa0b")
        assert not os.listdir(tmp_path)
    else:
        found = wordorder.load_vectors(tmp_path / name)
        assert (found.words, found.matrix.tolist()) == (vectors.words, vectors.matrix.tolist())


@pytest.mark.parametrize("header", [b"", b"4 2\n"])
def test_odd_vector_files_load_even_from_a_pipe(tmp_path, header):
    os.mkfifo(pipe := tmp_path / "pipe")
    content = header + b"the 1 2\n. . . 3 4\ncaf\xc3 5 6\n\x02 7 8\n"
    threading.Thread(target=pipe.write_bytes, args=[content]).start()
    with pytest.warns(wordorder.WordOrderWarning, match="1 words"):
        found = wordorder.load_vectors(pipe)
    assert (found.words, found.matrix.sum()) == (["the", ". . .", "caf\ufffd", "\2"], 36)


@pytest.mark.parametrize(
    ("line", "items"),
    [
        ('She said, "I am tired."', ["She", "said", ",", '"', "I", "am", "tired", ".", '"']),
        ("He and/or she is here.", ["He", "and/or", "she", "is", "here", "."]),
        ("The '90s were good.", ["The", "'90s", "were", "good", "."]),
        ("The boys' and girls’ schools", ["The", "boys'", "and", "girls’", "schools"]),
        ("She said 'no boys' twice", ["She", "said", "'", "no", "boys", "'", "twice"]),
        (
            "Er: „Ich komme im Mai.“ Gut",
            ["Er", ":", "„", "Ich", "komme", "im", "Mai", ".", "“", "Gut"],
        ),
        ("Il dit «oui» et »ja« vite", ["Il", "dit", "«", "oui", "»", "et", "»", "ja", "«", "vite"]),
    ],
)
def test_an_exercise_has_the_users_own_items(cli, line, items):
    exercise = cli("shuffle", *EXERCISE, stdin=line).out.strip()
    assert sorted(exercise.split(" / ")) == sorted(items)
    notation = Notation(tokenize=True, separator="/")
    assert sorted(notation.parse(exercise)) == sorted(Notation(tokenize=True).parse(line))
    assert notation.sentence(notation.parse(" / ".join(items))) == line


def test_an_exercise_is_never_its_own_answer(cli):
    line, seeds = "Cats drink milk", range(12)
    assert line in [" ".join(wordorder.shuffle(line, seed)) for seed in seeds]
    made = [cli("shuffle", *EXERCISE, "--seed", seed, stdin=f"{line}\nno no").out for seed in seeds]
    assert not any(each.startswith("Cats / drink / milk") for each in made)


@pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
def test_an_exercises_number_stays_in_front(cli, toy_folder):
    lines = "1. slept / John / yesterday / .\n(12) slept / John / .\n"
    expected = "1. John slept yesterday.\n(12) John slept.\n"
    assert cli("order", "-m", toy_folder, *EXERCISE, stdin=lines).out == expected
    assert cli("shuffle", *EXERCISE, stdin=expected).out.startswith("1. ")
    found = wordorder.order(lines.splitlines()[0], toy_folder, tokenize=True, separator="/")
    assert (found.text, len(found)) == ("1. John slept yesterday.", 4)
    assert len(wordorder.order("3. / am / Mai", toy_folder, separator="/")) == 3


def test_a_tab_can_be_typed_as_backslash_t(cli):
    shuffled = cli("shuffle", "--separator", r"\t", stdin="the fish\tslept").out
    assert shuffled == "slept\tthe fish\n"
