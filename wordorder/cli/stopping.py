"""Ending the command promptly and tidily, however it is told to stop."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from wordorder.text.files import UNFINISHED, discard

#: Compiled code cannot be interrupted, so a command that is still there after this is ended.
GRACE_SECONDS = 1
SIGNALS = signal.SIGINT, signal.SIGTERM


def stop_on_signals() -> None:
    signal.signal(signal.SIGTERM, _unwind)
    ours, pythons = socket.socketpair()
    pythons.setblocking(False)
    signal.set_wakeup_fd(pythons.detach(), warn_on_full_buffer=False)
    threading.Thread(target=_end_after_a_signal, args=[ours], daemon=True).start()


def _unwind(number: int, _: object) -> NoReturn:
    raise SystemExit(128 + number)


def _end_after_a_signal(signals: socket.socket) -> NoReturn:
    while (number := signals.recv(1)[0]) not in SIGNALS:
        pass
    time.sleep(GRACE_SECONDS)
    for path in list(UNFINISHED):
        discard(path)
    os._exit(128 + number)


def replace_closed_streams() -> None:
    """Python has None for these. Input and output then fail as any bad file does, and messages go
    nowhere."""
    streams = (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    )
    for name, access, mode in streams:
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode))


@contextmanager
def signals_unwrapped() -> Iterator[None]:
    """A signal that is handled just as compiled code returns comes inside a SystemError."""
    try:
        yield
    except SystemError as error:
        cause: BaseException | None = error
        while isinstance(cause, SystemError):
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt | SystemExit):
            raise cause from None
        raise
