"""Training the n-gram system."""

from pathlib import Path

from wordorder.lm.ngram.arpa_writing import arpa_bytes
from wordorder.lm.ngram.kneser_ney import estimate
from wordorder.systems.orderers.protocol import check_range
from wordorder.systems.saved.folder import check_destination, save_model
from wordorder.text.files import write_bytes
from wordorder.text.numbered import NumberedText

MAX_ORDER = 20


def train(text: NumberedText, folder: Path, order: int) -> list[int]:
    """Save the model, and return how many n-grams it has of each order."""
    check_range("the order", order, 1, MAX_ORDER)
    check_destination(folder)
    model = estimate(text, order)

    def write(path: Path) -> None:
        write_bytes(path, arpa_bytes(model))

    save_model(folder, "ngram", {"order": order}, text.counts(), ".arpa", write)
    return [len(grams.words) for grams in model.orders]
