"""Reading a certificate strictly: a key or a type that a checker does not implement is a flaw."""

from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any, TypeVar, get_args, get_type_hints

import msgspec

from ..contract import Refused

Setup = TypeVar("Setup")


class Rejected(Exception):
    """The certificate does not prove what it says. The message names the first flaw."""


def require_keys(part: Mapping[str, Any], *keys: str, optional: Collection[str] = ()) -> None:
    if unknown := part.keys() - {*keys, *optional}:
        raise Rejected(f"it has the key {min(unknown)}, which this checker does not implement")
    if missing := set(keys) - part.keys():
        raise Rejected(f"it is malformed: the key {min(missing)} is missing")


def read_fraction(text: str) -> Fraction:
    """Whole numbers only, since `Fraction` would work out any power of ten that it is given."""
    return Fraction(*map(int, text.split("/")))


def read_setup(setup: type[Setup], keys: Mapping[str, Any], *, may_resume: bool = False) -> Setup:
    """A game's dataclass, from values of exactly the types that it declares."""
    declared: Any = setup
    known = [field.name for field in fields(declared) if may_resume or field.name != "position"]
    require_keys(keys, "players", optional=known)
    for name, kind in get_type_hints(setup).items():
        for part in filter(is_dataclass, get_args(kind)):
            given = keys.get(name) or ()
            for each in [given] if isinstance(given, dict) else given:
                require_keys(each, optional=[field.name for field in fields(part)])
    try:
        return msgspec.convert(keys, setup)
    except (msgspec.ValidationError, Refused) as error:
        raise Rejected(f"its rules are refused: {error}") from error
