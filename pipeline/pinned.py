"""Importing a user's modules from the very bytes that were hashed, whatever the disk holds now.

Workers import this module, so it needs no other package.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.machinery import ExtensionFileLoader, ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from inspect import getattr_static
from types import CodeType, ModuleType


@contextmanager
def importing_from(sources: Mapping[str, bytes]) -> Iterator[None]:
    """In the block, these files, by relative path, are what `import` gives."""
    if any(_ran(file) not in (None, source) for file, source in sources.items()):
        forget()
    for name in imported_elsewhere(sources):
        del sys.modules[name]
    sys.meta_path.insert(0, finder := _Finder(sources))
    try:
        yield
    finally:
        sys.meta_path.remove(finder)


def forget() -> None:
    """Have all pinned modules imported anew, since any may hold parts of one that has changed."""
    for name in [name for name in sys.modules.copy() if isinstance(_loader(name), _Loader)]:
        del sys.modules[name]


def imported_elsewhere(sources: Mapping[str, bytes]) -> list[str]:
    """Those modules that may have run another text, as when a notebook imported them itself."""
    names = [name for name in map(module_name, sources) if name in sys.modules]
    if strays := [name for name in names if not isinstance(_loader(name), _Loader)]:
        # A library with compiled parts cannot be imported twice.
        compiled = (
            each for each in sys.modules.copy() if type(_loader(each)) is ExtensionFileLoader
        )
        libraries = {name.partition(".")[0] for name in compiled}
        return [name for name in strays if name.partition(".")[0] not in libraries]
    return []


def module_name(file: str) -> str:
    """
    >>> module_name("spies/__init__.py"), module_name("spies/rules.py")
    ('spies', 'spies.rules')
    """
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _loader(name: str) -> object:
    # A plain `getattr` would wake the lazy modules of other libraries.
    return getattr_static(sys.modules.get(name), "__loader__", None)


def _ran(file: str) -> bytes | None:
    loader = _loader(module_name(file))
    return loader.source if isinstance(loader, _Loader) and loader.file == file else None


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, file: str, source: bytes) -> None:
        super().__init__(name, path)
        self.file, self.source = file, source

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.source, self.path)


@dataclass(eq=False)
class _Finder:
    sources: Mapping[str, bytes]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        for file in (f"{stem}/__init__.py", f"{stem}.py"):
            if file in self.sources:
                live = self._live(name, path)  # Its place, so that the files beside it are found.
                place = live.origin if live and live.origin and live.origin.endswith(file) else file
                loader = _Loader(name, place, file, self.sources[file])
                return spec_from_file_location(name, place, loader=loader)
        if any(file.startswith(f"{stem}/") for file in self.sources):
            return self._live(name, path) or ModuleSpec(name, None, is_package=True)
        return None

    def _live(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        others = (finder for finder in sys.meta_path if not isinstance(finder, _Finder))
        return next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
