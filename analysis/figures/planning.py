"""Which figures a sweep gets: those that its experiment names, or those that suit its axes."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse, islice

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from ..rows import Rows
from ..sweeps import Sweep
from ..text.tables import choose, main_result, succeeded
from ..text.wording import assignments, listed
from ..views import FigureView, claims, figure_views

MOST_SERIES = 12
MOST_PANELS = 9
MOST_CATEGORIES = 80
MOST_DEFAULT_FIGURES = 6
NOT_DRAWN = "The figure %s is left out: this sweep has too little to draw in it."


@dataclass(frozen=True)
class Plot:
    """A view with nothing left open, and the rows that it draws."""

    name: str
    view: FigureView
    rows: Rows
    notes: list[str]
    """What a reader should know, such as what was asked for and is not drawn."""


def plots(sweep: Sweep) -> list[Plot]:
    """The experiment's figures, or else those that suit the axes. A ledger gets none unasked."""
    rows = succeeded(sweep.rows)
    found = []
    for name, view in figure_views(sweep.config).items():
        if plot := _sweep_plot(name, view, sweep, rows):
            found.append(plot)
        else:
            logging.getLogger(__name__).warning(NOT_DRAWN, name)
    if found or claims(sweep.config) or (len(rows) < 2 and not sweep.side_tables):
        return found
    planned = (_sweep_plot(name, view, sweep, rows) for name, view in _default_views(sweep, rows))
    return list(islice(filter(None, planned), MOST_DEFAULT_FIGURES))


def _default_views(sweep: Sweep, rows: Rows) -> Iterator[tuple[str, FigureView]]:
    """One figure for all the parts that have the same result and axes."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for key, part in rows.groups(["label"]):
        if result := main_result(sweep, part):
            shape = (result, *part.axes(sweep.inputs))
            alike.setdefault(shape, []).extend(filter(None, key.values()))
    for number, (shape, labels) in enumerate(alike.items(), 1):
        name = re.sub(r"\W+", "_", shape[0])[:80] + (f"_{number}" if len(alike) > 1 else "")
        yield name, FigureView(labels=tuple(labels), title=listed(labels) * (len(alike) > 1))
    if "search" in rows.distinct("task") and "progress" in sweep.side_tables:
        yield "progress", FigureView(table="progress", x=("round",), kind="curves")


def _sweep_plot(name: str, view: FigureView, sweep: Sweep, rows: Rows) -> Plot | None:
    if view.table is not None:
        if view.table not in sweep.side_tables:
            return None
        side = Rows(sweep.side_table(view.table))
        own = [column for column in side.names if column != "point"]
        rows = _joined(side, rows)
        metrics = [column for column in own[1:] if side.is_numeric(column)]
        view = replace(view, x=view.x or tuple(own[:1]), y=view.y or tuple(metrics[:1]))
    return plan(name, view, sweep, rows, sweep.inputs)


def _joined(side: Rows, points: Rows) -> Rows:
    """Each row of a side table with the columns of its point. The side table's own names win."""
    side = side[side.matching("point", points.distinct("point"))]
    points = points[points.numbers("point").searchsorted(side.numbers("point"))]
    taken = {*side.names, *(("low", "high", "fraction") if "win_chance" in side.names else ())}
    added = {name: points.table[name] for name in points.names if name not in taken}
    return Rows(pa.table({name: side.table[name] for name in side.names} | added))


def plan(name: str, view: FigureView, sweep: Sweep, rows: Rows, axes: Sequence[str]) -> Plot | None:
    """Settle what a view leaves open, given the columns that may tell its rows apart."""
    if view.labels and not rows.matching("label", list(view.labels)).any():
        return None
    rows, notes = choose(rows, view)
    if len(rows.where(view.where)) < len(rows):
        view = replace(view, title="")
    view = _without_missing(view, rows, notes)
    if not (y := view.y or tuple(filter(None, [main_result(sweep, rows)]))):
        return None
    rows = rows[np.any([rows.present(column) for column in y], axis=0)]
    if view.x and rows.count(view.x) == 1:
        notes.append(f"Every point has {assignments(rows.constants(view.x))}.")
        view = _without_x(view)
    if "win_chance" in y and "bounded" in rows.distinct("basis"):
        notes.append("A bounded chance is drawn at its lower bound.")
    given = [*view.x, *view.series, *view.panels]
    free = rows.axes([axis for axis in axes if axis not in y], given)
    named = (tuple(filter(rows.varies, each)) for each in (view.series, view.panels))
    x = view.x or _horizontal(rows, free) or next(filter(None, named), ())
    if len(x) == 1 and rows.is_numeric(x[0]):
        rows = rows[np.isfinite(rows.numbers(x[0]))]
    if len(rows) < 2 or not x:
        return None
    series = tuple(column for column in (*view.series, *free) if column not in x)
    panels = tuple(column for column in view.panels if column not in x)
    chose_x, view = not view.x, replace(view, x=x, y=y, series=series, panels=panels)
    view = _arranged(replace(view, kind=_kind(view, rows, notes)), rows)
    if view.kind != "heat" and not rows.is_numeric(y[0]):
        return None
    if chose_x and view.kind == "curves" and _spans_decades(rows.numbers(x[0])):
        view = replace(view, log=(*view.log, "x"))
    rows = _within_limits(view, rows.sorted([*filter(rows.is_numeric, view.panels)]), notes)
    return Plot(name, _with_possible_logs(view, rows, notes), rows, notes)


