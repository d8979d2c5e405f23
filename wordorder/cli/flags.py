"""What every group of commands is declared with."""

import codecs
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any, NoReturn

DEVICE = "cpu, cuda or cuda:N (a GPU if there is one)"
TOKENIZE = "the text is ordinary prose: split off its punctuation"
AddFlags = Callable[[ArgumentParser], None]


class Parser(ArgumentParser):
    """It calls `add_flags` only when its own command is used, as that may import a good deal."""

    def __init__(self, add_flags: AddFlags | None = None, **settings: Any) -> None:
        # An abbreviation that works today would break when a later flag shares its prefix.
        super().__init__(allow_abbrev=False, **settings)
        self._add_flags = add_flags

    def complete(self) -> None:
        if self._add_flags:
            self._add_flags(self)
        self._add_flags = None

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        self.complete()
        return super().parse_known_args(args, namespace)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see {self.prog} --help)\n")


def add_command(
    group: Any,
    name: str,
    run: Callable[[Namespace], None],
    does: str,
    add_flags: AddFlags | None = None,
) -> ArgumentParser:
    command: ArgumentParser = group.add_parser(
        name, help=does, description=does.replace("%%", "%"), add_flags=add_flags
    )
    command.set_defaults(command=run)
    return command


def as_keywords(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name != "command"}


def add_device(command: ArgumentParser) -> None:
    command.add_argument("--device", metavar="D", help=DEVICE)


def add_encoding(command: ArgumentParser) -> None:
    def encoding(name: str) -> str:
        try:
            b"a".decode(name, "ignore")
        except LookupError:
            raise ValueError from None
        return codecs.lookup(name).name

    does = "of the text files, such as cp1251 or gbk (Unicode)"
    command.add_argument("--encoding", type=encoding, metavar="NAME", help=does)


def add_seed(command: ArgumentParser, role: str) -> None:
    does = f"the seed {role} (%(default)s)"
    command.add_argument("--seed", type=int, default=0, metavar="N", help=does)


def add_tokenize(command: ArgumentParser) -> None:
    command.add_argument("--tokenize", action="store_true", help=TOKENIZE)
