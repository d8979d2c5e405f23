"""The first paper's corpus, from the user's Treebank-3 or from the authors' prepared folders."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordorder.corpora.corpus import SPLITS, Corpus, Syntax
from wordorder.corpora.treebanks.articles import articles, read_sections
from wordorder.corpora.treebanks.base_nps import drop_as_the_authors_did, items_of
from wordorder.corpora.treebanks.brackets import EMPTY, read_brackets
from wordorder.corpora.treebanks.conll import ZGEN_FILE, read_trees
from wordorder.corpora.treebanks.head_rules import by_head_rules
from wordorder.corpora.treebanks.trees import Tree, keeping, over_words
from wordorder.errors import DataError, InputError, warn
from wordorder.text.bags import OPEN, Bag, read_bags, words_of
from wordorder.text.files import FilePath, files_under
from wordorder.text.ordinary import spelling

SECTIONS = {"train": range(2, 22), "valid": range(22, 23), "test": range(23, 24)}
PREPARED = "{}_words_ref_npsyms.txt"


def read_ptb(source: FilePath, trees: FilePath | None = None, drop_words: bool = True) -> Corpus:
    """Heads come from the CoNLL or ZGen files in `trees`; else, from ZGen's files among the
    authors' folders, or from head rules."""
    files = files_under(source)
    if any(file.name == PREPARED.format("train") for file in files) and not articles(source):
        if not drop_words:
            raise InputError("the authors' folders already lack the words that they drop", source)
        return _from_prepared(source, files, [trees] if trees else None)
    if not articles(source):
        cause = f"holds no wsj_NNNN.mrg, nor the authors' {PREPARED.format('train')}"
        raise DataError(cause, source)
    return _from_treebank(source, _finder([trees] if trees else []), drop_words, trees)


def _from_treebank(
    source: FilePath, given: Callable[[list[str]], Tree | None], drop: bool, trees: FilePath | None
) -> Corpus:
    by_rules = 0

    def sentence(node: Any) -> tuple[Bag, Tree]:
        nonlocal by_rules
        before = node.pos()
        if drop:
            drop_as_the_authors_did(node)
        tags = zip(before, node.pos(), strict=True)
        kept = [after != EMPTY for (_, tag), (_, after) in tags if tag != EMPTY]
        items = list(items_of(node))
        if tree := given([word for word, tag in before if tag != EMPTY]):
            return items, replace(keeping(tree, kept), items=list(zip(words_of(items))))
        tree = given(words_of(items))
        by_rules += tree is None
        return items, tree or by_head_rules(node)

    def parse(text: str) -> list[tuple[Bag, Tree]]:
        return [pair for pair in map(sentence, read_brackets(text)) if pair[0]]

    splits = read_sections(source, SECTIONS, parse)
    total = sum(map(len, splits.values()))
    if trees and by_rules == total:
        raise DataError("none of these trees has the words of a sentence of the treebank", trees)
    if trees and by_rules:
        warn(f"{trees} has no tree for {by_rules:,} of {total:,} sentences; they use head rules")
    syntax = Syntax.of({split: [tree for _, tree in pairs] for split, pairs in splits.items()})
    return Corpus.of("ptb", {s: [items for items, _ in splits[s]] for s in SPLITS}, syntax)


def _from_prepared(source: FilePath, files: list[Path], trees: list[FilePath] | None) -> Corpus:
    named = {file.name: file for file in files}
    if missing := [name for name in map(PREPARED.format, SPLITS) if name not in named]:
        raise DataError(f"the authors' {missing[0]} is missing", source)
    paths = {split: named[PREPARED.format(split)] for split in SPLITS}
    splits = {split: read_bags(path) for split, path in paths.items()}
    if empty := [paths[split] for split in SPLITS if not any(splits[split])]:
        raise DataError("has no words", empty[0])
    sentences = {split: list(filter(None, bags)) for split, bags in splits.items()}
    if not (tree_files := trees or [file for file in files if ZGEN_FILE.match(file.name)]):
        return Corpus.of("ptb", sentences)
    given = _finder(tree_files)

    def tree_of(split: str, line: int, bag: Bag) -> Tree:
        if (tree := given(words_of(bag))) is None:
            raise DataError("no dependency tree has this sentence's words", paths[split], line)
        return tree

    found = {s: [tree_of(s, n, bag) for n, bag in enumerate(splits[s], 1) if bag] for s in SPLITS}
    return Corpus.of("ptb", sentences, Syntax.of(found))


def _finder(paths: Iterable[FilePath]) -> Callable[[list[str]], Tree | None]:
    """Trees are found by their words, as converters differ in their files, order and spelling."""

    def key(words: list[str]) -> tuple[str, ...]:
        return tuple(spelling(word).strip() for word in words)

    def is_over_words(tree: Tree) -> bool:
        return all(item[0] != OPEN for item in tree.items)

    best_last = sorted(read_trees(list(paths)), key=is_over_words)
    trees = {key(words_of(tree.items)): tree for tree in best_last}

    def find(words: list[str]) -> Tree | None:
        tree = trees.get(key(words)) if trees else None
        return tree and replace(over_words(tree), items=list(zip(words)))

    return find
