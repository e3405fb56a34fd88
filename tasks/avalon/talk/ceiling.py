"""The lowest upper bound that the argument in `checkers.talk_ceiling` gives for a table."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, comb

from ...contract import Cost, Json, added
from ..guesses import need
from ..rules import LADY_AFTER, QUESTS, QUESTS_TO_WIN, Table
from .tree import unnamed

MOST_DEGREE = 6
PARTS = 10**6
LEAST_SQUARE = 0.001
"""A floor on c[2], so that the inequality also holds at ratios beyond those tested."""
RATIOS = [step / 50 for step in range(400)] + [8 * 1.125**step for step in range(20)]
"""Where the linear program tests the inequality. `_constant` then makes it hold everywhere."""
STEP = Fraction(1, 2**30)
"""A certificate's inequality is checked by tangents at multiples of this."""


@dataclass(frozen=True)
class Ceiling:
    """The shard whose output is the `ceiling` of a certificate."""

    table: Table
    most_passed: str = added("1")
    """What the game with no roles proves that servants can pass at most."""
    kind = "avalon_talk_ceiling"
    version = 1

    def cost(self) -> Cost:
        return Cost(0.3)

    def run(self) -> Json:
        table, good = self.table, self.table.good
        share = min(Fraction(self.most_passed), _guessed_share(table))
        naming_at_random = unnamed(table)
        if "merlin" not in table.roles:
            return {"value": str(share)}
        if "percival" in table.roles:
            return {"value": str(naming_at_random)}
        others = _best_coefficients(good, share)
        enough = max(_constant(tied, others) for tied in range(2, good + 1))
        constant = Fraction(ceil(enough * PARTS), PARTS)
        mean = constant * share + sum(c * comb(good, k) for k, c in enumerate(others, start=1))
        bound, coefficients = min(  # Rounding may have lost to naming at random.
            (mean / good, [constant, *others]), (naming_at_random, [Fraction(0), naming_at_random])
        )
        return {"coefficients": list(map(str, coefficients)), "value": str(bound)}


def _guessed_share(table: Table) -> Fraction:
    """Of the good sets, at most so many hold a team that servants may send on a hard quest."""
    order = sorted(range(QUESTS), key=lambda at: (need(table, at), -table.fails[at], -at))
    guessed, counts = 0, 2 if "oberon" in table.roles else 1
    for failed, quest in enumerate(sorted(order[-QUESTS_TO_WIN:])):
        verdicts = 2 ** sum(after <= quest for after in LADY_AFTER) if table.lady else 1
        guessed += counts**failed * verdicts * comb(table.players - need(table, quest), table.evil)
    return Fraction(guessed, comb(table.players, table.evil))


def _constant(tied: int, others: list[Fraction]) -> Fraction:
    """The c[0] that suffices when `tied` ratios are y and the rest are 0.

    The other terms are convex in y, so they lie above their first tangent that is as steep as the
    left side, (tied - 1) y. The constant lifts that tangent to start at 0.
    """
    terms = [(k, c * comb(tied, k)) for k, c in enumerate(others, start=1)]

    def slope(steps: int) -> Fraction:
        return sum((k * c * (steps * STEP) ** (k - 1) for k, c in terms), Fraction(0))

    y = STEP * bisect_left(range(2**40), tied - 1, lo=1, key=slope)
    return sum(((k - 1) * c * y**k for k, c in terms), Fraction(0))


def _best_coefficients(good: int, share: Fraction) -> list[Fraction]:
    """c[1], c[2], ..., rounded up. The unknowns are the terms' means, which are alike in size."""
    import numpy as np
    from scipy.optimize import linprog

    degrees = range(min(good, MOST_DEGREE) + 1)
    points = [(tied, ratio) for tied in range(2, good + 1) for ratio in RATIOS]
    terms = np.array([[comb(n, k) / comb(good, k) * y**k for k in degrees] for n, y in points])
    unnamed, scale = np.array([(n - 1) * y for n, y in points]), terms.max(axis=1)
    means = linprog(
        [float(share), *(1 for _ in degrees[1:])],
        A_ub=-terms / scale[:, None],
        b_ub=-unnamed / scale,
        bounds=[(LEAST_SQUARE * comb(good, 2) if k == 2 else 0, None) for k in degrees],
    ).x
    return [Fraction(ceil(means[k] * PARTS - 1e-6), PARTS * comb(good, k)) for k in degrees[1:]]
