"""A sweep's table as MLflow runs: one for each point, or one for each series."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Literal, TypeAlias

import pyarrow as pa

from ...analysis.sweeps import Sweep
from ..config.convert import show
from ..config.spec import GROUPS

MOST_POINT_RUNS = 1_000
LONGEST_VALUE = 6_000

Mode: TypeAlias = Literal["point", "series"]
Row: TypeAlias = Mapping[str, Any]
Metric: TypeAlias = tuple[str, float, int]
"""Name, value and step."""


@dataclass
class RunView:
    """What a run should hold. Parameters and metrics are named like the result columns."""

    kind: Literal["sweep", "point", "series"]
    name: str
    points: list[int] = field(default_factory=list)
    params: dict[str, str] = field(default_factory=dict)
    metrics: list[Metric] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)


def choose_mode(sweep: Sweep, asked: Literal["auto", "point", "series"]) -> Mode:
    if asked == "auto":
        return "point" if len(sweep.table) <= MOST_POINT_RUNS else "series"
    return asked


def run_views(sweep: Sweep, mode: Mode) -> Iterator[RunView]:
    return _point_views(sweep) if mode == "point" else _series_views(sweep)


def sweep_view(sweep: Sweep) -> RunView:
    """The run that stands for the whole sweep. It has the parameters that all points share."""
    table = sweep.table
    view = RunView("sweep", sweep.name)
    for name in sweep.parameters:
        if _distinct(table[name]) == 1 and not table[name].null_count:
            view.params[key(name)] = text(table[name][0].as_py())
    counts = {
        "points": len(table),
        "points_failed": sweep.failures,
        "points_impossible": sweep.provenance["impossible"],
    }
    # A sweep that is run again after a failure logs its new counts at a later step.
    view.metrics = [(name, count, table["error"].null_count) for name, count in counts.items()]
    return view


def shown_columns(sweep: Sweep) -> list[str]:
    """For the UI's table, which by itself shows no parameter and no metric."""
    table, parameters = sweep.table, sweep.parameters
    hidden = {*parameters, "point", "label", "details"}
    if table["low"].equals(table["high"]):
        hidden |= {"low", "high"}
    results = [name for name in table.column_names if name not in hidden]
    columns = []
    for name in [*_axes(sweep), *results]:
        text_kind = "params" if name in parameters else "tags"
        if table[name].null_count < len(table):
            columns.append(
                f"{'metrics' if _is_numeric(table[name].type) else text_kind}.`{key(name)}`"
            )
    return columns


def key(name: str) -> str:
    """A column's name, without the characters that MLflow refuses."""
    return re.sub(r"[^\w \-]", "_", name)[:250]


def text(value: Any) -> str:
    """MLflow would cut a long value silently, and a cut fraction is a wrong one."""
    shown = show(value)
    return shown if len(shown) <= LONGEST_VALUE else f"{len(shown):,} characters: see the table"


def _point_views(sweep: Sweep) -> Iterator[RunView]:
    axes, parameters = _axes(sweep), sweep.parameters
    progress = defaultdict(list)
    if "progress" in sweep.side_tables:
        for row in _rows(sweep.side_table("progress")):
            point, step = row.pop("point"), row.pop("round")
            progress[point] += [(key(name), value, step) for name, value in row.items()]
    for row in _rows(sweep.table):
        view = _view("point", [row], row, axes, parameters)
        earlier = progress[row["point"]]
        last = max((step + 1 for _, _, step in earlier), default=0)
        view.metrics = _metrics(row, last, parameters, axes) + earlier
        yield view


def _series_views(sweep: Sweep) -> Iterator[RunView]:
    """Within each game, strategy and task, the longest axis becomes the metrics' step."""
    axes, parameters = _axes(sweep), sweep.parameters
    for part in _split(sweep.table, ["label", *GROUPS]):
        along, steps = _longest_axis(part, axes)
        # An axis that is paired with the longest moves along with it, and parts no series.
        paired = [name for name in axes if len(_groups(part, [along, name])) == len(steps)]
        is_rank = any(str(value) != str(step) for value, step in steps.items())
        for series in _split(part, [name for name in axes if name not in paired]):
            places = _comparable(series[along]).to_pylist()
            by_step = sorted(
                zip((steps[each] for each in places), _rows(series), strict=True), key=itemgetter(0)
            )
            rows = [row for _, row in by_step]
            shared = {
                name: value
                for name, value in rows[0].items()
                if name != along and all(row.get(name) == value for row in rows)
            }
            view = _view("series", rows, shared, axes, parameters)
            view.tags["step"] = f"rank of {along}" if is_rank else along
            view.name += f" by {along}"
            moving = [name for name in paired if name not in shared and (is_rank or name != along)]
            # Exact values are their own bounds, and a third of the metrics to log.
            dull = ("low", "high") if shared.get("basis") == "exact" else ()
            for step, row in by_step:
                metrics = _metrics(row, step, parameters, moving)
                view.metrics += [metric for metric in metrics if metric[0] not in dull]
            view.metrics += [
                (key(name), shared[name], 0) for name in axes if _is_number(shared.get(name))
            ]
            yield view


