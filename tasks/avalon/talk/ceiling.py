"""The lowest upper bound that the argument in `checkers.talk_ceiling` gives for a table."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, comb

from ...checkers.talk_ceiling import ceiling, enough_constant, share_guessed
from ...contract import Cost, Json
from ..guesses import guess_sizes
from ..rules import Table

MOST_DEGREE = 6
PARTS = 10**6
LEAST_SQUARE = 0.001
"""A floor on c[2], so that the inequality also holds at ratios beyond those tested."""
RATIOS = [step / 50 for step in range(400)] + [8 * 1.125**step for step in range(20)]
"""Where the linear program tests the inequality. The checker then makes it hold everywhere."""


@dataclass(frozen=True)
class Ceiling:
    """The shard whose output is the `ceiling` of a certificate."""

    table: Table
    kind = "avalon_talk_ceiling"
    version = 1

    def cost(self) -> Cost:
        return Cost(0.3)

    def run(self) -> Json:
        good, sizes = self.table.good, guess_sizes(self.table)
        others = _best_coefficients(good, share_guessed(self.table, sizes))
        coefficients = [Fraction(ceil(enough_constant(good, others) * PARTS), PARTS), *others]
        naming_at_random = [Fraction(0), 1 - Fraction(1, good)]  # Rounding may have lost to it.
        bound, coefficients = min(
            (ceiling(self.table, sizes, each), each) for each in (coefficients, naming_at_random)
        )
        return {"coefficients": list(map(str, coefficients)), "value": str(bound)}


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
