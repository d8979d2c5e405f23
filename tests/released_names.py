"""Lists all that a program may rely on. Run in a release's checkout, it writes `released.txt`."""

import argparse
import ast
import dataclasses
import inspect
import json
from pathlib import Path

import wordorder
from wordorder import experiments
from wordorder.cli.arguments import parser

#: Their other members are the machinery's, and the manual never listed them.
DOCUMENTED = {
    "Experiment": "sample with_less_data sentences describe model runs decoding outputs bleu gap "
    "perplexity on_at_most on_small curve_sizes corpus extra_text extra_text_report parsing task "
    "training measure step cpu_timing statistics gold_scores score record",
}


def of_callable(name, thing):
    try:
        parameters = list(inspect.signature(thing).parameters.values())
    except (TypeError, ValueError):
        return
    for place, p in enumerate(parameters):
        if p.name == "self":
            continue
        if p.kind is p.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {p.name} at {place}"
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY):
            yield f"{name} takes {p.name}"
            if p.default is not p.empty:
                yield f"{name} does without {p.name}"


def of_module(module):
    for short in module.__all__:
        yield (name := f"{module.__name__}.{short}")
        yield from of_callable(name, thing := getattr(module, short))
        if inspect.isclass(thing) and not issubclass(thing, BaseException | tuple):
            fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
            yield from (f"{name}.{field.name}" for field in fields)
            for member in DOCUMENTED.get(short, "").split() or dir(thing):
                if not member.startswith("_") and hasattr(thing, member):
                    yield f"{name}.{member}"
                    yield from of_callable(f"{name}.{member}", getattr(thing, member))


def of_command(name, command):
    yield name
    getattr(command, "complete", bool)()  # some add their flags only when they are used
    positional = [action for action in command._actions if not action.option_strings]
    for place, action in enumerate(positional):
        if isinstance(action, argparse._SubParsersAction):
            for word, inner in action.choices.items():
                yield from of_command(f"{name} {word}", inner)
        else:
            yield f"{name} takes {action.metavar} at {place}"
    yield from (f"{name} {flag}" for action in command._actions for flag in action.option_strings)


def of_notebook(path):
    for cell in json.loads(path.read_bytes())["cells"]:
        if "parameters" in cell["metadata"].get("tags", []):
            for line in ast.parse("".join(cell["source"])).body:
                yield f"notebook {path.stem} takes {line.targets[0].id}"


def names(root):
    notebooks = (line for path in root.glob("notebooks/*.ipynb") for line in of_notebook(path))
    commands = of_command("command wordorder", parser())
    return {*of_module(wordorder), *of_module(experiments), *commands, *notebooks}


if __name__ == "__main__":
    print(*sorted(names(Path.cwd())), sep="\n")
