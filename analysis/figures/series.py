"""The numbers of a planned figure: each series with its name, intervals and published values."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from ..published import is_numerical, read_published
from ..rows import Record, Rows
from ..text.wording import assignments, fraction, show, span
from ..views import FigureView

SELF_EXPLAINING = ("label", "setup", "game", "strategy", "task", "roles", "lists", "sweep")


@dataclass(frozen=True)
class Series:
    rows: Rows
    y: np.ndarray
    low: np.ndarray
    high: np.ndarray
    published: np.ndarray
    """The two ends of each row's published value, or NaN."""
    is_chance: bool
    name: str = ""
    family: str = ""
    """What it shares with its counterpart in the other sweep of a comparison."""

    def captions(self) -> list[str]:
        """Each value in a few characters: a short fraction, or a decimal marked with its basis."""
        pairs = zip(self.y, self.rows.records(), strict=True)
        return [_caption(y, row if self.is_chance else {}) for y, row in pairs]


def all_series(view: FigureView, rows: Rows) -> Iterator[Series]:
    for key, group in rows.groups(view.series):
        for column in filter(group.has, view.y):
            result = words(column) if view.y[1:] else ""
            name, family = name_of(key, result), name_of(key | {"sweep": None}, result)
            yield replace(series_of(view, group, column), name=name, family=family or name)


def series_of(view: FigureView, rows: Rows, column: str) -> Series:
    if view.kind == "curves":
        rows = rows[rows.present(column)].sorted(view.x)
    y = rows.numbers(column)
    has_range = column == "win_chance" and rows.has("low")
    low, high = (rows.numbers("low"), rows.numbers("high")) if has_range else (y, y)
    codes, values = rows.encoded(view.published or "")
    published = np.array([_ends(value) for value in values]).reshape(-1, 2)[codes].T
    per = rows.numbers(view.per) if view.per else np.ones(len(rows))
    per = np.where(per == 0, np.nan, per)
    return Series(rows, y / per, low / per, high / per, published / per, has_range and not view.per)


def categories(rows: Rows, columns: Sequence[str]) -> list[str]:
    """The name of each row's category."""
    records = rows.table.select(columns).to_pylist()
    if len(columns) == 1:
        return [_bare(columns[0], record[columns[0]]) for record in records]
    return [name_of(record) for record in records]


def name_of(key: Record, last: str = "") -> str:
    """Values that explain themselves stand alone, and others with their column's name."""
    names = (
        _bare(column, value) if column in SELF_EXPLAINING else assignments({column: value})
        for column, value in key.items()
    )
    return ", ".join(filter(None, [*names, last]))


def words(column: str) -> str:
    return show(column).replace("_", " ")


def _caption(y: float, chance: Record) -> str:
    if np.isnan(y):
        return ""
    if chance.get("basis") == "bounded":
        return span(chance["low"], chance["high"], places=3)
    plain = f"{y:,.0f}" if abs(y) >= 100 else f"{y:.3g}"
    if chance and 0.001 <= y < 1:
        plain = f"{y:.3f}" if y < 0.9995 else ">0.999"
    if chance.get("basis") == "estimated":
        return f"≈{plain}"
    return (chance.get("fraction") and fraction(chance, longest=7)) or plain


def _bare(column: str, value: object) -> str:
    if column == "label":
        return words(show(value))
    if isinstance(value, list) and any(isinstance(item, list) for item in value):
        return " | ".join(_bare(column, item) if item else "none" for item in value)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        counts = Counter(map(show, value))
        names = (name if count == 1 else f"{count} × {name}" for name, count in counts.items())
        return " + ".join(names) or f"no {words(column)}"
    return show(value)


def _ends(value: object) -> tuple[float, float]:
    if isinstance(value, int | float):
        return value, value
    if not (isinstance(value, str) and is_numerical(value)):
        return np.nan, np.nan
    published = read_published(value)
    ends = [float(end) for end in (published.low, published.high) if abs(end) < np.inf]
    return (ends[0], ends[1]) if ".." in value else (fmean(ends), fmean(ends))
