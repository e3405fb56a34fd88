"""Layers of axes to grids: one composition for each choice of game, strategy and task."""

import logging
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from ...tasks.contract import Refused
from . import constructors
from .convert import show, suggest
from .expressions import resolve
from .folders import Folders
from .layers import Layer
from .spec import GROUPS, Axis, Grid, check_size, is_free_column, is_parameter, length

MOST_GRIDS = 2_000

log = logging.getLogger(__name__)


def build_grids(
    shared: Layer, parts: Mapping[str | None, Layer], typed: Layer, folders: Folders
) -> list[Grid]:
    """A key goes to the grids that take it, and is refused if there are none."""
    layers = {label: shared | part | typed for label, part in parts.items()}
    check_size(sum(math.prod(map(length, layer.axes)) for layer in layers.values()))
    grids: list[Grid] = []
    everywhere = _Usage()
    for label, layer in layers.items():
        _check_axes(layer)
        usage = _Usage()
        for fixed, axes in _split_by_groups(layer.axes):
            grids.append(_grid(label, fixed, axes, layer, folders, usage))
        usage.check([key for key in parts[label].keys if key not in typed.keys])
        everywhere |= usage
    everywhere.check([key for key in (shared | typed).keys if key in everywhere.given])
    return grids


@dataclass
class _Usage:
    """Which keys some grids were given, have in their YAML files, and pass to their code."""

    given: set[str] = field(default_factory=set)
    known: set[str] = field(default_factory=set)
    taken: set[str] = field(default_factory=set)
    choices: set[str] = field(default_factory=set)

    def __ior__(self, other: "_Usage") -> "_Usage":
        for name, keys in vars(other).items():
            getattr(self, name).update(keys)
        return self

    def check(self, keys: list[str]) -> None:
        chosen = " ".join(sorted(self.choices))
        for key in keys:
            group = key.partition(".")[0]
            if key in self.taken or key in (*GROUPS, "seed") or is_free_column(key):
                continue
            if key not in self.known:
                siblings = [each for each in self.taken if each.startswith(f"{group}.")]
                raise Refused(f"{key} is not a key of {chosen}; {suggest(key, siblings)}")
            if group != "game":
                raise Refused(f"{key} is not used by {chosen}: leave it out")
            log.warning("%s is not used by %s", key, chosen)


def cannot_be_swept(key: str) -> Refused:
    return Refused(
        f"{key} cannot be swept: only game, strategy, task, their keys (such as game.players), "
        "seed and columns.NAME can"
    )


def _check_axes(layer: Layer) -> None:
    for axis in layer.axes:
        for key in axis:
            if not is_parameter(key):
                raise cannot_be_swept(key)
            if not length(axis):
                raise Refused(f"{key} has no values; a range stops before its second number")


def _split_by_groups(axes: list[Axis]) -> Iterator[tuple[dict[str, Any], list[Axis]]]:
    """Each combination of the axes that choose a group or have one value, with the other axes."""
    outer = [axis for axis in axes if length(axis) == 1 or any(key in GROUPS for key in axis)]
    inner = [axis for axis in axes if axis not in outer]
    if (size := math.prod(map(length, outer))) > MOST_GRIDS:
        raise Refused(
            f"game, strategy and task are chosen {size:,} times; the most is {MOST_GRIDS:,}"
        )
    keys = [key for axis in outer for key in axis]
    for rows in product(*(zip(*axis.values(), strict=False) for axis in outer)):
        yield dict(zip(keys, (value for row in rows for value in row), strict=True)), inner


def _grid(
    label: str | None,
    fixed: dict[str, Any],
    axes: list[Axis],
    layer: Layer,
    folders: Folders,
    usage: _Usage,
) -> Grid:
    defaults = folders.defaults({group: fixed[group] for group in GROUPS if group in fixed})
    path = constructors.look_up(defaults, folders)
    taken = constructors.load(path).parameters.keys()
    names = {f"{group}.name": show(defaults[f"{group}.name"]) for group in GROUPS}
    usage.given.update(layer.keys)
    usage.known.update(defaults.keys() - names.keys())
    usage.taken.update(taken)
    usage.choices.update(f"{group}={names[f'{group}.name']}" for group in GROUPS)

    def applies(key: str) -> bool:
        return key in taken or is_free_column(key)

    axes = [kept for axis in axes if (kept := {key: axis[key] for key in axis if applies(key)})]
    varying = [key for axis in axes for key in axis]
    given = {key: value for key, value in fixed.items() if key not in GROUPS}
    config = resolve({k: v for k, v in (defaults | given).items() if k not in varying}, varying)
    return Grid(
        label=label,
        constructor=path,
        config=names | {key: value for key, value in config.items() if applies(key)},
        axes=axes,
        where=" and ".join(f"({each})" for each in layer.filters) or None,
        skip_refused=layer.skip_refused,
    )
