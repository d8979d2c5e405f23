"""A Sphinx extension that keeps the signatures in the manual short."""

import inspect
from typing import Any

from sphinx.util.inspect import object_description

LONGEST_DEFAULT = 40


def shorten_defaults(
    app: Any, what: str, name: str, function: Any, options: Any, signature: str, returns: str
) -> tuple[str, str]:
    """A table's list of systems would fill the screen. Sphinx can show defaults as they are
    written, but not for the functions whose arguments follow from their settings."""
    if what == "function":
        for parameter in inspect.signature(function).parameters.values():
            if len(default := object_description(parameter.default)) > LONGEST_DEFAULT:
                signature = signature.replace(default, "...")
    return signature, returns


def setup(app: Any) -> dict[str, bool]:
    app.connect("autodoc-process-signature", shorten_defaults)
    return {"parallel_read_safe": True}
