"""Config values to the types that dataclasses declare, with errors that say what would work."""

import dataclasses
import difflib
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec

from ...tasks.contract import InputFile, OwnClass, Refused, default_of, typed

_WORDS = {
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    str: "text",
    InputFile: "the path of a file",
    OwnClass: "a class of your own, as module.Class",
    NoneType: "null",
}
_YES_AND_NO = {"yes": True, "on": True, "no": False, "off": False}


def convert(key: str, value: Any, annotation: Any) -> Any:
    """Lenient where nothing is lost.

    >>> convert("task.games", 1e9, int | None)
    1000000000
    >>> convert("game.starts", [["Night"], []], tuple[tuple[Literal["day", "night"], ...], ...])
    (('night',), ())
    """
    if isinstance(value, list | tuple) and (item := item_type(annotation)):
        return tuple(convert(f"{key}[{at}]", each, item) for at, each in enumerate(value))
    if isinstance(value, dict) and (record := record_type(annotation)):
        return _record(key, value, record)
    word = _words(annotation).get(value.lower(), value) if isinstance(value, str) else value
    try:
        converted = msgspec.convert(word, annotation, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refused(f"{key}={typed(value)}: give {_advice(value, annotation)}") from error
    if not _storable(converted):
        raise Refused(f"{key}={typed(value)}: give a finite number of at most 18 digits")
    return converted


def _advice(value: Any, annotation: Any) -> str:
    advice = describe(annotation)
    if takes_list(annotation):
        return f"{advice}; in an experiment's sweep, a list of such lists"
    if re.match(r"range\(|.+,", typed(value)):
        return f"{advice}; a sweep is written 5,7,9, after -m or in an experiment's `sweep` section"
    if isinstance(value, float) and value > 2**53:
        return f"{advice}; write one this large in full"
    if re.match(r"0\d", typed(value)):
        return f"{advice}, with no zero in front"
    return f"{advice}, in quotes" if {str, InputFile} & {*options(annotation)} else advice


@cache
def _words(annotation: Any) -> dict[str, Any]:
    """What each word stands for, in small letters."""
    members = options(annotation)
    if str in members:
        return {}
    literals = (each for each in members if get_origin(each) is Literal)
    words = [word for each in literals for word in get_args(each) if isinstance(word, str)]
    small = [word.lower() for word in words]
    unique = {word.lower(): word for word in words if small.count(word.lower()) == 1}
    return (_YES_AND_NO if bool in members else {}) | unique


def _record(key: str, given: Mapping[str, Any], record: type) -> Any:
    types, fields = get_type_hints(record), _fields(record)
    for name in given:
        if name not in fields:
            raise Refused(f"{key}.{name} is not a key; {suggest(str(name), fields)}")
    for name, field in fields.items():
        if name not in given and default_of(field) is dataclasses.MISSING:
            raise Refused(f"{key}.{name} has no default: give it a value")
    values = {name: convert(f"{key}.{name}", each, types[name]) for name, each in given.items()}
    try:
        return record(**values)
    except (ValueError, TypeError) as error:
        raise Refused(f"{key}: {error}") from error


def _fields(record: type) -> dict[str, dataclasses.Field[Any]]:
    return {field.name: field for field in dataclasses.fields(record) if field.init}


def _storable(value: Any) -> bool:
    match value:
        case int():
            return abs(value) < 2**63
        case float():
            return math.isfinite(value)
        case tuple():
            return all(map(_storable, value))
        case _:
            return True


def options(annotation: Any) -> tuple[Any, ...]:
    """The members of a union, or the type itself."""
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def takes_list(annotation: Any) -> bool:
    """Whether it takes nothing but a list or null."""
    return all(get_origin(each) is tuple for each in options(annotation) if each is not NoneType)


def item_type(annotation: Any) -> Any:
    """`X` for `tuple[X, ...]` or a union with it, and otherwise None."""
    lists = (get_args(each) for each in options(annotation) if get_origin(each) is tuple)
    return next((each[0] for each in lists if each[1:] == (...,)), None)


def record_type(annotation: Any) -> type | None:
    """The dataclass that a mapping is converted to, if there is one."""
    members = (each for each in options(annotation) if each not in (InputFile, OwnClass))
    return next((each for each in members if hasattr(each, "__dataclass_fields__")), None)


def describe(annotation: Any) -> str:
    """
    >>> describe(Literal["sqrt", "best"] | int)
    'one of sqrt, best, or a whole number'
    """
    if len(members := options(annotation)) > 1:
        return ", or ".join(map(describe, members))
    if get_origin(annotation) is Literal:
        return "one of " + ", ".join(map(typed, get_args(annotation)))
    if get_origin(annotation) is tuple:
        return f"a list in square brackets, each item {describe(get_args(annotation)[0])}"
    if record := record_type(annotation):
        return f"a mapping with the keys {', '.join(_fields(record))}"
    return _WORDS.get(annotation, str(annotation))


@contextmanager
def refusing_in(place: object) -> Iterator[None]:
    """Have each refusal say where its cause is written, unless that place is None."""
    try:
        yield
    except Refused as refusal:
        if place is None:
            raise
        raise Refused(f"{place}: {refusal}") from refusal


def suggest(word: str, known: Iterable[object]) -> str:
    """The end of a message about an unknown word."""
    words = sorted(map(str, known))
    close = difflib.get_close_matches(word, words, n=1, cutoff=0.75)
    opening = f"did you mean {close[0]}? Known" if close else "known"
    return f"{opening}: {', '.join(words) or 'none'}"
