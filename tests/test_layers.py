import re
from pathlib import Path

import pytest

LAYERS = [
    "errors",
    "text",
    "metrics",
    "corpora",
    "training",
    "lm",
    "search",
    "syntax",
    "embeddings",
    "systems",
    "experiments",
    "cli",
]
PACKAGE = Path(__file__).parents[1] / "wordorder"


@pytest.mark.parametrize("layer", LAYERS[1:])
def test_a_layer_imports_only_from_those_before_it(layer):
    source = "".join(path.read_text() for path in (PACKAGE / layer).glob("*.py"))
    imported = set(re.findall(r"(?:from|import) wordorder\.(\w+)", source))
    assert imported
    assert imported <= set(LAYERS[: LAYERS.index(layer) + 1])
