"""Growing a strategy for one side within a budget, and proving what it is worth."""

from collections.abc import Collection
from fractions import Fraction

from ...bounds.knowledge import ATTACKS, REPORTS
from ...bounds.lower import lower_bound
from ...bounds.steps import Memory
from ...bounds.upper import BestResponse
from ...bounds.worlds import ONE, Table
from ...contract import Json
from ...game import Game
from ...mediator.brief import Brief
from ...mediator.opening import openings_of
from .graph import Graph
from .growth import Growth
from .written import controller_of, habits_of, smoothed

SMOOTHING = 0.03
"""Play by lot covers for habits that only a move which self-play has not tried would punish."""
ROUGH, FINE = 100, 10_000
"""The closeness of a best response: while evil learns, and at the end."""
CLOSE_ENOUGH, FEWEST_TRIES = 1e-6, 3
"""Evil has nothing more to learn once its best response agrees with self-play."""


def train_mediator(game: Game, work: int, *, is_brief: bool) -> Json:
    game = Brief(game) if is_brief else game
    table, openings = Table(game, work), openings_of(game)
    graph = Graph(table, openings, openings.all(), Memory(REPORTS, recalls=True))
    growth = Growth(graph, work)
    growth.until(work * 4 // 5)
    growth.polish(work // 5)
    controller = controller_of(graph)
    low = Fraction(lower_bound(Table(game, work), openings, controller, work), ONE)
    strategy = {"work": work, "is_brief": is_brief, **controller.json(table.codes)}
    return {"low": str(low), "strategy": strategy}


def train_evil(game: Game, cards: Collection[str], work: int) -> Json:
    """Evil learns in self-play, against a mediator who adopts each true best response to it."""
    table, openings = Table(game, work), openings_of(game)
    lies = (each for each in openings.all(most_liars=1) if set(each.cards).issubset(cards))
    graph = Graph(table, openings, lies, Memory(ATTACKS, recalls=False))
    growth, learning = Growth(graph, work), work * 2 // 3
    growth.until(work // 20)
    self_play = growth.polish(work // 100)
    tried, smoothing = [], 1.0  # Play by lot comes first, as its best response is the quickest.
    while not tried or table.work < learning:
        chances, before = smoothed(graph, smoothing), table.work
        habits = habits_of(graph, chances)
        response = BestResponse(table, habits, ROUGH)
        tried.append((response.upper_bound(max(work // 4, learning - before)), habits))
        spent, smoothing = max(table.work - before, work // 200), SMOOTHING
        if tried[-1][0] / ONE < self_play + CLOSE_ENOUGH and len(tried) > FEWEST_TRIES:
            break
        if table.work < learning:
            growth.follow(response, chances, 4 * spent)
            growth.until(min(table.work + spent, learning))
            self_play = growth.polish(work // 100)
    _, habits = min(tried, key=lambda each: each[0])
    # The checker starts from an empty table, so the bound that is stated must too.
    highs = {
        each: BestResponse(Table(game, work // 2), habits, each).upper_bound(work // 2)
        for each in (ROUGH, FINE)
    }
    closeness = min(highs, key=highs.__getitem__)
    strategy = {"work": work // 2, "closeness": closeness, **habits.json()}
    return {
        "high": str(Fraction(highs[closeness], ONE)),
        "self_play": self_play,
        "strategy": strategy,
    }
