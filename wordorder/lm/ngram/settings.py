"""What decides an n-gram model, apart from its text."""

from dataclasses import dataclass

from wordorder.text.settings import (
    setting,
    whole,
)


@dataclass(frozen=True)
class NGramSettings:
    order: int = setting(5, "the longest n-gram", whole("the order", 1, 20))
