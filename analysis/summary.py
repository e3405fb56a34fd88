"""What `perfectplay run` prints: a card for one point, small tables for many, or the ledger."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest
from string import ascii_letters

from .ledger.entries import Entry, ledger, tally, tally_table
from .rows import Rows
from .sweeps import Sweep
from .text import wording
from .text.tables import (
    ANSWERS,
    Layout,
    Table,
    failures,
    file_columns,
    lay_out,
    point_names,
    result_columns,
)
from .text.wording import counted, printable, settings, show
from .views import TableView, table_view

WIDTH = 100
WIDEST_CELL = 60
LONGEST_CARD_FRACTION = 70
MOST_FAILURES = 10
MOST_FILES = 12
MOST_DETAILS = 3


def summary(sweep: Sweep) -> str:
    rows, view = Rows(sweep.table), table_view(sweep.config)
    if entries := ledger(sweep):
        blocks = list(_ledger(entries))
    elif len(rows) == 1:
        blocks = list(_card(rows, sweep.parameters))
    else:
        layout = lay_out(sweep, view, view.rows)
        blocks = [_wrap(layout.assumes), *map(_table, layout.tables)]
        blocks += [*_attachments(sweep, layout, view), *map(_wrap, layout.notes)]
    blocks += (_table(table, "`perfectplay report`") for table in failures(sweep, MOST_FAILURES))
    return "\n\n".join(filter(None, blocks)) or "The sweep has no points."


def _card(rows: Rows, parameters: list[str]) -> Iterator[str]:
    [row] = rows.records()
    yield _wrap(settings({name: row[name] for name in parameters}))
    # The answer comes first, even where it is not the chance.
    lines = dict.fromkeys(filter(rows.has, ANSWERS), "")
    if row["win_chance"] is not None:
        lines["win_chance"] = wording.chance(row)
        if "/" in (fraction := wording.fraction(row, LONGEST_CARD_FRACTION)):
            is_exact = row["basis"] == "exact"
            lines["win_chance"] += f" = {fraction}" if is_exact else f" ({fraction})"
        lines["basis"] = wording.BASES[row["basis"]]
        lines["meaning"] = wording.whose(row["value_of"], row["against"])
    for name in result_columns(rows, parameters):
        lines[show(name)] = show(row[name])
    lines |= {show(name): printable(row[name]) for name in file_columns(rows)}
    width = max(map(len, lines), default=0)
    yield "\n".join(f"  {name:{width}}  {value}" for name, value in lines.items())
    yield printable(row["details"] or "").rstrip()


def _table(table: Table, saver: str = "output=FILE.csv") -> str:
    heading = ": ".join(filter(None, [table.title, table.assumes]))
    lines = [_wrap(heading), _wrap(table.meaning), _grid(table)]
    if table.cut:
        lines.append(f"  {table.cut} {saver} saves them all.")
    return "\n".join(filter(None, lines))


def _attachments(sweep: Sweep, layout: Layout, view: TableView) -> Iterator[str]:
    """The files and details of the rows shown, if they are few or the view asks for them."""
    names = dict.fromkeys(name for rows in layout.shown for name in file_columns(rows))
    for name in [*(name for name in names if name not in view.columns), "details"]:
        having = [rows[rows.present(name)] for rows in layout.shown]
        count = sum(map(len, having))
        most = MOST_DETAILS if name == "details" else MOST_FILES
        if count > most and name not in view.columns:
            yield f"`perfectplay report` shows the {show(name)} of {counted(count, 'row')}."
            continue
        texts = [
            (point, printable(row[name]).rstrip())
            for rows in having
            for point, row in zip(point_names(sweep, rows), rows.records(), strict=True)
        ]
        if name == "details":
            yield from (f"{point}\n{textwrap.indent(text, '  ')}" for point, text in texts)
        else:
            yield "\n".join(f"{show(name)} of {point}: {text}" for point, text in texts)


def _ledger(entries: list[Entry]) -> Iterator[str]:
    """A table for each source, then the counts. A letter says what kind of number a result is."""
    kinds = dict.fromkeys(filter(None, map(_kind, entries)))
    letters = dict(zip(kinds, ascii_letters, strict=False))
    published = max(len(text) for text in ["published", *(entry.published for entry in entries)])
    widths = [11, max(30, 54 - published), published, 24, 1]
    header = _lines(["verdict", "claim", "published", "computed", ""], widths)
    header = [*header, f"  {'-' * (WIDTH - 2)}"]
    for source, group in groupby(entries, key=lambda entry: entry.source):
        lines = [_wrap(show(source)), *header]
        for entry in group:
            cells = [entry.verdict, show(entry.claim), entry.published, entry.computed]
            lines += _lines([*cells, letters.get(_kind(entry), "")], widths)
            if entry.reason:
                lines.append(_wrap(f"({show(entry.reason)})", indent=" " * (widths[0] + 6)))
        yield "\n".join(lines)
    yield "\n".join(f"  {letter}: {kind}" for kind, letter in letters.items())
    if len((by_source := tally_table(entries)).cells) > 1:
        yield _grid(by_source)
    yield tally(entries)


def _kind(entry: Entry) -> str:
    """The entry's meaning, with all opponents that follow a script as one."""
    if entry.against in (None, "any", "random"):
        return entry.meaning
    return f"{replace(entry, against=None).meaning} against one scripted opponent"


def _grid(table: Table) -> str:
    header, cells, numeric = table.header, table.cells, table.flush_right
    widths = [max(map(len, column)) for column in zip(header, *cells, strict=True)]
    # An address that is broken over lines could not be copied.
    longest_words = [
        max(len(word) for cell in column for word in cell.split(" "))
        for column in zip(header, *cells, strict=True)
    ]
    widths = [max(min(a, WIDEST_CELL), b) for a, b in zip(widths, longest_words, strict=True)]
    rows = [header, ["-" * width for width in widths], *cells]
    return "\n".join(line for row in rows for line in _lines(row, widths, numeric))


def _lines(cells: list[str], widths: list[int], numeric: Sequence[bool] = ()) -> Iterator[str]:
    """One row of a table, with each cell wrapped to its width."""
    columns = [
        [
            line.rjust(width) if is_number else line.ljust(width)
            for paragraph in cell.split("\n")
            for line in textwrap.wrap(paragraph, width, break_on_hyphens=False) or [""]
        ]
        for cell, width, is_number in zip_longest(cells, widths, numeric)
    ]
    for pieces in zip_longest(*columns, fillvalue=""):
        padded = (piece.ljust(width) for piece, width in zip(pieces, widths, strict=True))
        yield f"  {'  '.join(padded)}".rstrip()


def _wrap(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
