"""Which games are solved for a position of Avalon."""

from dataclasses import replace
from itertools import combinations_with_replacement

from ..contract import Refused, Task
from ..mediator.opening import Bare, Openings, cards_in, openings_of
from ..position.answer import Answer
from ..solver.budget import Budget
from ..solver.solve import Attempt, Equilibrium
from . import mediated
from .position import AvalonPosition
from .rules import Table

MOST_PAIRS = 60_000
"""Of a deal and evil's lies in it."""


def answer(table: Table, budget: Budget) -> Task:
    if table.talk == "public" and "merlin" in table.roles:
        raise Refused("game.talk=public: game.position takes private messages; leave one out")
    position = AvalonPosition.of(table)
    setup = {key: value for key, value in table.stated.items() if key not in ("rejections", "talk")}
    rules = {"game": "avalon", **setup}
    if position.fit.is_opening:
        whole = mediated.equilibrium(position.table, budget)
        return Answer(position, replace(whole, game=position, rules=rules))
    whole, openings = Equilibrium(position, rules, budget.iterations), openings_of(position)
    if openings.size() <= MOST_PAIRS:
        return Answer(position, whole.or_grown(budget))
    if openings.size(most_liars=1) > MOST_PAIRS:
        raise Refused(
            f"game.position={position.file.name}: evil can tell over {MOST_PAIRS:,} lies in the "
            "deals that are left, which is too many; ask again after a quest has failed"
        )
    grown = Attempt.grown(budget)
    attempts = (
        replace(grown, proves="low", bare=_unread(openings, table.evil)),
        replace(grown, proves="high", most_liars=1),
    )
    return Answer(position, replace(whole, attempts=attempts))


def _unread(openings: Openings, evil: int) -> Bare:
    """Where two or more claims are false, the mediator takes them all bare."""
    truths = cards_in(next(iter(openings.views[0].deals)).truths)
    lies = (combinations_with_replacement(truths, liars) for liars in range(2, evil + 1))
    return tuple((tuple(sorted(truths + lied)), truths) for some in lies for lied in some)
