"""What differs between a stored sweep and the same sweep computed afresh."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..analysis.sweeps import Sweep, checksum
from .config.files import flatten

_ENVIRONMENT = ("commit", "code", "own_code", "machine", "packages")
_PLAY = ("certificate", "details")


def table_changes(
    saved: Sweep, fresh: Sweep, points: list[int] | None, defaulted: set[str]
) -> tuple[int, list[str]]:
    """How many values were compared, bit for bit, and a line for each that differs.

    If `points` are given, the fresh sweep holds only these, numbered from 0 in this order.
    A `defaulted` parameter may be newer than the saved table, which then has no value for it.
    """
    compared, changes = 0, []
    defaulted, resolved = defaulted | {"assumes"}, _solved_by_other_code(saved, fresh)
    fresh_points = [at for at, was in enumerate(points) if was in resolved] if points else resolved
    names = {*fresh.side_tables, *(saved.side_tables if points is None else [])}
    # A sweep that comes from MLflow has its main table only.
    for name in ["table", *sorted(names if saved.side_tables else [])]:
        old, new = (_table(sweep, name) for sweep in (saved, fresh))
        if points is not None:
            old = old.filter(pc.field("point").isin(points))
        if name != "table" and resolved:
            old = old.filter(~pc.field("point").isin(list(resolved)))
            new = new.filter(~pc.field("point").isin(list(fresh_points)))
        if len(old) != len(new):
            changes.append(f"{name}: {len(old):,} rows were saved, and now there are {len(new):,}")
            continue
        files = {*saved.file_columns, *fresh.file_columns} if name == "table" else set()
        numbers = old["point"].to_pylist()
        for column in dict.fromkeys([*old.column_names, *new.column_names]):
            if column == "point":
                continue
            place = column if name == "table" else f"{name}.{column}"
            values = (_values(each, column, is_file=column in files) for each in (old, new))
            for point, was, now in zip(numbers, *values, strict=True):
                if (was is None and place in defaulted) or (point in resolved and place in _PLAY):
                    continue
                compared += was is not None or now is not None
                if was != now and repr(was) != repr(now):  # NaN is not equal to itself.
                    changes.append(
                        f"point {point}, {place}: {was!r:.60} was saved, now {now!r:.60}"
                    )
    return compared, changes


def _solved_by_other_code(saved: Sweep, fresh: Sweep) -> set[int]:
    """The points with optimal strategies from another version. A game has many, so only their
    numbers must agree."""
    if saved.provenance["code"] == fresh.provenance["code"]:
        return set()
    columns = (
        _values(saved.table, each, is_file=False) for each in ("point", "value_of", "certificate")
    )
    return {
        point for point, value_of, file in zip(*columns, strict=True) if value_of == "game" and file
    }


def environment_changes(saved: Sweep, fresh: Sweep) -> list[str]:
    old, new = (
        flatten({key: sweep.provenance[key] for key in _ENVIRONMENT}) for sweep in (saved, fresh)
    )
    return [
        f"{key}: {old.get(key)} then, {new.get(key)} now"
        for key in old | new
        if old.get(key) != new.get(key)
    ]


def _table(sweep: Sweep, name: str) -> pa.Table:
    if name == "table" or name in sweep.side_tables:
        return sweep.side_table(name)
    return pa.table({"point": pa.array([], pa.int64())})


def _values(table: pa.Table, column: str, *, is_file: bool) -> list[Any]:
    if column not in table.column_names:
        return [None] * len(table)
    values = table[column].to_pylist()
    return [each and checksum(each) for each in values] if is_file else values
