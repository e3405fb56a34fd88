"""What the solvers and the kernel take and give."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple


def from_output(chance: str | float) -> Fraction | float:
    """A solver's chance. Float solvers leave out unlikely states, and so the smallest digits."""
    return Fraction(chance) if isinstance(chance, str) else round(chance, 15)


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A one-cop strategy. A `public` cop reveals once the cleared are most of the living."""

    reveal: int | Literal["best", "adaptive", "public"]
    lynch_found: bool = False
    play_on: bool = False


class Ripe(NamedTuple):
    """A row of an adaptive cop's policy: he reveals at any dawn that fits it."""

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
