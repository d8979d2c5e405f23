"""KenLM's binary files, through the optional ``kenlm`` package."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wordorder.errors import ModelError
from wordorder.lm.ngram.trie import on_grid
from wordorder.lm.protocol import LanguageModel, Phrase
from wordorder.text.bags import Item
from wordorder.text.vocabulary import END, Vocabulary

MAGIC = b"mmap lm "


class KenLMModel(LanguageModel):
    """Words are strings, and states are KenLM's own."""

    end = END
    best_future = "matching"

    def __init__(self, path: Path) -> None:
        try:
            import kenlm
        except ImportError:
            cause = "a KenLM binary needs the kenlm package, which compile_packages.sh installs"
            raise ModelError(cause, path) from None
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        try:
            self.model = kenlm.Model(str(path), config)
        except OSError as error:
            cause = " ".join(str(error.__cause__ or error).split())
            raise ModelError(f"KenLM cannot load it ({cause})", path) from None
        self.new_state = kenlm.State
        self.vocabulary = Vocabulary(self.model)

    def encode(self, item: Item) -> Phrase:
        return self.vocabulary.words(item)

    def start(self, bags: Sequence[Sequence[Phrase]]) -> list[Any]:
        state = self.new_state()
        self.model.BeginSentenceWrite(state)
        return [state] * len(bags)

    def advance(self, states: list[Any], words: Sequence[str]) -> list[Any]:
        following = [self.new_state() for _ in states]
        for state, word, after in zip(states, words, following, strict=True):
            self.model.BaseScore(state, word, after)
        return following

    def log_probs(self, states: list[Any], candidates: Sequence[Sequence[str]]) -> Any:
        unused, pairs = self.new_state(), zip(states, candidates, strict=True)
        return on_grid(
            [[self.model.BaseScore(h, w, unused) * math.log(10) for w in ws] for h, ws in pairs]
        )

    def keys(self, states: list[Any]) -> list[Any]:
        return states

    def unigram_log_prob(self, word: str) -> float:
        return float(self.model.score(word, bos=False, eos=False)) * math.log(10)

    def without_context(self, start: list[Any]) -> list[Any]:
        state = self.new_state()
        self.model.NullContextWrite(state)
        return [state]
