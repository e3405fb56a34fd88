"""A sweep laid out as small tables of text, which the terminal, exports and report all show."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from ..rows import Record, Rows
from ..sweeps import CHANCE_COLUMNS, Sweep
from ..views import FigureView, TableView
from . import wording
from .rules import SIZE, worth_naming
from .wording import MEANING_COLUMNS, assignments, counted, listed, show

BOOKKEEPING = ("point", "details", "error", "assumes")
ANSWERS = ("fair_mafia", "fair_players", "win_chance")
"""The results that a sweep is taken to be about, the more specific first."""
MOST_FURTHER_RESULTS = 6
TIGHT_BOUNDS = 0.01
"""Bounds this close are ranked among the values."""


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    cells: list[list[str]]
    numeric: Collection[str] = ()
    """The columns that are set flush right."""
    parameters: str = ""
    """The parameters that all its rows share, beyond those that the whole sweep shares."""
    meaning: str = ""
    """What kinds of number its chances are."""
    cut: str = ""
    """Says so if rows or columns are left out."""

    @property
    def flush_right(self) -> list[bool]:
        return [name in self.numeric for name in self.header]


@dataclass(frozen=True)
class Layout:
    parameters: str
    """The parameters that all rows share."""
    tables: list[Table]
    notes: list[str]
    """What the view asks for and the sweep lacks."""
    shown: list[Rows]
    """The rows of each table."""


def lay_out(sweep: Sweep, view: TableView, most_rows: int | None) -> Layout:
    """A table for each labelled part of the points that did not fail."""
    rows, notes = choose(sweep.rows, view)
    shared = fixed_parameters(sweep, rows)
    if lacking := [name for name in (*view.columns, *view.sort) if name not in rows.names]:
        notes.append(f"The sweep has no column {listed(dict.fromkeys(lacking))}.")
    tables, shown = [], []
    for title, part in _parts(succeeded(rows), view):
        columns, hidden = _columns(sweep, part, view)
        parameters = assignments(fixed_parameters(sweep, part, besides=[*shared, *columns]))
        shown.append(part[:most_rows])
        texts = _texts(part, shown[-1], columns)
        cuts = [_cut(part, shown[-1]), hidden and f"Columns left out: {listed(hidden)}."]
        header, cells = list(map(show, texts)), list(map(list, zip(*texts.values(), strict=True)))
        numeric = {show(name) for name in texts if part.is_numeric(name)} - {"win_chance"}
        meaning, cut = wording.meaning(part, columns), " ".join(filter(None, cuts))
        tables.append(Table(title, header, cells, numeric, parameters, meaning, cut))
    return Layout(assignments(shared), tables, notes, shown)


def fixed_parameters(sweep: Sweep, rows: Rows, besides: Collection[str] = ()) -> Record:
    """The parameters that these rows share, and that are worth naming."""
    return rows.constants(n for n in worth_naming(sweep, rows) if n not in ("label", *besides))


def choose(rows: Rows, view: TableView | FigureView) -> tuple[Rows, list[str]]:
    """The rows that a view asks for. A condition that no row meets is dropped, with a note."""
    notes = []
    if lacking := [label for label in view.labels if label not in rows.distinct("label")]:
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
    return rows[~rows.present("error")] if rows.has("error") else rows


def result_columns(sweep: Sweep, rows: Rows) -> list[str]:
    """The free columns and results that these rows have, besides the chance and files."""
    taken = {*BOOKKEEPING, *CHANCE_COLUMNS, *sweep.inputs, *sweep.file_columns}
    return [name for name in rows.names if name not in taken and rows.has(name)]


def main_result(sweep: Sweep, rows: Rows) -> str | None:
    """The result to draw or compare when nobody has named one."""
    results = (*ANSWERS, *sorted(result_columns(sweep, rows), key=rows.varies, reverse=True))
    return next((name for name in results if rows.has(name) and rows.is_numeric(name)), None)


def named_records(sweep: Sweep, rows: Rows) -> list[tuple[str, Record]]:
    """Each of these rows, named by what tells it from the sweep's other points."""
    axes = sweep.rows.axes(sweep.inputs) if len(rows) else []
    return [
        (assignments({axis: row[axis] for axis in axes}) or f"point {row['point']}", row)
        for row in rows.records()
    ]


def failures(sweep: Sweep, most_rows: int | None) -> list[Table]:
    """The table of failed points, if there are any."""
    if not sweep.failures:
        return []
    failed = sweep.rows[sweep.rows.present("error")]
    cells = [[name, show(row["error"])] for name, row in named_records(sweep, failed[:most_rows])]
    title = f"{counted(len(failed), 'point')} failed"
    return [Table(title, ["point", "error"], cells, cut=_cut(failed, failed[:most_rows]))]


def column_text(rows: Rows, name: str) -> list[str]:
    if write := {"win_chance": wording.chance, "fraction": wording.fraction}.get(name):
        return [write(row) for row in rows.table.select(CHANCE_COLUMNS).to_pylist()]
    return [show(value) for value in rows.table[name].to_pylist()]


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
    low, high = rows.numbers("low"), rows.numbers("high")
    bounded = rows.matching("basis", "bounded")
    is_wide = bounded & (high - low > TIGHT_BOUNDS)
    closest = np.where(bounded, np.clip(target, low, high), rows.numbers("win_chance"))
    order = np.argsort(np.abs(closest - target), kind="stable")
    for title, mask in (f"nearest to {target:g}", ~is_wide), ("only bounded", is_wide):
        if mask.any():
            yield title, rows[order[mask[order]]]


def _columns(sweep: Sweep, rows: Rows, view: TableView) -> tuple[list[str], list[str]]:
    """The columns to show, which always tell the rows apart, and those left out unasked."""
    # Parameters and free columns, which say what a row is, stand before the results.
    before = rows.names[: rows.names.index("win_chance")]
    asked = [name for name in view.columns if rows.has(name) and name != "details"]
    asked = ["win_chance" if name == "fraction" else name for name in asked]
    axes = rows.axes(sweep.inputs, [name for name in asked if name in before])
    if not set(asked) <= set(before):
        return [*axes, *asked], []

    named = {*axes, *filter(rows.varies, worth_naming(sweep, rows))}
    varying = [name for name in sweep.inputs if name in named]
    rules = [name for name in varying if name in (*axes, *SIZE) or "setup" not in axes]
    answers, results = list(filter(rows.has, ANSWERS)), result_columns(sweep, rows)
    further = [name for name in results if name not in (*before, *answers)]
    filled = [name for name in further if rows.present(name).all()]
    if answers and len(rows) > 1:
        further = filled if len(filled) <= MOST_FURTHER_RESULTS else []
    leading = [*axes, *asked] if asked else rules
    shown = [*leading, *answers, *(name for name in results if name in (*before, *further))]
    return shown or ["point"], [name for name in (*varying, *results) if name not in shown]


def _texts(rows: Rows, shown: Rows, columns: list[str]) -> dict[str, list[str]]:
    """A chance brings its fraction, and says what it means where the rows differ in that."""
    texts = {}
    for name in columns:
        texts[name] = column_text(shown, name)
        if name == "win_chance" and any(fractions := column_text(shown, "fraction")):
            texts["fraction"] = fractions
    mixed = (name for name in MEANING_COLUMNS if len(rows.distinct(name)) > 1)
    return texts | {name: column_text(shown, name) for name in mixed}
