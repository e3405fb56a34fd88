"""Growing a graph where self-play on it loses most. It proves nothing.

A new plan starts with one plain move. Then, round by round, the plans where most is lost gain the
moves next to their best, and along the links where most is lost both sides recall.
"""

from collections import defaultdict
from typing import Any

import numpy as np

from ...bounds.hashing import Column, Index, mix_all
from ...bounds.worlds import PAST
from .cfr import EXPLORE, START, WIN, average, flows_of, iterate
from .graph import BATCH, SWEEP
from .moves import Move, Moves
from .recalling import RecallingGraph

ITERATIONS, MOST_ITERATIONS = 20, 5000
"""Of self-play: in a round, and at the end."""
FORGETFUL_ROUNDS, QUIET_ROUNDS = 6, 5
LEAST_GROWTH, GROWTH = 300_000, 0.05
"""The work that a round spends on growth: at least so much, and a share of all so far."""
PLAN, LINK = 300, 3000
"""The work of looking at a plan, and of recalling along a link if evil takes the least notes."""
MOST_IDLE = 3
"""An action that is not played for so many rounds sleeps until it is proposed again."""
HEAVY = 0.01
"""But none sleeps in a plan that loses this much: its worth shows once all after it is learnt."""
RARE, SMALLEST_LOSS = 0.01, 1e-8


