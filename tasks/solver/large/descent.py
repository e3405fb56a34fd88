"""Improving evil's habits by small steps against the mediator's true best responses.

What habits concede is the most that any response wins, so this is a bundle method: each round adds
the best response to a pool of earlier ones, and takes a step that is good against them all.
"""

from collections import Counter
from typing import Any, NamedTuple, Self

import numpy as np

from ...bounds.hashing import Index, Ints
from ...bounds.knowledge import ATTACKS
from ...bounds.steps import opening_key
from ...bounds.strategies import MOST_WEIGHT, Habits, packed, unpacked
from ...bounds.upper import BestResponse
from ...bounds.worlds import PAST, Table
from ...contract import Json
from ...mediator.opening import openings_of
from .cfr import Side, average, by_lot, step_from
from .graph import SWEEP
from .growth import Growth
from .parts import lied
from .recalling import RecallingGraph
from .responding import Pool, RespondingGraph

ITERATIONS = 150
"""Of self-play, in one step."""
FIRST_PULL, LEAST_PULL, MOST_PULL = 1.5, 0.2, 15.0
ONWARD, BACK = 0.8, 1.5
"""A decision's pull is multiplied by these: if it moves on as before, and if it turns round."""
DISTRUST, DISTRUST_IN_OPENING, LEAST_LOTS = 0.4, 0.1, 0.0005
"""The share of play by lot that is mixed into self-play's habits, and into each later step."""
RARE_CLAIMS = 0.03
"""Evil never claims a set of cards that self-play gives less chance."""
FIRST_PASTS, NEW_PASTS, SMALLEST_STAKE = 200, 40, 1e-6
UNIT = 1 << 30
"""Pulls and steps are kept in whole numbers, so that they can be written down."""


class Descent(NamedTuple):
    """All that one round hands on to the next."""

    habits: Habits
    pulls: Ints
    steps: Ints
    """These two go with the habits' keys: how hard each is held back, and how it last moved."""
    pool: Pool

    @classmethod
    def from_self_play(cls, table: Table, most_liars: int, work: int) -> tuple[Self, Habits, float]:
        """A start; the same first claims with all later play by lot; and the value of self-play."""
        openings = openings_of(table.codes.game)
        lies = list(openings.all(most_liars))
        graph = RecallingGraph(table, openings, lies, ATTACKS)
        growth = Growth(graph, work)
        growth.until(work)
        value, evil = growth.polish(work // 10), graph.evil.all

        chances, keys = average(evil), graph.keys.all
        cards = {opening_key(openings.script(each)): lied(each) for each in lies}
        claimed: Any = Counter()
        for key, chance in zip(keys[: graph.opening_options].tolist(), chances, strict=False):
            claimed[cards.get(key)] += chance
        is_kept = ~np.isin(keys, [key for key in cards if claimed[cards[key]] < RARE_CLAIMS])
        liars = max(len(each) for each in cards.values() if claimed[each] >= RARE_CLAIMS)
        is_opening = np.arange(len(keys)) < graph.opening_options
        weights = _weights(evil, chances, np.where(is_opening, DISTRUST_IN_OPENING, DISTRUST))
        pasts = _weightiest(graph.worlds.all[:, PAST], growth.stakes(), FIRST_PASTS)
        habits = Habits(liars, pasts, keys[is_kept], weights[is_kept])
        plain = Habits(liars, pasts[:0], keys[is_kept & is_opening], weights[is_kept & is_opening])

        pool, mediator = Pool(), graph.mediator.all
        for action in np.flatnonzero((average(mediator) > 0.05) & (mediator.decision > 0)):
            support = int(graph.supports.all[mediator.decision[action]])
            pool.setdefault(support, {})[_move(graph.moves.all[action])] = None
        still = 0 * habits.keys
        return cls(habits, still + int(FIRST_PULL * UNIT), still, pool), plain, value

    def after(self, table: Table, response: BestResponse, *, may_recall: bool) -> Self:
        """One step on, given the best response to these habits."""
        habits, graph = self.habits, RespondingGraph(table, response, self.pool)
        edges, evil = graph.in_order(np.ones(len(graph.mediator), bool)), graph.evil.all
        known = Index(habits.keys)
        places, new = known.add(graph.keys.all)
        keys = np.append(habits.keys, graph.keys.all[new])
        weights, steps = (np.append(each, 0 * new) for each in (habits.weights, self.steps))
        pulls = np.append(self.pulls, 0 * new + int(FIRST_PULL * UNIT))

        before, own = evil.chance.copy(), pulls[places] / UNIT
        values = step_from(edges, graph.mediator.all, evil, len(graph.states), own, ITERATIONS)
        table.work += ITERATIONS * (len(edges.source) + 2 * len(places)) // SWEEP
        chances = average(evil)
        onward = np.bincount(evil.decision, (chances - before) * steps[places])[evil.decision]
        own *= np.select([onward > 0, onward < 0], [ONWARD, BACK], 1)
        pulls[places] = np.clip(own, LEAST_PULL, MOST_PULL) * UNIT
        steps[places] = (chances - before) * UNIT
        weights[places] = _weights(evil, chances, LEAST_LOTS)

        more = may_recall * (NEW_PASTS + len(habits.pasts) // 20)
        pasts = np.append(habits.pasts, _weightiest(*graph.lapses(values), more))
        habits = Habits(habits.most_liars, pasts, keys, weights)
        return self._replace(habits=habits, pulls=pulls, steps=steps)

    def json(self) -> Json:
        rows = [(support, *move) for support, moves in self.pool.items() for move in moves]
        width = max(map(len, rows), default=1)
        pool = np.array([row + (0,) * (width - len(row)) for row in rows], np.int64)
        return [self.habits.json(), *map(packed, (self.pulls, self.steps, pool))]

    @classmethod
    def read(cls, written: Json) -> Self:
        (pulls, steps, rows), pool = map(unpacked, written[1:]), Pool()
        for row in rows:
            pool.setdefault(int(row[0]), {})[_move(row[1:])] = None
        return cls(Habits.read(written[0]), pulls, steps, pool)


def _move(padded: Ints) -> tuple[int, ...]:
    return tuple(filter(None, padded.tolist()))


def _weights(evil: Side, chances: Any, lots: Any) -> Ints:
    """For one option of each class. None is 0, so that the worlds of a belief stay the same."""
    chances = chances + lots * (by_lot(evil) - chances)
    return np.maximum(1, np.rint(chances * MOST_WEIGHT / evil.usual)).astype(np.int64)


def _weightiest(pasts: Ints, stakes: Any, most: int) -> Ints:
    """The pasts whose stakes add up to most."""
    names, places = np.unique(pasts, return_inverse=True)
    sums = np.bincount(places, stakes, len(names)) * (names != 0)
    order = np.argsort(-sums, kind="stable")[:most]
    return names[order[sums[order] > SMALLEST_STAKE]]
