"""What a game gives the pipeline: a task yields rounds of shards, then returns a result.

A strategy's YAML file maps a game and a task name to a constructor. The pipeline calls it with
those of the keywords `game`, `strategy`, `task` and `seed` that it takes, each converted to the
type that it is annotated with. The fields of those dataclasses become the result's parameter
columns; `field(metadata={"column": ...})` renames one.

A field may be an `int`, `float`, `bool`, `str`, `Literal`, `InputFile` or `OwnClass`, a tuple of
these or of frozen dataclasses, or a union.
"""

import gc
import json
import re
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import MISSING, Field, dataclass, field, fields, is_dataclass
from fractions import Fraction
from functools import cache
from hashlib import blake2b
from pkgutil import resolve_name
from typing import Any, Literal, Protocol, Self, TypeAlias, TypeVar

import msgspec

Json: TypeAlias = Any
"""Whatever `json.dumps` takes, without NaN or infinity. Tuples come back as lists."""


Default = TypeVar("Default")


class Refused(ValueError):
    """Bad input. The message names the key, its value and what would work."""


class Impossible(Refused):
    """A setup that is decided at the start or has too few seats. A grid skips it."""


def typed(value: Any) -> str:
    """A value as it is typed on the command line.

    >>> typed((("cop",), ())), typed(True), typed({"shots": None})
    ('[[cop],[]]', 'true', '{shots:null}')
    """
    match value:
        case str():
            return value
        case tuple() | list():
            return f"[{','.join(map(typed, value))}]"
        case None | bool():
            return json.dumps(value)
        case InputFile() | OwnClass():
            return value.name
        case dict():
            return "{" + ",".join(f"{name}:{typed(each)}" for name, each in value.items()) + "}"
        case _ if is_dataclass(value):  # Without defaults, so that a new field changes no text.
            given = ((each, getattr(value, each.name)) for each in fields(value) if each.init)
            return typed({each.name: held for each, held in given if held != default_of(each)})
        case _:
            return str(value)


def default_of(declared: Field[Any]) -> Any:
    """`MISSING` if it has none."""
    return declared.default if declared.default_factory is MISSING else declared.default_factory()


def added(default: Default) -> Default:
    """A field that enters a key or a seed only when it differs from its default.

    So a new option leaves the results of games without it as they were.
    """
    return field(default=default, metadata={"added": True})


@dataclass(frozen=True)
class InputFile:
    """A parameter that the user gives as a path. The text is saved with the sweep."""

    name: str
    text: str


def refuse_position(position: InputFile | None, who: str) -> None:
    if position:
        raise Refused(
            f"game.position={position.name}: {who} begins at the deal; to ask about a position, "
            "use task=solve with strategy=optimal"
        )


@dataclass(frozen=True)
class OwnClass:
    """A parameter that the user gives as `module.Class`. Its code is sent to the workers."""

    name: str
    code: str = ""
    """A digest of that code, so that an edit is never answered from the store."""

    @classmethod
    def of(cls, loaded: type) -> Self:
        """For this process alone, where a class need not be in any module."""
        vars(self := cls(f"{loaded.__module__}.{loaded.__qualname__}"))["_loaded"] = loaded
        return self

    def load(self) -> Any:
        return vars(self).get("_loaded") or resolve_name(self.name)


@dataclass(frozen=True)
class Cost:
    """A rough need on one core. It steers scheduling, and never a result."""

    seconds: float
    memory: int = 0
    """Peak bytes."""


class Shard(Protocol):
    """A pure piece of work, as a frozen dataclass of JSON values, tuples and such dataclasses.

    Its kind, version and fields name it in the cache. Raise `version` when its output can change.
    """

    @property
    def kind(self) -> str: ...

    @property
    def version(self) -> int: ...

    def cost(self) -> Cost: ...

    def run(self) -> Json: ...


@dataclass(frozen=True)
class Round:
    """Shards that may run side by side."""

    shards: Sequence[Shard]
    progress: Mapping[str, float] = field(default_factory=dict)
    """What the task has found so far: shown while it runs, stored, and drawn in MLflow."""
    seconds_later: float = 0
    """About how long the rounds after it may take on one core. A dry run reports it."""


ValueOf: TypeAlias = Literal["game", "strategy"]


