"""Walking the points of one grid, as typed arguments for its constructor."""

import sys
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, product
from pathlib import Path
from typing import Any

from ..analysis.sweeps import CHANCE_COLUMNS
from ..tasks.contract import InputFile, OwnClass, Refused
from .config import constructors, own_code
from .config.convert import convert, options, refusing_in
from .config.expressions import Template, is_interpolated
from .config.files import read_text
from .config.spec import GROUPS, Grid, is_free_column
from .config.where import Filter, PointValues


class Points:
    """A value is converted once, however many points hold it, unless it is interpolated."""

    def __init__(self, grid: Grid, inputs: dict[str, str]) -> None:
        """Input files that `inputs` does not hold yet are read into it."""
        self.grid, self._inputs = grid, inputs
        self.constructor = constructors.load(grid.constructor)
        self.own_sources = dict(self.constructor.own_sources)
        """With those of the classes that the points so far have named."""
        self._classes: dict[str, OwnClass] = {}
        self._fixed = dict(grid.config)
        self.choices = {group: self._fixed.pop(f"{group}.name", None) for group in GROUPS}
        if "setup.name" in self._fixed:
            self.choices["setup"] = self._fixed.pop("setup.name")
            if any(each.column == "setup" for each in self.constructor.parameters.values()):
                raise Refused("setup: a parameter has that column, so give its keys directly")
        self._swept = [key for axis in grid.axes for key in axis]
        keys = [*self._fixed, *self._swept]
        self.free_columns = [key.partition(".")[2] for key in keys if is_free_column(key)]
        absent = {key: each for key, each in self.constructor.parameters.items() if key not in keys}
        self.defaulted = [parameter.column for parameter in absent.values()]
        for key, parameter in absent.items():
            if parameter.required:
                raise Refused(f"{key} has no default: give it a value")
        for name in self.free_columns:
            if name in (*constructors.TAKEN_COLUMNS, *CHANCE_COLUMNS):
                raise Refused(f"columns.{name}: a result column has that name; choose another")

    @property
    def columns(self) -> list[str]:
        """The parameters' columns: the axes first, and then the others as the config lists them."""
        taken = self.constructor.parameters
        keys = dict.fromkeys([*self._swept, *self._fixed, *taken])
        return [taken[key].column for key in keys if key in taken]

    def __iter__(self) -> Iterator[PointValues]:
        """Each combination of the axes, before the filter. The same dicts are filled anew."""
        values: PointValues = {group: {} for group in (*GROUPS, "columns", "")}
        lists = (each for axis in self.grid.axes for each in axis.values())
        following = {key: value for key, value in self._fixed.items() if is_interpolated(value)}
        self._fill(values, {key: self._fixed[key] for key in self._fixed if key not in following})
        if following or any(map(is_interpolated, lists)):
            template = Template(self.grid.config)
            for row in self._rows(lambda key, value: value):
                template.update(swept := dict(zip(self._swept, row, strict=True)))
                self._fill(values, template.resolve(following | swept))
                yield values
            return
        places = [_place(values, key) for key in self._swept]
        for row in self._rows(self._convert):
            for (section, name), value in zip(places, row, strict=True):
                section[name] = value
            yield values

    def filter(self) -> Filter | None:
        return Filter(self.grid.where, self.constructor, self.choices) if self.grid.where else None

    def arguments(
        self, values: PointValues, built: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        """The constructor's keywords. Their dataclasses may refuse the values."""
        groups = self.constructor.groups.items()
        sections = {
            group: (built and built.get(group)) or each(**values[group]) for group, each in groups
        }
        return sections | values[""]

    def _rows(self, prepare: Callable[[str, Any], Any]) -> Iterator[Iterator[Any]]:
        axes = [
            zip(*([prepare(key, value) for value in axis[key]] for key in axis), strict=False)
            for axis in self.grid.axes
        ]
        return map(chain.from_iterable, product(*axes))

    def _fill(self, values: PointValues, config: dict[str, Any]) -> None:
        for key, value in config.items():
            converted = self._convert(key, value)
            section, name = _place(values, key)
            section[name] = converted

    def _convert(self, key: str, value: Any) -> Any:
        if is_free_column(key):
            return value
        if key not in self.constructor.parameters:
            raise Refused(f"{key} is not a key of {self.grid.constructor}")
        annotation = self.constructor.parameters[key].annotation
        if OwnClass in options(annotation) and isinstance(value, OwnClass):
            return value
        if OwnClass in options(annotation) and isinstance(value, str) and "." in value:
            if value not in self._classes:
                self._classes[value], sources = own_code.load_class(key, value)
                self.own_sources |= sources
            return self._classes[value]
        if InputFile not in options(annotation) or not isinstance(value, str):
            return convert(key, value, annotation)
        if value not in self._inputs:
            with refusing_in(key):
                self._inputs[value] = read_text(Path(value).expanduser())
        return InputFile(value, self._inputs[value])


def _place(values: PointValues, key: str) -> tuple[dict[str, Any], str]:
    group, _, name = key.partition(".")
    name = sys.intern(name)  # Or Python matches it to a keyword by comparing it with each.
    return (values[group], name) if name and group in values else (values[""], key)
