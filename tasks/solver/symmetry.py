"""Telling histories apart only as far as they differ by more than the names of the seats.

A side's colouring gives two seats the same colour while nothing that it has seen separates them.
An event's key lists its marks by colour, so two histories have the same keys exactly if one is a
relabelling of the other. That takes a sort, and no table of permutations.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import factorial, prod
from typing import NamedTuple, TypeAlias

from .game import SEATS, Marking, Profile

Colouring: TypeAlias = str
"""A letter for each seat."""


@lru_cache(maxsize=1 << 18)
def refine(colouring: Colouring, marking: Marking) -> tuple[str, Colouring]:
    """A marking's key, and the colouring of a side that has seen it.

    >>> refine("ABBB", "xx.."), refine("ABBB", "x..x")
    (('x..x', 'ACBB'), ('x..x', 'ABBC'))
    """
    pairs = [colour + mark for colour, mark in zip(colouring, marking, strict=True)]
    ordered = sorted(pairs)
    colours = dict(zip(dict.fromkeys(ordered), SEATS, strict=False))
    return "".join(ordered)[1::2], "".join([colours[pair] for pair in pairs])


def refine_all(colouring: Colouring, markings: Sequence[Marking]) -> tuple[str, Colouring]:
    """The same for markings that come at once, taken in the order of their keys."""
    if len(markings) == 1:
        return refine(colouring, markings[0])
    keys = []
    for marking in sorted(markings, key=lambda marking: refine(colouring, marking)[0]):
        key, colouring = refine(colouring, marking)
        keys.append(key)
    return " ".join(keys), colouring


@lru_cache(maxsize=1 << 18)
def symmetries(colouring: Colouring) -> int:
    """How many relabellings keep every seat's colour."""
    return prod(factorial(colouring.count(colour)) for colour in set(colouring))


class Canonical(NamedTuple):
    key: str
    colourings: list[Colouring]
    """One for each order of the reports that gives the key: look-alike claimants can swap."""

    @property
    def labellings(self) -> int:
        """In how many ways the reports can be put on the seats, counted with their order."""
        return factorial(len(self.colourings[0])) // symmetries(self.colourings[0])


def canonical(known: Marking, reports: Profile) -> Canonical:
    """The least key that any order of the reports gives to a side that knows a marking.

    >>> canonical("....", ("Mx..", ".xM.")) == canonical("....", (".xM.", "Mx.."))
    True
    >>> canonical("....", ("Mx..", ".xM.")).key
    '.... ..Mx .M.x'
    """
    key, colouring = refine("A" * len(known), known)
    keys, orders = [key], [(colouring, reports)]
    for _ in reports:
        longer = [
            (*refine(colouring, report), left[:index] + left[index + 1 :])
            for colouring, left in orders
            for index, report in enumerate(left)
        ]
        keys.append(min(longer)[0])
        orders = [(colouring, left) for key, colouring, left in longer if key == keys[-1]]
    return Canonical(" ".join(keys), sorted(colouring for colouring, _ in orders))


def reorder(marking: Marking, order: Sequence[int]) -> Marking:
    """The marks of these seats, in this order."""
    return "".join([marking[seat] for seat in order])
