"""A list of numbers that is read too quickly to remember."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from math import comb, perm

from ..avalon.rules import Derived
from .channel import Array, Channel, Odds

MOST_FUNCTIONS = 200


@dataclass(frozen=True, kw_only=True)
class Memory(Channel):
    """While the list is read, each good player tracks one of the agreed functions, at random.

    Afterwards all say which. Two who chose the same share its value.

    >>> [float(chance) for chance in Memory().odds()]
    [0.496, 0.4, 0.3048, 0.0486]
    """

    players: Derived[int] = 6
    secret_bits: int = 6
    functions: int = 10
    numbers: int = 30
    evil_tracks: int = 2
    """How many functions each evil player can track."""
    coordinated: bool = True
    """Whether the evil players avoid each other's functions."""

    cost_unit = "numbers read"
    serves_every_pair = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require("functions", 1, MOST_FUNCTIONS)
        self._require("numbers", 1, 10**9)
        self._require("evil_tracks", 0, self.functions)

    def odds(self) -> Odds:
        tracked = self._tracked_by_evil()
        known = sum((count * chance for count, chance in tracked.items()), Fraction(0))
        known /= self.functions
        private = sum(
            (chance * self._match_outside(count) for count, chance in tracked.items()), Fraction(0)
        )
        others_differ = Fraction(self.functions - 1, self.functions) ** (self.good - 2)
        pair = (1 - known) * others_differ / self.functions
        return Odds(self._match_outside(0), known, private, pair)

    def cost(self) -> Fraction:
        return Fraction(self.numbers)

    @property
    def draws_per_round(self) -> int:
        return self.good + self._planners * self.functions

    def play(self, draws: Array) -> Array:
        picks = (draws[:, : self.good] * self.functions).astype(int)
        picks.sort(axis=1)
        # Each planner shuffles the functions, and takes the first for his share of the team.
        orders = draws[:, self.good :].reshape(-1, self._planners, self.functions).argsort(axis=2)
        tracked = orders[:, :, : self.evil * self.evil_tracks // self._planners]
        known = (picks[:, 1:, None, None] == tracked[:, None]).any(axis=(2, 3))
        return ((picks[:, 1:] == picks[:, :-1]) & ~known).any(axis=1)

    @property
    def _planners(self) -> int:
        return 1 if self.coordinated else self.evil

    def _tracked_by_evil(self) -> dict[int, Fraction]:
        """The chance of each number of different functions."""
        if self.coordinated:
            return {min(self.functions, self.evil * self.evil_tracks): Fraction(1)}
        ways = {0: 1}
        for _ in range(self.evil):
            before, ways = ways, defaultdict(int)
            for count, so_far in before.items():
                for new in range(min(self.evil_tracks, self.functions - count) + 1):
                    choices = comb(self.functions - count, new) * comb(
                        count, self.evil_tracks - new
                    )
                    ways[count + new] += so_far * choices
        total = comb(self.functions, self.evil_tracks) ** self.evil
        return {count: Fraction(way, total) for count, way in ways.items()}

    def _match_outside(self, tracked: int) -> Fraction:
        """The chance that two good players pick the same function, and not one of so many."""
        all_different = sum(
            comb(self.good, outside)
            * perm(self.functions - tracked, outside)
            * tracked ** (self.good - outside)
            for outside in range(self.good + 1)
        )
        return 1 - Fraction(all_different, self.functions**self.good)
