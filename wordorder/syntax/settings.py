"""What decides a linearizer, apart from its trees."""

from dataclasses import dataclass

from wordorder.text.settings import (
    epochs_setting,
    seed_setting,
    setting,
    whole,
)


@dataclass(frozen=True)
class SyntaxSettings:
    """The defaults are those of plain ZGen-64."""

    passes: int = epochs_setting(10)
    beam: int = setting(64, "the beam in training", whole("the beam", 1, 4_096))
    dictionary: bool = setting(
        False, "limit a word to the tags that it had in training", name="pos_dictionary"
    )
    guesses: int = 3  # how many tags any other word may take
    lm: bool = setting(False, "add the binned scores of an n-gram model")
    shared: bool = False  # tie weights to a shift's tag alone, as well as to its word and tag
    seed: int = seed_setting()


STRONGEST = SyntaxSettings(dictionary=True, lm=True, shared=True)
