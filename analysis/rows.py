"""The questions that tables, figures and claims ask of a sweep's rows, such as what varies."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute

Record = dict[str, Any]
pc: Any = pyarrow.compute  # Its functions are made at import, so a type checker sees none.


class Rows:
    """An Arrow table in which a missing column reads as nulls, and a list is one value."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self.names: list[str] = table.column_names
        self._encoded: dict[str, tuple[np.ndarray, list[Any]]] = {}

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, which: np.ndarray | slice) -> "Rows":
        """The rows of a slice, of a mask, or at some positions."""
        if isinstance(which, slice):
            return Rows(self.table[which])
        if which.dtype != bool:
            return Rows(self.table.take(which))
        return self if which.all() else self[np.flatnonzero(which)]

    def records(self) -> list[Record]:
        return self.table.to_pylist()

    def has(self, name: str) -> bool:
        """Whether any row has a value in this column."""
        return name in self.names and self.table[name].null_count < len(self)

    def is_numeric(self, name: str) -> bool:
        return pa.types.is_integer(kind := self._column(name).type) or pa.types.is_floating(kind)

    def varies(self, name: str) -> bool:
        column = self._column(name)
        return not column[1:].equals(column[:-1])

    def constants(self, names: Iterable[str]) -> Record:
        """The value of each of these columns that has the same one in all rows."""
        return {n: self.table[n][0].as_py() for n in names if self.has(n) and not self.varies(n)}

    def present(self, name: str) -> np.ndarray:
        return self._column(name).is_valid().to_numpy()

    def numbers(self, name: str) -> np.ndarray:
        """A numeric column as floats, with NaN for null."""
        return self._column(name).cast(pa.float64(), safe=False).to_numpy()

    def encoded(self, name: str) -> tuple[np.ndarray, list[Any]]:
        """Each row's position among the column's values, and those values as they first appear."""
        column = self._column(name)
        if not self.varies(name):
            return np.zeros(len(self), np.int64), column[:1].to_pylist()
        if name not in self._encoded:
            codes = _codes(lists_as_text(column))
            firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
            self._encoded[name] = codes, column.take(firsts).to_pylist()
        return self._encoded[name]

    def distinct(self, name: str) -> list[Any]:
        """The column's values other than null, as they first appear."""
        return [value for value in self.encoded(name)[1] if value is not None]

    def group_numbers(self, names: Sequence[str]) -> np.ndarray:
        """Rows that agree on these columns share a number, counted up as groups first appear."""
        numbers = np.zeros(len(self), np.int64)
        for codes, values in map(self.encoded, filter(self.varies, names)):
            numbers = _codes(pa.chunked_array([numbers * len(values) + codes]))
        return numbers

    def count(self, names: Sequence[str]) -> int:
        """How many combinations of values these columns have."""
        return int(self.group_numbers(names).max(initial=-1)) + 1

    def groups(self, names: Sequence[str]) -> Iterator[tuple[Record, "Rows"]]:
        """Each combination of these columns' values, as they first appear, with its rows."""
        numbers = self.group_numbers(names)
        order = np.argsort(numbers, kind="stable")
        for start, stop in pairwise([0, *np.bincount(numbers).cumsum()]):
            rows = self if stop - start == len(self) else self[order[start:stop]]
            yield {name: rows._column(name)[0].as_py() for name in names}, rows

    def axes(self, candidates: Iterable[str], given: Sequence[str] = ()) -> list[str]:
        """The candidates that tell rows apart further than `given` and the earlier ones do."""
        axes: list[str] = []
        count = self.count(given)
        for name in filter(self.varies, candidates):
            if count < len(self) and (finer := self.count([*given, *axes, name])) > count:
                axes.append(name)
                count = finer
        return axes

    def sorted(self, names: Sequence[str]) -> "Rows":
        """With nulls last, and lists in the order of their text."""
        keys = {name: lists_as_text(self.table[name]) for name in filter(self.varies, names)}
        order = [(name, "ascending") for name in keys]
        return self[pc.sort_indices(pa.table(keys), order).to_numpy()] if keys else self

    def matching(self, name: str, wanted: Any) -> np.ndarray:
        """A mask of the rows whose column holds the wanted value, or one of a list of them."""
        codes, values = self.encoded(name)
        allowed = {_key(choice) for choice in self._choices(name, wanted)}
        return np.array([_key(value) in allowed for value in values], bool)[codes]

    def where(self, conditions: Mapping[str, Any]) -> "Rows":
        masks = (self.matching(name, wanted) for name, wanted in conditions.items())
        return self[np.all([np.ones(len(self), bool), *masks], axis=0)]

    def combinations(self, conditions: Mapping[str, Any]) -> Iterator[Record]:
        """Conditions with one value each that together cover these."""
        choices = (self._choices(name, wanted) for name, wanted in conditions.items())
        return (dict(zip(conditions, values, strict=True)) for values in product(*choices))

    def _choices(self, name: str, wanted: Any) -> list[Any]:
        """A list is a choice among values if it nests deeper than the column's own lists."""
        is_choice = _depth(wanted) > str(self._column(name).type).count("list<")
        return wanted if is_choice and wanted else [wanted]

    def _column(self, name: str) -> pa.ChunkedArray:
        return self.table[name] if name in self.names else pa.chunked_array([pa.nulls(len(self))])


def lists_as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Lists as a config spells them, such as `[[cop,doctor],[]]`. Other columns are kept."""
    if not pa.types.is_list(column.type):
        return column
    lists = column.combine_chunks()
    items = lists_as_text(pa.chunked_array([lists.values])).cast(pa.string()).combine_chunks()
    joined = pc.binary_join(pa.ListArray.from_arrays(lists.offsets, items), ",")
    return pc.if_else(column.is_valid(), pc.binary_join_element_wise("[", joined, "]", ""), None)


def _codes(column: pa.ChunkedArray) -> np.ndarray:
    encoded = column.combine_chunks().dictionary_encode(null_encoding="encode")
    return encoded.indices.to_numpy().astype(np.int64)


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _key(value: Any) -> Any:
    """Equal for values that a user means alike: 3, 3.0 and "3", or names in another order."""
    if isinstance(value, list):
        return tuple(sorted(value) if all(isinstance(v, str) for v in value) else map(_key, value))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).lower() if isinstance(value, bool) else None if value is None else str(value)
