"""Training and loading the n-gram system."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from wordorder.errors import warn
from wordorder.lm.ngram.arpa_writing import arpa_bytes, round_as_written
from wordorder.lm.ngram.kneser_ney import estimate
from wordorder.lm.ngram.model import NGramModel, cached_trie
from wordorder.lm.ngram.settings import NGramSettings
from wordorder.systems.orderers.beam import BeamOrderer
from wordorder.systems.saved.folder import Manifest, check_destination, has_its_digest, save_model
from wordorder.text.files import file_digest, write_bytes
from wordorder.text.numbered import NumberedText
from wordorder.text.settings import changed


def train(text: NumberedText, folder: Path, order: int) -> list[int]:
    """Save the model, and return how many n-grams it has of each order."""
    settings = changed(NGramSettings(), order=order)
    check_destination(folder)
    model = estimate(text, order)
    sizes = [len(grams.words) for grams in model.orders]

    def write(path: Path) -> None:
        write_bytes(path, arpa_bytes(model))

    digest = save_model(folder, "ngram", asdict(settings), text.counts(), ".arpa", write)
    round_as_written(model)
    with suppress(OSError):  # the model is safe, and its trie can be made from the file
        cached_trie(digest, lambda: model)
    return sizes


def load(file: Path, manifest: Manifest) -> BeamOrderer:
    digest = file_digest(file)
    if is_edited := not has_its_digest(file, digest):
        warn(f"{file} has been changed since it was trained")
    return BeamOrderer(NGramModel(file, manifest.counts, digest, is_edited))
