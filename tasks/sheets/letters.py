"""The letters that a side gives to the seats.

Its colouring sorts the seats, so those that it has named come first, and games that differ only in
the seating read the same.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import TypeAlias

from ..game import Message
from ..mediator.silence import card_of
from ..mediator.symmetry import Colouring, canonical, inverse, moved, refine
from ..mediator.turns import signer
from .moments import Kind

Colourings: TypeAlias = tuple[Colouring, ...]
"""There are several where whole groups of seats can swap, as two cops with their targets."""
Letters: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Lettered:
    """Messages in letters, and the symmetries that they break."""

    messages: tuple[Message, ...]
    classes: tuple[Letters, ...] = field(compare=False)
    """Letters that were interchangeable one by one, and no longer are."""
    mirrors: tuple[Letters, ...] = field(compare=False)
    """Swaps of whole groups that held, and no longer do: for each letter, what it becomes."""


@lru_cache(maxsize=1 << 16)
def lettered(
    colourings: Colourings, kind: Kind, messages: tuple[Message, ...]
) -> tuple[Lettered, Colourings]:
    """With the colourings of a side that has seen these messages."""
    tried = sorted((*_keyed(each, kind, messages), each) for each in colourings)
    least, (first, *_), before = tried[0]
    order = tuple(sorted(range(len(first)), key=first.__getitem__))
    classes = (
        tuple(group) for _, group in groupby(range(len(order)), lambda at: before[order[at]])
    )
    mirrors = (
        inverse(tuple(sorted(range(len(order)), key=lambda at: other[order[at]])))
        for key, _, other in tried
        if key != least
    )
    found = Lettered(
        tuple(sorted(moved(message, inverse(order)) for message in messages)),
        tuple(each for each in classes if first[order[each[0]]] != first[order[each[-1]]]),
        tuple(mirrors),
    )
    return found, tuple(sorted({each for key, after, _ in tried if key == least for each in after}))


def _keyed(
    colouring: Colouring, kind: Kind, messages: tuple[Message, ...]
) -> tuple[tuple[str, str], list[Colouring]]:
    claimants = ""
    if kind in (Kind.CLAIMS, Kind.FALSE_CLAIMS):  # They get their letters first.
        cards = Message.marking("", {signer(claim): card_of(claim) for claim in messages})
        claimants, colouring = refine(colouring, cards)
    key, colourings = canonical(colouring, messages)
    return (claimants, key), colourings
