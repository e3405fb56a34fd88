"""Building every point of a sweep, so that bad input is refused before any work."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, product
from operator import attrgetter
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..analysis.sweeps import CHANCE_COLUMNS, concatenate
from ..tasks.contract import Impossible, InputFile, Refused, Task, digest
from . import columns
from .config import constructors
from .config.convert import convert, options
from .config.expressions import formula, is_interpolated, resolve
from .config.folders import read_text
from .config.spec import GROUPS, Grid, Spec, check_size
from .memory import rare_collections

_TAKEN_COLUMNS = {*GROUPS, *CHANCE_COLUMNS, "point", "label", "details", "error", "sweep"}


@dataclass
class Plan:
    """The points of a sweep, numbered in order."""

    spec: Spec
    tasks: list[Task] = field(default_factory=list)
    salts: list[bytes] = field(default_factory=list)
    """For each point, a digest of the user's own code that it runs, or nothing."""
    points: pa.Table = field(default_factory=lambda: pa.table({}))
    """Each point's label, parameters and free columns."""
    parameters: list[str] = field(default_factory=lambda: list(GROUPS))
    own_sources: dict[str, bytes] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)
    """How many points were `impossible`, `refused` or `filtered out`."""
    reasons: dict[str, Refused] = field(default_factory=dict)
    """The first reason for each of these."""

    def only(self, points: list[int]) -> "Plan":
        """These points alone, numbered from 0 in their old order."""
        points = sorted(points)
        tasks, salts = ([each[point] for point in points] for each in (self.tasks, self.salts))
        return replace(self, tasks=tasks, salts=salts, points=self.points.take(points))


def make_plan(spec: Spec) -> Plan:
    """Input files that the spec does not hold yet are read into it."""
    check_size(sum(grid.size for grid in spec.grids))
    plan = Plan(spec)
    seen: dict[tuple[Any, ...], set[Any]] = {}
    with rare_collections():
        tables = [_GridPlanner(grid, plan).add_points(seen) for grid in spec.grids]
    if not plan.tasks:
        nothing = Refused("where: the filter leaves no point")
        raise next(iter(plan.reasons.values()), nothing)
    points = concatenate([table for table in tables if len(table)])
    plan.parameters = [name for name in plan.parameters if name in points.column_names]
    if clash := {*plan.parameters} & {name for grid in spec.grids for name in _free_columns(grid)}:
        raise Refused(f"columns.{clash.pop()}: a parameter has that name; choose another")
    plan.points = points.select(
        list(dict.fromkeys(["label", *plan.parameters, *points.column_names]))
    )
    return plan


def _keys(grid: Grid) -> list[str]:
    return [*grid.config, *(key for axis in grid.axes for key in axis)]


def _free_columns(grid: Grid) -> list[str]:
    return [key.removeprefix("columns.") for key in _keys(grid) if key.startswith("columns.")]


