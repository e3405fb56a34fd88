"""A user's own games and strategies: where they are imported from, and what source they run."""

import ast
import importlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from site import getsitepackages

_folders: set[Path] = set()
"""Where a user's modules may be."""
_loaded: dict[str, dict[Path, bytes]] = {}
"""By top-level module, the source that its files had when this process first ran them."""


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
    files = (each for module in _loaded.values() for each in module.items())
    if all(file.exists() and file.read_bytes() == source for file, source in files):
        return False
    for name in [name for name in sys.modules if name.partition(".")[0] in _loaded]:
        del sys.modules[name]
    _loaded.clear()
    importlib.invalidate_caches()
    return True


def sources(module: str) -> dict[str, bytes]:
    """A module's top package, and the user's other modules that it imports, by relative path.

    Empty for perfectplay itself, whose shards carry versions.
    """
    top = module.partition(".")[0]
    if top == "perfectplay":
        return {}
    home = {place.parent for place in _places(top)} - set(map(Path, getsitepackages()))
    found: dict[str, bytes] = {}
    names, seen = [top], {"perfectplay"}
    while names:
        if (name := names.pop()) in seen:
            continue
        seen.add(name)
        for place in _places(name):
            if name == top or place.parent in home | _folders:
                loaded = _loaded.setdefault(name, {})
                for file in place.rglob("*.py") if place.is_dir() else [place]:
                    source = loaded.setdefault(file, file.read_bytes())
                    found[file.relative_to(place.parent).as_posix()] = source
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
