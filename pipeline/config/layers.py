"""Sets of axes that override one another: an experiment's, its sweeps', the command line's."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...tasks.contract import Refused
from .convert import convert
from .overrides import Choices, flatten, parse_values
from .spec import MOST_POINTS, Axis, Range, Values, count, is_free_column, length


@dataclass(frozen=True)
class Layer:
    axes: list[Axis] = field(default_factory=list)
    filters: tuple[str, ...] = ()
    skip_refused: bool = False

    def __or__(self, later: "Layer") -> "Layer":
        """The later layer's keys replace this one's. The filters of both apply."""
        return Layer(
            self.without(later.keys).axes + later.axes,
            self.filters + later.filters,
            self.skip_refused or later.skip_refused,
        )

    @property
    def keys(self) -> list[str]:
        return [key for axis in self.axes for key in axis]

    def without(self, keys: Collection[str]) -> "Layer":
        axes = (_without(axis, keys) for axis in self.axes)
        return Layer([axis for axis in axes if axis], self.filters, self.skip_refused)


def _without(axis: Axis, keys: Collection[str]) -> Axis:
    """A free column describes the values that it is paired with, and is blank once they go."""
    kept = {key: values for key, values in axis.items() if key not in keys}
    if all(key in kept or is_free_column(key) for key in axis):
        return kept
    blank = [None] * min(length(axis), MOST_POINTS)
    return {key: blank if is_free_column(key) else values for key, values in kept.items()}


def read_layer(place: str, section: Any, choices: Choices) -> Layer:
    """A `sweep` section, or one part of `sweeps`."""
    if not isinstance(section, Mapping):
        raise Refused(f"{place}: give keys and their values, such as `game.players: range(5,10)`")
    section = dict(section)
    where = convert(f"{place}.where", section.pop("where", None), str | None)
    skip_refused = convert(f"{place}.skip_refused", section.pop("skip_refused", False), bool)
    paired = section.pop("zip", [])
    axes = [_axis(place, {key: value}, choices) for key, value in flatten(section).items()]
    for each in paired if isinstance(paired, list) else [paired]:
        if not isinstance(each, Mapping):
            raise Refused(f"{place}.zip: give keys, each with the same number of values")
        axes.append(_axis(f"{place}.zip", flatten(each), choices))
    layer = Layer(axes, (where,) if where else (), skip_refused)
    for key in layer.keys:
        if layer.keys.count(key) > 1:
            raise Refused(f"{place} gives {key} twice: keep one")
    return layer


def _axis(place: str, section: Mapping[str, Any], choices: Choices) -> Axis:
    axis = {key.lstrip("+"): _values(key, value, choices) for key, value in section.items()}
    if len(set(map(count, axis.values()))) > 1:
        lengths = ", ".join(f"{key} has {count(values)}" for key, values in axis.items())
        raise Refused(f"{place}: paired keys need the same number of values, but {lengths}")
    return axis


def _values(key: str, value: Any, choices: Choices) -> Values:
    """A list holds an axis's values, and a text is in Hydra's grammar."""
    if isinstance(value, list | Range):
        return value
    if isinstance(value, str):
        return parse_values(key, value, choices)[0]
    return [value]
