"""The one lookup from a game, strategy and task to code, and the keys which that code takes."""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

from msgspec.structs import replace

from ...tasks.contract import Refused, Task
from . import own_code
from .convert import suggest
from .folders import BUILT_IN, Folders
from .spec import GROUPS, Spec

TAKEN_COLUMNS = (*GROUPS, "point", "label", "details", "error", "sweep")
_TABLE = "strategy._tasks_."


@dataclass(frozen=True)
class Parameter:
    annotation: Any
    column: str
    required: bool


@dataclass(frozen=True)
class Constructor:
    """Builds a task from the keywords `game`, `strategy`, `task` and `seed`, or some of them."""

    build: Callable[..., Task]
    groups: dict[str, type]
    """The dataclass for each group that it takes."""
    parameters: dict[str, Parameter]
    """By dotted key."""
    own_sources: dict[str, bytes]


def is_entry(key: str) -> bool:
    """Whether a key is a line of a strategy's table of constructors."""
    return key.startswith(_TABLE)


def offered(config: Mapping[str, Any]) -> dict[tuple[str, str], str]:
    """The constructor for each game and task that a config's strategy supports."""
    found = {}
    for key in filter(is_entry, config):
        game, _, task = key.removeprefix(_TABLE).partition(".")
        found[game, task] = config[key]
    return found


def keys_with(group: str, name: str, folders: Folders) -> set[str]:
    """The keys that some constructor takes when `group` has the option of this name."""
    keys = set()
    for strategy in folders.choices("strategy"):
        with suppress(Refused):  # Another strategy's flaw is reported when that one is used.
            config = folders.defaults({"strategy": strategy})
            for (game, task), path in offered(config).items():
                if {"game": game, "strategy": config["strategy.name"], "task": task}[group] == name:
                    keys.update(load(path).parameters)
    return keys


def look_up(config: Mapping[str, Any], folders: Folders) -> str:
    """The dotted path of the constructor for a config's game, strategy and task."""
    game, strategy, task = (config[f"{group}.name"] for group in GROUPS)
    table = offered(config)
    if (game, task) in table:
        return table[game, task]
    if not table:
        raise Refused(f"strategy={strategy}: its file needs `_tasks_: {{{game}: {{{task}: ...}}}}`")
    tasks = [each for played, each in table if played == game]
    for each in set(tasks).difference(known := folders.choices("task")):
        raise Refused(f"{_TABLE}{game}.{each} of {strategy} is no task; {suggest(each, known)}")
    others = [
        other
        for other in folders.choices("strategy")
        if (game, task) in offered(folders.defaults({"strategy": other}))
    ]
    advice = [
        f"{key}={' or '.join(found)}"
        for key, found in [("task", tasks), ("strategy", others)]
        if found
    ]
    remedy = (
        "`perfectplay list` shows what goes together, and a file that varies another game names "
        "it, as in `defaults: [avalon]`"
    )
    raise Refused(
        f"strategy={strategy} has no task={task} for game={game}: "
        + (f"try {', or '.join(advice)}" if advice else remedy)
    )


def relocated(saved: Spec) -> Spec:
    """A saved config with each built-in constructor looked up anew, since code may have moved."""
    folders, grids = Folders.find(BUILT_IN), []
    for grid in saved.grids:
        game, strategy, task = (grid.config.get(f"{group}.name") for group in GROUPS)
        path = grid.constructor
        if path.startswith("perfectplay.") and strategy in folders.choices("strategy"):
            table = offered(folders.defaults({"strategy": strategy}))
            path = table.get((str(game), str(task)), path)
        grids.append(replace(grid, constructor=path))
    return replace(saved, grids=grids)


def search_in(folder: Path | None) -> None:
    """Get ready to load a user's own constructors, as their files stand now."""
    own_code.search_in(folder)
    if own_code.forget_edited():
        load.cache_clear()


@cache
def load(path: str) -> Constructor:
    module, _, name = str(path).rpartition(".")
    try:
        loaded, own_sources = own_code.load(module)
        build = getattr(loaded, name)
        annotations = get_type_hints(build)
        keywords = inspect.signature(build).parameters
    except Exception as error:  # A user's module can fail in any way while it is imported.
        why = own_code.why_not_loaded(error)
        raise Refused(f"the constructor {path} cannot be loaded {why}") from error
    groups = {group: annotations.get(group, object) for group in GROUPS if group in keywords}
    needed = {name for name, each in keywords.items() if each.default is each.empty}
    if needed - {*GROUPS, "seed"} or not all(map(dataclasses.is_dataclass, groups.values())):
        raise Refused(
            f"the constructor {path} may take `seed`, and `game`, `strategy` and `task`, "
            "each annotated with a frozen dataclass"
        )
    parameters = {
        f"{group}.{each.name}": _parameter(section, each)
        for group, section in groups.items()
        for each in dataclasses.fields(section)
        if each.init
    }
    if "seed" in keywords:
        parameters["seed"] = Parameter(int, "seed", required=True)
    columns: list[str] = [*TAKEN_COLUMNS]
    for key, parameter in parameters.items():
        if parameter.column in columns:
            raise Refused(
                f"{key} of {path} needs another name: the column {parameter.column} is taken"
            )
        columns.append(parameter.column)
    return Constructor(build, groups, parameters, own_sources)


def _parameter(section: type, field: dataclasses.Field[Any]) -> Parameter:
    return Parameter(
        annotation=get_type_hints(section)[field.name],
        column=field.metadata.get("column", field.name),
        required=field.default is field.default_factory is dataclasses.MISSING,
    )
