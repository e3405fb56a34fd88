"""Names of 64 bits, and arrays that grow."""

from functools import cache
from hashlib import blake2b
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..jit import inlined, kernel

Ints: TypeAlias = NDArray[np.int64]


@cache
def name_of(*parts: object) -> int:
    """The same in every process, as `hash` is not."""
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest(), signed=True)


@inlined
def mix(first: Any, second: Any) -> Any:
    """A name for a pair, with the multipliers of SplitMix64."""
    bits = np.uint64(first) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(0x632BE59BD9B4E019)
    bits = (bits ^ (bits >> np.uint64(31)) ^ np.uint64(second)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(29))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(32)))


@inlined
def plus(bag: Any, name: Any) -> Any:
    """The name of a bag is the sum of its members' names, so it needs no sort."""
    return np.int64(np.uint64(bag) + np.uint64(name))


@inlined
def put(bag: Any, member: Any) -> Any:
    """`plus` for a small number or another bag, whose sums would be alike unless it is mixed."""
    return plus(bag, mix(-1, member))


@kernel
def mix_all(first: Ints, second: Ints) -> Ints:
    names = np.empty(len(first), np.int64)
    for at in range(len(first)):
        names[at] = mix(first[at], second[at])
    return names


@inlined
def row_name(row: Ints) -> Any:
    name = 0
    for word in row:
        name = mix(name, word)
    return name


@kernel
def row_names(rows: Ints) -> Ints:
    names = np.empty(len(rows), np.int64)
    for at in range(len(rows)):
        names[at] = row_name(rows[at])
    return names


class Column:
    """An array that is appended to."""

    def __init__(self, width: int | None = None, dtype: Any = np.int64) -> None:
        self._array = np.zeros((64,) if width is None else (64, width), dtype)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    @property
    def all(self) -> Any:
        return self._array[: self._size]

    def keep(self, is_kept: Any) -> None:
        kept, self._size = self.all[is_kept], 0
        self.extend(kept)

    def extend(self, values: Any) -> None:
        end = self._size + len(values)
        if end > len(self._array):
            grown = np.zeros((end + end // 2, *self._array.shape[1:]), self._array.dtype)
            grown[: self._size] = self.all
            self._array = grown
        if len(values):
            self._array[self._size : end] = values
        self._size = end


class Index:
    """Numbers names from 0, in the order in which they first come."""

    def __init__(self, names: ArrayLike = ()) -> None:
        self.cells = np.full((64, 2), -1, np.int64)
        self._size = 0
        self.add(np.asarray(names, np.int64))

    def __len__(self) -> int:
        return self._size

    def find(self, names: Ints) -> Ints:
        """Each name's number, or -1."""
        return _find(self.cells, np.ascontiguousarray(names))

    def add(self, names: Ints) -> tuple[Ints, Ints]:
        """Each name's number, and the places of those that were new."""
        if 3 * (self._size + len(names)) > 2 * len(self.cells):
            self.cells = _moved(self.cells, 1 << (2 * (self._size + len(names))).bit_length())
        numbers, new = _add(self.cells, np.ascontiguousarray(names), self._size)
        self._size += len(new)
        return numbers, new


@inlined
def _cell(cells: Ints, name: int) -> int:
    mask = len(cells) - 1
    cell = name & mask
    while cells[cell, 1] >= 0 and cells[cell, 0] != name:
        cell = (cell + 1) & mask
    return cell


@inlined
def number_in(cells: Ints, name: int) -> int:
    """`Index.find` for one name, within a kernel."""
    return cells[_cell(cells, name), 1]


@kernel
def _find(cells: Ints, names: Ints) -> Ints:
    numbers = np.empty(len(names), np.int64)
    for at in range(len(names)):
        numbers[at] = number_in(cells, names[at])
    return numbers


@kernel
def _add(cells: Ints, names: Ints, size: int) -> tuple[Ints, Ints]:
    numbers, new, count = np.empty(len(names), np.int64), np.empty(len(names), np.int64), 0
    for at in range(len(names)):
        cell = _cell(cells, names[at])
        if cells[cell, 1] < 0:
            cells[cell, 0], cells[cell, 1], new[count] = names[at], size + count, at
            count += 1
        numbers[at] = cells[cell, 1]
    return numbers, new[:count]


@kernel
def _moved(cells: Ints, size: int) -> Ints:
    larger = np.full((size, 2), -1, np.int64)
    for old in range(len(cells)):
        if cells[old, 1] >= 0:
            cell = _cell(larger, cells[old, 0])
            larger[cell, 0], larger[cell, 1] = cells[old, 0], cells[old, 1]
    return larger


def ranges(first: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Every number in some ranges, with the place of the range that it is from.

    >>> [each.tolist() for each in ranges(np.array([5, 0]), np.array([7, 1]))]
    [[5, 6, 0], [0, 0, 1]]
    """
    sizes = end - first
    places = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(places)) + (first - (sizes.cumsum() - sizes))[places], places
