"""What `perfectplay run` prints: one answer in words, small tables for many, or the ledger."""

import textwrap
from collections.abc import Iterator
from itertools import groupby

from .ledger import NEWS, Entry, by_verdict, ledger, tally
from .sweeps import Sweep
from .text import tables, wording
from .text.sentences import answer_in_words
from .text.wording import assignments, counted, listed, printable, show
from .views import TableView, table_view

WIDTH = 100
LONGEST_CARD_FRACTION = 70
MOST_FAILURES = 10
MOST_ATTACHMENTS = 3
USUAL_MEANING = f"exact; {wording.whose('game', 'any')}"


def summary(sweep: Sweep) -> str:
    view = table_view(sweep.config)
    if entries := ledger(sweep):
        blocks = list(_ledger(entries, is_long=len(entries) > view.rows))
    elif len(sweep.rows) == 1:
        blocks = list(_card(sweep))
    else:
        layout = tables.lay_out(sweep, view, view.rows)
        blocks = [_wrap(layout.parameters), *map(_table, layout.tables)]
        blocks += [*_attachments(sweep, layout, view), *map(_wrap, layout.notes)]
    blocks += (_table(t, "`perfectplay report`") for t in tables.failures(sweep, MOST_FAILURES))
    return "\n\n".join(filter(None, blocks)) or "The sweep has no points."


def _card(sweep: Sweep) -> Iterator[str]:
    rows = sweep.rows
    [row] = rows.records()
    yield answer_in_words(row)
    yield _wrap(assignments(tables.fixed_parameters(sweep, rows)))
    # The answer comes first, even where it is not the chance.
    lines = dict.fromkeys(filter(rows.has, tables.ANSWERS), "")
    if row["win_chance"] is not None:
        lines["win_chance"] = wording.chance(row)
        if "/" in (fraction := wording.fraction(row, LONGEST_CARD_FRACTION)):
            lines["win_chance"] += f" = {fraction}" if row["basis"] == "exact" else f" ({fraction})"
        lines["basis"] = row["basis"]
    lines |= {show(name): show(row[name]) for name in tables.result_columns(sweep, rows)}
    lines |= {show(name): printable(row[name]) for name in sweep.file_columns if row[name]}
    width = max(map(len, lines), default=0)
    yield "\n".join(f"  {name:{width}}  {value}" for name, value in lines.items())
    yield printable(row["details"] or "").rstrip()


def _table(table: tables.Table, saver: str = "output=FILE.csv") -> str:
    lines = [_wrap(": ".join(filter(None, [table.title, table.parameters]))), _wrap(table.meaning)]
    widths = [max(map(len, column)) for column in zip(table.header, *table.cells, strict=True)]
    rule = ["-" * min(width, WIDTH) for width in widths]
    for row in [table.header, rule, *table.cells]:
        cells = zip(row, widths, table.flush_right, strict=True)
        padded = (cell.rjust(width) if right else cell.ljust(width) for cell, width, right in cells)
        lines.append(f"  {'  '.join(padded)}".rstrip())
    lines.append(table.cut and _wrap(f"{table.cut} {saver} saves them all.", "  "))
    return "\n".join(filter(None, lines))


def _attachments(sweep: Sweep, layout: tables.Layout, view: TableView) -> Iterator[str]:
    """The files and details of the rows shown, if they are few or the view asks for them."""
    many = []
    is_curated = bool(view.columns) and sum(map(len, layout.shown)) > MOST_ATTACHMENTS
    for name in [*(name for name in sweep.file_columns if name not in view.columns), "details"]:
        having = [rows[rows.present(name)] for rows in layout.shown]
        count = sum(map(len, having))
        if count > (0 if is_curated else MOST_ATTACHMENTS) and name not in view.columns:
            many.append(f"the {show(name)} of {counted(count, 'row')}")
            continue
        records = (each for rows in having for each in tables.named_records(sweep, rows))
        texts = [(point, printable(row[name]).rstrip()) for point, row in records]
        if name == "details":
            yield from (f"{point}\n{textwrap.indent(text, '  ')}" for point, text in texts)
        else:
            yield "\n".join(f"{show(name)} of {point}: {text}" for point, text in texts)
    if many:
        yield f"`perfectplay report` shows {listed(many)}."


def _ledger(entries: list[Entry], is_long: bool) -> Iterator[str]:
    yield f"{tally(entries)}\nEach result is the game's exact value unless it says otherwise."
    for verdict, alike in by_verdict(entries).items():
        if is_long and verdict not in NEWS:
            yield f"{verdict}: `perfectplay report` lists these {len(alike)}."
            continue
        lines = [f"{verdict}:"]
        for source, claims in groupby(alike, key=lambda entry: entry.source):
            lines.append(_wrap(show(source), "  "))
            for entry in claims:
                values = {"published": entry.published, "computed": entry.result}
                stated = ", ".join(f"{name} {text}" for name, text in values.items() if text)
                lines.append(_wrap(f"{show(entry.claim)}: {stated}", " " * 4))
                meaning = "" if entry.meaning in ("", USUAL_MEANING) else f" ({entry.meaning})"
                lines.append(_wrap(f"{show(entry.reason)}{meaning}".strip(), " " * 6))
        yield "\n".join(filter(None, lines))


def _wrap(text: str, indent: str = "") -> str:
    lines = textwrap.wrap(text, WIDTH - len(indent), break_long_words=False, break_on_hyphens=False)
    return "\n".join(indent + line for line in lines)
