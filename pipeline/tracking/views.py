"""A sweep's table as MLflow runs: one for each point, or one for each piece of a series."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count, pairwise
from typing import Any, Literal, TypeAlias

import numpy as np
import pyarrow as pa

from ...analysis.rows import lists_as_text
from ...analysis.sweeps import NAMES, Sweep
from ...tasks.contract import digest, typed
from ..config.spec import GROUPS
from . import columns
from .columns import LONGEST_VALUE, key, text

MOST_POINT_RUNS = 1_000
MOST_STEPS = 320
"""MLflow draws a sample of a longer curve, and a sample of a zigzag is a false curve."""

Mode: TypeAlias = Literal["point", "series"]
Row: TypeAlias = Mapping[str, Any]
Metric: TypeAlias = tuple[str, float, int]
"""Name, value and step."""


@dataclass(frozen=True, kw_only=True)
class RunView:
    """What a run should hold. Parameters and metrics are named like the result columns."""

    kind: Mode
    points: list[int]
    origin: int
    """The first point of the series that this is a piece of."""
    shared: Row
    """The values that all rows of the point or the series have."""
    error: str | None
    metrics: Callable[[], list[Metric]]
    series: int = 0
    """The number of that series within the sweep."""
    step: str | None = None
    span: str | None = None
    """Such as `by players 5 to 199`."""

    @cached_property
    def fingerprint(self) -> str:
        """A sweep's id fixes every number in it, so only its failures can change."""
        return digest(self.kind, self.points, self.error and self.error[:LONGEST_VALUE]).hex()

    def name(self, told: Sequence[str]) -> str:
        values = ((name, typed(self.shared[name])) for name in told if name in self.shared)
        words = [each if name in ("label", *GROUPS) else f"{name}={each}" for name, each in values]
        return " ".join(filter(None, [" ".join(words)[:200], self.span and self.span[:49]]))

    def params(self, parameters: Sequence[str]) -> dict[str, str]:
        return {key(name): text(self.shared[name]) for name in parameters if name in self.shared}

    def tags(self, parameters: Sequence[str]) -> dict[str, str]:
        """Results that are text, so that the UI compares runs by true parameters."""
        tags = {
            key(name): text(value)
            for name, value in self.shared.items()
            if name not in parameters and name != "details" and not _is_number(value)
        }
        error = self.error and self.error[:LONGEST_VALUE]
        own = {"step": self.step, "error": error, "point": str(self.points[0])}
        return tags | {name: value for name, value in own.items() if value}


def run_views(sweep: Sweep, mode: Mode, *, cut: bool = True) -> Iterator[RunView]:
    return _point_views(sweep) if mode == "point" else _series_views(sweep, cut)


def _point_views(sweep: Sweep) -> Iterator[RunView]:
    measured = [*_results(sweep), *columns.axes(sweep)]
    progress = defaultdict(list)
    if "progress" in sweep.side_tables:
        for row in _rows(sweep.side_table("progress")):
            point, step = row.pop("point"), row.pop("round")
            progress[point] += [(key(name), value, step) for name, value in row.items()]

    def metrics(row: Row) -> list[Metric]:
        """A curve ends in the result of the same name."""
        earlier = progress[row["point"]]
        ends = {name: step + 1 for name, _, step in earlier}
        return earlier + [(name, it, ends.get(name, 0)) for name, it in _numbers(row, measured)]

    for row in _rows(sweep.table):
        yield RunView(
            kind="point",
            points=[row["point"]],
            origin=row["point"],
            shared=row,
            error=row.get("error"),
            metrics=partial(metrics, row),
        )


def _series_views(sweep: Sweep, cut: bool) -> Iterator[RunView]:
    """Within each game, strategy and task, the longest axis becomes the metrics' step."""
    axes, results = columns.axes(sweep), _results(sweep)
    numbers = count()
    for _, part in sweep.rows.groups([*NAMES, *GROUPS]):
        along, steps = _longest_axis(part.table, axes)
        # An axis that is paired with the longest moves along with it, and parts no series.
        paired = [name for name in axes if part.count([along, name]) == len(steps)]
        is_rank = any(str(value) != str(step) for value, step in steps.items())
        step_name = f"rank of {along}" if is_rank else along
        for _, rows in part.groups([name for name in axes if name not in paired]):
            places = [steps[each] for each in lists_as_text(rows.table[along]).to_pylist()]
            series = rows.table.take(np.argsort(places, kind="stable"))
            places.sort()
            shared = rows.constants(name for name in rows.names if name != along)
            moving = [name for name in paired if name not in shared and (is_rank or name != along)]
            # Exact values are their own bounds, and a third of the metrics to log.
            dull = ("low", "high") if shared.get("basis") == "exact" else ()
            curves = [it for it in [*results, *moving] if it not in dull and rows.is_numeric(it)]
            constants = [(name, value, 0) for name, value in _numbers(shared, axes)]
            number = next(numbers)
            pieces = math.ceil(len(series) / MOST_STEPS) if cut else 1
            for start, stop in pairwise(len(series) * n // pieces for n in range(pieces + 1)):
                piece = series[start:stop]
                yield RunView(
                    kind="series",
                    points=piece["point"].to_pylist(),
                    origin=series["point"][0].as_py(),
                    shared=shared,
                    error=next(iter(piece["error"].drop_null().to_pylist()), None),
                    metrics=partial(_curves, piece.select(curves), places[start:stop], constants),
                    series=number,
                    step=step_name,
                    span=f"by {step_name} {places[start]} to {places[stop - 1]}",
                )


def _curves(table: pa.Table, steps: list[int], constants: list[Metric]) -> list[Metric]:
    return constants + [
        (name, value, step)
        for name, column in zip(map(key, table.column_names), table.columns, strict=True)
        for value, step in zip(column.to_pylist(), steps, strict=True)
        if _is_number(value)
    ]


def _longest_axis(part: pa.Table, axes: list[str]) -> tuple[str, dict[Any, int]]:
    """Its name, and each value's step: itself if all are whole, or else its rank.

    An axis of numbers is preferred, since its curves mean something.
    """
    values = {name: lists_as_text(part[name]).unique().to_pylist() for name in axes}
    values = {name: each for name, each in values.items() if each[1:]}
    values = values or {"point": part["point"].to_pylist()}
    whole = {name for name, each in values.items() if all(map(_is_whole, each))}
    numeric = whole | {name for name, each in values.items() if all(map(_is_number, each))}
    along = max(values, key=lambda name: (name in numeric, len(values[name])))
    if along in whole:
        return along, {value: int(value) for value in values[along]}
    ordered = sorted(values[along]) if along in numeric else values[along]
    return along, {value: rank for rank, value in enumerate(ordered)}


def _results(sweep: Sweep) -> list[str]:
    inputs = {"point", *sweep.parameters}
    return [name for name in sweep.table.column_names if name not in inputs]


def _numbers(row: Row, names: list[str]) -> list[tuple[str, float]]:
    """Numeric axes are metrics too, since MLflow sorts parameters as text."""
    return [(key(name), row[name]) for name in names if _is_number(row.get(name))]


def _rows(table: pa.Table) -> Iterator[dict[str, Any]]:
    """Without their nulls."""
    for batch in table.to_batches(10_000):
        for row in batch.to_pylist():
            yield {name: value for name, value in row.items() if value is not None}


def _is_whole(value: Any) -> bool:
    """Also as text, as in a column that may hold a word instead."""
    return re.fullmatch(r"0|-?[1-9][0-9]{0,17}", str(value)) is not None


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)
