"""The names under which a shard's output is stored."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache

from ...tasks.contract import Shard, digest
from ..pinned import module_name


class Keys:
    """A key covers a shard's kind, version and fields, and the user's code that its point runs.

    Fields say nothing of the class that holds them. Built-in classes are told apart by their
    kinds, so they may move. A user's may share one, so where two could be mistaken for each other,
    the key names the class too.
    """

    def __init__(self, own_files: Iterable[str]) -> None:
        self._unmistakable = _unmistakable(own_files)

    def of(self, shard: Shard, own_code: bytes) -> bytes:
        parts = shard.kind, shard.version, shard, own_code
        if own_code and any(names := [*map(self._name, [type(shard), *_inner_classes(shard)])]):
            return digest(*parts, names)
        return digest(*parts)

    def _name(self, class_: type) -> str | None:
        if class_ in self._unmistakable or class_.__module__.startswith("perfectplay."):
            return None
        return f"{class_.__module__}:{class_.__qualname__}"


@cache
def shelf(kind: str, version: int) -> str:
    if not re.fullmatch(r"\w[\w.-]*", name := f"{kind}-v{version}"):
        raise ValueError(f"a shard's kind is a word, such as coin_toss, and not {kind!r}")
    return name


def _unmistakable(files: Iterable[str]) -> set[type]:
    """The dataclasses in these files whose field names no other one there has."""
    names = [module_name(file) for file in files]
    if not all(name in sys.modules for name in names):  # A file not yet run might hold anything.
        return set()
    shapes = {
        value: tuple(each.name for each in fields(value))
        for name in names
        for value in vars(sys.modules[name]).values()
        if isinstance(value, type) and is_dataclass(value)
    }
    counts = Counter(shapes.values())
    return {class_ for class_, shape in shapes.items() if counts[shape] == 1}


def _inner_classes(value: object) -> Iterator[type]:
    """The dataclasses that a value holds, at any depth."""
    if is_dataclass(value):
        value = [getattr(value, each.name) for each in fields(value)]
    elif isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    for part in value if isinstance(value, tuple | list) else ():
        if not isinstance(part, int | float | str | None):
            if is_dataclass(part):
                yield type(part)
            yield from _inner_classes(part)
