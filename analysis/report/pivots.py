"""A part with two axes as a table of fractions, one axis down and one across."""

from collections.abc import Iterator

from ..figures.series import categories
from ..rows import Record, Rows
from ..sweeps import Sweep
from ..text import wording
from ..text.tables import Table, choose, fixed_parameters
from ..text.wording import assignments, show
from ..views import table_view

MOST_DOWN, MOST_ACROSS = 60, 10


def pivots(sweep: Sweep) -> Iterator[Table]:
    chosen, _ = choose(sweep.rows, table_view(sweep.config))
    shared = fixed_parameters(sweep, chosen)
    for key, rows in chosen[chosen.present("win_chance")].groups(["label"]):
        if len(rows) > MOST_DOWN * MOST_ACROSS or rows.count(["value_of", "against"]) > 1:
            continue
        axes = sorted(rows.axes(sweep.inputs), key=lambda axis: rows.count([axis]))
        if len(axes) != 2 or not any(map(wording.fraction, rows.records())):
            continue
        (across, down), (columns, lines) = axes, (_in_order(rows, axis) for axis in axes)
        places = zip(categories(rows, [down]), categories(rows, [across]), strict=True)
        texts = dict(zip(places, map(_cell, rows.records()), strict=True))
        header = [show(down), *(f"{show(across)}={column}" for column in columns)]
        cells = [[line, *(texts.get((line, column), "") for column in columns)] for line in lines]
        numeric = header if rows.is_numeric(down) else header[1:]
        fixed = assignments(fixed_parameters(sweep, rows, besides=shared))
        if len(columns) <= MOST_ACROSS and len(lines) <= MOST_DOWN:
            yield Table(show(key["label"]), header, cells, numeric, fixed, wording.meaning(rows))


def _in_order(rows: Rows, axis: str) -> list[str]:
    return list(dict.fromkeys(categories(rows.sorted([axis] * rows.is_numeric(axis)), [axis])))


def _cell(row: Record) -> str:
    return (wording.fraction(row) if row["basis"] == "exact" else "") or wording.chance(row)
