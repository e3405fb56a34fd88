"""A value as a source prints it, read as the range of values that would agree with it."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

OPEN = "open"
"""Stands for a value that the source asks for and does not give."""

_NUMBER = r"-?(?:\d+/0*[1-9]\d*|(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+) ?%?"
_VALUE = re.compile(rf"(<=|>=|[<>≤≥]|) *({_NUMBER})|({_NUMBER}) *\.\. *({_NUMBER})")


@dataclass(frozen=True)
class Published:
    low: Fraction | float
    high: Fraction | float
    strict: bool = False
    """Whether the ends themselves are excluded."""


def is_numerical(text: str) -> bool:
    return _VALUE.fullmatch(text.strip()) is not None


def read_published(text: str) -> Published:
    """A lone decimal or percentage may be off by half its last digit. All else is taken exactly.

    >>> read_published("26%")
    Published(low=Fraction(51, 200), high=Fraction(53, 200), strict=False)
    >>> read_published("< 1/49")
    Published(low=-inf, high=Fraction(1, 49), strict=True)
    """
    if not (found := _VALUE.fullmatch(text.strip())):
        raise ValueError(f"{text!r} is no number, range or inequality")
    relation, number, first, last = found.groups()
    if number is None:
        low, high = sorted([_value(first), _value(last)])
        return Published(low, high)
    value = _value(number)
    if relation in (">", ">=", "≥"):
        return Published(value, math.inf, strict=relation == ">")
    if relation:
        return Published(-math.inf, value, strict=relation == "<")
    return Published(value - _rounding(number), value + _rounding(number))


def _value(number: str) -> Fraction:
    return Fraction(number.rstrip(" %").replace(",", "")) / (100 if "%" in number else 1)


def _rounding(number: str) -> Fraction:
    if "." not in number and "%" not in number:
        return Fraction(0)
    places = len(number.rstrip(" %").partition(".")[2]) + (2 if "%" in number else 0)
    return Fraction(1, 2 * 10**places)
