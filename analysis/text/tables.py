"""A sweep laid out as small tables of text, which the terminal, exports and report all show."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..rows import Record, Rows
from ..sweeps import CHANCE_COLUMNS, Sweep
from ..views import FigureView, TableView
from . import wording
from .wording import MEANING_COLUMNS, counted, listed, settings, show

BOOKKEEPING = ("point", "label", "details", "error")
ANSWERS = ("fair_mafia", "win_chance")
"""The results that a sweep is taken to be about, the more specific first."""


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    cells: list[list[str]]
    numeric: Collection[str] = ()
    """The columns that are set flush right."""
    assumes: str = ""
    """The parameters that all its rows share, beyond those that the whole sweep shares."""
    meaning: str = ""
    """What kinds of number its chances are."""
    cut: str = ""
    """Says so if rows are left out."""

    @property
    def flush_right(self) -> list[bool]:
        return [name in self.numeric for name in self.header]


@dataclass(frozen=True)
class Layout:
    assumes: str
    """The parameters that all rows share."""
    tables: list[Table]
    notes: list[str]
    """What the view asks for and the sweep lacks."""
    shown: list[Rows]
    """The rows of each table."""


def lay_out(sweep: Sweep, view: TableView, most_rows: int | None) -> Layout:
    """A table for each labelled part of the points that did not fail."""
    everything = Rows(sweep.table)
    rows, notes = choose(everything, view)
    shared = rows.constants(sweep.parameters)
    rows = succeeded(rows)
    if lacking := [name for name in (*view.columns, *view.sort) if name not in rows.names]:
        notes.append(f"The sweep has no column {listed(dict.fromkeys(lacking))}.")
    parameters = [name for name in sweep.parameters if name not in shared]
    tables, shown = [], []
    for title, part in _parts(rows, view):
        constants = part.constants(parameters)
        columns = _columns(part, view, ["label", *sweep.parameters])
        constants = {name: value for name, value in constants.items() if name not in columns}
        shown.append(part[:most_rows])
        tables.append(_table(title, settings(constants), part, shown[-1], columns))
    return Layout(settings(shared), tables, notes, shown)


def choose(rows: Rows, view: TableView | FigureView) -> tuple[Rows, list[str]]:
    """The rows that a view asks for. A condition that no row meets is dropped, with a note."""
    notes = []
    labels = rows.distinct("label")[1]
    if lacking := [label for label in view.labels if label not in labels]:
        notes.append(f"The sweep has no part labelled {listed(lacking)}.")
    if len(lacking) < len(view.labels):
        masks = (rows.matching("label", label) for label in dict.fromkeys(view.labels))
        rows = rows[np.concatenate([np.flatnonzero(mask) for mask in masks])]
    for name, wanted in view.where.items():
        if (mask := rows.matching(name, wanted)).any():
            rows = rows[mask]
        else:
            notes.append(f"No point has {show(name)}={show(wanted)}, so that filter is left out.")
    return rows, notes


def succeeded(rows: Rows) -> Rows:
    return rows[~rows.present("error")]


def result_columns(rows: Rows, parameters: Sequence[str]) -> list[str]:
    """The annotations and results that these rows have, besides the chance and files."""
    taken = {*BOOKKEEPING, *CHANCE_COLUMNS, *parameters, *file_columns(rows)}
    return [name for name in rows.names if name not in taken and rows.has(name)]


def answer(rows: Rows, parameters: Sequence[str]) -> str | None:
    """The result to draw or compare when nobody has named one."""
    results = (*ANSWERS, *sorted(result_columns(rows, parameters), key=rows.varies, reverse=True))
    return next((name for name in results if rows.has(name) and rows.is_numeric(name)), None)


def file_columns(rows: Rows) -> list[str]:
    """The columns that hold a stored file's address, which is too long for a table."""
    address = re.compile(r"/files/[0-9a-f]{64}")
    return [name for name in rows.names if address.search(str(rows.first(name))[:4096])]


