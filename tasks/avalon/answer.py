"""Which games are solved for a position of Avalon."""

from dataclasses import replace
from itertools import combinations_with_replacement

from ..contract import Refused, Task
from ..mediator.bare import Bare, cards_in
from ..mediator.opening import Openings, openings_of
from ..position.answer import Answer
from ..solver.budget import Budget
from ..solver.solve import Attempt, Equilibrium
from . import mediated
from .lady_bounds import claims_tell_little, share_for
from .position import AvalonPosition
from .rules import LADY_AFTER, Table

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
        attempts = tuple(each for each in whole.attempts if each.simpler != "seated_by_evil")
        whole = replace(whole, attempts=attempts, share=share_for(table))
        return Answer(position, replace(whole, game=position, rules=rules))
    whole = Equilibrium(position, rules, budget.iterations, share=share_for(table))
    is_early = sum(position.score) < LADY_AFTER[0]
    if table.lady and "merlin" in table.roles and (is_early or not _has_few_lies(position)):
        # Her own game is out of reach, so a simpler one gives the lower bound.
        name = "without_claims" if claims_tell_little(table) else "without_lady"
        lower = replace(whole, attempts=(Attempt("low", name),))
        return Answer(position, _solved(lower, position.heeding_less()[name], budget))
    return Answer(position, _solved(whole, position, budget))


def _solved(task: Equilibrium, position: AvalonPosition, budget: Budget) -> Equilibrium:
    """If lies are many, the mediator reads less at the low end, and evil lies less at the high."""
    [built], openings = task.attempts or [Attempt()], openings_of(position)
    grown = replace(Attempt.grown(budget), proves=built.proves, simpler=built.simpler)
    if _has_few_lies(position):
        return task.or_grown(grown)
    if openings.size(most_liars=1) > MOST_PAIRS:
        raise Refused(
            f"game.position={position.file.name}: evil can tell over {MOST_PAIRS:,} lies in the "
            "deals that are left, which is too many; ask again after a quest has failed"
        )
    low = replace(grown, proves="low", bare=_unread(openings, position.table.evil))
    high = replace(grown, proves="high", most_liars=1)
    return replace(task, attempts=(low,) if built.simpler else (low, high))


def _has_few_lies(position: AvalonPosition) -> bool:
    return openings_of(position).size() <= MOST_PAIRS


def _unread(openings: Openings, evil: int) -> Bare:
    """Where two or more claims are false, the mediator takes them all bare."""
    truths = cards_in(next(iter(openings.views[0].deals)).truths)
    lies = (combinations_with_replacement(truths, liars) for liars in range(2, evil + 1))
    return tuple((tuple(sorted(truths + lied)), truths) for some in lies for lied in some)