class _GridPlanner:
    """Walks one grid. A value is converted once, however many points hold it."""

    def __init__(self, grid: Grid, plan: Plan) -> None:
        self.grid, self.plan = grid, plan
        self.constructor = constructors.load(grid.constructor)
        self.free = _free_columns(grid)
        for key, parameter in self.constructor.parameters.items():
            if parameter.required and key not in _keys(grid):
                raise Refused(f"{key} has no default: give it a value")
        if taken := _TAKEN_COLUMNS.intersection(self.free):
            raise Refused(f"columns.{taken.pop()}: a result column has that name; choose another")

    def add_points(self, seen: dict[tuple[Any, ...], set[Any]]) -> pa.Table:
        """Add the grid's new, possible points to the plan, and return their rows."""
        grid, plan, constructor = self.grid, self.plan, self.constructor
        names = [grid.config.get(f"{group}.name") for group in GROUPS]
        earlier = seen.setdefault((grid.label, grid.constructor, *names), set())
        kept = []
        for values in self._combinations():
            try:
                arguments = {
                    group: section(**values[group]) for group, section in constructor.groups.items()
                }
                arguments |= values[""]
                identity = (*arguments.values(), repr(values["columns"]) if self.free else None)
                if identity in earlier:
                    continue
                plan.tasks.append(constructor.build(**arguments))
            except Refused as refusal:
                self._skip(refusal)
                continue
            except Exception as error:  # A user's own constructor may check its input in any way.
                raise Refused(f"{grid.constructor}: {type(error).__name__}: {error}") from error
            earlier.add(identity)
            kept.append((identity, tuple(values["columns"].values())))

        sources = constructor.own_sources
        plan.salts += [digest(sources) if sources else b""] * len(kept)
        plan.own_sources |= sources
        return self._table(kept, names)

    def _skip(self, refusal: Refused) -> None:
        if not (isinstance(refusal, Impossible) or self.grid.skip_refused):
            raise refusal
        why = "impossible" if isinstance(refusal, Impossible) else "refused"
        self.plan.skipped[why] += 1
        self.plan.reasons.setdefault(why, refusal)

    def _combinations(self) -> Iterator[Mapping[str, dict[str, Any]]]:
        """The values of each point that passes the filter, by group. The dicts are reused."""
        grid = self.grid
        values: dict[str, dict[str, Any]] = {group: {} for group in (*GROUPS, "")}
        values["columns"] = dict.fromkeys(self.free)
        config = dict(grid.config)
        choices = {group: config.pop(f"{group}.name", None) for group in GROUPS}
        swept = [key for axis in grid.axes for key in axis]
        given = chain(config.values(), *(axis[key] for axis in grid.axes for key in axis))
        interpolating = any(map(is_interpolated, given))

        def prepared(key: str, value: Any) -> Any:
            return value if interpolating else self._convert(key, value)

        def place(key: str) -> tuple[dict[str, Any], str]:
            group, _, name = key.rpartition(".")
            if group not in values:
                raise Refused(f"{key} is not a key: it has too many dots")
            return values[group], name

        axes = [
            list(zip(*([prepared(key, each) for each in axis[key]] for key in axis), strict=False))
            for axis in grid.axes
        ]
        for key, value in config.items():
            section, name = place(key)
            section[name] = prepared(key, value)
        places = [place(key) for key in swept]
        passes = formula("where", grid.where) if grid.where else None
        for rows in product(*axes):
            row = chain.from_iterable(rows)
            if interpolating:
                point = resolve(grid.config | dict(zip(swept, row, strict=True)))
                for key in (*config, *swept):
                    section, name = place(key)
                    section[name] = self._convert(key, point[key])
            else:
                for (section, name), value in zip(places, row, strict=True):
                    section[name] = value
            if passes and not passes(
                {k: v for each in (*values.values(), choices) for k, v in each.items()}
            ):
                self.plan.skipped["filtered out"] += 1
            else:
                yield values

    def _convert(self, key: str, value: Any) -> Any:
        if key.startswith("columns."):
            return value
        if key not in self.constructor.parameters:
            raise Refused(f"{key} is not a key of {self.grid.constructor}")
        annotation = self.constructor.parameters[key].annotation
        if InputFile in options(annotation) and isinstance(value, str):
            return self._input_file(key, value)
        return convert(key, value, annotation)

    def _input_file(self, key: str, name: str) -> InputFile:
        inputs = self.plan.spec.inputs
        if name not in inputs:
            try:
                inputs[name] = read_text(Path(name).expanduser())
            except Refused as refusal:
                raise Refused(f"{key}: {refusal}") from refusal
        return InputFile(name, inputs[name])

    def _table(
        self, kept: list[tuple[tuple[Any, ...], tuple[Any, ...]]], names: list[Any]
    ) -> pa.Table:
        constants = zip(("label", *GROUPS), (self.grid.label, *names), strict=True)
        table = {
            name: pa.repeat(pa.scalar(value, pa.string()), len(kept)) for name, value in constants
        }
        positions = [*self.constructor.groups, ""]
        for key, parameter in self.constructor.parameters.items():
            group, _, name = key.rpartition(".")
            position = positions.index(group)
            found = [arguments[position] for arguments, _ in kept]
            found = list(map(attrgetter(name), found)) if group else found
            table[parameter.column] = columns.declared(found, parameter.annotation)
            if parameter.column not in self.plan.parameters:
                self.plan.parameters.append(parameter.column)
        for position, name in enumerate(self.free):
            table[name] = columns.inferred([free[position] for _, free in kept])
        return pa.table(table)
