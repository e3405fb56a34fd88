"""Finding a strategy for one side within a budget, and proving what it is worth."""

import json
from fractions import Fraction
from typing import NamedTuple

from ...bounds.knowledge import REPORTS
from ...bounds.lower import lower_bound
from ...bounds.strategies import Habits
from ...bounds.upper import BestResponse
from ...bounds.worlds import ONE, Table
from ...contract import Json
from ...game import Game
from ...mediator.brief import Brief
from ...mediator.opening import openings_of
from .descent import Descent
from .growth import Growth
from .recalling import RecallingGraph
from .written import controller_of

FINE, ROUGH = 2000, 100
"""The closeness of a best response."""
CLOSE_ENOUGH, PATIENCE = 1e-5, 20
FEWEST_ROUNDS = 6
"""With fewer, a larger budget does better to start again from longer self-play."""
WANTED_ROUNDS, LEVEL = 45, 2e-4
"""Evil recalls more, which is slow, if there is work for so many rounds, or one gains so little."""


class Proved(NamedTuple):
    high: int
    habits: Habits
    closeness: int


def train_mediator(game: Game, work: int, *, is_brief: bool) -> Json:
    game = Brief(game) if is_brief else game
    table, openings = Table(game, work), openings_of(game)
    graph = RecallingGraph(table, openings, openings.all(), REPORTS)
    growth = Growth(graph, work)
    growth.until(work * 4 // 5)
    self_play = growth.polish(work // 5)
    controller = controller_of(graph)
    low = Fraction(lower_bound(Table(game, work), openings, controller, work), ONE)
    strategy = {"work": work, "is_brief": is_brief, **controller.json(table.codes)}
    return {"low": str(low), "self_play": self_play, "strategy": strategy}


def train_evil(game: Game, most_liars: int, work: int, begun: str | None) -> Json:
    """Gives evil's best habits, what they concede, what self-play hopes for, and how to go on.

    A best response that does not run out proves the same from the checker's empty table.
    """
    table, found, rounds = Table(game, work), [], 0
    if begun:
        hope, written = json.loads(begun)
        descent = Descent.read(written)
    else:
        descent, by_lot, hope = Descent.from_self_play(Table(game, work), most_liars, work // 8)
        found.append(Proved(BestResponse(table, by_lot, ROUGH, work).upper_bound(), by_lot, ROUGH))
        if table.playing > work / FEWEST_ROUNDS:
            descent = descent._replace(habits=descent.habits._replace(pasts=by_lot.pasts))
    spent = table.playing
    while (left := work - table.work) > spent and not _has_settled(found, hope):
        closeness = FINE if spent < work / FEWEST_ROUNDS else ROUGH
        before = table.playing
        response = BestResponse(table, descent.habits, closeness, left)
        high = response.upper_bound()
        if response.has_run_out:
            break
        is_level = any(abs(each.high - high) < LEVEL * ONE for each in found[-1:])
        found.append(Proved(high, descent.habits, closeness))
        descent = descent.after(
            table, response, may_recall=is_level or spent < work / WANTED_ROUNDS
        )
        rounds, spent = rounds + 1, table.playing - before
    nothing = Proved(ONE, descent.habits, ROUGH)
    high, habits, closeness = min(found, key=lambda each: each.high, default=nothing)
    return {
        "high": str(Fraction(high, ONE)),
        "strategy": {"work": work, "closeness": closeness, **habits.json()},
        "hope": hope,
        "begun": json.dumps([hope, descent.json()]) if begun or rounds >= FEWEST_ROUNDS else None,
    }


def _has_settled(found: list[Proved], hope: float) -> bool:
    """Whether the best so far agrees with self-play, or has not moved for many rounds."""
    best, earlier = (
        min([at.high / ONE for at in some], default=2) for some in (found, found[:-PATIENCE])
    )
    return abs(best - hope) < CLOSE_ENOUGH or (bool(found) and earlier - best < CLOSE_ENOUGH)
