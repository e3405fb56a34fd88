"""Compiling kernels with Numba, into a cache that cannot serve stale or foreign code.

Numba notices an edit only in a kernel's own file, and racing writers on a shared disk can hand one
CPU another's code. So the cache folder is named by the CPU and by the source of every kernel that
could be inlined: a kernel may call those of its own folder and those directly in `tasks`.
"""

import inspect
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

from llvmlite import binding as llvm
from numba import njit
from numba.core import config
from numba.core.caching import UserProvidedCacheLocator
from numba.extending import register_jitable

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


def _compiled(function: Function, inline: Literal["always", "never"]) -> Function:
    settings: Any = config
    users = settings.CACHE_DIR, settings.CACHE_LOCATOR_CLASSES
    settings.CACHE_LOCATOR_CLASSES = f"{__name__}.{_ByContents.__name__}"
    settings.CACHE_DIR = str(_cache_folder(Path(inspect.getfile(function)).parent))
    try:
        compile_ = njit(cache=True, nogil=True, error_model="numpy", inline=inline)
        return cast(Function, compile_(function))
    finally:
        settings.CACHE_DIR, settings.CACHE_LOCATOR_CLASSES = users


class _ByContents(UserProvidedCacheLocator):
    """Leaves the source's path out, so that code shipped to a node finds the node's kernels."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return ""


@cache
def _cache_folder(package: Path) -> Path:
    files = sorted({*package.glob("*.py"), *Path(__file__).parent.glob("*.py")})
    sources = [source for file in files if b"jit import" in (source := file.read_bytes())]
    cpu = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return _cache_root() / digest(cpu, sources, Path(__file__).read_bytes()).hex()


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
