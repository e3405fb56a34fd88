"""A lossy signal, such as a wink or a piece of trivia, and the XOR of those that get through."""

from dataclasses import dataclass
from fractions import Fraction

from .channel import Array, Channel, Odds, as_typed


@dataclass(frozen=True, kw_only=True)
class Xor(Channel):
    """Each listener catches a signal independently. The receiver says aloud which ones he caught.

    >>> Xor(evil=2).odds().private
    Fraction(8, 125)
    """

    good_hears: float = 0.1
    evil_hears: float = 0.2

    cost_unit = "signals"
    serves_every_pair = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require("good_hears", 0, 1)
        self._require("evil_hears", 0, 1)

    def odds(self) -> Odds:
        caught, missed = as_typed(self.good_hears), (1 - as_typed(self.evil_hears)) ** self.evil
        return Odds(shared=caught, known=1 - missed, private=caught * missed, pair=caught * missed)

    def cost(self) -> Fraction:
        return Fraction(1)

    @property
    def draws_per_round(self) -> int:
        return 1 + self.evil

    def play(self, draws: Array) -> Array:
        overheard = (draws[:, 1:] < self.evil_hears).any(axis=1)
        return (draws[:, 0] < self.good_hears) & ~overheard
