"""Saying who else could stand where a letter does, since a case stands for all those like it."""

import re
from collections.abc import Iterable

from ..game import SEATS
from ..wording import listed
from .cases import Told
from .letters import Letters
from .moments import CHOICES, Kind

NEW = "*"


def with_asides(words: str, told: Told, given: int) -> str:
    """So many letters have been `given` out before these words."""
    classes, mirrors = told.lettered.classes, told.lettered.mirrors
    marked = {seat for message in told.lettered.messages for seat in message.seats}
    by_lot, asides = ", by lot" * (told.kind in CHOICES), []
    swapped = {seat for mirror in mirrors for seat, image in enumerate(mirror) if seat != image}
    if len(mirrored := marked & swapped) == 1:
        alike = mirrored.union(*(each for each in classes if mirrored.intersection(each)))
        alike |= {mirror[seat] for seat in alike for mirror in mirrors}
        classes = (*(each for each in classes if mirrored.isdisjoint(each)), tuple(sorted(alike)))
    elif mirrors:
        asides.append(f"or with {_swaps(mirrors)}")
    for group in classes:
        named = [seat for seat in group if seat in marked]
        if group[0] >= given:
            if told.kind not in (Kind.DEAL, Kind.PAST, Kind.CLAIMS):
                for seat in named:
                    words = _after_letter(words, seat, NEW)
        elif len(named) == 1:
            others = _span(seat for seat in group if seat not in named)
            words = _after_letter(words, named[0], f" (or {others}{by_lot})")
        elif len(named) < len(group):
            asides.append(f"{listed(SEATS[seat] for seat in named)} are any of {_span(group)}")
        else:
            asides.append(f"or with {_span(group, 'and')} in any order")
    return f"{words} ({'; '.join(asides)}{by_lot})" if asides else words


def _after_letter(words: str, seat: int, remark: str) -> str:
    return re.sub(rf"\b{SEATS[seat]}\b", SEATS[seat] + remark, words, count=1)


def _swaps(mirrors: tuple[Letters, ...]) -> str:
    """
    >>> _swaps(((1, 0, 3, 2, 4),)), _swaps(((1, 0, 2), (2, 0, 1)))
    ('A/B and C/D swapped', 'A-C in another order that fits the lines above')
    """
    if len(mirrors) == 1:
        pairs = (f"{SEATS[at]}/{SEATS[image]}" for at, image in enumerate(mirrors[0]) if at < image)
        return f"{listed(pairs)} swapped"
    moving = sorted({at for mirror in mirrors for at, image in enumerate(mirror) if at != image})
    return f"{_span(moving, 'and')} in another order that fits the lines above"


def _span(seats: Iterable[int], conjunction: str = "or") -> str:
    """
    >>> _span([1, 2, 3]), _span([1, 2]), _span([0, 2, 3])
    ('B-D', 'B or C', 'A, C or D')
    """
    letters = "".join(SEATS[seat] for seat in seats)
    is_run = len(letters) > 2 and letters in SEATS
    return f"{letters[0]}-{letters[-1]}" if is_run else listed(letters, conjunction)
