"""The commands and their flags."""

from argparse import ArgumentParser
from typing import Any

from wordorder import __version__
from wordorder.cli import commands
from wordorder.cli.flags import (
    Parser,
    add_command,
    add_device,
    add_encoding,
    add_seed,
    add_tokenize,
)
from wordorder.cli.training_arguments import add_training, add_vectors


def parser() -> ArgumentParser:
    top = Parser(prog="wordorder", description="Put shuffled words back in order.")
    top.add_argument("--version", action="version", version=f"wordorder {__version__}")
    group = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    order = add_command(group, "order", commands.order, "order the words of each line")
    _add_sentences(order)
    _add_separator(order)
    _add_model(order)
    add = order.add_argument
    add("--beam", type=int, default=64, metavar="K", help="hypotheses of each length (%(default)s)")
    add("--future", choices=["none", "unigram", "matching"], help="the future cost (the best)")
    add("--paper", action="store_true", help="unigram cost, no end-of-sentence or recombination")
    add("--exact", action="store_true", help="the best of all orders: n-grams, up to 18 items")
    add("--single-beam", action="store_true", help="score only the first word of each phrase")
    add("--rerank", metavar="MODEL", help="a second model, to score the last beam")
    add("--rerank-weight", type=float, metavar="W", help="of its log-probability (1)")
    add("--n-best", type=int, default=1, metavar="N", help="orders, between tabs (%(default)s)")
    likely = "print every order that is at least this probable, from a model that sees the bag"
    add("--min-probability", type=float, metavar="P", help=likely)
    add("--jsonl", action="store_true", help="write JSON lines, with indices, scores and heads")
    add("--jobs", type=int, metavar="N", help="cores to use (all)")
    _add_scheduler(order)
    add_seed(order, "that places words the model cannot tell apart")

    shuffle = add_command(group, "shuffle", commands.shuffle, "shuffle the words of each line")
    _add_sentences(shuffle)
    _add_separator(shuffle)
    add_seed(shuffle, "of the shuffle")

    score = add_command(group, "score", commands.score, "print each line's natural log-probability")
    _add_sentences(score)
    _add_model(score)

    check = add_command(group, "check", commands.check, "test that a model keeps to its protocol")
    check.add_argument("model", metavar="MODEL", help="such as py:module:factory")
    check.add_argument("--text", metavar="FILE", help="a few short sentences to try (English ones)")
    add_device(check)
    add_encoding(check)

    add_command(group, "models", commands.models, "list the book's models, which -m takes by name")

    _add_marking(group)
    add_training(group)
    add_vectors(group)
    _add_book(group)
    return top


def _add_marking(group: Any) -> None:
    bleu = add_command(group, "bleu", commands.bleu, "print BLEU, 0 to 100, and its 95%% interval")
    bleu.add_argument("output", metavar="OUTPUT", help="ordered sentences; - for standard input")
    bleu.add_argument("reference", metavar="REFERENCE", help="the true sentences")
    bleu.add_argument("--json", action="store_true", help="write JSON")

    does = "put real words back for unk, UNK and N"
    restore = add_command(group, "restore", commands.restore, does)
    restore.add_argument("ordered", metavar="OUTPUT", help="ordered sentences, with placeholders")
    restore.add_argument("gold", metavar="GOLD", help="the true sentences")
    restore.add_argument("mapped", metavar="MAPPED", help="the true sentences, with placeholders")
    _add_output(restore)
    add_seed(restore, "that deals out the words")

    does = "compare systems' outputs: BLEU, paired tests, exact match, lengths, distortion"
    compare = add_command(group, "compare", commands.compare, does)
    compare.add_argument("reference", metavar="REFERENCE", help="the true sentences")
    compare.add_argument(
        "outputs", nargs="+", metavar="OUTPUT", help="each is tested against the first"
    )
    compare.add_argument(
        "--format", choices=["text", "csv", "latex"], default="text", help="(%(default)s)"
    )
    _add_output(compare)
    add_seed(compare, "of the bootstrap")
    for command in (bleu, restore, compare):
        add_encoding(command)


def _add_book(group: Any) -> None:
    data = add_command(group, "data", commands.data, "write a benchmark as files")
    data.add_argument("name", metavar="NAME", help="open-wsj, ptb, or a folder of text or CoNLL-U")
    data.add_argument("folder", metavar="DIR", help="where to write them")
    data.add_argument(
        "--source", metavar="PATH", help="for ptb: your Treebank-3, or the authors' folders"
    )
    keep = "for ptb: keep the few words that the authors' preprocessing loses"
    data.add_argument("--no-drop-words", dest="drop_words", action="store_false", help=keep)
    trees = "also write dependency trees, with the parser's for training sentences that have none"
    data.add_argument("--with-trees", action="store_true", help=trees)
    extra = "for open-wsj: also write the extra text of the +GW rows"
    data.add_argument("--with-extra-text", action="store_true", help=extra)
    add_encoding(data)

    does = "write each published system's ordered sentences, and the true ones"
    outputs = add_command(group, "outputs", commands.outputs, does)
    outputs.add_argument("folder", metavar="DIR", help="where to write them")

    run = add_command(group, "run", commands.run, "execute the book's notebooks")
    run.add_argument("notebooks", nargs="*", metavar="NOTEBOOK", help="names or paths (all)")
    run.add_argument(
        "--profile",
        default="quick",
        metavar="P",
        help="quick, open, paper, rehearsal or tiny (%(default)s)",
    )
    run.add_argument(
        "-p",
        dest="parameters",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a notebook parameter",
    )
    _add_scheduler(run)


def _add_scheduler(command: ArgumentParser) -> None:
    does = "spread the work over a Dask cluster that you trust, such as tcp://HOST:8786"
    command.add_argument("--scheduler", metavar="ADDRESS", help=does)


def _add_sentences(command: ArgumentParser) -> None:
    form = "one sentence a line, phrases between <sonp> and <eonp> (standard input)"
    command.add_argument("file", nargs="?", default="-", metavar="FILE", help=form)
    add_tokenize(command)
    add_encoding(command)
    _add_output(command)


def _add_separator(command: ArgumentParser) -> None:
    does = "what stands between items, such as / in `ate / the fish / John` (white space)"
    command.add_argument("--separator", metavar="MARK", help=does)


def _add_output(command: ArgumentParser) -> None:
    command.add_argument(
        "-o", "--output", default="-", metavar="OUT", help="where to write (standard output)"
    )


def _add_model(command: ArgumentParser) -> None:
    does = (
        "a name such as lstm, a folder, hf:NAME, py:module:factory, an ARPA file or a KenLM binary "
        "(open-wsj's 5-gram); repeat to average LSTMs"
    )
    command.add_argument("-m", "--model", action="append", help=does)
    add_device(command)
