"""A benchmark made from the user's folder of plain text or dependency trees, in any language."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from wordorder.corpora.corpus import SPLITS, Corpus, Syntax
from wordorder.corpora.treebanks.base_nps import from_dependencies
from wordorder.corpora.treebanks.conll import (
    Word,
    is_treebank_file,
    read_sentences,
    released_files,
    trees_of,
)
from wordorder.corpora.treebanks.trees import over_words
from wordorder.errors import DataError, warn
from wordorder.text.bags import JOINER, OPEN, Item, read_bags
from wordorder.text.files import FilePath

SPLIT_WORDS = {"train": "train|training", "valid": "valid|validation|val|dev", "test": "test"}
#: A split that no file is named for is cut from the end of the training text.
HELD_OUT_SHARE, MOST_HELD_OUT = 10, 2_000
FEWEST_SENTENCES = 10


def read_folder(folder: FilePath) -> Corpus:
    files = released_files(folder)
    name = re.sub(r"[^\w.-]+", "-", Path(folder).resolve().name)
    # No table may pass the user's text off as one of the named corpora.
    name = f"own-{name}" if re.match(r"ptb|open-wsj", name.lower()) else name
    if treebanks := list(filter(is_treebank_file, files)):
        return of_dependencies(name, _split(folder, treebanks, _whole_words))
    written, plain = [f for f in files if f.match("*.bnps.gold")], list(filter(_is_text, files))
    if written and plain:
        warn(f"{folder} has *.bnps.gold files, so they are read and {plain[0].name} is not")
    if not (texts := written or plain):
        raise DataError("no file in this folder ends in .txt, .conllu or .conll", folder)
    return Corpus.of(name, _split(folder, texts, lambda file: list(filter(None, read_bags(file)))))


def of_dependencies(name: str, splits: Mapping[str, Sequence[Sequence[Word]]]) -> Corpus:
    """Phrases are those that the forms mark, and else are found from the trees."""
    sentences = [words for split in SPLITS for words in splits[split]]
    trees = trees_of(sentences)  # all at once, so that they share a set of tags
    marked = any(item[0] == OPEN for tree in trees for item in tree.items)

    def items(n: int) -> list[Item]:
        tags = [word.coarse_tag for word in sentences[n]]
        return list(trees[n].items) if marked else from_dependencies(trees[n], tags)

    numbers = iter(range(len(trees)))
    parts = {split: [next(numbers) for _ in splits[split]] for split in SPLITS}
    syntax = Syntax.of({s: [over_words(trees[n]) for n in parts[s]] for s in SPLITS})
    return Corpus.of(name, {split: list(map(items, parts[split])) for split in SPLITS}, syntax)


def _whole_words(file: Path) -> list[list[Word]]:
    """A form with spaces stays one token in the benchmark's files."""

    def whole(word: Word) -> Word:
        return word if word.item[0] == OPEN else word._replace(item=(JOINER.join(word.item),))

    return [list(map(whole, words)) for words in read_sentences(file)]


def _is_text(file: Path) -> bool:
    name = file.name.lower()
    return ".txt" in Path(name).suffixes and not re.match(r"readme|licen[cs]e", name)


def _split[Each](
    folder: FilePath, files: Sequence[Path], read: Callable[[Path], list[Each]]
) -> dict[str, list[Each]]:
    splits: dict[str, list[Each]] = {split: [] for split in SPLITS}
    for file in files:
        splits[_split_of(file.relative_to(folder))] += read(file)
    if not splits["train"] and splits[only := "valid" if splits["valid"] else "test"]:
        warn(f"{folder} has no training file, so its {only} sentences are split up instead")
        splits["train"], splits[only] = splits[only], []
    train = splits["train"]
    if len(train) < FEWEST_SENTENCES:
        cause = f"has {len(train)} training sentences; a corpus needs at least {FEWEST_SENTENCES}"
        raise DataError(cause, folder)
    size = min(len(train) // HELD_OUT_SHARE, MOST_HELD_OUT)
    for split in ("test", "valid"):
        if not splits[split]:
            train[:], splits[split] = train[:-size], train[-size:]
    return splits


def _split_of(file: Path) -> str:
    """The path's last word that names a split decides: ``de-ud-dev.conllu``, ``test/1.txt``."""
    for word in reversed(re.findall(r"[a-z]+", str(file).lower())):
        for split, names in SPLIT_WORDS.items():
            if re.fullmatch(names, word):
                return split
    return "train"
