"""What decides a linearizer, apart from its trees."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SyntaxSettings:
    """The defaults are those of plain ZGen-64."""

    passes: int = 10
    beam: int = 64  # in training
    dictionary: bool = False  # limit a word to the tags that it had in training
    guesses: int = 3  # how many tags any other word may take
    lm: bool = False  # add the binned scores of an n-gram model
    shared: bool = False  # tie weights to a shift's tag alone, as well as to its word and tag
    seed: int = 0
