"""The ``wordorder`` command: argument parsing and messages."""

import logging
import os
import sys
import warnings
from collections.abc import Sequence

from wordorder.cli.arguments import parser
from wordorder.errors import WordOrderError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("wordorder").setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            arguments.command(arguments)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except WordOrderError as error:
        _say(f"error: {error}")
    except OSError as error:
        _say(f"error: {WordOrderError(error.strerror or str(error), error.filename)}")
    except MemoryError:
        _say("error: out of memory")
    else:
        return 0
    return 1


def _say(message: str) -> None:
    print(f"wordorder: {message}", file=sys.stderr)
