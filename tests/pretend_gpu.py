"""A GPU made of the CPU. Tensors "on" it say so, and refuse what CUDA's would: to meet a CPU's
tensors, and to become NumPy arrays. Unlike fake and meta tensors they hold real numbers, so the
searches, whose shapes depend on their scores, run too. Backward passes are not watched."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

CUDA = torch.device("cuda:0")
#: These may take tensors from both sides.
BRIDGES = {"copy_", "to", "_has_compatible_shallow_copy_type", "__set__", "type_as"}
INDEXING = {"__getitem__", "__setitem__"}


def is_on_gpu(tensor):
    return getattr(tensor.untyped_storage(), "is_on_gpu", False)


def _names_gpu(value):
    return isinstance(value, str | torch.device) and str(value).startswith("cuda")


class _Mode(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.operations = 0

    def __torch_function__(self, function, types, arguments=(), named=None):
        name, named = getattr(function, "__name__", ""), dict(named or {})
        tensors = [t for t in tree_leaves((arguments, named)) if isinstance(t, torch.Tensor)]
        sides = [is_on_gpu(t) for t in tensors]
        if name == "__get__" and sides[0]:
            facts = {"device": CUDA, "is_cuda": True, "is_cpu": False}
            if (asked := getattr(function.__self__, "__name__", "")) in facts:
                return facts[asked]
        if any(sides):
            self.operations += 1
            self._check(name, arguments, named, tensors)

        places = [named.get("device"), *(arguments[1:2] if name == "to" else ())]
        place = next((p for p in places if isinstance(p, str | torch.device)), None)
        if name == "to" and isinstance(places[-1], torch.Tensor):
            place = CUDA if is_on_gpu(places[-1]) else "cpu"
        place = {"cuda": CUDA, "cpu": "cpu"}.get(name, place)
        if name == "_parse_to" or name == "device":
            return function(*arguments, **named)
        if _names_gpu(named.get("device")):
            named["device"] = "cpu"
        arguments = ["cpu" if name == "to" and _names_gpu(a) else a for a in arguments]
        result = arguments[0] if name == "cuda" else function(*arguments, **named)
        if name in BRIDGES - {"to"} or name in ("__setitem__", "untyped_storage"):
            return result

        on_gpu = any(sides) if place is None else _names_gpu(place)
        if place is not None and isinstance(result, torch.Tensor):
            result = result.clone() if is_on_gpu(result) != on_gpu else result
        for tensor in tree_leaves(result):
            if (
                on_gpu
                and isinstance(tensor, torch.Tensor)
                and not any(tensor is t for t in tensors)
            ):
                tensor.untyped_storage().is_on_gpu = True
        return result

    def _check(self, name, arguments, named, tensors):
        if name in ("numpy", "__array__") and not named.get("force"):
            raise TypeError("a tensor on the GPU cannot become a NumPy array")
        if name in INDEXING:
            # Indices may be the CPU's, and a slice of either side may be given the other's.
            target, indices = arguments[0], tree_leaves(arguments[1])
            indices = [i for i in indices if isinstance(i, torch.Tensor) and i.dim()]
            values = [v for v in arguments[2:] if isinstance(v, torch.Tensor) and indices]
            tensors = [target, *values, *filter(is_on_gpu, indices)]
        if (
            name not in BRIDGES
            and len({is_on_gpu(t) for t in tensors if t.dim() or is_on_gpu(t)}) > 1
        ):
            raise RuntimeError(f"{name} was given tensors on both the CPU and the GPU")


@contextmanager
def pretend_gpu():
    answers = {
        "is_available": True,
        "device_count": 1,
        "current_device": 0,
        "get_device_name": "Pretend GPU",
        "is_bf16_supported": True,
        "is_current_stream_capturing": False,
        "get_rng_state": torch.zeros(1, dtype=torch.uint8),
        "set_rng_state": None,
        "_lazy_init": None,
    }
    with ExitStack() as stack:
        for name, answer in answers.items():
            stack.enter_context(patch.object(torch.cuda, name, lambda *_, a=answer, **__: a))
        stack.enter_context(patch("torch.cuda.amp.common.amp_definitely_not_available", bool))
        # A build of PyTorch for CUDA would now reach for the real device.
        stack.enter_context(patch("torch.backends.cudnn.is_acceptable", lambda _: False))
        stack.enter_context(patch("torch.accelerator.current_accelerator", lambda **_: None))
        yield stack.enter_context(_Mode())
