"""Ctrl-C and SIGTERM, as a `KeyboardInterrupt` that cannot get lost or cut a clean-up short."""

import atexit
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

INTERRUPTED = 130

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_interrupted = threading.Event()


def listen() -> None:
    """Take over both signals, for the life of a command."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        _interrupted.set()
        raise KeyboardInterrupt

    def report(ignored: "sys.UnraisableHookArgs") -> None:
        if ignored.exc_type is not KeyboardInterrupt:  # One that hit a finaliser waits for `check`.
            sys.__unraisablehook__(ignored)

    sys.unraisablehook = report
    for number in _SIGNALS:
        signal.signal(number, interrupt)


def exit_abruptly() -> bool:
    """Have an interrupted command exit without waiting for its threads. False in any other case.

    An orderly exit would unload libraries under a thread in compiled code, and may crash.
    """
    if _interrupted.is_set():
        atexit.register(os._exit, INTERRUPTED)
    return _interrupted.is_set()


def check() -> None:
    """Raise an interrupt that a library swallowed, as Numba's compiler can."""
    if _interrupted.is_set():
        raise KeyboardInterrupt


@contextmanager
def undisguised() -> Iterator[None]:
    """Raise an interrupt that a library swallowed, or turned into another error."""
    try:
        yield
    except Exception:
        check()
        raise
    check()


@contextmanager
def deferred() -> Iterator[None]:
    """Hold both signals back until the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    handlers = {
        each: signal.signal(each, lambda number, _: held.append(number)) for each in _SIGNALS
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])
