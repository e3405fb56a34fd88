"""Checking every point of a sweep, so that bad input is refused before any work."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import compress, count, islice
from operator import attrgetter
from typing import Any

import msgspec
import pyarrow as pa

from ..analysis.sweeps import concatenate
from ..tasks.contract import Impossible, Refused, Task, digest
from . import columns
from .config.spec import Spec, check_size
from .memory import rare_collections
from .points import Points

ROWS_PER_BATCH = 10_000

_encode = msgspec.json.Encoder(order="deterministic").encode


@dataclass
class Skipped:
    """How many points were `impossible`, `refused` or `filtered out`, and the first reason."""

    counts: Counter[str] = field(default_factory=Counter)
    reasons: dict[str, Refused] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    """The points of a sweep, numbered in order."""

    spec: Spec
    grids: list[tuple[Points, bytearray]]
    """Each grid, with a flag for each of its combinations: whether it is a point."""
    table: pa.Table
    """Each point's label, parameters and free columns."""
    parameters: list[str]
    skipped: Skipped

    @property
    def size(self) -> int:
        return len(self.table)

    @property
    def own_sources(self) -> dict[str, bytes]:
        """The user's own code that any point runs."""
        sources = (points.own_sources for points, _ in self.grids)
        return {name: source for each in sources for name, source in each.items()}

    @property
    def defaulted(self) -> set[str]:
        """The columns of the parameters that some grid leaves to the default in their code."""
        return {column for points, _ in self.grids for column in points.defaulted}

    def tasks(self) -> Iterator[tuple[Task, bytes]]:
        """Each point's task, and a digest of the user's own code that it runs, if any.

        Tasks are built again as they are needed, since a million of them would fill a gigabyte.
        """
        for points, kept in self.grids:
            constructor = points.constructor
            salt = digest(constructor.own_sources) if constructor.own_sources else b""
            for values in compress(points, kept):
                yield constructor.build(**points.arguments(values)), salt

    def only(self, wanted: list[int]) -> "Plan":
        """These points alone, numbered from 0 in their old order."""
        numbers, chosen = count(), set(wanted)
        grids = [
            (points, bytearray(flag and next(numbers) in chosen for flag in kept))
            for points, kept in self.grids
        ]
        return replace(self, grids=grids, table=self.table.take(sorted(chosen)))


def make_plan(spec: Spec) -> Plan:
    """Input files that the spec does not hold yet are read into it."""
    check_size(sum(grid.size for grid in spec.grids))
    grids = [(Points(grid, spec.inputs), bytearray(grid.size)) for grid in spec.grids]
    skipped, seen, batches = Skipped(), set(), []
    with rare_collections():
        for points, kept in grids:
            rows = _sift(points, kept, seen, skipped)
            while batch := list(islice(rows, ROWS_PER_BATCH)):
                batches.append(_table(points, batch))
    if not batches:
        raise next(iter(skipped.reasons.values()), Refused("where: the filter leaves no point"))

    grids = [(points, kept) for points, kept in grids if any(kept)]
    taken = (name for points, _ in grids for name in points.columns)
    choices = (group for points, _ in grids for group in points.choices)
    parameters = list(dict.fromkeys([*choices, *taken]))
    free = list(dict.fromkeys(name for points, _ in grids for name in points.free_columns))
    if clash := set(parameters).intersection(free):
        raise Refused(f"columns.{clash.pop()}: a parameter has that name; choose another")
    table = concatenate(batches).select(["label", *parameters, *free])
    return Plan(spec, grids, table, parameters, skipped)


def _sift(
    points: Points, kept: bytearray, seen: set[bytes], skipped: Skipped
) -> Iterator[dict[str, Any]]:
    """Flag the combinations that are wanted, new and possible, and yield their arguments."""
    grid, passes = points.grid, points.filter()
    identity = digest(grid.label, grid.constructor, points.choices)
    for number, values in zip(range(len(kept)), points, strict=False):
        if passes and not passes(values):
            skipped.counts["filtered out"] += 1
            continue
        try:
            arguments = points.arguments(values, passes and passes.sections)
            if (name := _name(identity, arguments, values["columns"])) in seen:
                continue
            points.constructor.build(**arguments)
        except Refused as refusal:
            why = "impossible" if isinstance(refusal, Impossible) else "refused"
            if why == "refused" and not grid.skip_refused:
                raise
            skipped.counts[why] += 1
            skipped.reasons.setdefault(why, refusal)
        except Exception as error:  # A user's own constructor may check its input in any way.
            raise Refused(f"{grid.constructor}: {type(error).__name__}: {error}") from error
        else:
            seen.add(name)
            kept[number] = True
            yield arguments | {"columns": dict(values["columns"])}
    if passes:
        passes.finish()


def _name(identity: bytes, arguments: dict[str, Any], free: dict[str, Any]) -> bytes:
    """Quicker than `digest`, as it is never stored and a parameter is always finite."""
    text = _encode(arguments) + (digest(free) if free else b"")
    return blake2b(identity + text, digest_size=16).digest()


def _table(points: Points, rows: list[dict[str, Any]]) -> pa.Table:
    constants = {"label": points.grid.label, **points.choices}
    table = {name: columns.declared([value] * len(rows), str) for name, value in constants.items()}
    sections = {group: [row[group] for row in rows] for group in rows[0]}
    for key, parameter in points.constructor.parameters.items():
        group, _, name = key.partition(".")
        values = list(map(attrgetter(name), sections[group])) if name else sections[group]
        table[parameter.column] = columns.declared(values, parameter.annotation)
    for name in points.free_columns:
        table[name] = columns.inferred([row["columns"][name] for row in rows])
    return pa.table(table)
