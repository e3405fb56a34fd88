"""A sweep's table as MLflow runs: one for each point, or one for each series."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import pyarrow as pa

from ...analysis.sweeps import Sweep
from ..config.convert import show
from ..config.spec import GROUPS

MOST_POINT_RUNS = 1_000
LONGEST_VALUE = 6_000

Mode: TypeAlias = Literal["point", "series"]
Row: TypeAlias = Mapping[str, Any]


@dataclass
class RunView:
    """What a run should hold. Parameters and metrics are named like the result columns."""

    kind: Literal["sweep", "point", "series"]
    name: str
    points: list[int] = field(default_factory=list)
    params: dict[str, str] = field(default_factory=dict)
    metrics: list[tuple[str, float, int]] = field(default_factory=list)
    """Name, value and step."""
    tags: dict[str, str] = field(default_factory=dict)
    failed: bool = False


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
        "points_failed": len(table) - table["error"].null_count,
        "points_impossible": sweep.provenance["impossible"],
    }
    # A sweep that is run again after a failure logs its new counts at a later step.
    view.metrics = [(name, count, table["error"].null_count) for name, count in counts.items()]
    return view


def shown_columns(sweep: Sweep) -> list[str]:
    """For the UI's table, which by itself shows no parameter and no metric."""
    table = sweep.table
    hidden = {*sweep.parameters, "point", "label", "details", "error"}
    results = [name for name in table.column_names if name not in hidden]
    return [
        f"{'metrics' if _is_numeric(table[name].type) else 'params'}.`{key(name)}`"
        for name in [*_axes(sweep), *results]
        if table[name].null_count < len(table)
    ]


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
        view.metrics = progress[row["point"]]
        last = max((step + 1 for _, _, step in view.metrics), default=0)
        view.metrics += _metrics(row, last, parameters, axes)
        yield view


def _series_views(sweep: Sweep) -> Iterator[RunView]:
    """Within each game, strategy and task, the longest axis becomes the metrics' step."""
    axes, parameters = _axes(sweep), sweep.parameters
    for part in _split(sweep.table, ["label", *GROUPS]):
        sizes = {name: _distinct(part[name]) for name in axes}
        along = max(
            (name for name in axes if _is_numeric(part[name].type) and not part[name].null_count),
            key=sizes.__getitem__,
            default="point",
        )
        is_whole = pa.types.is_integer(part[along].type)
        across = [name for name in axes if name != along and sizes[name] > 1]
        for series in _split(part, across):
            rows = sorted(_rows(series), key=lambda row: row[along])
            shared = {
                name: value
                for name, value in rows[0].items()
                if name != along and all(row.get(name) == value for row in rows)
            }
            view = _view("series", rows, shared, axes, parameters)
            view.tags["step"] = along if is_whole else f"rank of {along}"
            view.name += f" by {along}"
            # Exact values are their own bounds, and a third of the metrics to log.
            dull = ("low", "high") if shared.get("basis") == "exact" else ()
            for rank, row in enumerate(rows):
                step = row[along] if is_whole else rank
                metrics = _metrics(row, step, parameters, [] if is_whole else [along])
                view.metrics += [metric for metric in metrics if metric[0] not in dull]
            view.metrics += [
                (key(name), shared[name], 0) for name in axes if _is_number(shared.get(name))
            ]
            yield view


def _view(
    kind: Mode, rows: Sequence[Row], shared: Row, axes: list[str], parameters: list[str]
) -> RunView:
    words = [
        show(shared[name])
        for name in ("label", *GROUPS)
        if name in shared and name in ("label", *axes)
    ]
    words += [
        f"{name}={show(shared[name])}" for name in axes if name in shared and name not in GROUPS
    ]
    errors = [row["error"] for row in rows if "error" in row]
    return RunView(
        kind,
        name=" ".join(words or [shared[group] for group in GROUPS])[:200],
        points=[row["point"] for row in rows],
        params={
            key(name): text(value)
            for name, value in shared.items()
            if name in parameters or not (_is_number(value) or name in ("details", "error"))
        },
        tags={"error": errors[0][:LONGEST_VALUE]} if errors else {},
        failed=bool(errors),
    )


def _metrics(
    row: Row, step: int, parameters: list[str], axes: list[str]
) -> list[tuple[str, float, int]]:
    """Numeric axes are metrics too, since MLflow sorts parameters as text."""
    return [
        (key(name), value, step)
        for name, value in row.items()
        if _is_number(value) and name != "point" and (name not in parameters or name in axes)
    ]


def _axes(sweep: Sweep) -> list[str]:
    """The parameters that were set to several values, without those that only follow from them."""
    table = sweep.table
    varying = [name for name in sweep.parameters if _distinct(table[name]) > 1]
    given: defaultdict[str, set[str]] = defaultdict(set)
    for grid in sweep.config["grids"]:
        for settings in (grid["config"], *grid.get("axes", [])):
            for name, value in settings.items():
                given[name.rpartition(".")[2]].add(
                    repr(value) if settings is grid["config"] else "axis"
                )
    return [
        name
        for name in varying
        if name not in given or len(given[name]) > 1 or "axis" in given[name]
    ]


def _split(table: pa.Table, names: list[str]) -> Iterator[pa.Table]:
    if not names:
        yield table
        return
    keys = pa.table({str(n): _comparable(table[name]) for n, name in enumerate(names)})
    numbered = keys.append_column("row", pa.array(range(len(table))))
    groups = numbered.group_by(keys.column_names, use_threads=False).aggregate([("row", "list")])
    for rows in groups["row_list"]:
        yield table.take(rows.values)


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


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)
