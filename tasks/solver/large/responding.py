"""The graph on which evil is trained: the mediator's best response to it, and earlier ones.

A plan is a belief that the best response has searched, and stands for those that it fits.
"""

from itertools import compress
from typing import Any, TypeAlias

import numpy as np

from ...bounds.hashing import Column, Ints, mix_all
from ...bounds.steps import Steps
from ...bounds.upper import BestResponse
from ...bounds.worlds import ONE, PAST, Table
from .cfr import WIN
from .graph import BATCH, Graph

Pool: TypeAlias = dict[int, dict[tuple[int, ...], None]]
"""For each support, the moves that have ever been best in a belief with it, the latest last."""

THICK, THIN = 1e-4, 3e-6
"""A plan with the first chance gets all moves of the pool, and one with the second gets two."""
PLAN = 30
"""The work of looking at a plan."""


class RespondingGraph(Graph):
    def __init__(self, table: Table, response: BestResponse, pool: Pool) -> None:
        """The pool gains the response's moves."""
        self._response = response
        self._best: list[Any] = [None]
        """Each plan's move in the response."""
        self._lapses = Column(), Column(), Column(dtype=np.float64)
        """Where evil forgets: the past that it loses, the state that follows, and the chance."""
        super().__init__(table, response.openings, response.lies, response.notes)
        while self.frontier:
            plans, flows = self.frontier.take(min(BATCH, 8 + len(self.mediator) // 4))
            offers = []
            for plan, flow in zip(plans.tolist(), flows.tolist(), strict=True):
                known = pool.setdefault(int(self.supports.all[plan]), {})
                known[self._best[plan]] = known.pop(self._best[plan], None)
                offers.append(list(known)[0 if flow > THICK else -2 if flow > THIN else -1 :])
            counts, moves = np.array(list(map(len, offers))), [at for each in offers for at in each]
            table.work += PLAN * len(plans)
            chances = (1 / counts).repeat(counts)
            self.add(plans.repeat(counts), moves, flows.repeat(counts) * chances, chances)

    def lapses(self, values: Any) -> tuple[Ints, Any]:
        """The pasts that evil forgets, each with the chance that good loses from there."""
        pasts, states, flows = (column.all for column in self._lapses)
        return pasts, flows * (1 - values[states])

    def _first_chances(self, steps: Steps) -> tuple[Ints, Ints]:
        return self._response.evil.chances(steps)

    def _link(self, actions: Ints, heard: Ints, worlds: Ints, flows: Any) -> Ints:
        kept, response = self._response.evil.remembered(worlds), self._response
        beliefs = self._gather(mix_all(actions, heard), kept, flows, forgets_weights=False)
        reaches = np.minimum(np.bincount(beliefs.of_step, flows), 1) * ONE
        places = response.nearest(beliefs, reaches.astype(np.int64))
        moves = [response.best_moves.get(place) for place in places.tolist()]
        is_risky = np.array([move is not None for move in moves], bool)
        at_risk, states = is_risky[beliefs.of_step], np.full(len(worlds), WIN)
        beliefs = beliefs.only(is_risky)
        names = mix_all(places, places)[is_risky]
        plans, states[at_risk] = self._enter(beliefs, names, kept[at_risk], flows[at_risk])
        best = dict(zip(plans.tolist(), compress(moves, is_risky), strict=True))
        self._best += [best[plan] for plan in range(len(self._best), len(self.plans))]
        forgets = worlds[:, PAST] != kept[:, PAST]
        for column, values in zip(self._lapses, (worlds[:, PAST], states, flows), strict=True):
            column.extend(values[forgets])
        return states
