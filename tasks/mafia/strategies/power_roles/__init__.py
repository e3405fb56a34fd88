"""Mafia with any mix of roles, under the strategies `random` and `cabal`.

>>> from perfectplay.tasks import compute
>>> from perfectplay.tasks.mafia.parameters import Solve
>>> from perfectplay.tasks.mafia.rules import Village
>>> compute(solve(Village(players=5, mafia=1, doctors=1), None, Solve())).chance.fraction
Fraction(83, 180)
"""

from .strategies import simulate, solve, with_reveal_day

__all__ = ["simulate", "solve", "with_reveal_day"]
