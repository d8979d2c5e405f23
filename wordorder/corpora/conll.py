"""Reading dependency trees: CoNLL-U, CoNLL-X, and NLTK's columns of word, tag and head."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from wordorder.corpora.trees import ROOT, Tree, ancestors
from wordorder.errors import InputError, located
from wordorder.text.bags import Item, parse
from wordorder.text.files import FilePath, display_name, read_lines

CONLL = ("id", "form", "lemma", "upos", "xpos", "feats", "head")
NLTK = ("form", "upos", "head")
SUFFIXES = {".conllu", ".conll", ".conllx", ".dp"}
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
    sentences = []
    for file in (file for path in paths for file in _files(path)):
        with located(display_name(file)):
            if not (found := sentences_of(read_lines(file))):
                raise InputError("there are no trees in this file")
        sentences += found
    return trees_of(sentences)


def _files(path: FilePath) -> Sequence[FilePath]:
    if not Path(path).is_dir():
        return [path]
    files = (f for f in sorted(Path(path).rglob("[!.]*")) if SUFFIXES & set(f.suffixes))
    if not (found := [file for file in files if file.is_file()]):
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
    blocks = groupby(enumerate(rows, 1), lambda numbered: bool(numbered[1]))
    sentences = (list(_words(list(block), usual)) for has_text, block in blocks if has_text)
    return [_checked(words) for words in sentences if words]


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
            token = parse_line("\t".join(" ".join(cell.split()) for cell in row), fields)
            if isinstance(token.get("id"), tuple):  # a multiword range, or an empty node
                continue
            if token.get("id", count + 1) != count + 1:
                raise InputError(f"expected word {count + 1}, not {row[0]}, or else a blank line")
            if token["head"] is None:
                raise InputError("this word has no head")
            if len(items := parse([token["form"]])) != 1:
                raise InputError("a form must be one word or one phrase")
        except (InputError, ParseException) as error:
            raise InputError(str(error), line=line) from None
        count += 1
        yield Word(line, items[0], token["upos"], token.get("xpos"), token["head"] - 1)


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
