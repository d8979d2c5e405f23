"""What each command does. Imports wait until a command runs, to keep start-up quick."""

import json
import logging
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import fields
from itertools import chain
from typing import Any

import wordorder
from wordorder.cli.flags import as_keywords
from wordorder.errors import InputError, located
from wordorder.text.bags import Item, parse_all, read_bags, without_spare_blanks, words_of
from wordorder.text.everyday import Notation
from wordorder.text.files import check_output, display_name, read_lines, write_lines


def order(arguments: Namespace) -> None:
    from wordorder.systems.parallel.portable import Choice
    from wordorder.systems.parallel.shards import Job, order_lines

    names = (field.name for field in fields(wordorder.Options))
    options = wordorder.Options(**{name: getattr(arguments, name) for name in names})
    job = Job(options, Notation(arguments.tokenize, arguments.separator), arguments.jsonl)
    models = tuple(arguments.model or ())
    choice = Choice(models, arguments.rerank, arguments.rerank_weight, arguments.device)
    check_output(arguments.output, _paths(choice.names))
    with located(display_name(arguments.file), lines_only=True):
        lines = read_lines(arguments.file)
        write_lines(arguments.output, order_lines(lines, choice, job, arguments.scheduler))
    if not (choice.names or arguments.scheduler):
        _hint_at_english(map(job.notation.parse, lines))


def _hint_at_english(bags: Iterable[list[Item]]) -> None:
    default: Any = wordorder.load_model()
    unknown = filter(default.model.vocabulary.is_unknown, chain.from_iterable(map(words_of, bags)))
    if word := next(unknown, None):
        hint = "wordorder: hint: this model does not know %r; for everyday English, add -m english"
        logging.getLogger(__name__).info(hint, word)


def shuffle(arguments: Namespace) -> None:
    notation = Notation(arguments.tokenize, arguments.separator, is_ordered=True)
    with located(display_name(arguments.file)):
        bags = parse_all(lines := read_lines(arguments.file), notation.parse)
    exercises = map(notation.exercise, notation.shuffled(bags, arguments.seed))
    write_lines(arguments.output, map(str.__add__, map(notation.label, lines), exercises))


def score(arguments: Namespace) -> None:
    check_output(arguments.output, [arguments.file, *_paths(arguments.model or ())])
    sentences = read_bags(arguments.file, Notation(arguments.tokenize).parse)
    with located(display_name(arguments.file)):
        scores = wordorder.score_many(sentences, arguments.model, arguments.device)
    write_lines(arguments.output, (f"{score:.6f}" for score in scores))


def check(arguments: Namespace) -> None:
    from wordorder.systems.conformance import SAMPLES

    sentences = _with_words(arguments.text) if arguments.text else SAMPLES
    for promise in wordorder.check_model(arguments.model, sentences, arguments.device):
        print(f"ok: {promise}")


def bleu(arguments: Namespace) -> None:
    outputs, references = _side_by_side(arguments.output, arguments.reference)
    with located(f"{display_name(arguments.output)} and {display_name(arguments.reference)}"):
        score = wordorder.bleu(outputs, references)
    report = {"bleu": score.value, "low": score.low, "high": score.high, "sentences": len(outputs)}
    print(json.dumps(report) if arguments.json else score)


def restore(arguments: Namespace) -> None:
    check_output(arguments.output, [arguments.ordered, arguments.gold, arguments.mapped])
    outputs, gold, mapped = _side_by_side(arguments.ordered, arguments.gold, arguments.mapped)
    with located(display_name(arguments.ordered)):
        write_lines(arguments.output, wordorder.restore(outputs, gold, mapped, arguments.seed))


def compare(arguments: Namespace) -> None:
    check_output(arguments.output, [arguments.reference, *arguments.outputs])
    references, *texts = _side_by_side(arguments.reference, *arguments.outputs)
    outputs = dict(zip(map(display_name, arguments.outputs), texts, strict=True))
    result = wordorder.compare(references, outputs, arguments.seed)
    forms = {"text": result.__str__, "csv": result.as_csv, "latex": result.as_latex}
    write_lines(arguments.output, [forms[arguments.format]()])


def evaluate_analogy(arguments: Namespace) -> None:
    tallies = wordorder.evaluate_analogy(arguments.vectors, arguments.questions)
    columns = "accuracy", "accuracy_of_all", "coverage", "correct", "answerable", "questions"
    rows = {name: {c: getattr(tally, c) for c in columns} for name, tally in tallies.items()}
    if arguments.json:
        print(json.dumps(rows, ensure_ascii=False))
        return
    from tabulate import tabulate

    table = [[name, *row.values()] for name, row in rows.items()]
    print(tabulate(table, ["type", *columns], "plain", floatfmt=".2f", missingval="-"))


def evaluate_pos(arguments: Namespace) -> None:
    score = wordorder.evaluate_pos(
        arguments.vectors, arguments.source, seed=arguments.seed, device=arguments.device
    )
    report = {"accuracy": score.value, "low": score.low, "high": score.high}
    print(json.dumps(report) if arguments.json else score)


def data(arguments: Namespace) -> None:
    wordorder.write_corpus(**as_keywords(arguments))


def models(arguments: Namespace) -> None:
    from wordorder.systems.named import listing, named_models

    print(listing(named_models()))


def outputs(arguments: Namespace) -> None:
    from wordorder.experiments.book.outputs import write_outputs

    write_outputs(arguments.folder)


def run(arguments: Namespace) -> None:
    parameters = dict(arguments.parameters)
    names, profile, scheduler = arguments.notebooks, arguments.profile, arguments.scheduler
    for path in wordorder.run_notebooks(names, profile, parameters, scheduler=scheduler):
        print(path)


def _paths(models: Iterable[str]) -> list[str]:
    """Where these may be on disk, as in ``hf:FOLDER`` and ``py:FILE:factory``."""
    return [path for model in models for path in (model, *model.split(":")[1:2])]


def _side_by_side(*paths: str) -> list[list[list[Item]]]:
    return without_spare_blanks(*map(_with_words, paths))


def _with_words(path: str) -> list[list[Item]]:
    if not any(sentences := read_bags(path)):
        raise InputError("has no words", display_name(path))
    return sentences
