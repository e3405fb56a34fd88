"""What differs between a stored sweep and the same sweep computed afresh."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..analysis.sweeps import Sweep, checksum
from .config.files import flatten

_ENVIRONMENT = ("commit", "code", "own_code", "machine", "packages")


def table_changes(
    saved: Sweep, fresh: Sweep, points: list[int] | None, defaulted: set[str]
) -> tuple[int, list[str]]:
    """How many values were compared, bit for bit, and a line for each that differs.

    If `points` are given, the fresh sweep holds only these, numbered from 0 in this order.
    A `defaulted` parameter may be newer than the saved table, which then has no value for it.
    """
    compared, changes = 0, []
    names = {*fresh.side_tables, *(saved.side_tables if points is None else [])}
    # A sweep that comes from MLflow has its main table only.
    for name in ["table", *sorted(names if saved.side_tables else [])]:
        old, new = (_table(sweep, name) for sweep in (saved, fresh))
        if points is not None:
            old = old.filter(pc.field("point").isin(points))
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
                if was is None and place in defaulted:
                    continue
                compared += was is not None or now is not None
                if was != now and repr(was) != repr(now):  # NaN is not equal to itself.
                    changes.append(
                        f"point {point}, {place}: {was!r:.60} was saved, now {now!r:.60}"
                    )
    return compared, changes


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
