"""What decides a pointer network on a pretrained encoder, apart from its text. Needs no PyTorch."""

from dataclasses import dataclass, field, replace

from wordorder.text.settings import dropout_setting, seed_setting, setting
from wordorder.training.schedule import Schedule, batch_tokens_for


@dataclass(frozen=True)
class BertPointerSettings:
    base: str = setting(
        "sentence-transformers/all-MiniLM-L6-v2", "a BERT-like encoder's name or folder"
    )
    schedule: Schedule = field(
        default_factory=lambda: Schedule(4, rate=5e-4, weight_decay=0.01, patience=None)
    )
    dropout: float = dropout_setting(0.1)
    batch_tokens: int = 900  # in items
    #: Only the commonest pieces' embeddings learn. The rest would drift apart from unseen ones.
    tuned_pieces: int = 4_000
    pretrained: bool = True  # False takes only the encoder's shape and tokenizer
    sees_used: bool = False  # whether a step also attends to the bag's used items
    rounded: bool = setting(False, "save the weights in 8 bits")
    seed: int = seed_setting()

    def for_text_of(self, tokens: int) -> "BertPointerSettings":
        return replace(self, batch_tokens=batch_tokens_for(tokens, self.batch_tokens))
