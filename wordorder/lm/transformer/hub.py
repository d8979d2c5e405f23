"""Every call to transformers: safetensors only, and never a model's own code."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoTokenizer,
    BartConfig,
    BartModel,
)

from wordorder.errors import ModelError, WordOrderError
from wordorder.lm.products import pack_layers
from wordorder.lm.transformer import causal
from wordorder.lm.transformer.pieces import Pieces

#: With `use_kernels`, a GPU would fetch compiled code from the Hub and run it.
SAFELY: dict[str, Any] = {"use_safetensors": True, "trust_remote_code": False, "use_kernels": False}
#: On a CPU, dropout in attention and the wide layers is slow, as is fused attention's gradient.
FOR_TRAINING = {"attention_dropout": 0.0, "activation_dropout": 0.0, "attn_implementation": "eager"}
CONFIG, SECONDS = "config.json", 8
PROBE = "Words in order, and words out of order."

transformers.AttentionInterface.register("wordorder", causal.attend)


def language_model(name: str, device: torch.device) -> causal.CausalModel:
    with _opening(name):
        kind = _config(name).model_type
        network = _weights(AutoModelForCausalLM, name).requires_grad_(False).to(device)
        tokenizer = _tokenizer(name)
        begin, end = tokenizer.bos_token_id, tokenizer.eos_token_id
        model = causal.CausalModel(
            network, _pieces(tokenizer), end if begin is None else begin, end
        )
        if end is None or not _agrees_with_its_own_code(model, network):
            raise ModelError(f"a model of the type {kind} cannot be searched left to right", name)
        return model


def _agrees_with_its_own_code(model: causal.CausalModel, network: Any) -> bool:
    """The search swaps in an attention of its own, which suits most designs but not all."""
    text = model.pieces.of_text(PROBE)[: min(8, model.context)]
    pieces = torch.tensor([model.begin, *text], device=model.device)
    plain = network(pieces[None, :-1]).logits[0].log_softmax(1).gather(1, pieces[1:, None]).sum()
    network.set_attn_implementation("wordorder")
    pack_layers(network.base_model)
    try:
        return abs(
            copy(model).text_log_probs([text], with_end=False)[0] - float(plain)
        ) < 1e-3 * len(text)
    except (TypeError, AttributeError):
        return False


def bart(name: str, dropout: float) -> tuple[Any, Pieces]:
    with _opening(name):
        if (kind := _config(name).model_type) != "bart":
            raise ModelError(f"it is a model of the type {kind}, and only BART is fine-tuned", name)
        return _weights(BartModel, name, dropout=dropout, **FOR_TRAINING), _pieces(_tokenizer(name))


def encoder(name: str) -> tuple[Any, Pieces, int]:
    """With the piece that starts a text."""
    with _opening(name):
        kind, tokenizer = _config(name).model_type, _tokenizer(name)
        if tokenizer.cls_token_id is None:
            raise ModelError(f"a model of the type {kind} is not an encoder like BERT", name)
        return _weights(AutoModel, name), _pieces(tokenizer), tokenizer.cls_token_id


def empty_bart(config: str) -> Any:
    """A network of the shape in this JSON. An implementation that it named might be fetched."""
    fields = {k: v for k, v in json.loads(config).items() if "implementation" not in k}
    return BartModel(BartConfig(**fields))


def pinned_name(name: str) -> str:
    """For a model that was just opened: a name that gives the same one again, from any folder."""
    if Path(name).exists():
        return str(Path(name).resolve())
    repository, revision = _located(name).values()
    config = Path(str(try_to_load_from_cache(repository, CONFIG, revision=revision)))
    return f"{repository}@{config.parent.name}"  # the Hub's cache has a folder for each commit


def _located(name: str) -> dict[str, Any]:
    """``NAME@REVISION`` is a branch, a tag or a commit on the Hub."""
    repository, _, revision = (name, "", "") if Path(name).exists() else name.partition("@")
    return {"pretrained_model_name_or_path": repository, "revision": revision or "main"}


def _config(name: str) -> Any:
    if not Path(name).exists():
        _check_within_reach(*_located(name).values())
    return AutoConfig.from_pretrained(**_located(name), trust_remote_code=False)


def _check_within_reach(repository: str, revision: str) -> None:
    """With one try, as a download goes on trying for minutes where there is no network."""
    if not try_to_load_from_cache(repository, CONFIG, revision=revision):
        address = hf_hub_url(repository, CONFIG, revision=revision)
        try:
            get_hf_file_metadata(address, timeout=SECONDS)
        except HfHubHTTPError:
            return  # it answered
        except Exception as error:
            raise LocalEntryNotFoundError(str(error)) from error


def _weights(kind: Any, name: str, **changes: Any) -> Any:
    settings = {"dtype": torch.float32, "attn_implementation": "eager", **changes, **SAFELY}
    network, report = kind.from_pretrained(**_located(name), output_loading_info=True, **settings)
    # These would be filled at random. We never use BERT's pooler.
    if missing := [key for key in report["missing_keys"] if not key.startswith("pooler.")]:
        raise ModelError(f"it has no weights for {min(missing)}", name)
    return network


def _tokenizer(name: str) -> Any:
    return AutoTokenizer.from_pretrained(**_located(name), trust_remote_code=False)


def _pieces(tokenizer: Any) -> Pieces:
    if not hasattr(tokenizer, "backend_tokenizer") or not tokenizer.tokenize(PROBE):
        raise ValueError("it has no tokenizer that the tokenizers library can read")
    return Pieces(tokenizer.backend_tokenizer.to_str())


@contextmanager
def _opening(name: str) -> Iterator[None]:
    """Quietly, and with any failure as one line. Downloads keep their progress bars."""
    # Or a model without safetensors would be sent to a service that converts it.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    levels = {log: log.level for log in map(logging.getLogger, ("transformers", "huggingface_hub"))}
    for log in levels:
        log.setLevel(logging.CRITICAL)
    hook = transformers.logging.set_tqdm_hook(lambda bar, a, k: bar(*a, **k | {"disable": True}))
    try:
        yield
    except WordOrderError:
        raise
    except Exception as error:  # a mistyped field in a configuration may raise anything
        raise ModelError(_cause(error), name) from error
    finally:
        for log, level in levels.items():
            log.setLevel(level)
        transformers.logging.set_tqdm_hook(hook)


def _cause(error: BaseException) -> str:
    chain = [error]
    while earlier := chain[-1].__cause__ or chain[-1].__context__:
        chain.append(earlier)
    statuses = {e.response.status_code for e in chain if isinstance(e, HfHubHTTPError)}
    if statuses & {401, 403, 404} or any(isinstance(e, HFValidationError) for e in chain):
        hub = "no such model or revision that you may read on the Hugging Face Hub"
        return f"there is no such folder, and {hub}"
    if any(isinstance(e, LocalEntryNotFoundError) for e in chain):
        return "it has not been downloaded, and the Hugging Face Hub cannot be reached"
    if "trust_remote_code" in str(error):
        return "it needs code of its own, which wordorder never runs"
    return f"it cannot be loaded: {' '.join(str(error).split()).partition('. ')[0]}"
