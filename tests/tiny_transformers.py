"""Random transformers with a tokenizer of their own, saved as the Hugging Face Hub holds them."""

import string

import torch
import transformers
from conftest import toy_sentences
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

transformers.logging.disable_progress_bar()

SPECIAL = {"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
PIECES, CONTEXT = 285, 96
SHARED = {"vocab_size": PIECES, "max_position_embeddings": CONTEXT, **SPECIAL}
DECODER = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 4, **SHARED}
WIDE = {"initializer_range": 0.3}  # or all orders would score much the same
GROUPED = {"num_key_value_heads": 2, "intermediate_size": 16, "head_dim": 4}
SIDES = {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in {"layers": 2, "attention_heads": 2, "ffn_dim": 32}.items()
}
KINDS = {
    "gpt2": DECODER | WIDE,
    "llama": DECODER | GROUPED | WIDE,
    "gemma2": DECODER | GROUPED | WIDE | {"final_logit_softcapping": 1.0},
    "gemma3": {
        "text_config": DECODER | GROUPED | WIDE | {"sliding_window": 12},
        "vision_config": {
            "hidden_size": 4,
            "intermediate_size": 4,
            "num_hidden_layers": 1,
            "num_attention_heads": 1,
            "image_size": 8,
            "patch_size": 4,
        },
        "mm_tokens_per_image": 4,
    },
    "bloom": DECODER | WIDE,
    "bart": SHARED | SIDES | {"d_model": 32, "init_std": 0.1},
}


def save(kind, folder):
    """So few pieces that most words have several, and some begin with another word's."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=PIECES,
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(toy_sentences(200), trainer)
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<s>", eos_token="</s>", pad_token="<pad>"
    ).save_pretrained(folder)
    torch.manual_seed(0)
    auto = transformers.AutoModel if kind == "bart" else transformers.AutoModelForCausalLM
    config = transformers.AutoConfig.for_model(kind, **KINDS[kind])
    auto.from_config(config).save_pretrained(folder)
    return folder


ENCODER = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2} | WIDE
ENCODERS = {
    "bert": ENCODER | {"intermediate_size": 32},
    "roberta": ENCODER | {"intermediate_size": 32},
    "distilbert": ENCODER | {"hidden_dim": 32},
    "mpnet": ENCODER | {"intermediate_size": 32},  # whose attention knows distances
}


def save_encoder(kind, folder):
    """With WordPiece, as the shipped model has."""
    letters = [*string.ascii_lowercase, *string.digits]
    words = ["the", "dog", "cat", "ate", "saw", "big", "old", "john", "name", "##ish", "##day"]
    special = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]"]
    pieces = [*special, *string.punctuation, *letters, *(f"##{c}" for c in letters), *words]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(pieces), **ENCODERS[kind])
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder
