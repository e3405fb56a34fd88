"""Plain columns of text, and readers that leave early."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


def prepare_streams() -> None:
    """Let printing work with a stream that was closed, or that lacks some characters."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def tolerating_closed(stream: TextIO) -> Iterator[None]:
    """If the stream's reader has seen enough, as `head` does, leave the block and carry on."""
    try:
        yield
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = ("".join(c if c.isprintable() else " " for c in cell) for cell in row)
        print("  ".join(map(str.ljust, cells, widths)).rstrip())
