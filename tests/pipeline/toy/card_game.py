"""A game with parameters of every shape, for the tests of configs."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from perfectplay.tasks.contract import Chance, Refused, Result


@dataclass(frozen=True, kw_only=True)
class Card:
    name: str
    side: Literal["town", "mafia"] = "town"
    nights: tuple[int, ...] = ()

    def __post_init__(self):
        if not self.name:
            raise Refused("a card needs a name")


@dataclass(frozen=True, kw_only=True)
class Deck:
    size: int = 9
    start: Literal["day", "night"] = "day"
    shuffled: bool = False
    lists: tuple[tuple[str, ...], ...] = ()
    rests: tuple[int, ...] = ()
    cards: tuple[Card, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Count:
    game: Deck

    def rounds(self):
        yield from ()
        game = self.game
        nights = sum(game.rests) + sum(sum(card.nights) for card in game.cards)
        chance = Fraction(1, game.size + nights + sum(map(len, game.lists)))
        return Result(Chance.exact(chance, value_of="strategy", against="any"))
