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
_abandoned: list[threading.Thread] = []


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
    atexit.unregister(_leave_abandoned)
    atexit.register(_leave_abandoned)  # Registered first, it runs after all other clean-ups.


def abandon(thread: threading.Thread) -> None:
    """Let an interrupted command exit while this thread is still inside compiled code."""
    _abandoned.append(thread)


def _leave_abandoned() -> None:
    # An orderly exit would unload libraries under the thread, which can crash the process.
    if _interrupted.is_set() and any(thread.is_alive() for thread in _abandoned):
        os._exit(INTERRUPTED)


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