class Growth:
    def __init__(self, graph: RecallingGraph, most_work: int) -> None:
        self._graph, self._table, self._most_work = graph, graph.table, most_work
        self._idle, self._widenings = Column(), Column()
        self._iterations = self._rounds = 0
        self._close()
        self._learn(ITERATIONS)

    def until(self, work: int) -> None:
        """Grow until so much work is done in all, or there is nothing more to add."""
        quiet = 0
        while quiet < QUIET_ROUNDS and self._table.work < work:
            self._rounds, size = self._rounds + 1, len(self._graph.mediator)
            growth = max(LEAST_GROWTH, int(GROWTH * self._table.work))
            for _ in range(2 if self._rounds > FORGETFUL_ROUNDS else 0):
                self._recall(self._edge_flows * (1 - self._values[self._edges.target]), growth // 4)
                self._learn(ITERATIONS // 5)
            self._widen(growth // 2)
            self._learn(ITERATIONS)
            quiet = quiet + 1 if len(self._graph.mediator) == size else 0

    def polish(self, work: int) -> float:
        """Spend so much work on self-play alone, and give good's chance in it."""
        self._learn(max(2 * ITERATIONS, min(work // max(1, self._work_of(1)), MOST_ITERATIONS)))
        return float(self._values[START])

    def stakes(self) -> Any:
        """For each state, the chance that self-play goes through it and good loses."""
        return self._flows * (1 - self._values)

    def _close(self) -> None:
        """Give each new plan its first moves, the likeliest plans first."""
        graph = self._graph
        while graph.frontier and self._table.work < self._most_work:
            plans, flows = graph.frontier.take(min(BATCH, 8 + len(graph.mediator) // 4))
            self._table.work += PLAN * len(plans)
            firsts = [self._first_moves(plan) for plan in plans.tolist()]
            counts = list(map(len, firsts))
            chances = np.array([chance for each in firsts for chance in each.values()])
            moves = [move for each in firsts for move in each]
            graph.add(plans.repeat(counts), moves, flows.repeat(counts) * chances, chances)
        self._idle.extend(np.zeros(len(graph.mediator) - len(self._idle)))

    def _first_moves(self, plan: int) -> dict[Move, float]:
        """A plan that recalls starts with the moves of the one that it would be if evil forgot."""
        moves, chances = Moves(self._graph, plan), defaultdict(float)
        if origin := self._graph.origins.pop(plan, None):
            first, end = np.searchsorted(self._played_in, [origin.plan, origin.plan + 1])
            for action in self._played[first:end].tolist():
                move = moves.taken_over(self._graph.moves.all[action].tolist(), origin.seats)
                chances[move] += self._chances[action]
        total = sum(chances.values())
        return {move: chance / total for move, chance in chances.items()} or {moves.plain(): 1.0}

    def _order(self) -> None:
        """List the edges that the actions which are awake can reach."""
        graph = self._graph
        graph.mediator.all.usual[:] = is_awake = self._idle.all < MOST_IDLE
        self._edges = graph.in_order(is_awake)

    def _learn(self, iterations: int) -> None:
        """Self-play, with an average that starts afresh."""
        self._order()
        mediator, evil = sides = self._graph.mediator.all, self._graph.evil.all
        mediator.summed[:] = evil.summed[:] = 0
        states = len(self._graph.states)
        self._values = iterate(self._edges, *sides, states, self._iterations, iterations)
        self._flows, self._edge_flows = flows_of(self._edges, *sides, states, EXPLORE)
        self._iterations += iterations
        self._table.work += self._work_of(iterations)

        self._chances = average(mediator)
        is_played = (self._chances > RARE) | (mediator.chance > 0) | (mediator.decision == 0)
        losses = np.add.reduceat(self.stakes(), self._graph.first_state.all[:-1])
        is_played |= losses[mediator.decision] > HEAVY
        self._idle.all[:] = np.where(is_played, 0, self._idle.all + 1)
        played = np.flatnonzero(self._chances > 5 * RARE)
        self._played = played[np.argsort(mediator.decision[played], kind="stable")]
        self._played_in = mediator.decision[self._played]

    def _work_of(self, iterations: int) -> int:
        options = len(self._graph.mediator) + len(self._graph.evil)
        return iterations * (len(self._edges.source) + 2 * options) // SWEEP

    def _widen(self, work: int) -> None:
        graph, first = self._graph, self._graph.first_state.all[:-1]
        flows = np.add.reduceat(self._flows, first)
        losses = np.add.reduceat(self.stakes(), first)
        # Any move that is played may be the one to start from, the likelier ones more often.
        draws = 1 + (mix_all(self._played, np.full(len(self._played), self._iterations)) & 1023)
        by_draw = self._played[np.argsort(self._chances[self._played] * draws, kind="stable")]
        best = np.full(len(first), -1)
        best[graph.mediator.all.decision[by_draw]] = by_draw
        self._widenings.extend(np.zeros(len(first) - len(self._widenings)))
        promise = losses / (1 + self._widenings.all) ** 2
        waiting = 1 + np.flatnonzero(((best >= 0) & (losses > 1e-4 * flows))[1:])
        waiting, batch = waiting[np.argsort(-promise[waiting], kind="stable")], 2
        most_work = min(self._table.work + work, self._most_work)
        while len(waiting) and self._table.work < most_work:
            taken, waiting, batch = (
                waiting[:batch],
                waiting[batch:],
                min(batch * 3 // 2, BATCH // 4),
            )
            self._widenings.all[taken] += 1
            near = [
                Moves(graph, plan).near(tuple(graph.moves.all[best[plan]].tolist()))
                for plan in taken
            ]
            plans, moves = (
                taken.repeat(list(map(len, near))),
                [move for each in near for move in each],
            )
            self._table.work += PLAN * len(taken) + PLAN // 10 * len(moves)
            actions = graph.add(plans, moves, flows[plans] / 10, np.zeros(len(plans)))
            self._close()
            self._idle.all[actions] = np.minimum(self._idle.all[actions], MOST_IDLE - 2)

    def _recall(self, stakes: Any, work: int) -> None:
        """Along the links whose edges have most at stake."""
        graph, edges = self._graph, self._edges
        recalls = graph.worlds.all[:, PAST] != 0
        recalls[[START, WIN]] = True
        forgets = np.flatnonzero(recalls[edges.source] & ~recalls[edges.target])
        plans = np.searchsorted(graph.first_state.all, edges.target[forgets], side="right") - 1
        pairs = Index()
        by_pair, _ = pairs.add(mix_all(edges.action[forgets].astype(np.int64), plans))
        stakes = np.append(np.bincount(by_pair, stakes[forgets]), 0)
        stakes = stakes[pairs.find(mix_all(graph.links.action.all, graph.links.plan.all))]
        links = np.flatnonzero(stakes > SMALLEST_LOSS)
        graph.recall(links[np.argsort(-stakes[links], kind="stable")][: work * graph.notes // LINK])
        self._close()
