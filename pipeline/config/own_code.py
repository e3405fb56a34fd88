"""A user's own games and strategies: where they are imported from, and what source they run."""

import ast
import importlib
import sys
from collections import ChainMap
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from site import getsitepackages, getusersitepackages
from types import ModuleType

from ...tasks.contract import OwnClass, Refused, digest
from .. import pinned

_folders: set[Path] = set()
"""Where a user's modules may be."""
_loaded: dict[str, dict[str, bytes]] = {}
"""By top-level module, the sources that this process runs for it."""


def search_in(folder: Path | None) -> None:
    """Look for modules beside the config folder and in the working directory.

    They go last on the path, so that a user's file never shadows an installed package.
    """
    for each in [folder, folder.parent, Path.cwd()] if folder else [Path.cwd()]:
        _folders.add(each)
        if str(each) not in sys.path:
            sys.path.append(str(each))


def forget_edited() -> bool:
    """If a file has been edited, as between two runs in a notebook, have all imported anew."""
    importlib.invalidate_caches()
    if all(
        _sources(top) == sources and not pinned.imported_elsewhere(sources)
        for top, sources in _loaded.items()
    ):
        return False
    pinned.forget()
    _loaded.clear()
    return True


def load(module: str) -> tuple[ModuleType, dict[str, bytes]]:
    """A module, and the sources that it runs: none for perfectplay, whose shards carry versions."""
    if (top := module.partition(".")[0]) == "perfectplay":
        return importlib.import_module(module), {}
    running = ChainMap(*_loaded.values())
    sources = {file: running.get(file, source) for file, source in _sources(top).items()}
    if sources:
        _loaded[top] = sources
    with pinned.importing_from(sources):
        return importlib.import_module(module), sources


def load_class(key: str, path: str) -> tuple[OwnClass, dict[str, bytes]]:
    module, _, name = path.rpartition(".")
    try:
        loaded, sources = load(module)
        getattr(loaded, name)
    except Exception as error:  # A user's module can fail in any way while it is imported.
        raise Refused(f"{key}={path} cannot be loaded {why_not_loaded(error)}") from error
    return OwnClass(path, digest(sources).hex()), sources


def why_not_loaded(error: Exception) -> str:
    return (
        f"({type(error).__name__}: {error}); your own modules belong in the working directory, "
        "or in or beside the config folder"
    )


def _sources(top: str) -> dict[str, bytes]:
    """A top-level module, and the user's other modules that it imports, by relative path."""
    installed = map(Path, [*getsitepackages(), getusersitepackages()])
    home = {place.parent for place in _places(top)}.difference(installed)
    found: dict[str, bytes] = {}
    names, seen = [top], {"perfectplay"}
    while names:
        if (name := names.pop()) in seen:
            continue
        seen.add(name)
        for place in _places(name):
            if name == top or place.parent in home | _folders:
                for file in filter(
                    Path.is_file, place.rglob("*.py") if place.is_dir() else [place]
                ):
                    source = found[file.relative_to(place.parent).as_posix()] = file.read_bytes()
                    names += _imported(source)
    return dict(sorted(found.items()))


def _places(name: str) -> list[Path]:
    """The file or the folders that Python would import under a top-level name."""
    if name == "__main__":
        raise ValueError("workers cannot import a script or notebook: move it to a module")
    if (spec := find_spec(name)) is None:
        return []
    places = spec.submodule_search_locations or [spec.origin] * spec.has_location
    return [Path(str(place)).absolute() for place in places]


def _imported(source: bytes) -> Iterator[str]:
    with suppress(SyntaxError):  # Then nothing imports this file either.
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]
