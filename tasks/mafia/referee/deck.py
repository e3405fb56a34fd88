"""What everybody knows before the deal: the rules, and the cards that may be dealt."""

from collections import Counter
from functools import lru_cache, reduce
from operator import or_
from typing import get_args

from ..roles import Ability, Role
from ..rules import Mafia
from ..village import Village
from .events import Card, Remark
from .wording import counted

WAKING_ORDER = {ability: place for place, ability in enumerate(get_args(Ability))}
"""The cards are stacked in this order too, so a seed's game depends on it."""


class Deck:
    def __init__(self, village: Village) -> None:
        self.game = Mafia(village)
        self.is_lenient = village.is_classic
        """Whether a night has the liberties that `waking` describes."""
        casts = [
            dict(sorted(cast.items(), key=lambda each: WAKING_ORDER[each[0].ability]))
            for cast in village.casts
        ]
        self.stacks = [_stack(cast, _numbers_cops(village)) for cast in casts]
        """The true cards of each list."""
        self.casts = [counted(cast) for cast in casts]
        seated = f"{village.players} players sit down"
        self.opening = Remark(f"{seated}: {self.casts[0]}.")
        if village.lists:
            lists = "".join(f"\n  {cast}" for cast in self.casts)
            self.opening = Remark(f"{seated}, with one of these lists, drawn in secret:{lists}")
        self.most_able = reduce(
            or_, (Counter(card.role.ability for card in stack) for stack in self.stacks)
        )
        self.most_hostile = max(
            sum(card.role.side != "town" for card in stack) for stack in self.stacks
        )

    def face(self, card: Card) -> Card:
        """What a true card shows, to its holder and at his death."""
        return Card(self.game.roles[card.role.card], card.rank) if card.role.card else card


deck_of = lru_cache(maxsize=16)(Deck)


def _numbers_cops(village: Village) -> bool:
    """A number must tell a cop nothing of his sanity, or of the list."""
    first, *others = (
        Counter({role: count for role, count in cards.items() if role.ability == "check"})
        for cards in village.special_cards
    )
    is_known = all(cops == first for cops in others) and not any(role.card for role in first)
    return is_known and first.total() > 1


def _stack(cast: dict[Role, int], numbered: bool) -> list[Card]:
    roles = list(Counter(cast).elements())
    ranks = iter(range(1, len(roles) + 1))
    return [
        Card(role, next(ranks) if numbered and role.ability == "check" else 0) for role in roles
    ]
