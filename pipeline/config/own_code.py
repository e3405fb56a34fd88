"""A user's own games and strategies: where they are imported from, and what source they run."""

import ast
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path


def search_in(folder: Path | None) -> None:
    """Look for modules beside the config folder and in the working directory.

    They go last on the path, so that a user's file never shadows an installed package.
    """
    for each in [folder, folder.parent, Path.cwd()] if folder else [Path.cwd()]:
        if str(each) not in sys.path:
            sys.path.append(str(each))


@cache
def sources(module: str) -> dict[str, bytes]:
    """An imported module's top package, and all that it imports from the same folder, by path.

    Empty for perfectplay itself, whose shards carry versions.
    """
    top = module.partition(".")[0]
    if top == "perfectplay":
        return {}
    file = Path(sys.modules[module].__file__ or "")
    root = file.parents[module.count(".") + (file.name == "__init__.py")]
    is_installed = root == Path(sysconfig.get_path("purelib"))
    found: dict[str, bytes] = {}
    names, seen = [top], {"perfectplay"}
    while names:
        if (name := names.pop()) in seen:
            continue
        seen.add(name)
        for each in [*root.glob(f"{name}.py"), *(root / name).rglob("*.py")]:
            found[each.relative_to(root).as_posix()] = source = each.read_bytes()
            names += [] if is_installed else _imported(source)
    return dict(sorted(found.items()))


def _imported(source: bytes) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
