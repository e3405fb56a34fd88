"""Which games are solved for a table with the Lady of the Lake. No value rests on this."""

from dataclasses import replace
from math import ceil, comb, sqrt

from ..solver.budget import DEFAULT_BUDGET, Budget
from ..solver.sizes import Size
from ..solver.solve import Attempt, Equilibrium
from .effort import SECONDS_PER_ITERATION
from .reduction import reduced
from .rules import Table

GROWN = Size(profiles=1, actions=10**9)
"""Even five players have too many moves to build them all."""
MOST_DEALS = comb(10, 4)
UPPER_GAMES = {comb(6, 2): None, comb(7, 3): "eager_evil", MOST_DEALS: "three_fails"}
"""For up to so many deals without Merlin, the freest evil against which all can be searched."""


def with_lady(table: Table, budget: Budget, without: Equilibrium) -> Equilibrium:
    """The value without her is a lower bound, and the only one where her game is too large."""
    attempts, deals, iterations = [], comb(table.players, table.evil), iterations_for(table, budget)
    gap = budget.gap if budget.gap > DEFAULT_BUDGET.gap else 0
    grown = Attempt(size=GROWN, gap=gap, seconds=SECONDS_PER_ITERATION * iterations)
    if "merlin" not in table.roles and deals <= MOST_DEALS:
        attempts.append(grown)
        upper = next(name for most, name in UPPER_GAMES.items() if deals <= most)
        if upper and "oberon" not in table.roles:
            attempts.append(replace(grown, proves="high", simpler=upper))
    elif deals <= MOST_DEALS and claims_tell_little(table):
        attempts.append(replace(grown, proves="low", simpler="without_claims"))
    attempts += [
        replace(attempt, proves="low", simpler="without_lady")
        for attempt in without.attempts
        if attempt.proves != "high"
    ]
    rules = {**without.rules, "lady": True}
    return replace(
        without, game=reduced(table), rules=rules, iterations=iterations, attempts=tuple(attempts)
    )


def iterations_for(table: Table, budget: Budget) -> int:
    """One takes longer where her own game has more deals."""
    if not table.lady or "merlin" in table.roles:
        return budget.iterations
    return ceil(budget.iterations * min(1, sqrt(comb(7, 3) / comb(table.players, table.evil))))


def claims_tell_little(table: Table) -> bool:
    """Whether she may be worth more to good than its roles are."""
    return table.roles.count("mordred") > (table.players > 5 or "percival" in table.roles)
