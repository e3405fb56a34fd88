"""Sets of axes that override one another: an experiment's, its sweeps', the command line's."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...tasks.contract import Refused
from .convert import refusing_in
from .files import flatten
from .overrides import Choices, parse_values
from .spec import OPTIONS, Axis, Range, Values, count, is_free_column


@dataclass(frozen=True)
class Given:
    values: Values
    file: Path | None = None
    """None for the command line."""
    pairing: tuple[str, int] | None = None
    """The place and number of the `zip` whose keys it moves in step with."""


@dataclass(frozen=True)
class Layer:
    given: dict[str, Given] = field(default_factory=dict)

    def __or__(self, later: "Layer") -> "Layer":
        """The later layer's keys replace this one's."""
        return Layer(self.without(later.given).given | later.given)

    def without(self, keys: Collection[str]) -> "Layer":
        """A free column describes the values that it is paired with, and is blank once they go."""
        gone = (key for key in self.given if key in keys and not is_free_column(key))
        broken = {self.given[key].pairing for key in gone} - {None}
        return Layer(
            {
                key: replace(each, values=[None], pairing=None)
                if is_free_column(key) and each.pairing in broken
                else each
                for key, each in self.given.items()
                if key not in keys
            }
        )

    def axes(self) -> list[Axis]:
        axes: dict[object, Axis] = {}
        for key, each in self.given.items():
            axes.setdefault(each.pairing or key, {})[key] = each.values
        for axis in axes.values():
            if len(set(map(count, axis.values()))) > 1:
                lengths = ", ".join(f"{key} has {count(values)}" for key, values in axis.items())
                with refusing_in(self.given[next(iter(axis))].file):
                    raise Refused(f"zip: paired keys need as many values each, but {lengths}")
        return list(axes.values())


def read_layer(place: str, section: Any, file: Path, choices: Choices) -> Layer:
    """A `sweep` section, or one part of `sweeps`."""
    if not isinstance(section, Mapping):
        raise Refused(f"{place}: give keys and their values, such as `game.players: range(5,10)`")
    section = dict(section)
    paired = section.pop("zip", None) or []
    sets: list[tuple[tuple[str, int] | None, Any]] = [(None, section)]
    sets += [
        ((place, number), each)
        for number, each in enumerate(paired if isinstance(paired, list) else [paired])
    ]
    given: dict[str, Given] = {}
    for pairing, keys in sets:
        if not isinstance(keys, Mapping):
            raise Refused(f"{place}.zip: give keys, each with the same number of values")
        for key, value in flatten(keys).items():
            if key in given:
                raise Refused(f"{place} gives {key} twice: keep one")
            given[key] = Given(_values(key, value, choices), file, pairing)
    return Layer(given)


def _values(key: str, value: Any, choices: Choices) -> Values:
    """A list holds an axis's values, and a text is in Hydra's grammar."""
    if key in OPTIONS or not isinstance(value, list | Range | str):
        return [value]
    return parse_values(key, value, choices)[0] if isinstance(value, str) else value
