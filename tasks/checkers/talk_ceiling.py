"""Checks an upper bound on every strategy of public talk.

Let evil talk, propose and vote like servants. It can, because no two players share a secret
beforehand. Compare the game with one in which Merlin is a servant too, so that evil can hold good
to passing three quests in some share of the deals. Given evil's cards, which it shares before the
shot, let r[m] be how much likelier the record is if m is Merlin. The assassin names the largest r,
which leaves good with sum(r) - max(r). A record that no servant could give is worth nothing to
good, as it betrays Merlin.

Each r[m] is a product over m's own choices, so a product of different players' r has mean at most
1. That fails with Percival, whose choices depend on m.

Suppose that, with e_k the elementary symmetric polynomials and every c[k] >= 0,

    sum(r) - max(r) <= c[0] + c[1] e_1(r) + c[2] e_2(r) + ...    for all r >= 0.

Then good wins at most c[0] in that share of the deals, and the mean of the other terms in all.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import comb

from ..avalon.guesses import GUESSES, flaw_in_reduction, guess_sizes
from ..avalon.rules import LADY_AFTER, QUESTS, Table
from .reading import Rejected

BISECTIONS = 40


def ceiling(table: Table, share: Fraction, coefficients: Sequence[Fraction]) -> Fraction:
    """The most that good can win, if servants pass three quests in at most a `share` of deals.

    >>> ceiling(Table(players=5), Fraction(3, 10), [Fraction(0), Fraction(2, 3)])
    Fraction(2, 3)
    """
    if "merlin" not in table.roles or "percival" in table.roles:
        raise Rejected("a ceiling by coefficients needs a Merlin, and no Percival")
    if min(coefficients) < 0:
        raise Rejected("a coefficient of the ceiling is negative")
    constant, *others = coefficients
    if constant < _enough_constant(table.good, others):
        raise Rejected("the coefficients of the ceiling are too small")
    means = sum(c * comb(table.good, k) for k, c in enumerate(others, start=1))
    return (constant * share + means) / table.good


def servants_share(table: Table) -> Fraction:
    """At most how often servants pass three quests, if evil fails just the hardest, with one card.

    Fix everyone's coins. A hard quest's team then depends only on the Lady's verdicts so far, where
    an evil holder always sees good, and on whether Oberon added a second card to each failed quest.
    Good must pass one of those teams.

    >>> servants_share(Table(players=5)), servants_share(Table(players=5, roles=("oberon",)))
    (Fraction(3, 10), Fraction(7, 10))
    """
    holders = 0
    for failed, quest in enumerate(sorted(hardest_quests(table))):
        verdicts = table.lady * sum(after <= quest for after in LADY_AFTER)
        teams = 2 ** (verdicts + failed * ("oberon" in table.roles))
        holders += teams * comb(table.players - table.quests[quest], table.evil)
    return min(Fraction(1), Fraction(holders, comb(table.players, table.evil)))


def hardest_quests(table: Table) -> list[int]:
    """The earliest one-fail quests that have the sizes of the three guesses, smallest first."""
    if flaw_in_reduction(table) or 0 in guess_sizes(table):
        raise Rejected("the three hardest quests must each fail at one card")
    one_card = (quest for quest in range(QUESTS) if table.fails[quest] == 1)
    return sorted(one_card, key=lambda quest: (table.quests[quest], -quest))[-GUESSES:]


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
