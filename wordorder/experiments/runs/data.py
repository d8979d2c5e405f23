"""The data of a run: what the user brings, what the profile makes of it, and that as files."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from wordorder.corpora.corpus import SPLITS, TASKS, Corpus, evenly_spaced
from wordorder.corpora.extra_text import ExtraText, ExtraTextSettings
from wordorder.corpora.fiction import fiction
from wordorder.corpora.general.everyday import everyday
from wordorder.corpora.named import load_corpus
from wordorder.corpora.open_wsj import OPEN_WSJ
from wordorder.corpora.treebanks.conll import rows_of
from wordorder.errors import InputError, warn
from wordorder.experiments.runs.profiles import Profile
from wordorder.experiments.runs.scores import Score, published
from wordorder.syntax.parsing import Parsing
from wordorder.systems.arguments import checked
from wordorder.text.bags import Item
from wordorder.text.files import FilePath, check_output, write_lines

#: The table of the figures that the authors' code gives for checking a run.
CHECKS = "schmaltz-checks"
TASK_NAMES = {"words": "Words", "bnps": "Words+BNPs"}
SPLIT_NAMES = {"train": "training", "valid": "validation", "test": "test"}
#: A further split, from another corpus. It has no phrases.
FICTION = "fiction"
#: Two more, of everyday sentences.
EVERYDAY = {"everyday-valid": "valid", "everyday-test": "test"}


@dataclass(frozen=True)
class Data:
    """Whatever is left empty is the profile's own.

    `corpus` is ``open-wsj``, ``ptb``, or a folder of text or CoNLL-U. For ``ptb``, `source` is the
    folder of Treebank-3 or of the authors' files, `trees` holds CoNLL or ZGen files for its heads,
    and `drop_words` loses the few words that the authors' preprocessing does.
    """

    corpus: str = ""
    source: str = ""
    trees: str = ""
    drop_words: bool = True
    gigaword: str = ""  # a file of extra text
    wikipedia: str = ""  # a file of text for word vectors

    def __post_init__(self) -> None:
        if not isinstance(self.drop_words, bool):
            raise InputError(f"drop_words must be True or False, not {self.drop_words!r}")

    @property
    def is_the_books(self) -> bool:
        return self in (Data(), Data(OPEN_WSJ.name))

    def load(self, default: str) -> Corpus:
        return load_corpus(self.corpus or default, self.source, self.trees, self.drop_words)


@dataclass(eq=False)
class Material:
    """The sentences, trees and extra text that a profile makes of the data. `is_current` says
    whether what the cache holds of them will do."""

    profile: Profile
    data: Data
    device: str = "auto"  # where networks learn from it
    is_current: Callable[[Path], bool] = Path.exists
    given: Corpus | None = None  # in place of the data's

    @cached_property
    def corpus(self) -> Corpus:
        if self.given:
            return self.given
        whole, count = self.data.load(self.profile.corpus), self.profile.training_sentences
        if not count or count >= len(whole.sentences("train", "bnps")):
            return whole
        return replace(whole.cut_to(count), name=f"{whole.name}-{count}")

    @cached_property
    def extra_text(self) -> ExtraText:
        p = self.profile
        settings = ExtraTextSettings(p.extra_sentences, p.extra_types, p.chunker_passes)
        return ExtraText(self.corpus, settings, self.data.gigaword, self.is_current)

    @cached_property
    def parsing(self) -> Parsing:
        p = self.profile
        return Parsing(self.corpus, p.tagger_passes, p.parser_passes, self.is_current)

    @property
    def curve_sizes(self) -> list[int]:
        most = len(self.corpus.sentences("train", "bnps"))
        return sorted({min(size, most) for size in self.profile.curve_sizes})

    def task(self, task: str) -> str:
        """The task whose models and results serve for this one."""
        return task if self.corpus.has_phrases else "words"

    def sentences(self, split: str, task: str, kind: str = "gold") -> list[list[Item]]:
        """The split's sentences that this profile evaluates on."""
        if split in EVERYDAY:
            whole = everyday(EVERYDAY[split], kind)
        else:
            whole = fiction(kind) if split == FICTION else self.corpus.sentences(split, task, kind)
        return evenly_spaced(whole, self.profile.sentences)

    def describe(self, split: str) -> str:
        """What was evaluated, for a caption."""
        used = len(self.sentences(split, "words"))
        if split == FICTION:
            return f"{used} sentences of the Brown corpus's fiction"
        if split in EVERYDAY:
            return f"{used} everyday {SPLIT_NAMES[EVERYDAY[split]]} sentences, written by a model"
        whole = len(self.corpus.sentences(split, "words"))
        amount = "all" if used == whole else f"a fixed sample of {used:,} of the"
        remark = " (it marks no phrases, so the two tasks are one)" * (not self.corpus.has_phrases)
        return f"{amount} {whole:,} {SPLIT_NAMES[split]} sentences of {self.corpus.name}{remark}"


@checked
def write_corpus(
    name: FilePath,
    folder: FilePath,
    source: FilePath | None = None,
    *,
    drop_words: bool = True,
    with_trees: bool = False,
    with_extra_text: bool = False,
) -> Path:
    """Write the 16 files of ``open-wsj``, of a folder of text or CoNLL-U, or of ``ptb``.

    For ``ptb``, `source` is the folder of Treebank-3 or of the authors' files. `drop_words` loses
    the few words that their preprocessing does, and a warning names any count unlike theirs.
    `with_trees` adds ``train.TASK.trees``, which the book's linearizers learn from, and
    `with_extra_text` adds ``extra.TASK``, the text of its +GW rows.
    """
    check_output(folder, is_folder=True)
    corpus = load_corpus(name, source, drop_words=drop_words)
    parsing, extra = Parsing(corpus) if with_trees else None, ExtraText(corpus)
    if with_extra_text and not extra.available:
        raise InputError("there is extra text only for open-wsj")
    corpus.write(folder)
    for task in TASKS:
        if parsing:
            write_lines(Path(folder, f"train.{task}.trees"), rows_of(parsing.training_trees(task)))
        if with_extra_text:
            write_lines(Path(folder, f"extra.{task}"), map(" ".join, extra.tokens(task)))
    odd = [s for s in counts(corpus) if s.value != published(s)] if name == "ptb" else []
    if odd:
        each = (f"{s.split} {s.metric} {s.value:,.0f} for {published(s):,.0f}" for s in odd)
        warn(f"these counts are not the authors': {'; '.join(each)}")
    return Path(folder)


def counts(corpus: Corpus) -> Iterator[Score]:
    for split in SPLITS:
        sizes = corpus.sizes(split)
        for metric, count in sizes.items():
            yield Score(
                CHECKS, "", "", corpus.name, split, sizes["sentences"], metric, float(count)
            )
