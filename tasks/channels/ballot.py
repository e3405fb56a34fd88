"""Anonymous ballots, of which only the tally is shown."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb, perm
from typing import Literal

from ..avalon.rules import Derived
from ..contract import Refused
from .channel import Array, Channel, Odds


@dataclass(frozen=True, kw_only=True)
class Ballot(Channel):
    """Everyone votes for a random player. The secret is who cast which of two unique votes.

    A random one of those who cast a unique vote calls out his own and another unique vote, in
    alphabetical order, and whoever cast the other responds. Swapping their votes would change
    nothing that anyone else sees, so the bit is perfectly secret.

    Lying evil players respond to every call. A pad must not be used twice, so the caller then
    shares his bit with one responder, at random. The liars learn nothing, and only slow good down.
    Evil votes at random, and makes no false calls.

    >>> float(Ballot().two_unique_chance()), float(Ballot().odds().private)
    (0.6144, 0.18432)
    """

    players: Derived[int] = 5
    responders: Literal["honest", "lying"] = "honest"

    cost_unit = "ballots"
    serves_every_pair = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.secret_bits != 1:
            raise Refused(f"game.secret_bits={self.secret_bits}: a ballot's secret is 1 bit")
        if self.responders not in ("honest", "lying"):
            raise Refused(f"game.responders={self.responders}: give honest or lying")

    @property
    def opponent(self) -> str:
        return self.responders

    def two_unique_chance(self) -> Fraction:
        """That at least two votes are unique, by inclusion and exclusion."""
        n = self.players
        ways = sum(
            (-1) ** unique * (unique - 1) * comb(n, unique) * perm(n, unique) * rest**rest
            for unique, rest in zip(range(2, n + 1), range(n - 2, -1, -1), strict=True)
        )
        return Fraction(ways, n**n)

    def odds(self) -> Odds:
        pair = self.two_unique_chance() / comb(self.players, 2) / (1 + self._liars)
        shared = pair * comb(self.good, 2)
        return Odds(shared=shared, known=Fraction(0), private=shared, pair=pair)

    def cost(self) -> Fraction:
        return Fraction(self.players)

    def facts(self) -> dict[str, Fraction]:
        return {"two_unique_chance": self.two_unique_chance()}

    @property
    def draws_per_round(self) -> int:
        return 2 * self.players + 1

    def play(self, draws: Array) -> Array:
        votes = (draws[:, : self.players] * self.players).astype(int)
        unique = (votes[:, :, None] == votes[:, None, :]).sum(axis=2) == 1
        # The caller and the one that he calls are the first two unique voters in a random order.
        caller_and_called = (draws[:, self.players : -1] - unique).argsort(axis=1)[:, :2]
        both_good = (caller_and_called < self.good).all(axis=1)
        believed = draws[:, -1] * (1 + self._liars) < 1
        return (unique.sum(axis=1) >= 2) & both_good & believed

    @property
    def _liars(self) -> int:
        return self.evil if self.responders == "lying" else 0
