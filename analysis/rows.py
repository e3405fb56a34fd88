"""Choosing, grouping and ordering the rows of a table.

PyArrow imports pandas as soon as it converts a Python value or makes a NumPy array, which takes
longer than a small answer. So values cross by buffers here, and comparisons happen in NumPy.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa

Record = dict[str, Any]


class Rows:
    """An Arrow table. A column that it lacks reads as nulls."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self.names: list[str] = table.column_names
        self._distinct: dict[str, tuple[np.ndarray, list[Any]]] = {}

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, which: np.ndarray | slice) -> "Rows":
        """The rows of a slice, of a mask, or at some positions."""
        if isinstance(which, slice):
            return Rows(self.table[which])
        if which.dtype != bool:
            return Rows(self.table.take(_arrow(which)))
        return self if which.all() else self[np.flatnonzero(which)]

    def records(self) -> list[Record]:
        return self.table.to_pylist()

    def has(self, name: str) -> bool:
        """Whether any row has a value in this column."""
        return name in self.names and self.table[name].null_count < len(self)

    def is_numeric(self, name: str) -> bool:
        kind = self._column(name).type
        return pa.types.is_integer(kind) or pa.types.is_floating(kind)

    def varies(self, name: str) -> bool:
        column = self._column(name)
        return not column[1:].equals(column[:-1])

    def first(self, name: str) -> Any:
        """The column's first value that is not null."""
        if not self.has(name):
            return None
        return self._column(name)[int(self.present(name).argmax())].as_py()

    def constants(self, names: Iterable[str]) -> Record:
        """The value of each of these columns that has the same one in all rows."""
        same = (name for name in names if self.has(name) and not self.varies(name))
        return {name: self.table[name][0].as_py() for name in same}

    def present(self, name: str) -> np.ndarray:
        return _numpy(self._column(name).is_valid().cast(pa.uint8())).astype(bool)

    def numbers(self, name: str) -> np.ndarray:
        """A numeric column as floats, with NaN for null."""
        numbers = np.full(len(self), np.nan)
        values = self._column(name).drop_null().cast(pa.float64(), safe=False)
        numbers[self.present(name)] = _numpy(values)
        return numbers

    def distinct(self, name: str) -> tuple[np.ndarray, list[Any]]:
        """Each row's position among the column's values, and those values as they first appear."""
        if name not in self._distinct:
            column = self._column(name)
            codes = _codes(column) if self.varies(name) else np.zeros(len(self), np.int64)
            self._distinct[name] = codes, column.take(_arrow(_firsts(codes))).to_pylist()
        return self._distinct[name]

    def group_numbers(self, names: Sequence[str]) -> np.ndarray:
        """Rows that agree on these columns share a number, counted up as groups first appear."""
        numbers = np.zeros(len(self), np.int64)
        for name in filter(self.varies, names):
            codes, values = self.distinct(name)
            numbers = _codes(pa.chunked_array([_arrow(numbers * len(values) + codes)]))
        return numbers

    def count(self, names: Sequence[str]) -> int:
        """How many combinations of values these columns have."""
        return int(self.group_numbers(names).max(initial=-1)) + 1

    def groups(self, names: Sequence[str]) -> Iterator[tuple[Record, "Rows"]]:
        """Each combination of these columns' values, as they first appear, with its rows."""
        numbers = self.group_numbers(names)
        for number in range(numbers.max(initial=-1) + 1):
            rows = self[numbers == number]
            yield {name: rows.first(name) for name in names}, rows

    def axes(self, candidates: Iterable[str], given: Sequence[str] = ()) -> list[str]:
        """The candidates that tell rows apart further than `given` and the earlier ones do."""
        axes: list[str] = []
        count = self.count(given)
        for name in filter(self.varies, candidates):
            if count < len(self) and (finer := self.count([*given, *axes, name])) > count:
                axes.append(name)
                count = finer
        return axes

    def ranks(self, name: str) -> np.ndarray:
        """Numbers that sort as the column does, with nulls last."""
        if self.is_numeric(name):
            return self.numbers(name)
        codes, values = self.distinct(name)
        order = sorted(range(len(values)), key=lambda code: (values[code] is None, values[code]))
        return np.argsort(order)[codes]

    def sorted(self, names: Sequence[str]) -> "Rows":
        return self[np.lexsort([self.ranks(name) for name in reversed(names)])] if names else self

    def matching(self, name: str, wanted: Any) -> np.ndarray:
        """A mask of the rows whose column holds the wanted value, or one of a list of them."""
        codes, values = self.distinct(name)
        allowed = {_key(choice) for choice in self._choices(name, wanted)}
        return np.array([_key(value) in allowed for value in values], bool)[codes]

    def where(self, conditions: Mapping[str, Any]) -> "Rows":
        mask = np.ones(len(self), bool)
        for name, wanted in conditions.items():
            mask &= self.matching(name, wanted)
        return self[mask]

    def combinations(self, conditions: Mapping[str, Any]) -> Iterator[Record]:
        """Conditions with one value each that together cover these."""
        choices = (self._choices(name, wanted) for name, wanted in conditions.items())
        return (dict(zip(conditions, values, strict=True)) for values in product(*choices))

    def _choices(self, name: str, wanted: Any) -> list[Any]:
        if not isinstance(wanted, list):
            return [wanted]
        holds_lists = pa.types.is_list(self._column(name).type)
        is_one_list = holds_lists and not any(isinstance(item, list) for item in wanted)
        return [wanted] if is_one_list or not wanted else wanted

    def _column(self, name: str) -> pa.ChunkedArray:
        return self.table[name] if name in self.names else pa.chunked_array([pa.nulls(len(self))])


def lists_as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Each list's items, joined by commas."""
    import pyarrow.compute as pc

    if pa.types.is_list(column.type.value_type):
        encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
        texts = [None if each is None else encode(each)[1:-1] for each in column.to_pylist()]
        return pa.chunked_array([texts], pa.string())
    ends = pa.py_buffer(np.array([0, 1], np.int32))
    comma = pa.Array.from_buffers(pa.string(), 1, [None, ends, pa.py_buffer(b",")])[0]
    return pc.call_function("binary_join", [column.cast(pa.list_(pa.string())), comma])


def _key(value: Any) -> Any:
    """Equal for values that a user means alike: 3, 3.0 and "3", or names in another order."""
    if isinstance(value, list):
        is_names = all(isinstance(item, str) for item in value)
        return tuple(sorted(value) if is_names else map(_key, value))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).lower() if isinstance(value, bool) else None if value is None else str(value)


def _codes(column: pa.ChunkedArray) -> np.ndarray:
    hashable = lists_as_text(column) if pa.types.is_list(column.type) else column
    encoded = hashable.combine_chunks().dictionary_encode(null_encoding="encode")
    return np.from_dlpack(encoded.indices).astype(np.int64)


def _firsts(codes: np.ndarray) -> np.ndarray:
    """Where each code first appears, given that they first appear in rising order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def _numpy(column: pa.ChunkedArray) -> np.ndarray:
    return np.from_dlpack(column.combine_chunks()) if len(column) else np.zeros(0)


def _arrow(integers: np.ndarray) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(integers, np.int64))
    return pa.Array.from_buffers(pa.int64(), len(integers), [None, buffer])
