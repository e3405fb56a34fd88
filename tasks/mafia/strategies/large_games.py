"""What the chances tend to as the players grow without bound. Derived, not proved.

With a cop, the counts follow their means. By the time the living have shrunk to s² of the start,
a share s of the mafia survives, the cop has checked a share -ln s of the living, and he has
survived with chance s(s - η)/(1 - η), where η is the mafia's share at the start. A cabal that
outnumbers the mafia then keeps its lead, so town wins whenever the cop lives to found one.
"""

from collections.abc import Callable
from math import erfc, exp, log, pi, sqrt
from typing import Literal, cast

from scipy.optimize import brentq

Reveal = Literal["sqrt", "best", "public"]


def chance_with_cop(share: float, reveal: Reveal) -> float:
    """Town's chance against a `share` of mafia, with a cabal that forfeits.

    >>> round(1 / chance_with_cop(1e-9, "public"), 5)
    2.71828
    """

    def lead(spared: float) -> float:
        """The cleared, less those whom they must outnumber, as a share of the start."""
        cleared = -log(spared) * spared * (spared - share)
        return cleared - (spared**2 / 2 if reveal == "public" else share * spared)

    if reveal == "sqrt":
        spared = sqrt(max(0, 1 - 2 * sqrt(share)))
        founded = spared > 2 * share and lead(spared) > 0
    else:
        # Follow the game until the lead turns positive or the mafia reach parity.
        steps = (1 - step / 1000 for step in range(1, 1000))
        ahead = next((spared for spared in steps if spared > 2 * share and lead(spared) > 0), None)
        spared, founded = (_root(lead, ahead, 1), True) if ahead else (0, False)
    return spared * (spared - share) / (1 - share) if founded else 0.0


def fair_share(reveal: Literal["sqrt", "best"]) -> float:
    """The share of mafia that makes a game with a cop fair.

    >>> round(fair_share("sqrt"), 6), round(fair_share("best"), 6)
    (0.059335, 0.172914)
    """
    return _root(lambda share: chance_with_cop(share, reveal) - 0.5, 0.01, 0.2)


def chance_without_roles(scale: float, players: Literal["even", "odd"]) -> float:
    """Town's chance against `scale` · √players mafia, under the default rules.

    The weights of `no_roles` tend to a normal density, and its tail sums to integrals.
    """
    tail, density = erfc(scale / sqrt(2)), exp(-(scale**2) / 2)
    if players == "odd":
        return density - scale * sqrt(pi / 2) * tail
    return (1 + scale**2) * tail - scale * sqrt(2 / pi) * density


def fair_scale(players: Literal["even", "odd"]) -> float:
    """The fair number of mafia over √players, with no power roles.

    >>> round(fair_scale("even"), 6), round(fair_scale("odd"), 6)
    (0.405234, 0.494589)
    """
    return _root(lambda scale: chance_without_roles(scale, players) - 0.5, 0, 1)


def _root(function: Callable[[float], float], low: float, high: float) -> float:
    return cast(float, brentq(function, low, high))
