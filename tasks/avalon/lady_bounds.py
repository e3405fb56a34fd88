"""Which games are solved for a table with the Lady of the Lake. No value rests on this."""

from dataclasses import replace
from math import comb, sqrt

from ..solver.budget import Budget
from ..solver.sizes import Size
from ..solver.solve import Attempt, Equilibrium
from .effort import SECONDS_PER_ITERATION
from .reduction import reduced
from .rules import Table

GROWN = Size(profiles=1, actions=10**9)
"""Even five players have too many moves to build them all."""
FEWEST_DEALS, FEW_DEALS, MOST_DEALS = comb(6, 2), comb(7, 3), comb(10, 4)
"""Good can heed both her and Merlin with the fewest, and with a few if evil picks her holder. With
more, all of its moves can be searched only against a simpler evil."""
SEATED_SHARE = 0.5
"""Where evil picks her holder, about two components have to grow."""


def with_lady(table: Table, budget: Budget, without: Equilibrium) -> Equilibrium:
    """The value without her is a lower bound, and the only one where her game is too large."""
    attempts, deals, share = [], comb(table.players, table.evil), share_for(table)
    seconds = SECONDS_PER_ITERATION * budget.iterations * share
    grown = replace(Attempt.grown(budget), size=GROWN, seconds=seconds)
    if "merlin" not in table.roles and deals <= MOST_DEALS:
        attempts.append(grown)
        if "oberon" in table.roles:
            rule = "oberon_fails" if deals < FEW_DEALS else "oberon_fails_three"
            attempts.append(replace(grown, proves="high", simpler=rule))
        elif deals > FEW_DEALS:
            attempts.append(replace(grown, proves="high", simpler="three_fails"))
    elif deals <= MOST_DEALS and claims_tell_little(table):
        attempts.append(replace(grown, proves="low", simpler="without_claims"))
    if deals <= FEWEST_DEALS and _merlin_is_in_danger(table):
        attempts.append(replace(grown, proves="low", simpler="with_shortcuts"))
    elif deals <= FEW_DEALS and _may_be_seated(table):
        attempts.append(replace(grown, proves="low", simpler="seated_by_evil"))
        share = SEATED_SHARE
    attempts += [
        replace(attempt, proves="low", simpler="without_lady")
        for attempt in without.attempts
        if attempt.proves != "high"
    ]
    rules = {**without.rules, "lady": True}
    return replace(without, game=reduced(table), rules=rules, attempts=tuple(attempts), share=share)


def share_for(table: Table) -> float:
    """Of the budget's iterations. One takes longer where her own game has more deals."""
    if not table.lady or "merlin" in table.roles:
        return 1
    return min(1, sqrt(FEW_DEALS / comb(table.players, table.evil)))


def claims_tell_little(table: Table) -> bool:
    """Whether she may be worth more to good than its roles are."""
    return table.roles.count("mordred") > (table.players > 5 or "percival" in table.roles)


def _merlin_is_in_danger(table: Table) -> bool:
    """At a small table, a Percival who sees no Morgana makes up for one Mordred."""
    has_witness = "percival" in table.roles and "morgana" not in table.roles
    return "merlin" in table.roles and table.roles.count("mordred") > has_witness


def _may_be_seated(table: Table) -> bool:
    """With Percival or a second Mordred, too many components would have to grow."""
    has_few = table.roles.count("mordred") == 1 and "percival" not in table.roles
    return has_few and "seated_by_evil" in reduced(table).simpler_games("low")
