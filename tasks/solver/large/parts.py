"""The parts of a game in which the mediator can be trained apart. No bound rests on this.

In one graph, evil soon keeps to the part that it likes best, and the mediator stops learning in
the others just as they seem good enough.
"""

from itertools import chain
from typing import TypeAlias

from ...mediator.opening import Opening, Openings
from ...mediator.silence import card_of

Part: TypeAlias = tuple[tuple[str, ...], ...]
"""The sorted lists of cards that evil may falsely claim in it."""


def lied(opening: Opening) -> tuple[str, ...]:
    return tuple(sorted(opening.cards))


def parts_of(openings: Openings) -> list[Part]:
    """Lies are in one part if the count of each card's claims cannot tell them apart.

    If evil may know one thing or another when it lies, it picks a part by that, and all is one.
    """
    all_lies = sorted(set(map(lied, openings.all())))
    if len(openings.views) > 1 or len(openings.conventions) > 1:
        return [tuple(all_lies)]
    truths = {tuple(map(card_of, deal.truths)) for deal in openings.views[0].deals}
    parts: dict[Part, set[tuple[str, ...]]] = {}
    for lies in all_lies:
        claims = {tuple(sorted(lies + each)) for each in truths}
        linked = [part for part in parts if parts[part] & claims]
        parts[(*chain(*linked), lies)] = claims.union(*map(parts.pop, linked))
    return list(parts)
