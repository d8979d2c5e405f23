"""The syntactic system: training it, saving it, and ordering with it."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from wordorder.corpora.treebanks.trees import Tree, projective
from wordorder.errors import InputError, ModelError, muted
from wordorder.lm.ngram.trie import Trie
from wordorder.metrics.bleu import bleu_of
from wordorder.syntax.beam import bytes_needed
from wordorder.syntax.feature_lm import FeatureLM, Text
from wordorder.syntax.linearizer import Linearizer
from wordorder.syntax.settings import SyntaxSettings
from wordorder.systems.evaluation import bleu_statistics
from wordorder.systems.orderers.items import deal, indices_of, warn_of_mismatch
from wordorder.systems.orderers.protocol import Options, Permutation, check_memory, order_bags
from wordorder.systems.orderers.threads import on_threads
from wordorder.systems.saved.folder import Manifest, check_destination, check_digest, save_model
from wordorder.text.bags import Bag, in_order
from wordorder.text.files import replacing
from wordorder.text.keys import parameters_of
from wordorder.text.vocabulary import Vocabulary


class SyntaxOrderer:
    def __init__(self, linearizer: Linearizer) -> None:
        self.linearizer, self.model = linearizer, linearizer.model  # made before any threads start
        self.vocabulary = Vocabulary({*linearizer.words, *linearizer.tagged}, placeholders=False)

    def order(self, bags: Sequence[Bag], options: Options) -> Iterator[list[Permutation]]:
        if options.future == "unigram":
            raise InputError("a syntactic model has no future cost")
        linearizer = self.linearizer
        entry = cache(partial(linearizer.entry, lm=linearizer.lm))
        for line, bag in enumerate(bags, 1):
            shifts = sum(len(entry(item).tags) for item in bag)
            check_memory(bytes_needed(len(bag), shifts, options.beam), options.beam, line)
        warn_of_mismatch(self.vocabulary, bags)

        def order_one(bag: Bag) -> list[Permutation]:
            if not bag:
                return [Permutation([], 0.0, [], [])]
            entries = list(map(entry, bag))
            distinct, task = linearizer.task(entries)
            copies = deal(bag, entries, distinct, options.seed)
            found = linearizer.search(task, options.beam, options.n_best)
            return [Permutation(indices_of(d.order, copies), *d[1:]) for d in found]

        yield from on_threads(order_one, bags, options.jobs)


def train(
    trees: Sequence[Tree],
    folder: Path,
    settings: SyntaxSettings,
    lm_text: Text = (),
    valid: Sequence[Bag] = (),
) -> dict[str, Any]:
    """Save the model after its last pass, or the one that orders the `valid` sentences best.
    Returns how many trees there were, how many had to be made projective, how many weights came of
    them, and each pass's share of exactly right sentences and any BLEU."""
    check_destination(folder)
    usable = list(map(projective, trees))
    # Named for the run, so that only the same data and settings resume from it.
    run = hashlib.sha256(repr((parameters_of(settings), usable, lm_text, valid)).encode())
    checkpoint = folder / f"checkpoint-{run.hexdigest()[:12]}"
    judge = partial(_bleu_on, valid) if valid else None
    linearizer, passes = Linearizer.train(usable, settings, lm_text, judge, checkpoint)
    lm = linearizer.lm
    arrays = {**linearizer.weights, **(lm.trie._asdict() if lm else {})}
    notes = {"tagged": linearizer.tagged, "lm_words": lm.words if lm else None}

    def write(path: Path) -> None:
        with replacing(path) as scratch:
            scratch.write_bytes(save(arrays, {"notes": json.dumps(notes)}))

    save_model(
        folder, "syntax", parameters_of(settings), dict(linearizer.words), ".safetensors", write
    )
    checkpoint.unlink(missing_ok=True)
    return {
        "trees": len(trees),
        "repaired": sum(new != old for new, old in zip(usable, trees, strict=True)),
        "weights": len(linearizer.weights["pair_keys"]),
        "right": passes.right,
        "valid": passes.valid,
    }


def _bleu_on(sentences: Sequence[Bag], linearizer: Linearizer) -> float:
    with muted():
        found = order_bags(SyntaxOrderer(linearizer), sentences, Options(linearizer.settings.beam))
        outputs = [
            in_order(s, best.indices) for s, (best, *_) in zip(sentences, found, strict=True)
        ]
    return float(bleu_of(bleu_statistics(outputs, sentences).sum(axis=0)))


def load(file: Path, manifest: Manifest) -> SyntaxOrderer:
    check_digest(file)
    try:
        with safe_open(file, "np") as data:
            names, notes = data.keys(), json.loads(data.metadata()["notes"])
            arrays = {name: data.get_tensor(name) for name in names}
        settings, lm = SyntaxSettings(**manifest.settings), None
        if not all(isinstance(value, int) for value in vars(settings).values()):
            raise TypeError
        words = dict(sorted(manifest.counts.items()))  # as in training, whatever edited the file
        if settings.lm:
            lm = FeatureLM(notes["lm_words"], Trie._make(map(arrays.__getitem__, Trie._fields)))
        return SyntaxOrderer(Linearizer(settings, words, notes["tagged"], arrays, lm))
    except (SafetensorError, KeyError, TypeError, ValueError):
        raise ModelError("the weights do not fit the settings in model.json", file) from None
