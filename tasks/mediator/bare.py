"""Claims that the mediator takes bare.

Many liars have very many ways to name seats, and give themselves away by their number. So the
mediator may count each card's claims first, and take some bare, without the seats that they name.
"""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import msgspec

from ..game import Message
from .silence import Reports, card_of
from .turns import signed, signer

Cards: TypeAlias = tuple[str, ...]
Bare: TypeAlias = tuple[tuple[Cards, Cards], ...]
"""Pairs: all the cards that are claimed, sorted, and those that the mediator then takes bare."""
UNLESS_NAMED = "?"
"""After such a card: a claim is still read if one of a card that is always read names its maker."""


def taken(claims: Iterable[Message], bare: Cards) -> Reports:
    """Claims as the mediator takes them.

    >>> claims = list(map(Message.parse, ["merlin A:*- B", "merlin B:*- C", "percival A D:*-"]))
    >>> list(map(str, taken(claims, bare=("percival",))))
    ['merlin A:*- B', 'merlin B:*- C', 'percival D:*-']
    >>> list(map(str, taken(claims, bare=("merlin?",))))
    ['merlin A:*- B', 'merlin B:*-', 'percival A D:*-']
    """
    if not bare:
        return tuple(claims)
    cards = [(claim, card_of(claim)) for claim in claims]
    read = (claim for claim, card in cards if card not in bare and card + UNLESS_NAMED not in bare)
    named = {seat for claim in read for seat in claim.seats}
    return tuple(
        signed(signer(claim), Message(card))
        if card in bare or (card + UNLESS_NAMED in bare and signer(claim) not in named)
        else claim
        for claim, card in cards
    )


def read_bare(certificate: Mapping[str, Any]) -> Bare:
    return msgspec.convert(certificate.get("bare", ()), Bare)


def cards_in(claims: Iterable[Message]) -> Cards:
    return tuple(sorted(map(card_of, claims)))
