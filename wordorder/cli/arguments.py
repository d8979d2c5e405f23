"""The commands and their flags."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from typing import Any, NoReturn

from wordorder import __version__
from wordorder.cli import commands


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a later flag shares its prefix.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see {self.prog} --help)\n")


def parser() -> ArgumentParser:
    top = _Parser(prog="wordorder", description="Put shuffled words back in order.")
    top.add_argument("--version", action="version", version=f"wordorder {__version__}")
    group = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    order = _command(group, "order", commands.order, "order the words of each line")
    _add_sentences(order)
    _add_model(order)
    add = order.add_argument
    add("--beam", type=int, default=64, metavar="K", help="hypotheses kept per length (64)")
    add("--future", choices=["none", "unigram"], help="the future cost (unigram)")
    add("--paper", action="store_true", help="no end-of-sentence score, no recombination")
    add("--single-beam", action="store_true", help="score only the first word of each phrase")
    add("--n-best", type=int, default=1, metavar="N", help="orders a line, separated by tabs (1)")
    add("--jsonl", action="store_true", help="write JSON lines, with indices, scores and heads")
    add("--jobs", type=int, metavar="N", help="threads (one a core)")
    _add_seed(order, "that places words the model cannot tell apart")

    shuffle = _command(group, "shuffle", commands.shuffle, "shuffle the words of each line")
    _add_sentences(shuffle)
    _add_seed(shuffle, "of the shuffle")

    score = _command(group, "score", commands.score, "print each line's natural log-probability")
    _add_sentences(score)
    _add_model(score)

    bleu = _command(group, "bleu", commands.bleu, "print BLEU, 0 to 100, and its 95%% interval")
    bleu.add_argument("output", metavar="OUTPUT", help="ordered sentences; - for standard input")
    bleu.add_argument("reference", metavar="REFERENCE", help="the true sentences")
    bleu.add_argument("--json", action="store_true", help="write JSON")

    _add_training(group)
    _add_vectors(group)

    data = _command(group, "data", commands.data, "write a benchmark as files")
    data.add_argument("name", metavar="NAME", help="open-wsj or ptb")
    data.add_argument("folder", metavar="DIR", help="where to write them")
    data.add_argument("--source", metavar="PATH", help="for ptb: the folder of your Treebank-3")

    run = _command(group, "run", commands.run, "execute the book's notebooks")
    run.add_argument("notebooks", nargs="*", metavar="NOTEBOOK", help="names or paths (all)")
    run.add_argument("--profile", default="quick", metavar="P", help="quick, open or paper (quick)")
    run.add_argument(
        "-p",
        dest="parameters",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a notebook parameter",
    )
    return top


def _add_training(group: Any) -> None:
    train = group.add_parser("train", help="train a model on your own text")
    kinds = train.add_subparsers(title="kinds of model", metavar="KIND", required=True)
    ngram = _command(kinds, "ngram", commands.train_ngram, "train a Kneser-Ney n-gram model")
    _add_training_text(ngram)
    ngram.add_argument("--order", type=int, default=5, metavar="N", help="the longest n-gram (5)")

    lstm = _command(kinds, "lstm", commands.train_lstm, "train an LSTM; a stopped run resumes")
    _add_network(lstm, size=384, dropout=0.4, rate=0.01)
    lstm.add_argument("--layers", type=int, metavar="N", help="(1)")

    does = "train a pointer network to order words; a stopped run resumes"
    pointer = _command(kinds, "pointer", commands.train_pointer, does)
    _add_network(pointer, size=256, dropout=0.3, rate=0.005)
    pointer.add_argument("--dimension", type=int, metavar="N", help="of the embeddings (128)")
    _add_pointer_switches(pointer, start="off", penalty=0)

    does = "train the syntactic linearizer on dependency trees"
    syntax = _command(kinds, "syntax", commands.train_syntax, does)
    add, switch = syntax.add_argument, BooleanOptionalAction
    add("trees", nargs="+", metavar="TREES", help="CoNLL-U, CoNLL-X or NLTK files, or folders")
    _add_destination(syntax)
    add("--epochs", type=int, default=10, metavar="N", help="passes over the trees (10)")
    add("--beam", type=int, default=64, metavar="K", help="the beam in training (64)")
    add("--paper", action="store_true", help="plain ZGen: the next two off, no shared weights")
    add("--pos-dictionary", action=switch, help="limit a word to the tags it had in training (on)")
    add("--lm", action=switch, help="features from an n-gram model of the sentences (on)")
    add("--lm-text", metavar="FILE", help="more text for that model")
    _add_seed(syntax, "of the order of the trees")


def _add_vectors(group: Any) -> None:
    embed = _command(group, "embed", commands.embed, "train word vectors")
    add = embed.add_argument
    add("method", metavar="METHOD", help="pointer, sgns, glove, ssg, cwindow or lstm")
    add("text", metavar="TEXT", help="UTF-8, a sentence or a paragraph a line; may be compressed")
    add("-o", "--output", required=True, metavar="VECTORS", help="word2vec text; binary if .bin")
    add("--tokenized", action="store_true", help="the text is one tokenised sentence a line")
    add("--types", type=int, default=300_000, metavar="N", help="the most words to keep (300000)")
    add("--min-count", type=int, default=5, metavar="N", help="rarer words become <unk> (5)")
    add("--dimension", type=int, metavar="N", help="of the vectors (100)")
    add("--epochs", type=int, metavar="N", help="(5; glove 25; pointer and lstm 2)")
    add("--learning-rate", type=float, metavar="R", help="the highest rate; not for glove")
    add("--window", type=int, metavar="N", help="words on each side (5; glove 15)")
    add("--size", type=int, metavar="N", help="pointer and lstm: units in the LSTM (256)")
    _add_pointer_switches(embed, start="on", penalty=1)
    add("--paper", action="store_true", help="start from the authors' settings, not these")
    add("--jobs", type=int, metavar="N", help="threads (one a core)")
    _add_seed(embed, "of training")
    _add_device(embed)

    evaluate = group.add_parser("evaluate", help="test anyone's word vectors")
    tests = evaluate.add_subparsers(title="tests", metavar="TEST", required=True)
    analogy = _command(tests, "analogy", commands.evaluate_analogy, "answer analogy questions")
    pos = _command(tests, "pos", commands.evaluate_pos, "train and test a part-of-speech tagger")
    for test in (analogy, pos):
        test.add_argument("vectors", metavar="VECTORS", help="word2vec text or binary, or GloVe")
        test.add_argument("--json", action="store_true", help="write JSON")
    analogy.add_argument("--questions", metavar="FILE", help="four words a line (Mikolov's)")
    pos.add_argument("--source", metavar="PATH", help="your Treebank-3 (NLTK's sample)")
    _add_seed(pos, "of the tagger")
    _add_device(pos)


def _command(group: Any, name: str, run: Callable[[Namespace], None], does: str) -> ArgumentParser:
    command: ArgumentParser = group.add_parser(name, help=does, description=does.replace("%%", "%"))
    command.set_defaults(command=run)
    return command


def _add_sentences(command: ArgumentParser) -> None:
    form = "one sentence a line, phrases between <sonp> and <eonp> (standard input)"
    command.add_argument("file", nargs="?", default="-", metavar="FILE", help=form)
    command.add_argument(
        "-o", "--output", default="-", metavar="OUT", help="where to write (standard output)"
    )


def _add_model(command: ArgumentParser) -> None:
    kinds = "a model folder, ARPA file or KenLM binary (the open-wsj 5-gram model)"
    command.add_argument("-m", "--model", action="append", help=f"{kinds}; repeat to average LSTMs")
    _add_device(command)


def _add_device(command: ArgumentParser) -> None:
    command.add_argument(
        "--device", metavar="D", help="cpu, cuda or cuda:N (a GPU if there is one)"
    )


def _add_seed(command: ArgumentParser, role: str) -> None:
    command.add_argument("--seed", type=int, default=0, metavar="N", help=f"the seed {role} (0)")


def _add_training_text(command: ArgumentParser) -> None:
    add = command.add_argument
    add("text", metavar="TEXT", help="one sentence a line, tokens separated by spaces")
    _add_destination(command)
    add("--min-count", type=int, default=3, metavar="N", help="rarer words become unknown (3)")


def _add_network(command: ArgumentParser, size: int, dropout: float, rate: float) -> None:
    _add_training_text(command)
    add = command.add_argument
    add("--valid", metavar="FILE", help="text to choose the best epoch on (5%% of TEXT)")
    add("--epochs", type=int, metavar="N", help="passes over the text (20)")
    add("--size", type=int, metavar="N", help=f"units in each layer ({size})")
    add("--dropout", type=float, metavar="P", help=f"({dropout})")
    add("--learning-rate", type=float, metavar="R", help=f"the highest rate ({rate})")
    add("--paper", action="store_true", help="start from the authors' settings, not these")
    add("--seed", type=int, metavar="N", help="(0)")
    _add_device(command)


def _add_pointer_switches(command: ArgumentParser, start: str, penalty: float) -> None:
    add = command.add_argument_group("the pointer network").add_argument
    add("--sgns-start", action=BooleanOptionalAction, help=f"start from SGNS vectors ({start})")
    add("--penalty", type=float, metavar="W", help=f"weight of the pull toward them ({penalty})")
    add("--lstm-encoder", action="store_true", default=None, help="read the bag with an LSTM")


def _add_destination(command: ArgumentParser) -> None:
    where = "the folder to save the model in"
    command.add_argument("-o", "--output", required=True, metavar="MODEL", help=where)
