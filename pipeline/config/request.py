"""A command line and the YAML files that it names, as a sweep and the settings to run it with."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path
from typing import Any

from ...analysis.views import check_views
from ...tasks.contract import Refused
from . import constructors
from .convert import convert, suggest
from .expressions import is_interpolated, resolve
from .folders import CHOSEN, Folders
from .grids import build_grids, cannot_be_swept
from .layers import Layer, read_layer
from .overrides import Overrides, flatten, parse_overrides
from .settings import Settings
from .spec import GROUPS, Grid, Spec, Values, count, is_parameter

_VIEWS = ("table", "figures", "claims")
_SECTIONS = ("sweep", "sweeps", *_VIEWS)
"""Nested parts of an experiment, which are not flattened to dotted keys."""
_PLACES = ("store", "cluster", "tracking")
_SETTINGS = (*_PLACES, "output", "dry_run")
_KEYS = (*GROUPS, "seed", "columns", "experiment", "name", "where", *_SETTINGS, *_SECTIONS)


@dataclass(frozen=True)
class Request:
    spec: Spec
    settings: Settings


def read_request(
    words: Sequence[str], *, multirun: bool = True, config_dir: str | Path | None = None
) -> Request:
    folders = Folders.find(config_dir)
    constructors.search_in(folders.own)
    overrides = parse_overrides(list(words), folders.choices, multirun=multirun)
    experiment = _single("experiment", overrides.values.pop("experiment", [None]))
    config = folders.experiment(experiment) if experiment else {}
    sections = {name: config.pop(name) for name in _SECTIONS if name in config}
    config = flatten(config)
    typed = _apply(overrides, config, sections)
    _check_keys([*config, *typed.keys])
    if "experiment" in config:
        raise Refused("experiment: to build on another experiment, name it under `defaults`")

    constants = Layer([{key: [value]} for key, value in config.items() if is_parameter(key)])
    shared = constants | read_layer("sweep", sections.get("sweep") or {}, folders.choices)
    parts = _parts(sections.get("sweeps"), folders)
    given = [key for layer in (shared, *parts.values()) for key in layer.keys]
    for key in filter(is_parameter, overrides.removed):
        _check_removal(key, key, given)
    if where := convert("where", config.pop("where", None), str | None):
        typed |= Layer(filters=(where,))
    grids = build_grids(
        shared.without(overrides.removed),
        {label: part.without(overrides.removed) for label, part in parts.items()},
        typed,
        folders,
    )

    # Settings may interpolate the parameters that the first grid holds constant.
    constant = {key: value for key, value in grids[0].config.items() if not is_interpolated(value)}
    config = resolve(constant | _with_defaults(config, folders))
    experiment = experiment and Path(experiment).stem
    config["tracking.experiment"] = config.get("tracking.experiment") or experiment
    name = config["name"] if config["name"] is not None else experiment or _default_name(grids)
    views: dict[str, Any] = {view: sections.get(view) for view in _VIEWS}
    check_views(views)
    return Request(Spec(name=str(name), grids=grids, **views), _settings(config))


def read_settings(
    words: Sequence[str], config_dir: str | Path | None = None, also: Sequence[str] = ()
) -> Settings:
    """For the commands that take the store, cluster and tracking, and `also` these settings."""
    folders = Folders.find(config_dir)
    constructors.search_in(folders.own)
    overrides = parse_overrides(list(words), folders.choices, multirun=False)
    config = {key: _single(key, values) for key, values in overrides.values.items()}
    _check_keys([*config, *overrides.removed], [*_PLACES, *also])
    return _settings(resolve(_with_defaults(config, folders)))


def _apply(overrides: Overrides, config: dict[str, Any], sections: dict[str, Any]) -> Layer:
    """Edit the experiment by the overrides that are not parameters, and return those that are."""
    _check_keys(overrides.removed)
    for key in filterfalse(is_parameter, overrides.removed):
        section, last = _parent(config, sections, key)
        _check_removal(key, last, section)
        del section[last]
    for key in filterfalse(is_parameter, overrides.values):
        section, last = _parent(config, sections, key)
        is_axis = key.startswith("sweep") and is_parameter(last)
        section[last] = overrides.values[key] if is_axis else _single(key, overrides.values[key])
    return Layer([{key: each} for key, each in overrides.values.items() if is_parameter(key)])


def _parent(
    config: dict[str, Any], sections: dict[str, Any], key: str
) -> tuple[dict[str, Any], str]:
    """The mapping that holds a key, and the key's name there."""
    if key.partition(".")[0] not in _SECTIONS:
        return config, key
    # Inside a sweep, `task.games` is one key, which may stand beside `task`.
    in_sweep = re.fullmatch(r"((?:sweep|sweeps\.[^.]+)(?:\.zip)?)\.(.+)", key)
    *path, last = [*in_sweep[1].split("."), in_sweep[2]] if in_sweep else key.split(".")
    for step in path:
        inner = sections.get(step) or {}
        if not isinstance(inner, dict):
            raise Refused(f"{key}: {step} holds no keys; change it in the experiment's file")
        sections[step] = {str(name): value for name, value in inner.items()}
        sections = sections[step]
    return sections, last


def _check_removal(key: str, name: str, given: Collection[str]) -> None:
    if name not in given:
        raise Refused(f"~{key}: the experiment does not set it; {suggest(name, set(given))}")


def _single(key: str, values: Values) -> Any:
    if count(values) != 1:
        raise cannot_be_swept(key)
    return next(iter(values))


def _check_keys(keys: list[str], known: Sequence[str] = _KEYS) -> None:
    for key in keys:
        head, dot, _ = key.partition(".")
        if key.startswith(("hydra.", "hydra/")):
            raise Refused(f"{key}: use cluster= to launch, store= for results, and --config-dir")
        if key == "columns":
            raise Refused("columns: name each free column, as in columns.published")
        if head not in known or (dot and head not in (*CHOSEN, "columns", *_SECTIONS)):
            hint = "" if dot or "game" not in known else f"; a game's key is written game.{key}"
            raise Refused(f"{key} is not a key here; {suggest(head, known)}{hint}")


def _parts(section: Any, folders: Folders) -> dict[str | None, Layer]:
    if not section:
        return {None: Layer()}
    if not isinstance(section, dict):
        raise Refused("sweeps: give each sweep under a label, as in `sweeps: {small: {...}}`")
    return {
        str(label): read_layer(f"sweeps.{label}", part or {}, folders.choices)
        for label, part in section.items()
    }


def _with_defaults(config: dict[str, Any], folders: Folders) -> dict[str, Any]:
    chosen = {group: config[group] for group in ("cluster", "tracking") if group in config}
    merged = folders.defaults(chosen) | config
    return {
        key: value for key, value in merged.items() if not is_parameter(key) and key not in chosen
    }


def _settings(config: dict[str, Any]) -> Settings:
    return Settings.from_config({k: v for k, v in config.items() if k.startswith(_SETTINGS)})


def _default_name(grids: list[Grid]) -> str:
    """Such as `mafia-optimal-solve`, without the groups that vary."""
    options = ({grid.config[f"{group}.name"] for grid in grids} for group in GROUPS)
    return "-".join(found.pop() for found in options if len(found) == 1) or "sweep"
