"""The one-cop strategies `cabal` and `public_cabal` of Irpan's "Perfectly Intelligent Mafia"."""

from .strategies import (
    balance,
    balance_public,
    reveal_rule,
    simulate,
    simulate_public,
    solve,
    solve_public,
)

__all__ = [
    "balance",
    "balance_public",
    "reveal_rule",
    "simulate",
    "simulate_public",
    "solve",
    "solve_public",
]