def point_names(sweep: Sweep, rows: Rows) -> list[str]:
    """Each of these rows, named by what tells it from the sweep's other points."""
    if not len(rows):
        return []
    axes = Rows(sweep.table).axes(["label", *sweep.parameters])
    return [
        settings({axis: row[axis] for axis in axes}) or f"point {row['point']}"
        for row in rows.records()
    ]


def failures(sweep: Sweep, most_rows: int | None) -> list[Table]:
    """The table of failed points, if there are any."""
    rows = Rows(sweep.table)
    failed = rows[rows.present("error")]
    if not len(failed):
        return []
    shown = failed[:most_rows]
    errors = (show(row["error"]) for row in shown.records())
    cells = [list(pair) for pair in zip(point_names(sweep, shown), errors, strict=True)]
    title = f"{counted(len(failed), 'point')} failed"
    return [Table(title, ["point", "error"], cells, cut=_cut(failed, shown))]


def _cut(rows: Rows, shown: Rows) -> str:
    return f"The first {len(shown):,} of {len(rows):,} rows." if len(shown) < len(rows) else ""


def _parts(rows: Rows, view: TableView) -> Iterator[tuple[str, Rows]]:
    """A part for each label and game, unless all rows are ranked together or no label has two."""
    if view.nearest is not None:
        yield from _nearest(rows.sorted(view.sort), view.nearest)
    elif rows.count(["label"]) == len(rows) > 1:
        yield "", rows.sorted(view.sort)
    else:
        for key, part in rows.groups(["label", "game"]):
            yield show(key["label"]), part.sorted(view.sort)


def _nearest(rows: Rows, target: float) -> Iterator[tuple[str, Rows]]:
    bounded = rows.matching("basis", "bounded")
    closest = np.clip(target, rows.numbers("low"), rows.numbers("high"))
    distance = np.abs(np.where(bounded, closest, rows.numbers("win_chance")) - target)
    order = np.argsort(distance, kind="stable")
    for title, mask in (f"nearest to {target:g}", ~bounded), ("only bounded", bounded):
        if mask.any():
            yield title, rows[order[mask[order]]]


def _columns(rows: Rows, view: TableView, parameters: Sequence[str]) -> list[str]:
    """The columns asked for, and any others that it takes to tell the rows apart."""
    if asked := [name for name in view.columns if rows.has(name) and name != "details"]:
        if "fraction" in asked and "win_chance" not in asked:
            asked.insert(asked.index("fraction"), "win_chance")
        # Parameters and annotations, which say what a row is, stand before the results.
        inputs = rows.names[: rows.names.index("win_chance")]
        given = [name for name in asked if name in inputs]
        columns = [*rows.axes(parameters, given), *asked]
        if len(given) < len(asked):
            return columns
    else:
        columns = [name for name in parameters if rows.varies(name)]
    return [*columns, *filter(rows.has, ANSWERS), *result_columns(rows, parameters)]


def _table(title: str, assumes: str, rows: Rows, shown: Rows, columns: list[str]) -> Table:
    records = Rows(shown.table.select([*dict.fromkeys([*columns, *CHANCE_COLUMNS])])).records()
    writers: dict[str, Callable[[Record], str]] = {}
    for name in columns:
        if name == "win_chance":
            writers[name] = wording.chance
            if any(map(wording.fraction, records)):
                writers["fraction"] = wording.fraction
        elif name != "fraction":
            writers[name] = partial(_cell, name)
    with_chance = Rows(rows.table.select(MEANING_COLUMNS))[rows.present("win_chance")]
    for name in filter(with_chance.varies, MEANING_COLUMNS):
        writers.setdefault(name, partial(_cell, name))
    return Table(
        title=title,
        assumes=assumes,
        meaning=wording.meaning(rows, columns),
        header=[show(name) for name in writers],
        cells=[[write(record) for write in writers.values()] for record in records],
        numeric={show(name) for name in writers if rows.is_numeric(name)} - {"win_chance"},
        cut=_cut(rows, shown),
    )


def _cell(name: str, record: Record) -> str:
    return show(record[name])
