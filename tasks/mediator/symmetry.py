"""Telling histories apart only as far as they differ by more than the names of the seats.

A side's colouring gives two seats the same colour while nothing that it has seen separates them.
A message's key lists its marks by colour, so two histories have the same keys exactly if one is a
relabelling of the other. That takes a sort, and no table of permutations.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import factorial, prod
from typing import NamedTuple, TypeAlias, TypeVar

from ..game import SEATS, Message
from .turns import Event

Colouring: TypeAlias = str
"""A letter for each seat."""
EMPTY = "~"
"""The colour of an empty seat. It sorts last, so keys are the same whether or not it is dropped."""
Column = TypeVar("Column", bound=Hashable)


class Line(NamedTuple):
    """One of evil's events, up to relabelling."""

    key: str
    size: int = 0
    """If evil chose it: how many of its options were just like it."""
    options: int = 0
    odds: int = 0


Script: TypeAlias = tuple[Line, ...]


@lru_cache(maxsize=1 << 18)
def refine(colouring: Colouring, message: Message) -> tuple[str, Colouring]:
    """A message's key, and the colouring of a side that has seen it.

    >>> refine("ABBB", Message.about("send", 0, 1)), refine("ABBB", Message.about("send", 0, 3))
    (('send A B', 'ABCC'), ('send A B', 'ACCB'))
    """
    marks = dict(message.marks)
    looks = [
        (colour, seat not in marks, marks.get(seat, "")) for seat, colour in enumerate(colouring)
    ]
    colours = dict(zip(sorted(set(looks)), SEATS, strict=False))
    by_colour = sorted((SEATS.index(colouring[seat]), mark) for seat, mark in message.marks)
    return str(Message(message.word, tuple(by_colour))), "".join([colours[look] for look in looks])


def follow(colouring: Colouring, events: Iterable[Event]) -> tuple[Script, Colouring]:
    """Evil's events as it names them."""
    script: list[Line] = []
    for messages, options, left, odds in events:
        if left:
            colouring = "".join([EMPTY if at in left else own for at, own in enumerate(colouring)])
            continue
        before, keys = colouring, []
        ordered = sorted((refine(before, message)[0], message) for message in messages)
        if len({key for key, _ in ordered}) < len(ordered):
            raise ValueError(f"evil cannot tell apart the seats in {list(map(str, messages))}")
        for _, message in ordered:
            key, colouring = refine(colouring, message)
            keys.append(key)
        size = options and symmetries(before) // symmetries(colouring)
        script.append(Line(",".join(keys), size, options, odds))
    return tuple(script), colouring


@lru_cache(maxsize=1 << 18)
def symmetries(colouring: Colouring) -> int:
    """How many relabellings keep every seat's colour."""
    return prod(factorial(colouring.count(colour)) for colour in set(colouring))


class Canonical(NamedTuple):
    key: str
    colourings: list[Colouring]
    """One for each order of the reports that gives the key: look-alike claimants can swap."""


@lru_cache(maxsize=1 << 16)
def canonical(colouring: Colouring, reports: tuple[Message, ...]) -> Canonical:
    """The least key that any order of the reports gives to a side with this colouring.

    >>> one, other = Message.parse("cop A:* B"), Message.parse("cop B C:*")
    >>> canonical("AAAA", (one, other)) == canonical("AAAA", (other, one))
    True
    """
    keys, orders = [], [(colouring, reports)]
    for _ in reports:
        longer = [
            (refine(colouring, report), left, at)
            for colouring, left in orders
            for at, report in enumerate(left)
        ]
        keys.append(least := min(longer)[0][0])
        orders = [
            (finer, left[:at] + left[at + 1 :]) for (key, finer), left, at in longer if key == least
        ]
    return Canonical(",".join(keys), sorted(colouring for colouring, _ in orders))


def moved(message: Message, places: Sequence[int]) -> Message:
    """The message after each seat has gone to its place."""
    return Message(message.word, tuple(sorted([(places[at], mark) for at, mark in message.marks])))


@lru_cache(maxsize=1 << 16)
def inverse(order: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(sorted(range(len(order)), key=order.__getitem__))


def arrangements(colouring: Colouring, columns: Sequence[Column]) -> list[tuple[Column, ...]]:
    """Every different way to shuffle what is known of the seats, among seats of one colour.

    >>> ["".join(each) for each in arrangements("ABAA", "xy..")]
    ['xy..', '.yx.', '.y.x']
    """
    shuffles = _shuffles(colouring, tuple(map(columns.index, columns)))
    return [tuple([columns[seat] for seat in shuffle]) for shuffle in shuffles]


@lru_cache(maxsize=1 << 12)
def _shuffles(colouring: Colouring, kinds: tuple[int, ...]) -> list[tuple[int, ...]]:
    by_colour = sorted(range(len(colouring)), key=colouring.__getitem__)
    places = inverse(tuple(by_colour))
    classes = [
        list(_orders(Counter(kinds[seat] for seat in by_colour if colouring[seat] == colour)))
        for colour in sorted(set(colouring))
    ]
    rows = (sum(parts, ()) for parts in product(*classes))
    return [tuple([row[place] for place in places]) for row in rows]


def _orders(bag: Counter[int]) -> Iterator[tuple[int, ...]]:
    if len(bag) == 1:
        yield tuple(bag.elements())
        return
    for first in bag:
        for rest in _orders(bag - Counter([first])):
            yield first, *rest
