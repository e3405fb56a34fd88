"""Compiling kernels with Numba, into a cache that cannot serve stale or foreign code.

Numba notices an edit only in a kernel's own file, and racing writers on a shared disk can hand one
CPU another's code. So a kernel's file is named by the CPU and by the source of all that
its module imports, since their kernels and constants may be compiled in. A kernel from outside
this package may import from anywhere, and so is compiled afresh in each process.
"""

import ast
import inspect
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import FunctionType
from typing import Any, Literal, TypeVar, cast

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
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
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy", inline=inline)(function)
    if (file := Path(inspect.getfile(function))).is_relative_to(Path(__file__).parent):
        dispatcher._cache = _KernelCache(function, _cache_folder(file))
    return dispatcher


class _KernelCache(NullCache):
    """A file with a checksum for each signature. A bad file is a miss, and a save may fail.

    Numba's own cache raises on a damaged file or a full disk, and no public hook replaces it. So
    this uses its private one, and pyproject.toml caps Numba.
    """

    def __init__(self, function: Any, folder: Path) -> None:
        self._function, self._folder = function, folder

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        with suppress(OSError):
            contents = self._file(sig, target_context).read_bytes()
            checksum, payload = contents[:32], contents[32:]
            if sha256(payload).digest() == checksum:
                saved_for, parts = pickle.loads(payload)
                if saved_for == sig:  # Two types can have one name.
                    return CompileResult._rebuild(target_context, *parts)
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.lifted or cres.library.has_dynamic_globals:  # It holds this process's addresses.
            return
        payload = serialize.dumps((sig, cres._reduce()))
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._file(sig, cres.target_context).write_bytes(sha256(payload).digest() + payload)

    def _file(self, signature: Any, context: Any) -> Path:
        function = self._function
        place = function.__module__, function.__code__.co_firstlineno
        closure = serialize.dumps([cell.cell_contents for cell in function.__closure__ or ()])
        machine = context.codegen().magic_tuple(), numba.__version__, sys.implementation.cache_tag
        name = digest(place, closure, str(signature), machine).hex()
        return self._folder / f"{function.__name__}-{name}"


@cache
def _cache_folder(file: Path) -> Path:
    files = [file]
    for each in files:
        files += [imported for imported in _imported(each) if imported not in files]
    caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or caches / "perfectplay" / "kernels")
    return root.absolute() / digest([each.read_bytes() for each in files]).hex()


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
