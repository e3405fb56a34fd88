"""The Resistance and Avalon.

>>> solve(Table(players=7, roles=())).chance.fraction
Fraction(9, 35)
>>> solve_board(Table(players=5), "ABC ABD CDE")
('covered', ['ABC', 'ABD', 'CDE'])

Solvers are imported when they are called, so that a checker can import the rules without them.
"""

from typing import Any

from ..contract import Result, compute
from .rules import Table

__all__ = ["Table", "play", "solve", "solve_board"]


def solve(table: Table) -> Result:
    """Good's chance under optimal play, with a certificate in `files` where there is a proof."""
    from . import optimal

    return compute(optimal.solve(table))


def play(table: Table, seed: int = 0, opponent: str | None = None, board: str | None = None) -> str:
    """The transcript of one game in which good plays optimally."""
    from . import optimal

    return (
        compute(optimal.play(table, optimal.Play(opponent=opponent, board=board), seed)).details
        or ""
    )


def solve_board(table: Table, board: str) -> tuple[str, list[Any]]:
    """The verdict on the closed part of a board, and good's strategy as a certificate states it.

    Views list the claims in alphabetical order. An open board has an empty strategy.
    """
    from .guesses import guess_sizes_in_turn
    from .strategies.whispering import boards, proof, solver

    proof.check_table(table, "claims")
    closed = boards.closed_part(boards.read_board(table, board))
    return solver.solve(closed, table.players, guess_sizes_in_turn(table))
