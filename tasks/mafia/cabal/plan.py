"""What the solvers and the kernel take and give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import Literal, NamedTuple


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


def as_csv(policy: Iterable[Sequence[int]]) -> str:
    return "".join(starmap("{},{},{},{},{},{}\n".format, [Ripe._fields, *policy]))


def from_csv(table: str) -> list[Ripe]:
    return [Ripe(*map(int, line.split(","))) for line in table.splitlines()[1:]]
