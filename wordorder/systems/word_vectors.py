"""The functions that users call to train word vectors and to test anyone's."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from wordorder.corpora.tagged import tagging_folds
from wordorder.embeddings.evaluation.analogy import Tally, answer, read_questions, tallies
from wordorder.embeddings.settings import METHODS, PAPER_METHODS, NetworkSettings
from wordorder.embeddings.text import BlockText, preprocessed, write_blocks
from wordorder.embeddings.vectors import Vectors, read_vectors, vectors_of
from wordorder.errors import InputError, check_range, located
from wordorder.metrics.intervals import Estimate, estimate, percentage
from wordorder.systems.arguments import checked
from wordorder.systems.named import named_models, shipped_folder
from wordorder.systems.saved import vectors as saved
from wordorder.text.bags import check_not_a_tree, line_of, parse
from wordorder.text.cache import locked, scratch_folder
from wordorder.text.files import FilePath, check_output, display_name, stream_lines
from wordorder.text.keys import additions
from wordorder.text.settings import changed, takes
from wordorder.text.training_text import Text, warn_of_file_names
from wordorder.training.devices import choose_device
from wordorder.training.team import Team


@checked
@takes(*METHODS.values())
def embed(
    method: str,
    text: Text,
    output: FilePath | None = None,
    *,
    paper: bool = False,
    types: int = 300_000,
    min_count: int = 5,
    tokenized: bool = False,
    jobs: int | None = None,
    device: str | None = None,
    **changes: Any,
) -> Vectors:
    """Train word vectors on a text file or on lines of text, and save them if `output` is given.

    `method` is ``pointer``, ``sgns``, ``glove``, ``ssg``, ``cwindow`` or ``lstm``. Settings that
    are not given are the library's, or with `paper` those of Nishida and Nakayama.
    """
    if method not in METHODS:
        raise InputError(f"the method must be one of {', '.join(METHODS)}, not {method!r}")
    settings = changed((PAPER_METHODS if paper else METHODS)[method], **changes)
    check_range("the number of types", types, 1, 2**30)
    check_range("the minimum count", min_count, 1, 2**30)
    if jobs is not None:
        check_range("the number of jobs", jobs, 1, 1024)
    if device not in (None, "auto", "cpu") or isinstance(settings, NetworkSettings):
        choose_device(device)
    is_file = isinstance(text, str | os.PathLike)
    if output is not None:
        check_output(output, [cast(FilePath, text)] * is_file)
    from wordorder.embeddings.methods import learn

    with scratch_folder() as scratch:
        with located(display_name(cast(FilePath, text)) if is_file else None):
            write_blocks(preprocessed(_lines(text), tokenized), scratch, types, min_count)
        blocks = BlockText.open(scratch)
        if isinstance(settings, NetworkSettings) and not paper:
            settings = settings.for_text_of(sum(blocks.sizes))
        run = hashlib.sha256(
            repr((settings, blocks.digest, *additions(settings))).encode()
        ).hexdigest()[:12]
        with locked(f"{run}-{(team := Team.launched()).rank}"):
            checkpoint = scratch.parent / f"checkpoint-{run}"
            weights, _ = learn(blocks, settings, checkpoint, device, jobs)
            vectors = vectors_of(blocks.counts, weights["embedding"])
            if team.leads:
                if output is not None:
                    vectors.save(output)
                checkpoint.unlink(missing_ok=True)
    return vectors


@checked
def load_vectors(path: FilePath) -> Vectors:
    """Read word2vec's text or binary format, or GloVe's text. A repeated word keeps its first
    vector. A name that ``wordorder models`` lists gives the book's own vectors."""
    named = named_models().get(path) if isinstance(path, str) and not Path(path).exists() else None
    if named and named.kind == saved.KIND:
        weights = saved.load(shipped_folder(str(path)))
        return vectors_of(weights.counts, weights["embedding"])
    return read_vectors(path)


@checked
def evaluate_analogy(
    vectors: Vectors | FilePath, questions: FilePath | None = None
) -> dict[str, Tally]:
    """Answer Mikolov's analogy questions, or your own: a tally for each type, and the ``total``."""
    asked = read_questions(questions)
    return tallies(asked, answer(_opened(vectors), asked))


@checked
def evaluate_pos(
    vectors: Vectors | FilePath,
    source: FilePath | None = None,
    *,
    seed: int = 0,
    device: str | None = None,
) -> Estimate:
    """The percentage of words that the paper's tagger gets right with these vectors.

    It is cross-validated on NLTK's treebank sample, unless `source` is the folder of your
    Treebank-3.
    """
    check_range("the seed", seed, 0, 2**63 - 1)
    chosen, opened = choose_device(device), _opened(vectors)
    from wordorder.embeddings.evaluation.tagging import tagging_statistics

    statistics = tagging_statistics(opened, tagging_folds(source), chosen, seed)
    return estimate(percentage, statistics["test"])


def _opened(vectors: Vectors | FilePath) -> Vectors:
    if hasattr(vectors, "index_to_key") and hasattr(vectors, "vectors"):  # gensim's
        return Vectors(list(map(str, vectors.index_to_key)), vectors.vectors)
    return vectors if isinstance(vectors, Vectors) else load_vectors(vectors)


def _lines(text: Text) -> Iterator[str]:
    lines = stream_lines(text) if isinstance(text, str | os.PathLike) else text
    for number, line in enumerate(lines, 1):
        try:
            check_not_a_tree(prose := line if isinstance(line, str) else line_of(parse(line)))
        except InputError as error:
            raise InputError(error.cause, line=number) from None
        if number == 1:
            warn_of_file_names([prose])
        yield prose
