"""Merkle's puzzles, with anagrams."""

from dataclasses import dataclass
from fractions import Fraction

from .channel import Array, Channel, Odds, as_typed


@dataclass(frozen=True, kw_only=True)
class Merkle(Channel):
    """One player reads out puzzles. Another solves one, and hints at its answer: the secret.

    The hint means something only to those who know the answer. So the evil players divide the
    puzzles among them, and solve one after another for `evil_minutes`.

    >>> Merkle().minutes_to_crack(), Merkle(evil=2).minutes_to_crack()
    (Fraction(273, 2), Fraction(69, 1))
    """

    secret_bits: int = 10
    puzzles: int = 90
    make_seconds: float = 2.0
    solve_minutes: float = 3.0
    evil_minutes: float = 60.0

    cost_unit = "minutes"
    serves_every_pair = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require("puzzles", 1, 10**9)
        self._require("make_seconds", 0, 10**9)
        self._require("solve_minutes", 1e-9, 10**9)
        self._require("evil_minutes", 0, 10**9)

    def odds(self) -> Odds:
        known = min(Fraction(1), Fraction(self.evil * self._solved_by_each(), self.puzzles))
        return Odds(shared=Fraction(1), known=known, private=1 - known, pair=1 - known)

    def cost(self) -> Fraction:
        return self.puzzles * as_typed(self.make_seconds) / 60 + as_typed(self.solve_minutes)

    def minutes_to_crack(self) -> Fraction:
        """The mean time until evil reaches the chosen puzzle, if it never gives up."""
        full_turns, left_over = divmod(self.puzzles, self.evil)
        turns = self.evil * full_turns * (full_turns + 1) // 2 + left_over * (full_turns + 1)
        return as_typed(self.solve_minutes) * turns / self.puzzles

    def facts(self) -> dict[str, Fraction]:
        return {"minutes_to_crack": self.minutes_to_crack()}

    @property
    def draws_per_round(self) -> int:
        return 1

    def play(self, draws: Array) -> Array:
        chosen = (draws[:, 0] * self.puzzles).astype(int)
        ahead_in_its_pile = chosen // self.evil
        return ahead_in_its_pile >= self._solved_by_each()

    def _solved_by_each(self) -> int:
        return as_typed(self.evil_minutes) // as_typed(self.solve_minutes)
