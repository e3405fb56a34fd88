"""Compiling kernels with Numba, into a cache that cannot serve stale or foreign code.

Numba notices an edit only in a kernel's own file, and racing writers on a shared disk can hand one
CPU another's code. So a kernel's cache folder is named by the CPU and by the source of all that
its module imports, since their kernels and constants may be compiled in. A kernel from outside
this package may import from anywhere, and so is compiled afresh in each process.
"""

import ast
import inspect
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, Literal, TypeVar, cast

from llvmlite import binding as llvm
from numba import njit
from numba.core import config
from numba.core.caching import UserProvidedCacheLocator
from numba.extending import is_jitted, register_jitable

from .contract import digest

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, and keep the machine code for later processes."""
    return _compiled(function, inline="never")


def inlined(function: Function) -> Function:
    """A kernel that is pasted into its callers, as a vectorised loop needs."""
    return _compiled(function, inline="always")


def shared(function: Function) -> Function:
    """Plain Python that kernels may call too, so that a rule is written once."""
    return cast(Function, register_jitable(forceinline=True)(function))


@cache
def interpreted(compiled: Function) -> Function:
    """A kernel and those that it calls as plain Python, for a job too small to repay compiling.

    Python's integers do not wrap round, so a kernel that needs them to gives other results.
    """
    scopes: dict[str, dict[str, Any]] = {}

    def plain(value: Any) -> Any:
        if not is_jitted(value):
            return value
        source = value.py_func
        if source.__module__ not in scopes:
            scope = scopes[source.__module__] = {}
            scope |= {name: plain(each) for name, each in source.__globals__.items()}
        return FunctionType(source.__code__, scopes[source.__module__])

    return plain(compiled)


def _compiled(function: Function, inline: Literal["always", "never"]) -> Function:
    file, settings = Path(inspect.getfile(function)), cast(Any, config)
    is_ours = file.is_relative_to(Path(__file__).parent)
    users = settings.CACHE_DIR, settings.CACHE_LOCATOR_CLASSES
    settings.CACHE_LOCATOR_CLASSES = f"{__name__}.{_ByContents.__name__}"
    settings.CACHE_DIR = str(_cache_folder(file)) if is_ours else ""
    try:
        compile_ = njit(cache=is_ours, nogil=True, error_model="numpy", inline=inline)
        return cast(Function, compile_(function))
    finally:
        settings.CACHE_DIR, settings.CACHE_LOCATOR_CLASSES = users


class _ByContents(UserProvidedCacheLocator):
    """Leaves the source's path out, so that code shipped to a node finds the node's kernels."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return ""


@cache
def _cache_folder(file: Path) -> Path:
    files = [file]
    for each in files:
        files += [imported for imported in _imported(each) if imported not in files]
    cpu = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return _cache_root() / digest(cpu, [each.read_bytes() for each in files]).hex()


@cache
def _imported(file: Path) -> list[Path]:
    """The files that a module's relative imports name."""
    found = set()
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            base = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for module in (base, *(base / alias.name for alias in node.names)):
                found |= {module.with_suffix(".py"), module / "__init__.py"}
    return sorted(filter(Path.is_file, found))


@cache
def _cache_root() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or caches / "perfectplay" / "kernels")
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:  # Numba would fail for want of a writable folder.
        return Path(tempfile.mkdtemp(prefix="perfectplay-kernels-"))
    return root
