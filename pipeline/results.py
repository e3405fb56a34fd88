"""Gathering results, in whatever order they come, into a sweep's tables."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..analysis.sweeps import CHANCE_COLUMNS, concatenate
from ..tasks.contract import Chance, Result
from . import columns
from .plan import Plan

ROWS_PER_BATCH = 20_000
ROUNDING = 1e-9

_TEXT, _NUMBER = pa.string(), pa.float64()
_FIXED = pa.schema(
    zip(
        ("point", *CHANCE_COLUMNS, "details", "error"),
        (pa.int64(), _NUMBER, _TEXT, _NUMBER, _NUMBER, _TEXT, _TEXT, _TEXT, _TEXT, _TEXT),
        strict=True,
    )
)
_NO_CHANCE = (None,) * len(CHANCE_COLUMNS)
_RESERVED = {*_FIXED.names, "label", "sweep"}

log = logging.getLogger(__name__)


class StoreFailure(OSError):
    """A file could not be kept. That is the store's failure, and not the point's."""


class Results:
    """Rows move into Arrow in batches, so a million of them take little memory."""

    def __init__(self, keep_file: Callable[[bytes], object]) -> None:
        """`keep_file` returns the address that goes in the row."""
        self._keep_file = lru_cache(maxsize=4)(keep_file)  # Neighbours may share a large file.
        self._rows: list[tuple[Any, ...]] = []
        self._further: list[Mapping[str, Any]] = []
        self._batches: list[pa.Table] = []
        self._side_tables: defaultdict[str, dict[int, pa.Table]] = defaultdict(dict)
        self._file_columns: set[str] = set()
        self._order: dict[tuple[str, ...], int] = {}
        self.progress: list[tuple[int, int, Mapping[str, float]]] = []
        """The point, the round and the metrics of each round that reported any."""

    def add(self, point: int, result: Result) -> None:
        """A result that no table could hold is refused, and leaves no trace."""
        _check(result)
        further = result.columns
        if result.files:
            self._file_columns.update(result.files)
            further = {**further, **{name: self._keep(each) for name, each in result.files.items()}}
        tables = {name: _side_table(point, name, each) for name, each in result.tables.items()}
        self._append((point, *_chance(result.chance), result.details, None), further)
        for name, table in tables.items():
            self._side_tables[name][point] = table

    def add_failure(self, point: int, error: str) -> None:
        printable = error.encode(errors="backslashreplace").decode()
        self._append((point, *_NO_CHANCE, None, printable), {})

    def add_progress(self, point: int, round_: int, metrics: Mapping[str, float]) -> None:
        _check_names(metrics, {"point", "round", "sweep"})
        self.progress.append((point, round_, {name: float(each) for name, each in metrics.items()}))

    def table(self, plan: Plan) -> pa.Table:
        """In the order of the points, and the same whatever order they finished in."""
        self._seal()
        rows = concatenate(self._batches).sort_by("point")
        further = (
            name for names in sorted(self._order, key=self._order.__getitem__) for name in names
        )
        table = {"point": rows["point"]} | dict(
            zip(plan.table.column_names, plan.table.columns, strict=True)
        )
        for name in dict.fromkeys([*CHANCE_COLUMNS, *further, "details", "error"]):
            _place(table, name, rows[name], plan.parameters)
        files = sorted(self._file_columns.intersection(table))
        metadata = {"parameters": json.dumps(plan.parameters), "files": json.dumps(files)}
        return pa.table(table, metadata=metadata).combine_chunks()

    def side_tables(self) -> dict[str, pa.Table]:
        tables = {
            name: concatenate([by_point[point] for point in sorted(by_point)]).combine_chunks()
            for name, by_point in sorted(self._side_tables.items())
        }
        if self.progress:
            points, rounds, metrics = zip(
                *sorted(self.progress, key=lambda each: each[:2]), strict=True
            )
            tables["progress"] = pa.table(_columns(metrics, point=points, round=rounds))
        return tables

    def _keep(self, contents: bytes) -> str:
        try:
            return str(self._keep_file(contents))
        except OSError as error:
            raise StoreFailure(error.errno, error.strerror or str(error)) from error

    def _append(self, row: tuple[Any, ...], further: Mapping[str, Any]) -> None:
        if len(self._rows) == ROWS_PER_BATCH:
            self._seal()
        self._rows.append(row)
        self._further.append(further)
        if further:
            names = tuple(further)
            self._order[names] = min(row[0], self._order.get(names, row[0]))

    def _seal(self) -> None:
        if self._rows:
            batch = pa.table(list(zip(*self._rows, strict=True)), schema=_FIXED)
            for name, column in _columns(self._further).items():
                batch = batch.append_column(name, column)
            self._batches.append(batch)
            self._rows, self._further = [], []


def _check(result: Result) -> None:
    if not isinstance(result, Result) or not isinstance(result.chance, Chance | None):
        raise TypeError(f"`rounds` returns a Result with a Chance or None, not {result!r:.60}")
    chance = result.chance
    texts = (chance.basis, chance.value_of, chance.against) if chance else ()
    if not all(isinstance(each, str | None) for each in (*texts, result.details)):
        raise TypeError("a result's details, basis, value_of and against are text")
    if chance and not -ROUNDING <= chance.low <= chance.win_chance <= chance.high <= 1 + ROUNDING:
        raise ValueError(f"{chance} breaks 0 <= low <= win_chance <= high <= 1")
    _check_names([*result.columns, *result.files], _RESERVED)


def _check_names(names: Iterable[str], reserved: set[str]) -> None:
    for name in names:
        if not isinstance(name, str) or name in reserved:
            raise ValueError(
                f"{name!r} cannot name a column: give text other than {sorted(reserved)}"
            )


def _chance(chance: Chance | None) -> tuple[Any, ...]:
    if chance is None:
        return _NO_CHANCE
    fraction = None if chance.fraction is None else str(chance.fraction)
    numbers = float(chance.win_chance), float(chance.low), float(chance.high)
    return (numbers[0], chance.basis, *numbers[1:], fraction, chance.value_of, chance.against)


def _columns(rows: Sequence[Mapping[str, Any]], **first: Sequence[int]) -> dict[str, pa.Array]:
    names = dict.fromkeys(name for row in rows for name in row)
    values = first | {name: [row.get(name) for row in rows] for name in names if name not in first}
    return {name: columns.inferred(each) for name, each in values.items()}


def _side_table(point: int, name: str, contents: Mapping[str, Any]) -> pa.Table:
    if not re.fullmatch(r"\w+", name) or name in ("table", "progress"):
        raise ValueError(
            f"a side table's name is a word other than table or progress, not {name!r}"
        )
    _check_names(contents, {"point", "sweep"})
    table = pa.table({column: columns.inferred(values) for column, values in contents.items()})
    return table.add_column(0, "point", pa.repeat(point, len(table)))


def _place(
    table: dict[str, pa.ChunkedArray], name: str, result: pa.ChunkedArray, parameters: list[str]
) -> None:
    """Add a result column, which never overwrites what the config gave under the same name."""
    if name not in table:
        table[name] = result
    elif name not in parameters:
        log.warning("%s is a result, so the free column keeps the name columns.%s", name, name)
        table[f"columns.{name}"], table[name] = table[name], result
    else:  # One task may report what another takes as a parameter: they share the column.
        both = concatenate([pa.table([table[name]], [""]), pa.table([result], [""])])[0]
        given, found = both[: len(result)], both[len(result) :]
        shared = pc.call_function("coalesce", [given, found])
        if shared.equals(pc.call_function("coalesce", [found, given])):
            table[name] = shared
        else:
            log.warning("%s is a parameter, so the result is named result.%s", name, name)
            table[f"result.{name}"] = result
