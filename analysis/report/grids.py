"""A part with two axes as a table of fractions, one axis down and one across."""

from ..figures.series import categories
from ..rows import Record, Rows
from ..sweeps import Sweep
from ..text import wording
from ..text.tables import Table, choose
from ..text.wording import settings, show
from ..views import table_view

MOST_DOWN, MOST_ACROSS = 60, 10


def fraction_grids(sweep: Sweep) -> list[Table]:
    rows, _ = choose(Rows(sweep.table), table_view(sweep.config))
    shared = rows.constants(sweep.parameters)
    parameters = [name for name in sweep.parameters if name not in shared]
    parts = rows[rows.present("win_chance")].groups(["label"])
    grids = (_grid(show(key["label"]), part, parameters) for key, part in parts)
    return [grid for grid in grids if grid]


def _grid(label: str, rows: Rows, parameters: list[str]) -> Table | None:
    if len(rows) > MOST_DOWN * MOST_ACROSS or rows.varies("value_of") or rows.varies("against"):
        return None
    axes = sorted(rows.axes(parameters), key=lambda axis: rows.count([axis]))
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
        assumes=settings(rows.constants(parameters)),
        meaning=wording.meaning(rows),
        header=header,
        cells=[[line, *(cells.get((line, column), "") for column in columns)] for line in lines],
        numeric=header if rows.is_numeric(down) else header[1:],
    )


def _in_order(rows: Rows, axis: str) -> list[str]:
    return list(dict.fromkeys(categories(rows.sorted([axis] * rows.is_numeric(axis)), [axis])))


def _cell(row: Record) -> str:
    return (wording.fraction(row) if row["basis"] == "exact" else "") or wording.chance(row)
