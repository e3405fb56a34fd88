"""A command line and the YAML files that it names, as a sweep and the settings to run it with."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...analysis.views import check_views
from ...tasks.contract import Refused, typed
from . import constructors
from .convert import takes_list
from .experiments import PLACES, SETTINGS, VIEWS, Experiment, check_keys, single
from .expressions import is_interpolated, resolve
from .folders import Folders
from .grids import build_grids
from .overrides import Overrides, parse_overrides
from .settings import Settings
from .spec import GROUPS, Grid, Spec, is_parameter


@dataclass(frozen=True)
class Request:
    spec: Spec
    settings: Settings


def read_request(
    words: Sequence[str], *, multirun: bool = True, config_dir: str | Path | None = None
) -> Request:
    folders = Folders.find(config_dir)
    constructors.search_in(folders.own)
    overrides = parse_overrides(list(words), folders.choices)
    name = single("experiment", overrides.values.pop("experiment", [None]))
    experiment = _experiment(name, overrides, folders)
    parts = experiment.parts
    grids = build_grids(experiment.shared, parts, experiment.command_line, folders)
    _check_sweeps(overrides, grids, multirun=multirun)

    # Settings may interpolate the parameters that the first grid holds constant.
    constant = {key: value for key, value in grids[0].config.items() if not is_interpolated(value)}
    config = resolve(constant | _with_defaults(experiment.settings, folders))
    name = name and Path(name).stem
    config["tracking.experiment"] = config.get("tracking.experiment") or name
    name = config["name"] if config["name"] is not None else name or _default_name(grids)
    views: dict[str, Any] = {view: experiment.views.get(view) for view in VIEWS}
    check_views(views)
    return Request(Spec(name=str(name), grids=grids, **views), _settings(config))


def read_settings(
    words: Sequence[str], config_dir: str | Path | None = None, also: Sequence[str] = ()
) -> Settings:
    """For the commands that take the store, cluster and tracking, and `also` these settings."""
    folders = Folders.find(config_dir)
    constructors.search_in(folders.own)
    overrides = parse_overrides(list(words), folders.choices)
    check_keys([*overrides.values, *overrides.removed], folders, [*PLACES, *also])
    config = {key: single(key, values) for key, values in overrides.values.items()}
    return _settings(resolve(_with_defaults(config, folders)))


def _experiment(name: str | None, overrides: Overrides, folders: Folders) -> Experiment:
    if name and re.search(r",|^\w+\(", name) and not Path(name).expanduser().is_file():
        raise Refused(f"experiment={name}: experiments cannot be swept; run one at a time")
    experiment = Experiment(folders)
    for document in folders.experiment(name) if name else []:
        experiment.read(document)
    for key in overrides.removed:
        experiment.remove(key)
    for key, values in overrides.values.items():
        experiment.override(key, values)
    return experiment


def _check_sweeps(overrides: Overrides, grids: list[Grid], *, multirun: bool) -> None:
    """Whether `a,b` lacks its brackets or its -m depends on the type of its key."""
    taken = [constructors.load(grid.constructor).parameters for grid in grids]
    for key, word in overrides.sweeps.items():
        values = overrides.values[key]
        types = [
            each.annotation for one in taken for name, each in one.items() if key.endswith(name)
        ]
        are_items = isinstance(values, list) and not any(
            value is None or isinstance(value, list) for value in values
        )
        if are_items and types and all(map(takes_list, types)):
            raise Refused(f"{word}: a list is written {shlex.quote(f'{key}={typed(values)}')}")
        if not multirun:
            raise Refused(f"{word} is a sweep: add -m")


def _with_defaults(config: dict[str, Any], folders: Folders) -> dict[str, Any]:
    chosen = {group: config[group] for group in ("cluster", "tracking") if group in config}
    merged = folders.defaults(chosen) | config
    return {
        key: value for key, value in merged.items() if not is_parameter(key) and key not in chosen
    }


def _settings(config: dict[str, Any]) -> Settings:
    return Settings.from_config({k: v for k, v in config.items() if k.startswith(SETTINGS)})


def _default_name(grids: list[Grid]) -> str:
    """Such as `mafia-optimal-solve`, without the groups that vary."""
    options = ({grid.config[f"{group}.name"] for grid in grids} for group in GROUPS)
    return "-".join(found.pop() for found in options if len(found) == 1) or "sweep"
