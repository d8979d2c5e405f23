"""A benchmark: three splits and two tasks, kept in the cache as ``SPLIT.TASK.KIND`` files."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from wordorder.corpora.treebanks.trees import Tree
from wordorder.errors import DataError
from wordorder.text.bags import (
    OPEN,
    Bag,
    Item,
    line_of,
    parse_all,
    shuffle_all,
    tokens_of,
    words_of,
)
from wordorder.text.cache import cached_folder
from wordorder.text.files import FilePath, own_lines, replacing, write_lines
from wordorder.text.numbered import NumberedText
from wordorder.text.vocabulary import Vocabulary, frequent_words

SPLITS = ("train", "valid", "test")
TASKS = ("words", "bnps")
SHUFFLE_SEED = 1776  # the authors'

Splits = Mapping[str, Sequence[Bag]]


@dataclass(frozen=True)
class Syntax:
    """What is known of a corpus's syntax."""

    digest: str
    trees: Callable[[str], list[Tree]]  # over the words of a split's first sentences, or of all
    training_tags: Callable[[], list[Sequence[str]]]  # for every training sentence

    @classmethod
    def of(cls, trees: Mapping[str, list[Tree]]) -> "Syntax":
        """From a tree over the words of every sentence of each split."""
        digest = hashlib.sha256(repr([trees[split] for split in SPLITS]).encode()).hexdigest()
        return cls(digest, trees.__getitem__, lambda: [tree.tags for tree in trees["train"]])

    def cut_to(self, count: int) -> "Syntax":
        return Syntax(
            self.digest,
            lambda split: self.trees(split)[: count if split == "train" else None],
            lambda: self.training_tags()[:count],
        )


@dataclass(frozen=True)
class Corpus:
    """`digest` identifies the data. `read` gives each split's sentences with their base NPs,
    and runs only if the files are not in the cache."""

    name: str
    digest: str
    read: Callable[[], Splits]
    syntax: Syntax | None = None
    _parsed: dict[str, list[list[Item]]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, name: str, splits: Splits, syntax: Syntax | None = None) -> "Corpus":
        files = {
            n: "".join(f"{s}\n" for s in lines).encode() for n, lines in benchmark_files(splits)
        }
        return cls(name, digest_of(files), lambda: splits, syntax)

    def cut_to(self, count: int) -> "Corpus":
        """The same benchmark with only its first `count` training sentences."""
        splits = {split: self.sentences(split, "bnps") for split in SPLITS}
        syntax = self.syntax.cut_to(count) if self.syntax else None
        return Corpus.of(self.name, {**splits, "train": splits["train"][:count]}, syntax)

    def subset(self, training: Sequence[int], held_out: Sequence[int] = ()) -> "Corpus":
        """The same test split, with these training sentences. Any that are `held_out` take the
        place of the validation split."""
        splits = {split: self.sentences(split, "bnps") for split in SPLITS}
        chosen = {"train": training} | ({"valid": held_out} if held_out else {})
        splits |= {split: [splits["train"][n] for n in each] for split, each in chosen.items()}
        if not self.syntax:
            return Corpus.of(self.name, splits)
        trees = {split: self.syntax.trees(split) for split in SPLITS}
        trees |= {split: [trees["train"][n] for n in each] for split, each in chosen.items()}
        return Corpus.of(self.name, splits, Syntax.of(trees))

    @cached_property
    def has_phrases(self) -> bool:
        return any(item[0] == OPEN for s in self.sentences("valid", "bnps") for item in s)

    def sizes(self, split: str) -> dict[str, int]:
        sentences = self.sentences(split, "bnps")
        return {
            "sentences": len(sentences),
            "tokens": sum(len(words_of(sentence)) for sentence in sentences),
            "base_nps": sum(item[0] == OPEN for sentence in sentences for item in sentence),
        }

    def folder(self) -> Path:
        return cached_folder(f"corpora/{self.name}-{self.digest[:12]}", self._build, self._intact)

    def sentences(self, split: str, task: str, kind: str = "gold") -> list[list[Item]]:
        """`kind` is ``gold``, ``mapped`` (with placeholders) or ``shuffled`` (not for train)."""
        if (name := f"{split}.{task}.{kind}") not in self._parsed:
            self._parsed[name] = parse_all(own_lines(self.folder() / name))
        return self._parsed[name]

    def training_text(self, task: str) -> NumberedText:
        sentences = list(map(tokens_of, self.sentences("train", task)))
        return NumberedText.of(sentences, Vocabulary.keeping(frequent_words(sentences)))

    def write(self, destination: FilePath) -> None:
        for file in sorted(self.folder().iterdir()):
            with replacing(Path(destination) / file.name) as scratch:
                scratch.write_bytes(file.read_bytes())

    def _build(self, folder: Path) -> None:
        for name, lines in benchmark_files(self.read()):
            write_lines(folder / name, lines)
        if not self._intact(folder):
            raise DataError(f"the files built for {self.name} do not have the published hash")

    def _intact(self, folder: Path) -> bool:
        return digest_of({f.name: f.read_bytes() for f in folder.iterdir()}) == self.digest


def benchmark_files(splits: Splits) -> Iterator[tuple[str, Iterable[str]]]:
    mapped = cache(Vocabulary.keeping(frequent_words(map(tokens_of, splits["train"]))).words)
    for split in SPLITS:
        loose = [list(zip(words_of(sentence))) for sentence in splits[split]]
        for task, gold in zip(TASKS, (loose, splits[split]), strict=True):
            yield f"{split}.{task}.gold", map(line_of, gold)
            yield f"{split}.{task}.mapped", (line_of(map(mapped, s)) for s in gold)
            if split != "train":
                yield f"{split}.{task}.shuffled", map(line_of, shuffle_all(gold, SHUFFLE_SEED))


def digest_of(files: Mapping[str, bytes]) -> str:
    """The SHA-256 of what ``sha256sum`` prints for these files, sorted by name."""
    lines = (f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def evenly_spaced[Each](sentences: list[Each], count: int | None) -> list[Each]:
    if count is None or count >= len(sentences):
        return sentences
    return [sentences[n * len(sentences) // count] for n in range(count)]
