"""Layers of axes to grids: one composition for each choice of game, strategy, task and setup."""

import logging
import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from ...tasks.contract import Refused, typed
from . import constructors
from .convert import convert, refusing_in, suggest
from .expressions import resolve
from .folders import Folders
from .layers import Layer
from .spec import (
    CHOICES,
    GROUPS,
    OPTIONS,
    Axis,
    Grid,
    cannot_be_swept,
    check_size,
    count,
    is_free_column,
    is_parameter,
    length,
)
from .where import check_choices

MOST_GRIDS = 2_000

log = logging.getLogger(__name__)


def build_grids(
    shared: Layer, parts: Mapping[str, Layer], command_line: Layer, folders: Folders
) -> list[Grid]:
    """A key goes to the grids that take it, and is refused if there are none."""
    labelled: dict[str | None, Layer] = {**parts} or {None: Layer()}
    layers = {label: shared | part | command_line for label, part in labelled.items()}
    check_size(sum(math.prod(map(length, layer.axes())) for layer in layers.values()))
    grids: list[Grid] = []
    everywhere = _Usage()
    for label, layer in layers.items():
        _check_axes(layer)
        usage = _Usage()
        for fixed, axes in _split_by_groups(layer.axes()):
            grids.append(_grid(label, fixed, axes, folders, usage))
        usage.check(labelled[label].without(command_line.given))
        everywhere |= usage
    everywhere.check(shared | command_line)
    return grids


@dataclass
class _Usage:
    """Which keys some grids have in their YAML files, and which they pass to their code."""

    known: set[str] = field(default_factory=set)
    taken: set[str] = field(default_factory=set)
    choices: set[str] = field(default_factory=set)

    def __ior__(self, other: "_Usage") -> "_Usage":
        for name, keys in vars(other).items():
            getattr(self, name).update(keys)
        return self

    def check(self, layer: Layer) -> None:
        chosen = " ".join(sorted(self.choices))
        for key, given in layer.given.items():
            if key in (*self.taken, *CHOICES, *OPTIONS) or is_free_column(key):
                continue
            with refusing_in(given.file):
                if key not in self.known:
                    raise _unknown(key, chosen, self.taken)
                if key != "seed" and not key.startswith("game."):
                    raise Refused(f"{key} is not used by {chosen}: leave it out")
            log.warning("%s is not used by %s", key, chosen)


def _unknown(key: str, chosen: str, keys: Iterable[str]) -> Refused:
    siblings = {each for each in keys if each.startswith(f"{key.partition('.')[0]}.")}
    return Refused(f"{key} is not a key of {chosen}; {suggest(key, siblings)}")


def _check_axes(layer: Layer) -> None:
    for key, given in layer.given.items():
        with refusing_in(given.file):
            if not (is_parameter(key) or (key in OPTIONS and count(given.values) == 1)):
                raise cannot_be_swept(key)
            if given.values == []:
                raise Refused(f"{key} has no values; in a sweep, one empty list is written [[]]")
            if not count(given.values):
                raise Refused(f"{key} has no values; a range stops before its second number")


def _split_by_groups(axes: list[Axis]) -> Iterator[tuple[dict[str, Any], list[Axis]]]:
    """Each combination of the axes that choose a group or have one value, with the other axes."""
    outer = [axis for axis in axes if length(axis) == 1 or any(key in CHOICES for key in axis)]
    inner = [axis for axis in axes if axis not in outer]
    if (size := math.prod(map(length, outer))) > MOST_GRIDS:
        raise Refused(
            f"game, strategy, task and setup are chosen {size:,} times; the most is {MOST_GRIDS:,}"
        )
    keys = [key for axis in outer for key in axis]
    for rows in product(*(zip(*axis.values(), strict=False) for axis in outer)):
        yield dict(zip(keys, (value for row in rows for value in row), strict=True)), inner


def _grid(
    label: str | None, fixed: dict[str, Any], axes: list[Axis], folders: Folders, usage: _Usage
) -> Grid:
    chosen = {group: fixed[group] for group in CHOICES if group in fixed}
    defaults = folders.defaults(chosen)
    path = constructors.look_up(defaults, folders)
    taken = constructors.load(path).parameters.keys()
    names = {key: typed(defaults[key]) for group in CHOICES if (key := f"{group}.name") in defaults}
    _check_files(chosen, names, taken, folders)
    usage.known.update(defaults.keys() - names.keys())
    usage.taken.update(taken)
    usage.choices.update(f"{group}={names[f'{group}.name']}" for group in GROUPS)

    def applies(key: str) -> bool:
        return key in taken or is_free_column(key)

    axes = [kept for axis in axes if (kept := {key: axis[key] for key in axis if applies(key)})]
    varying = [key for axis in axes for key in axis]
    given = {key: value for key, value in fixed.items() if key not in CHOICES}
    if any(key.startswith("game.") and key in taken for key in (*given, *varying)):
        # A setup's free columns, such as a published figure, describe it only as it stands.
        setups = (each for each in folders.documents(chosen) if each.group == "setup")
        defaults |= {key: None for each in setups for key in filter(is_free_column, each.values)}
    config = resolve({k: v for k, v in (defaults | given).items() if k not in varying}, varying)
    if where := convert("where", config.get("where"), str | None):
        check_choices(where, folders)
    return Grid(
        label=label,
        constructor=path,
        config=names | {key: value for key, value in config.items() if applies(key)},
        axes=axes,
        where=where or None,
        skip_refused=convert("skip_refused", config.get("skip_refused", False), bool),
    )


def _check_files(
    chosen: Mapping[str, Any], names: Mapping[str, str], taken: Collection[str], folders: Folders
) -> None:
    """Refuse a key of a group's file that no code takes with that game, strategy or task."""
    documents = folders.documents(chosen)
    trusted = {key for each in documents if each.is_trusted for key in each.values}
    for document in documents:
        for key in filter(is_parameter, document.values):
            if key in (*taken, *trusted) or is_free_column(key) or constructors.is_entry(key):
                continue
            group = key.partition(".")[0]
            name = names[f"{group}.name"]
            if key not in (known := constructors.keys_with(group, name, folders)):
                with refusing_in(document.file):
                    raise _unknown(key, f"{group}={name}", known)