def _without_missing(view: FigureView, rows: Rows, notes: list[str]) -> FigureView:
    """Forget the columns that the rows lack, and the captions that were written for them."""
    numeric = [view.per, *(() if view.kind == "heat" else view.y)]
    names = filter(None, [*view.x, *view.y, *view.series, *view.panels, view.per, view.published])
    lacking = [n for n in names if not rows.has(n) or (n in numeric and not rows.is_numeric(n))]
    if lacking:
        notes.append(f"These points have nothing to draw as {listed(lacking)}.")
    if set(view.x) & set(lacking):
        view = _without_x(view)
    if view.per in lacking or (view.y and set(view.y) <= set(lacking)):
        view = replace(view, title="", y_label="", references=(), published=None, per=None)
    kept = {k: filterfalse(lacking.count, getattr(view, k)) for k in ("y", "series", "panels")}
    return replace(view, **{k: tuple(each) for k, each in kept.items()})


def _without_x(view: FigureView) -> FigureView:
    levels = tuple(each for each in view.references if each.power == 0)
    log = tuple(axis for axis in view.log if axis == "y")
    kind = view.kind if view.kind in ("dots", "bars") else None
    return replace(view, x=(), x_label="", title="", kind=kind, log=log, references=levels)


def _widest_scale(rows: Rows, axes: Sequence[str]) -> tuple[str, ...]:
    """The numeric axis with the most values, if nearly every row has it."""
    scales = (a for a in filter(rows.is_numeric, axes) if a != "seed")
    scales = [axis for axis in scales if rows.present(axis).mean() > 0.9]
    return tuple(sorted(scales, key=lambda axis: -rows.count([axis]))[:1])


def _horizontal(rows: Rows, axes: Sequence[str]) -> tuple[str, ...]:
    """A scale, unless it is short and the categories are too many to be told apart by colour."""
    scale, categories = _widest_scale(rows, axes), tuple(filterfalse(rows.is_numeric, axes))
    if scale and rows.count(scale) <= MOST_SERIES < rows.count(categories):
        return categories
    return scale or tuple(axes)


def _kind(view: FigureView, rows: Rows, notes: list[str]) -> str:
    has_scale = len(view.x) == 1 and rows.is_numeric(view.x[0])
    if (view.kind == "heat" and view.series) or view.kind in ("dots", "bars"):
        return view.kind
    if view.kind == "heat" or (view.kind == "curves" and not has_scale):
        notes.append(f"These points lack the axes for kind: {view.kind}.")
    if not has_scale or (not view.kind and view.x == ("seed",) and len(rows) <= MOST_CATEGORIES):
        return "dots"
    is_plain = not (view.kind or view.published or view.references or view.log or view.y[1:])
    vertical = _widest_scale(rows, view.series)
    return "heat" if is_plain and vertical and rows.count(vertical) > 8 else "curves"


def _spans_decades(x: np.ndarray) -> bool:
    """Whether a linear scale would crowd the small values into a corner."""
    is_lopsided = np.median(x) < 0.15 * x.max()
    return bool(0 < (100 if is_lopsided else 1000) * x.min() <= x.max())


def _with_possible_logs(view: FigureView, rows: Rows, notes: list[str]) -> FigureView:
    possible = []
    for axis in dict.fromkeys(view.log):
        columns = view.y if axis == "y" else view.x * (view.kind == "curves")
        if any((rows.numbers(column) > 0).any() for column in columns):
            possible.append(axis)
        else:
            notes.append(f"A log scale does not suit {axis} here.")
    return replace(view, log=tuple(possible))


def _arranged(view: FigureView, rows: Rows) -> FigureView:
    """Move to panels what one plot cannot hold."""
    series, panels = list(view.series), list(view.panels)
    if view.kind == "heat":
        vertical = _widest_scale(rows, series) or series[:1]
        series, panels = list(vertical), panels + [a for a in series if a not in vertical]
    while len(series) > 1 and rows.count(series) > MOST_SERIES:
        panels.append(min(series, key=lambda axis: rows.count([axis])))
        series.remove(panels[-1])
    return replace(view, series=tuple(series), panels=tuple(panels))


def _within_limits(view: FigureView, rows: Rows, notes: list[str]) -> Rows:
    limits = [(view.panels, MOST_PANELS, "panels")]
    if view.kind != "heat":
        limits.append((view.series, MOST_SERIES, "series"))
    elif not rows.is_numeric(view.y[0]):
        limits.append((view.y, MOST_SERIES, "values"))
    if view.kind in ("dots", "bars"):
        limits.append((view.x, MOST_CATEGORIES, "categories"))
    for columns, most, things in limits:
        if (count := rows.count(columns)) > most:
            notes.append(f"The first {most} of {count:,} {things} ({listed(columns)}) are drawn.")
            rows = rows[rows.group_numbers(columns) < most]
    return rows