@dataclass(frozen=True, kw_only=True)
class Chance:
    """The good side's chance of winning, and what kind of number that is."""

    win_chance: float
    basis: Literal["exact", "bounded", "estimated"]
    low: float
    high: float
    fraction: Fraction | None = None
    value_of: ValueOf
    """`game` under optimal play, or `strategy` if another strategy might do better."""
    against: str
    """`any` opponent, a `random` one, or a named one."""

    @classmethod
    def exact(cls, chance: Fraction | float, *, value_of: ValueOf, against: str) -> Self:
        """A float stands for a value whose only error is rounding."""
        return cls(
            win_chance=float(chance),
            basis="exact",
            low=float(chance),
            high=float(chance),
            fraction=chance if isinstance(chance, Fraction) else None,
            value_of=value_of,
            against=against,
        )

    @classmethod
    def bounded(
        cls, low: Fraction | float, high: Fraction | float, *, value_of: ValueOf, against: str
    ) -> Self:
        """The truth is proved to lie between `low` and `high`."""
        return cls(
            win_chance=float(low),
            basis="bounded",
            low=float(low),
            high=float(high),
            fraction=low if isinstance(low, Fraction) else None,
            value_of=value_of,
            against=against,
        )


@dataclass(frozen=True)
class Result:
    """One row of a sweep's table, and what goes with it."""

    chance: Chance | None
    columns: Mapping[str, bool | int | float | str | None] = field(default_factory=dict)
    """Further columns. A name keeps one type, and is no parameter's name."""
    tables: Mapping[str, Mapping[str, Sequence[Any]]] = field(default_factory=dict)
    """Side tables by name, each as columns of equal length."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Files by column name. The store keeps the bytes, and the column holds their address."""
    details: str | None = None
    """Text for people, such as a transcript, printed under the table."""


Outcome = TypeVar("Outcome")
Rounds: TypeAlias = Generator[Round, Sequence[Json], Outcome]


class Task(Protocol):
    """A frozen dataclass whose constructor is quick and raises `Refused` for bad input."""

    def rounds(self) -> Rounds[Result]:
        """Yield rounds and receive their outputs, in shard order.

        This runs on the driver and is replayed on every rerun, so it only keeps books. Nothing
        that shapes a shard may depend on time, workers or the store.
        """
        ...


_encode_fields = msgspec.json.Encoder(order="deterministic").encode
_NON_FINITE_IN_MSGPACK = re.compile(rb"\xcb[\x7f\xff][\xf0-\xff]")
_FLAT = {bool, int, float, str, bytes, type(None), msgspec.UnsetType}
encode_output = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode


def digest(*parts: object) -> bytes:
    """Sixteen bytes that name JSON values and dataclasses by their contents."""
    parts = tuple([each if type(each) in _FLAT else _without_unused_fields(each) for each in parts])
    text = _encode_fields(parts)
    if b"null" in text and _holds_non_finite(parts):  # msgspec writes inf, -inf and NaN as null.
        text = json.dumps(msgspec.to_builtins(parts, order="deterministic")).encode()
    return blake2b(text, digest_size=16).digest()


def _without_unused_fields(value: Any) -> Any:
    if type(value) is tuple and value and hasattr(value[0], "__dataclass_fields__"):
        return tuple(map(_without_unused_fields, value))
    if not hasattr(value, "__dataclass_fields__") or not hasattr(value, "__dict__"):
        return value
    copy = object.__new__(type(value))
    (values := vars(copy)).update(vars(value))
    for name, default in _added_fields(type(value)):
        if values[name] == default:
            values[name] = msgspec.UNSET
    for name, each in values.items():
        if type(each) not in _FLAT:
            values[name] = _without_unused_fields(each)
    return copy


@cache
def _added_fields(cls: Any) -> list[tuple[str, object]]:
    return [(each.name, each.default) for each in fields(cls) if each.metadata.get("added")]


def _holds_non_finite(value: object) -> bool:
    # A sweep hashes millions of values, and this clears nearly all in a tenth of the time.
    with suppress(OverflowError):
        if not _NON_FINITE_IN_MSGPACK.search(msgspec.msgpack.encode(value)):
            return False
    try:
        encode_output(msgspec.to_builtins(value, str_keys=True))
    except ValueError:
        return True
    return False


@contextmanager
def collector_paused() -> Iterator[None]:
    """For a shard that makes millions of tuples without a cycle: scanning them doubles its time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def compute(task: Task) -> Result:
    """Run a task in this process, with no store and no tracking."""
    rounds = task.rounds()
    try:
        shards = next(rounds).shards
        while True:
            outputs = [json.loads(encode_output(shard.run())) for shard in shards]
            shards = rounds.send(outputs).shards
    except StopIteration as finished:
        return finished.value
