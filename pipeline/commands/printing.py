"""Plain columns of text."""

from collections.abc import Sequence


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = ("".join(c if c.isprintable() else " " for c in cell) for cell in row)
        print("  ".join(map(str.ljust, cells, widths)).rstrip())
