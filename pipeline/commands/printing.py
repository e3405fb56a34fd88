"""Plain columns of text, and readers that leave early."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO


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
