"""Checks an upper bound on every strategy of public talk.

Let evil talk, propose and vote like servants, and fail just the three hardest quests, each with one
card. It can, because no two players share a secret beforehand. Compare the game with one in which
everyone is a servant and those quests always fail. Given the good set, let r[m] be how much
likelier the record is if m is Merlin, up to the moment that a hard quest gets a good team. The
assassin names the largest r, which leaves good with sum(r) - max(r). A record that no servant could
give is worth nothing to good, as it betrays Merlin.

Each r[m] is a product over m's own choices, so a product of different players' r has mean at most
1. Suppose that, with e_k the elementary symmetric polynomials and every c[k] >= 0,

    sum(r) - max(r) <= c[0] + c[1] e_1(r) + c[2] e_2(r) + ...    for all r >= 0.

Then good wins at most c[0] for each good set that holds one of the three teams, and the mean of the
other terms for every good set.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import comb

from ..avalon.rules import Table
from .reading import Rejected

BISECTIONS = 40


def ceiling(table: Table, sizes: Sequence[int], coefficients: Sequence[Fraction]) -> Fraction:
    """The most that good can win, when the hardest quests have teams of `sizes`.

    >>> ceiling(Table(players=5), [3, 3, 3], [Fraction(0), Fraction(2, 3)])
    Fraction(2, 3)
    """
    if min(coefficients) < 0:
        raise Rejected("a coefficient of the ceiling is negative")
    constant, *others = coefficients
    if constant < _enough_constant(table.good, others):
        raise Rejected("the coefficients of the ceiling are too small")
    means = sum(c * comb(table.good, k) for k, c in enumerate(others, start=1))
    holders = sum(comb(table.players - size, table.evil) for size in sizes)
    most_guessed = min(Fraction(1), Fraction(holders, comb(table.players, table.evil)))
    return (constant * most_guessed + means) / table.good


def _enough_constant(good: int, others: Sequence[Fraction]) -> Fraction:
    """A c[0] with which the inequality holds, given c[1], c[2], ...

    Lowering the largest r to the second largest, y, only lowers the right side. Both sides are then
    linear in each other r, so it is enough to try each at 0 and at y: `tied` of them in all at y.
    """
    enough = Fraction(0)
    for tied in range(2, good + 1):
        slack = [Fraction(0), *(c * comb(tied, k) for k, c in enumerate(others, start=1))]
        slack[1] -= tied - 1
        enough = max(enough, -_floor_of_convex(slack))
    return enough


def _floor_of_convex(polynomial: Sequence[Fraction]) -> Fraction:
    """A lower bound for y >= 0: a convex curve lies above a rising tangent's value at 0."""

    def slope(y: Fraction) -> Fraction:
        return sum((k * c * y ** (k - 1) for k, c in enumerate(polynomial) if k), Fraction(0))

    falling, rising = Fraction(0), Fraction(2**10)
    if slope(rising) < 0:
        raise Rejected("the coefficients of the ceiling are too small")
    for _ in range(BISECTIONS):
        middle = (falling + rising) / 2
        falling, rising = (middle, rising) if slope(middle) < 0 else (falling, middle)
    return sum(c * rising**k for k, c in enumerate(polynomial)) - rising * slope(rising)
