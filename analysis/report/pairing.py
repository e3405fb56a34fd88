"""The points of two sweeps, matched on the axes that both have."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..rows import Rows
from ..sweeps import Sweep, concatenate
from ..text.rules import worth_naming
from ..text.tables import main_result, succeeded
from ..text.wording import MEANING_COLUMNS, assignments, show

ORDINALS = ("first", "second")
"""For the names of files and columns, which programs read."""


@dataclass(frozen=True)
class Pairs:
    sweeps: tuple[Sweep, Sweep]
    names: tuple[str, str]
    """What people call the two sweeps."""
    both: Rows
    """The points of both sweeps, with those names in the column `sweep`."""
    column: str
    """The result that is compared."""
    axes: Rows
    """What tells the pairs apart. This and the fields below have a row per pair."""
    members: tuple[Rows, Rows]
    difference: np.ndarray
    """The second result less the first."""
    outcome: np.ndarray

    def data(self) -> pa.Table:
        columns = {name: self.axes.table[name] for name in self.axes.names}
        for ordinal, rows in zip(ORDINALS, self.members, strict=True):
            names = ("point", self.column, "win_chance", "low", "high", *MEANING_COLUMNS, "sweep")
            columns |= {f"{ordinal}_{name}": rows.table[name] for name in names}
        difference = pa.array(self.difference, from_pandas=True)
        return pa.table(columns | {"difference": difference, "outcome": self.outcome})


def pair(first: Sweep, second: Sweep) -> Pairs:
    """A parameter that is fixed in each sweep may differ: it is what the two compare."""
    ours, theirs, names = succeeded(first.rows), succeeded(second.rows), _names(first, second)
    both = Rows(concatenate([_marked(ours, names[0], False), _marked(theirs, names[1], True)]))
    shared = [name for name in ours.names if ours.has(name) and theirs.has(name)]
    column = main_result(first, Rows(both.table.select(shared))) or "win_chance"

    share_labels = set(ours.distinct("label")) & set(theirs.distinct("label"))
    candidates = [name for name in first.inputs + second.inputs if share_labels or name != "label"]
    axes = list(dict.fromkeys([*ours.axes(candidates), *theirs.axes(candidates)]))
    contrasts = {axis for axis in axes if axis not in shared or _contrasts(ours, theirs, axis)}
    groups = both.group_numbers([axis for axis in axes if axis not in contrasts])
    left, right = (both[positions] for positions in _matches(groups, len(ours)))
    values = {axis: (left if ours.varies(axis) else right).table[axis] for axis in axes}
    gaps = _gaps(left, right, column)
    return Pairs((first, second), names, both, column, Rows(pa.table(values)), (left, right), *gaps)


def _names(first: Sweep, second: Sweep) -> tuple[str, str]:
    """By the setup or the parameters that differ, or else by their names or ids."""
    ours, theirs = (sweep.rows.constants(sweep.inputs) for sweep in (first, second))
    differing = [name for name in ours if name in theirs and ours[name] != theirs[name]]
    named = [worth_naming(sweep, sweep.rows) for sweep in (first, second)]
    differing = [name for name in differing if any(name in each for each in named)]
    differing = ["setup"] if "setup" in differing else differing
    if 0 < len(differing) <= 2:
        one, other = (assignments({n: each[n] for n in differing}) for each in (ours, theirs))
    elif differing and first.name == second.name:
        one, other = (
            assignments({n: each[n] for n in differing if n in own}) or "defaults"
            for each, own in zip((ours, theirs), named, strict=True)
        )
    else:
        one, other = show(first.name), show(second.name)
    return (one, other) if one != other else (first.id, second.id)


def _contrasts(ours: Rows, theirs: Rows, axis: str) -> bool:
    """Whether one sweep fixes this axis of the other at a value that the other never takes."""
    fixed, varied = (theirs, ours) if ours.varies(axis) else (ours, theirs)
    return not fixed.varies(axis) and not varied.matching(axis, fixed.distinct(axis)).any()


def _marked(rows: Rows, name: str, is_second: bool) -> pa.Table:
    table = rows.table.append_column("sweep", pa.repeat(name, len(rows)))
    return table.append_column("sweep.is_second", pa.repeat(is_second, len(rows)))


def _matches(groups: np.ndarray, size: int) -> np.ndarray:
    """Each of the first `size` rows with the first later one of its group, and the other way round.

    So an axis that only one sweep has repeats the other's point, and the pairs never multiply.
    """
    ours, theirs = np.split(np.arange(len(groups)), [size])
    firsts = np.full((2, len(groups)), len(groups))
    np.minimum.at(firsts, (np.repeat([0, 1], [size, len(theirs)]), groups), np.r_[ours, theirs])
    pairs = np.hstack([[ours, firsts[1, groups[ours]]], [firsts[0, groups[theirs]], theirs]])
    return np.unique(pairs[:, (pairs < len(groups)).all(axis=0)], axis=1)


def _gaps(left: Rows, right: Rows, column: str) -> tuple[np.ndarray, np.ndarray]:
    """Each difference, and whether the ranges of the two results tell them apart."""
    names = (column, "low", "high") if column == "win_chance" else (column,) * 3
    ours, theirs = (np.array([rows.numbers(name) for name in names]) for rows in (left, right))
    (first, first_low, first_high), (second, second_low, second_high) = ours, theirs
    is_equal = np.isclose(ours, theirs, rtol=1e-11, atol=0).all(axis=0)
    outcomes = {
        "not comparable": np.isnan(first) | np.isnan(second),
        "equal": is_equal,
        "first higher": first_low > second_high,
        "second higher": second_low > first_high,
    }
    outcome = np.select(list(outcomes.values()), list(outcomes), "ranges overlap")
    return np.subtract(second, first, out=np.zeros(len(first)), where=~is_equal), outcome
