"""A sweep as plain data: all that is needed to compute it, with no Hydra and no other file."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Self, TypeAlias

import msgspec
import yaml

from ...tasks.contract import Refused

GROUPS = ("game", "strategy", "task")
"""The config groups that say what is computed. Their choices are a row's first columns."""
CHOICES = (*GROUPS, "setup")
"""With the setup, which only gives values to keys of the game."""
OPTIONS = ("where", "skip_refused")
"""The keys that say which points of a grid are left out."""

MOST_POINTS = 5_000_000


def is_free_column(key: str) -> bool:
    return key.startswith("columns.")


def is_parameter(key: str) -> bool:
    """Whether a key says what is computed, and so can be swept."""
    return key == "seed" or key.partition(".")[0] in CHOICES or is_free_column(key)


def cannot_be_swept(key: str) -> Refused:
    return Refused(
        f"{key} cannot be swept: only game, strategy, task, their keys (such as game.players), "
        "setup, seed and columns.NAME can"
    )


class Range(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Hydra's `range`, in exact decimals, which can be counted without being built.

    >>> list(Range(0, 0.4, 0.1))
    [0.0, 0.1, 0.2, 0.3]
    """

    start: int | float
    stop: int | float
    step: int | float = 1

    def __post_init__(self) -> None:
        if not self.step or not all(map(math.isfinite, (self.start, self.stop, self.step))):
            raise ValueError("a range needs finite ends and a step other than 0")

    def __iter__(self) -> Iterator[int | float]:
        match self.start, self.stop, self.step:
            case int(start), int(stop), int(step):
                return iter(range(start, stop, step))
            case _:
                first, _, stride = self._exact()
                return (float(first + number * stride) for number in range(self.size))

    @property
    def size(self) -> int:
        start, stop, step = self._exact()
        return max(0, math.ceil((stop - start) / step))

    def _exact(self) -> Iterator[Fraction]:
        return (Fraction(repr(each)) for each in (self.start, self.stop, self.step))


Values: TypeAlias = list[Any] | Range
Axis: TypeAlias = dict[str, Values]
"""Keys that take their values in step. Most axes have one key."""


def count(values: Values) -> int:
    return values.size if isinstance(values, Range) else len(values)


def length(axis: Axis) -> int:
    return min(map(count, axis.values()), default=1)


def check_size(points: int) -> None:
    if points > MOST_POINTS:
        raise Refused(
            f"the sweep has {points:,} points, and at most {MOST_POINTS:,} are allowed: "
            "narrow a range, or split the sweep"
        )


class Grid(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Every combination of some axes, for one game, strategy and task."""

    label: str | None = None
    constructor: str
    config: dict[str, Any]
    """By dotted key. An interpolation is left only where it refers to an axis."""
    axes: list[Axis] = []
    where: str | None = None
    skip_refused: bool = False

    @property
    def size(self) -> int:
        return math.prod(map(length, self.axes))


class Spec(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A sweep's `config.yaml`. Where it runs and where it is tracked are no part of it."""

    name: str
    grids: list[Grid]
    inputs: dict[str, str] = {}
    """The text of each input file, by the path that the config gives."""
    table: Any = None
    figures: Any = None
    claims: Any = None

    def to_yaml(self) -> str:
        plain = msgspec.to_builtins(self)
        return yaml.dump(plain, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True)

    @classmethod
    def from_yaml(cls, contents: bytes, origin: str) -> Self:
        try:
            return msgspec.convert(yaml.load(contents, yaml.CSafeLoader), cls)
        except (yaml.YAMLError, msgspec.ValidationError) as error:
            raise Refused(
                f"{origin} is not a saved config ({error}): give a sweep's config.yaml"
            ) from error
