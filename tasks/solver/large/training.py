"""Finding a strategy for one side within a budget, and proving what it is worth."""

import json
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from ...bounds.knowledge import ATTACKS
from ...bounds.lower import lower_bound
from ...bounds.strategies import Controller, Habits
from ...bounds.upper import BestResponse
from ...bounds.worlds import ONE, Table
from ...contract import Json
from ...game import Game
from ...mediator.brief import Brief
from ...mediator.opening import Opening, openings_of
from .descent import Descent
from .growth import Growth
from .parts import Part, lied
from .recalling import RecallingGraph
from .written import controller_of, joined

FINE, ROUGH = 2000, 100
"""The closeness of a best response."""
NEAR = 0.015
"""Further from self-play's value than this, a rough one costs too little to matter."""
CLOSE_ENOUGH, PATIENCE = 1e-5, 20
FEWEST_ROUNDS = 6
"""With fewer, a larger budget does better to start again from longer self-play."""
WANTED_ROUNDS, LEVEL = 45, 2e-4
"""Evil recalls more, which is slow, if there is work for so many rounds, or one gains so little."""


class Proved(NamedTuple):
    high: int
    habits: Habits
    closeness: int


def train_mediator(
    game: Game, work: int, part: Part | None, memory: int, *, is_brief: bool
) -> Json:
    game = Brief(game) if is_brief else game
    table, openings = Table(game, work), openings_of(game)
    lies = [each for each in openings.all() if part is None or lied(each) in part]
    graph = RecallingGraph(table, openings, lies, ATTACKS + memory)
    growth = Growth(graph, work)
    growth.until(work * 4 // 5)
    hope = growth.polish(work // 5)
    return {"hope": hope, **_proved(game, lies, controller_of(graph), work, is_brief=is_brief)}


def join_parts(game: Game, strategies: str) -> Json:
    written = json.loads(strategies)
    is_brief, work = written[0]["is_brief"], sum(each["work"] for each in written)
    game = Brief(game) if is_brief else game
    codes = Table(game, work).codes
    controller = joined([Controller.read(each, codes) for each in written])
    return _proved(game, openings_of(game).all(), controller, work, is_brief=is_brief)


def _proved(
    game: Game, lies: Iterable[Opening], controller: Controller, work: int, *, is_brief: bool
) -> Json:
    table = Table(game, work)
    low = Fraction(lower_bound(table, openings_of(game), lies, controller, work), ONE)
    strategy = {"work": work, "is_brief": is_brief, **controller.json(table.codes)}
    return {"low": str(low), "strategy": strategy}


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
        is_near = any(each.high < (hope + NEAR) * ONE for each in found) or not found
        closeness = FINE if is_near and spent < work / FEWEST_ROUNDS else ROUGH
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
