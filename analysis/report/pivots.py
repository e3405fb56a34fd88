"""A part with two axes as a table of fractions, one axis down and one across."""

from ..figures.series import categories
from ..rows import Record, Rows
from ..sweeps import Sweep
from ..text import wording
from ..text.tables import Table, choose, fixed_parameters
from ..text.wording import assignments, show
from ..views import table_view

MOST_DOWN, MOST_ACROSS = 60, 10


def pivots(sweep: Sweep) -> list[Table]:
    rows, _ = choose(sweep.rows, table_view(sweep.config))
    parts = rows[rows.present("win_chance")].groups(["label"])
    shared = fixed_parameters(sweep, rows)
    return list(
        filter(None, (_pivot(sweep, show(key["label"]), part, shared) for key, part in parts))
    )


def _pivot(sweep: Sweep, label: str, rows: Rows, shared: Record) -> Table | None:
    if len(rows) > MOST_DOWN * MOST_ACROSS or rows.varies("value_of") or rows.varies("against"):
        return None
    axes = sorted(rows.axes(sweep.inputs), key=lambda axis: rows.count([axis]))
    if len(axes) != 2 or not any(map(wording.fraction, rows.records())):
        return None
    across, down = axes
    if rows.count([across]) > MOST_ACROSS or rows.count([down]) > MOST_DOWN:
        return None
    columns, lines = (_in_order(rows, axis) for axis in axes)
    places = zip(categories(rows, [down]), categories(rows, [across]), strict=True)
    cells = dict(zip(places, map(_cell, rows.records()), strict=True))
    header = [show(down), *(f"{show(across)}={column}" for column in columns)]
    return Table(
        title=label,
        parameters=assignments(fixed_parameters(sweep, rows, besides=shared)),
        meaning=wording.meaning(rows),
        header=header,
        cells=[[line, *(cells.get((line, column), "") for column in columns)] for line in lines],
        numeric=header if rows.is_numeric(down) else header[1:],
    )


def _in_order(rows: Rows, axis: str) -> list[str]:
    return list(dict.fromkeys(categories(rows.sorted([axis] * rows.is_numeric(axis)), [axis])))


def _cell(row: Record) -> str:
    return (wording.fraction(row) if row["basis"] == "exact" else "") or wording.chance(row)
