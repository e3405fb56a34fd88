"""Config values to the types that dataclasses declare, with errors that say what would work."""

import difflib
import math
import re
from collections.abc import Iterable
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import msgspec

from ...tasks.contract import InputFile, Refused

_WORDS = {
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    str: "text",
    InputFile: "the path of a file",
    NoneType: "null",
}


def convert(key: str, value: Any, annotation: Any) -> Any:
    """Lenient where nothing is lost.

    >>> convert("task.games", 1e9, int | None)
    1000000000
    """
    try:
        converted = msgspec.convert(value, annotation, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        advice = describe(annotation)
        if "list" not in advice and re.match(r"range\(|.+,", show(value)):
            advice += "; a sweep is written 5,7,9, after -m or in an experiment's `sweep` section"
        elif isinstance(value, float) and value > 2**53:
            advice += "; write one this large in full"
        raise Refused(f"{key}={show(value)}: give {advice}") from error
    if not _storable(converted):
        raise Refused(f"{key}={show(value)}: give a finite number of at most 18 digits")
    return converted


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


def describe(annotation: Any) -> str:
    """
    >>> describe(Literal["sqrt", "best"] | int)
    'one of sqrt, best, or a whole number'
    """
    if len(members := options(annotation)) > 1:
        return ", or ".join(map(describe, members))
    if get_origin(annotation) is Literal:
        return "one of " + ", ".join(map(show, get_args(annotation)))
    if get_origin(annotation) is tuple:
        return f"a list in square brackets, each item {describe(get_args(annotation)[0])}"
    return _WORDS.get(annotation, str(annotation))


def show(value: Any) -> str:
    """A value as it is typed on the command line."""
    match value:
        case str():
            return value
        case None:
            return "null"
        case InputFile():
            return value.name
        case bool():
            return str(value).lower()
        case list() | tuple():
            return f"[{','.join(map(show, value))}]"
        case _:
            return str(value)


def suggest(word: str, known: Iterable[object]) -> str:
    """The end of a message about an unknown word."""
    words = sorted(map(str, known))
    close = difflib.get_close_matches(word, words, n=1, cutoff=0.75)
    opening = f"did you mean {close[0]}? Known" if close else "known"
    return f"{opening}: {', '.join(words) or 'none'}"
