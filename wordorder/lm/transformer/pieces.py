"""Text as the numbered subword pieces of a pretrained model."""

from tokenizers import Tokenizer

from wordorder.lm.protocol import Phrase
from wordorder.text.bags import composed


class Pieces:
    def __init__(self, description: str) -> None:
        """`description` is the JSON of a ``tokenizer.json`` file."""
        self.description, self.tokenizer = description, Tokenizer.from_str(description)
        self.tokenizer.encode_special_tokens = True  # a user's "</s>" is only text
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    def of_text(self, text: str) -> Phrase:
        return tuple(self.tokenizer.encode(composed(text), add_special_tokens=False).ids)

    def within_text(self, text: str) -> Phrase:
        """Some tokenizers add a space to the start of a text, so we cut this one from another."""
        line_break, both = self.of_text("\n"), self.of_text(f"\n{text}")
        rest = both[len(line_break) :] if both[: len(line_break)] == line_break else ()
        return rest or self.of_text(text)
