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
        from scipy.optimize import linprog

        good, sizes = self.table.good, guess_sizes(self.table)
        degrees = range(min(good, MOST_DEGREE) + 1)
        points = [(tied, ratio) for tied in range(2, good + 1) for ratio in RATIOS]
        solution = linprog(
            [float(share_guessed(self.table, sizes)), *(comb(good, k) for k in degrees[1:])],
            A_ub=[[-comb(tied, k) * ratio**k for k in degrees] for tied, ratio in points],
            b_ub=[-(tied - 1) * ratio for tied, ratio in points],
        )
        others = [Fraction(ceil(c * PARTS - 1e-6), PARTS) for c in solution.x[1:]]
        coefficients = [Fraction(ceil(enough_constant(good, others) * PARTS), PARTS), *others]
        naming_at_random = [Fraction(0), 1 - Fraction(1, good)]  # Rounding may have lost to it.
        bound, coefficients = min(
            (ceiling(self.table, sizes, each), each) for each in (coefficients, naming_at_random)
        )
        return {"coefficients": list(map(str, coefficients)), "value": str(bound)}
