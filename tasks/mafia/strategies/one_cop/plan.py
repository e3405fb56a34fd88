"""What the solvers and the kernel take and give."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from ....contract import Chance

ERROR = 1e-11
"""The most that a float solver leaves out: some ten tails of 1e-16 on each of 10,000 days."""
SMALLEST_EXACT = 1e-7
"""Below this, the error could reach a chance's fourth digit."""


def solved_chance(output: str | float) -> Chance:
    """A solver's fraction or float, as what it is.

    >>> solved_chance(0.25).basis, solved_chance(3e-14).basis
    ('exact', 'bounded')
    """
    if isinstance(output, str):
        return Chance.exact(Fraction(output), value_of="strategy", against="random")
    if output >= SMALLEST_EXACT:
        return Chance.exact(round(output, 15), value_of="strategy", against="random")
    low, high = max(0.0, round(output - ERROR, 15)), round(output + ERROR, 15)
    return Chance.bounded(low, high, value_of="strategy", against="random")


@dataclass(frozen=True, kw_only=True)
class CopPlan:
    """A one-cop strategy. A `public` cop reveals once the cleared are most of the living."""

    reveal: int | Literal["best", "adaptive", "public"]
    lynch_found: bool = False
    play_on: bool = False


class Ripe(NamedTuple):
    """A row of an adaptive cop's policy: he reveals at any dawn that fits it.

    He has `found` that many of the living mafia, and the two ranges count the living, and the
    living whom he has cleared. In large games one policy serves 32 neighbouring counts of mafia.
    """

    mafia_alive: int
    found: int
    fewest_alive: int
    most_alive: int
    fewest_cleared: int
    most_cleared: int


def as_csv(cells: Sequence[int]) -> str:
    """The policy whose rows hold `cells`, one row after another."""
    line = ",".join(["%d"] * len(Ripe._fields)) + "\n"
    return ",".join(Ripe._fields) + "\n" + line * (len(cells) // len(Ripe._fields)) % tuple(cells)


def from_csv(table: str) -> list[Ripe]:
    return [Ripe(*map(int, line.split(","))) for line in table.splitlines()[1:]]