def _longest_axis(part: pa.Table, axes: list[str]) -> tuple[str, dict[Any, int]]:
    """Its name, and each value's step: itself if all are whole, or else its rank.

    An axis of numbers is preferred, since its curves mean something.
    """
    values = {name: _comparable(part[name]).unique().to_pylist() for name in axes}
    values = {name: each for name, each in values.items() if each[1:]}
    values = values or {"point": part["point"].to_pylist()}
    whole = {name for name, each in values.items() if all(map(_is_whole, each))}
    numeric = whole | {name for name, each in values.items() if all(map(_is_number, each))}
    along = max(values, key=lambda name: (name in numeric, len(values[name])))
    if along in whole:
        return along, {value: int(value) for value in values[along]}
    ordered = sorted(values[along]) if along in numeric else values[along]
    return along, {value: rank for rank, value in enumerate(ordered)}


def _view(
    kind: Mode, rows: Sequence[Row], shared: Row, axes: list[str], parameters: list[str]
) -> RunView:
    """Results that are text become tags, so that the UI compares runs by true parameters."""
    words = [
        show(shared[name]) if name in ("label", *GROUPS) else f"{name}={show(shared[name])}"
        for name in ("label", *axes)
        if name in shared
    ]
    view = RunView(kind, " ".join(words)[:200] or shared["game"], [row["point"] for row in rows])
    for name, value in shared.items():
        if name in parameters:
            view.params[key(name)] = text(value)
        elif not _is_number(value) and name != "details":
            view.tags[key(name)] = text(value)
    if error := next((row["error"] for row in rows if "error" in row), None):
        view.tags["error"] = error[:LONGEST_VALUE]
    return view


def _metrics(row: Row, step: int, parameters: list[str], axes: list[str]) -> list[Metric]:
    """Numeric axes are metrics too, since MLflow sorts parameters as text."""
    results = [name for name in row if name not in parameters and name != "point"]
    return [(key(name), row[name], step) for name in [*results, *axes] if _is_number(row.get(name))]


def _axes(sweep: Sweep) -> list[str]:
    """The parameters that were set to several values, without those that only follow from them.

    A lone point has none, and is known by its game, strategy, task and counts.
    """
    table = sweep.table
    if len(table) == 1:
        (row,) = _rows(table.select(sweep.parameters))
        return [
            name for name, value in row.items() if name in GROUPS or (_is_number(value) and value)
        ]
    fixed: defaultdict[str, set[str]] = defaultdict(set)
    swept = set()
    for grid in sweep.config["grids"]:
        swept.update(name.rpartition(".")[2] for axis in grid.get("axes", []) for name in axis)
        for name, value in grid["config"].items():
            fixed[name.rpartition(".")[2]].add(repr(value))
    derived = {name for name, values in fixed.items() if len(values) == 1} - swept
    return [name for name in sweep.parameters if name not in derived and _distinct(table[name]) > 1]


def _split(table: pa.Table, names: list[str]) -> Iterator[pa.Table]:
    return map(table.take, _groups(table, names)) if names else iter([table])


def _groups(table: pa.Table, names: list[str]) -> list[pa.Array]:
    """The numbers of the rows for each combination of these columns' values."""
    keys = pa.table({str(n): _comparable(table[name]) for n, name in enumerate(names)})
    numbered = keys.append_column("row", pa.array(range(len(table))))
    groups = numbered.group_by(keys.column_names, use_threads=False).aggregate([("row", "list")])
    return [rows.values for rows in groups["row_list"]]


def _comparable(column: pa.ChunkedArray) -> pa.ChunkedArray | pa.Array:
    """Arrow cannot group by lists."""
    if not pa.types.is_list(column.type):
        return column
    return pa.array(
        [None if each is None else show(each) for each in column.to_pylist()], pa.string()
    )


def _distinct(column: pa.ChunkedArray) -> int:
    return len(_comparable(column).drop_null().unique())


def _rows(table: pa.Table) -> Iterator[dict[str, Any]]:
    """Without their nulls."""
    for batch in table.to_batches(10_000):
        for row in batch.to_pylist():
            yield {name: value for name, value in row.items() if value is not None}


def _is_numeric(column_type: pa.DataType) -> bool:
    return pa.types.is_integer(column_type) or pa.types.is_floating(column_type)


def _is_whole(value: Any) -> bool:
    """Also as text, as in a column that may hold a word instead."""
    return re.fullmatch(r"0|-?[1-9][0-9]{0,17}", str(value)) is not None


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)
