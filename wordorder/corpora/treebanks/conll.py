"""Reading dependency trees: CoNLL-U, CoNLL-X, and NLTK's or ZGen's word, tag and head."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from wordorder.corpora.treebanks.trees import ROOT, Tree, ancestors
from wordorder.errors import InputError, located
from wordorder.text.bags import CLOSE, OPEN, Item, parse, split_tokens
from wordorder.text.files import FilePath, display_name, files_under, read_lines

CONLL = ("id", "form", "lemma", "upos", "xpos", "feats", "head")
NLTK = ("form", "upos", "head")
SUFFIXES = {".conllu", ".conll", ".conllx", ".dp"}
#: How the authors name ZGen's files of trees, and how those write a phrase.
ZGEN_FILE, ZGEN_PHRASE = re.compile(r"(train|valid|test)_ref\.txt"), re.compile(r"__(.*[^_].*)__")
#: With more fine tags than this, as in Czech, each is too rare to learn from.
MOST_TAGS = 100


class Word(NamedTuple):
    line: int
    item: Item
    coarse_tag: str
    fine_tag: str | None
    head: int


def read_trees(paths: Sequence[FilePath]) -> list[Tree]:
    """The trees of these files, and of the treebank files in these folders."""
    return trees_of([s for path in paths for file in _files(path) for s in read_sentences(file)])


def read_sentences(file: FilePath) -> list[list[Word]]:
    with located(display_name(file)):
        sentences = sentences_of(read_lines(file))
        words = [word for sentence in sentences for word in sentence]
        # ZGen's input files have the shape of trees, with every word a root.
        if not words or (len(words) > len(sentences) and all(w.head == ROOT for w in words)):
            raise InputError("there are no trees in this file")
        if all(word.item == ("_",) for word in words):
            raise InputError("every word is _, as in a treebank whose text is licensed separately")
    return sentences


def is_treebank_file(file: Path) -> bool:
    return bool(SUFFIXES & set(map(str.lower, file.suffixes)) or ZGEN_FILE.match(file.name))


def released_files(folder: FilePath) -> list[Path]:
    """A clone of a Universal Dependencies treebank also has sources that hold every split."""
    files = files_under(folder)
    return [file for file in files if "not-to-release" not in file.relative_to(folder).parts]


def _files(path: FilePath) -> Sequence[FilePath]:
    if not Path(path).is_dir():
        return [path]
    if not (found := list(filter(is_treebank_file, released_files(path)))):
        raise InputError(f"no file in this folder ends in {', '.join(sorted(SUFFIXES))}", path)
    return found


def trees_of(sentences: Sequence[Sequence[Word]]) -> list[Tree]:
    fine = {word.fine_tag for words in sentences for word in words}
    use_fine = None not in fine and len(fine) <= MOST_TAGS
    return [
        Tree(
            [word.item for word in words],
            [str(word.fine_tag) if use_fine else word.coarse_tag for word in words],
            [word.head for word in words],
        )
        for words in sentences
    ]


def sentences_of(lines: Sequence[str]) -> list[list[Word]]:
    rows = [line.strip().split("\t" if "\t" in line.strip() else None) for line in lines]
    widths = Counter(len(row) for row in rows if row and not row[0].startswith("#"))
    usual = max(widths, key=lambda width: (widths[width], width), default=len(CONLL))
    if usual in (3, 4) and any(row[2:3] == ["-1"] for row in rows):
        rows = list(map(_from_zgen, rows))
    blocks = groupby(enumerate(rows, 1), lambda numbered: bool(numbered[1]))
    sentences = (list(_words(list(block), usual)) for has_text, block in blocks if has_text)
    return [_checked(words) for words in sentences if words]


def _from_zgen(row: list[str]) -> list[str]:
    """ZGen counts heads from 0, with −1 for the root."""
    if len(row) < 3 or not re.fullmatch(r"-1|[0-9]{1,9}", row[2]):
        return row
    phrase = ZGEN_PHRASE.fullmatch(row[0])
    form = f"{OPEN} {phrase[1].replace('_', ' ')} {CLOSE}" if phrase else row[0]
    return [form, row[1], str(int(row[2]) + 1), *row[3:]]


def _words(rows: Sequence[tuple[int, list[str]]], usual: int) -> Iterator[Word]:
    from conllu.exceptions import ParseException
    from conllu.parser import parse_line

    fields, count = NLTK if usual in (3, 4) else CONLL, 0
    for line, row in rows:
        is_word = fields is NLTK and "".join(row[2:3]).isdigit()  # such as the pound sign
        if row[0].startswith("#") and not is_word:
            continue
        try:
            if len(row) < (needed := max(len(fields), usual)):
                raise InputError(f"this row is short: it has {len(row)} of {needed} columns")
            token = parse_line("\t".join(map(_tidy, row[: len(fields)])), fields)
            if isinstance(token.get("id"), tuple):  # a multiword range, or an empty node
                continue
            if token.get("id", count + 1) != count + 1:
                raise InputError(f"expected word {count + 1}, not {row[0]}, or else a blank line")
            if token["head"] is None:
                raise InputError("this word has no head")
            if not row[fields.index("form")].strip():
                raise InputError("this word is only white space")
            if len(items := _as_items(token["form"])) != 1:
                raise InputError("a form must be one word or one phrase")
        except (InputError, ParseException) as error:
            raise InputError(str(error), line=line) from None
        except ValueError:
            raise InputError("a number in this row is too long", line=line) from None
        count += 1
        yield Word(line, items[0], token["upos"], token.get("xpos"), token["head"] - 1)


@lru_cache(2**14)
def _tidy(cell: str) -> str:
    return " ".join(split_tokens(cell)) or "_"


@lru_cache(2**14)
def _as_items(form: str) -> list[Item]:
    return parse([form])


def _checked(words: list[Word]) -> list[Word]:
    heads = [word.head for word in words]
    for word in words:
        if not ROOT <= word.head < len(words):
            cause = f"the head {word.head + 1} is out of range: it must be 0 to {len(words)}"
            raise InputError(cause, line=word.line)
    for n, word in enumerate(words):
        if n in ancestors(heads, n):
            raise InputError("the heads form a cycle through this word", line=word.line)
    return words


def rows_of(trees: Iterable[Tree]) -> Iterator[str]:
    """As NLTK writes trees: an item, its tag and its head on each line. Heads count from 1."""
    for tree in trees:
        for item, tag, head in zip(tree.items, tree.tags, tree.heads, strict=True):
            yield f"{' '.join(item)}\t{tag}\t{head + 1}"
        yield ""
