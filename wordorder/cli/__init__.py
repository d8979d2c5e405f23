"""The ``wordorder`` command: argument parsing and messages."""

import errno
import gc
import logging
import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Sequence
from contextvars import copy_context

from wordorder.cli.arguments import parser
from wordorder.cli.stopping import replace_closed_streams, signals_unwrapped, stop_on_signals
from wordorder.errors import WordOrderError
from wordorder.text.files import ENCODING


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # this process is the command
        replace_closed_streams()
        stop_on_signals()
        gc.set_threshold(50_000)  # importing makes many objects, and no garbage
    arguments = parser().parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("wordorder").setLevel(logging.INFO)
    try:
        with signals_unwrapped(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            copy_context().run(_run, arguments)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        _silence_output()
        return 141
    except KeyboardInterrupt:
        return 130
    except WordOrderError as error:
        _say(f"error: {error}")
    except OSError as error:
        is_output = error.errno == errno.EBADF and not error.filename
        if is_output:
            _silence_output()
        place = "standard output" if is_output else error.filename
        _say(f"error: {WordOrderError(error.strerror or str(error), place)}")
    except MemoryError:
        _say("error: out of memory")
    else:
        return 0
    return 1


def _run(arguments: Namespace) -> None:
    ENCODING.set(vars(arguments).pop("encoding", None))
    arguments.command(arguments)
    sys.stdout.flush()


def _silence_output() -> None:
    """Or Python would complain again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _say(message: str) -> None:
    print(f"wordorder: {message}", file=sys.stderr)
