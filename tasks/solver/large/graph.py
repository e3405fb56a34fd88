"""The part of a large game that has been explored, as a graph of states.

A plan is a decision of the mediator, and has a state for each world that it then holds possible.
Which of its pasts share a plan, and how long evil recalls its own, is left to each kind of graph.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...bounds.beliefs import Beliefs, gather, reclassed
from ...bounds.graphs import Frontier, in_order_of_play
from ...bounds.hashing import Column, Index, Ints, mix_all, ranges, row_names
from ...bounds.steps import (
    Steps,
    along_paths,
    class_shares,
    inherited,
    open_game,
    play,
)
from ...bounds.worlds import (
    BOARD,
    FIRST_SEAT,
    LOST,
    ONE,
    Table,
    claimants,
    goes_on,
)
from ...mediator.opening import Opening, Openings
from .cfr import START, WIN, Edges, Side

BATCH = 512
SWEEP = 8
"""The edges that are swept for one unit of work."""


class Options:
    """One side's options, as columns that grow."""

    def __init__(self) -> None:
        self._columns = Side(Column(), Column(), *(Column(dtype=np.float64) for _ in range(4)))

    def __len__(self) -> int:
        return len(self._columns.decision)

    @property
    def all(self) -> Side:
        return Side(*(column.all for column in self._columns))

    def extend(self, decision: Any, before: Any, usual: Any, chance: Any) -> None:
        row = Side(decision, before, usual, regret=0, chance=chance, summed=0)
        for column, values in zip(self._columns, row, strict=True):
            column.extend(np.broadcast_to(values, len(decision)))


class Graph(ABC):
    """Plan 0 is the start, with the conventions for actions. Its states are the start and a win."""

    def __init__(
        self, table: Table, openings: Openings, lies: Iterable[Opening], notes: int
    ) -> None:
        self.table, self.notes = table, notes
        self._opening = open_game(table, openings, lies)
        parts = 1 + claimants(self._opening.worlds).max()
        self.plans, self.first_state, self.frontier = Index([0]), Column(), Frontier()
        self.supports = Column()
        """For each plan, a name for its worlds."""
        self.states, self.worlds = Index([START, WIN]), Column(FIRST_SEAT + table.seats)
        self.weights = Column(dtype=np.float64)
        """Each state's share of its plan when that was first met."""
        self.mediator, self.moves, self._actions = Options(), Column(parts), Index()
        self.evil, self.keys = Options(), Column()
        self._sequences, self._decisions = Index([0]), Index([0])
        self.edges = Edges._make(Column(dtype=each) for each in [np.int32] * 4 + [np.float32])

        self.first_state.extend([0, 2])
        self.supports.extend([0])
        self.worlds.extend(np.zeros((2, FIRST_SEAT + table.seats)))
        self.weights.extend([1, 0])
        self.frontier.reach(np.zeros(1, np.int64), 1.0)
        self.frontier.take(1)
        self.evil.extend([0], -1, 1, 1)
        self.keys.extend([0])
        self._conventions = np.arange(len(openings.conventions))
        self._actions.add(self._conventions)
        self.mediator.extend(0 * self._conventions, -1, 1, 1 / len(self._conventions))
        self.moves.extend(np.zeros((len(self._conventions), parts)))
        self._open()
        self.opening_options = len(self.evil)

    def add(self, plans: Ints, moves: list[tuple[int, ...]], flows: Any, chances: Any) -> Ints:
        """The actions for some moves. Those that are new start with these chances."""
        padded = np.zeros((len(moves), self.moves.all.shape[1]), np.int64)
        for row, move in zip(padded, moves, strict=True):
            row[: len(move)] = move
        actions, new = self._actions.add(mix_all(plans, row_names(padded)))
        self.mediator.extend(plans[new], -1, 1, chances[new])
        self.moves.extend(padded[new])
        self._play(actions[new], flows[new])
        return actions

    def in_order(self, is_awake: Any) -> Edges:
        """The edges that these actions can reach, in the order of play."""
        edges = Edges(*(column.all for column in self.edges))
        awake = np.flatnonzero(is_awake[edges.action])
        order = in_order_of_play(edges.source[awake], edges.target[awake], len(self.states), START)
        self.table.work += len(edges.source) // SWEEP
        return Edges(*(column[awake[order]] for column in edges))

    def _open(self) -> None:
        conventions = self._conventions
        self._book(self._opening, 0 * conventions, conventions, np.ones(len(conventions)))

    def _play(self, actions: Ints, flows: Any) -> None:
        first, plans = self.first_state.all, self.mediator.all.decision[actions]
        states, places = ranges(first[plans], first[plans + 1])
        actions = actions[places]
        steps = play(self.table, self.worlds.all[states], self.moves.all[actions], self.notes)
        self._book(steps, states, actions, flows[places] * self.weights.all[states])

    def _book(self, steps: Steps, states: Ints, actions: Ints, flows: Any) -> None:
        """Add the edges of some steps, given each source's state, action and rough chance."""
        sequences, taken = self._book_choices(steps)
        shares, actions = class_shares(steps) / ONE, actions[steps.source]
        flows, on = flows[steps.source] * shares * taken, np.flatnonzero(goes_on(steps.worlds))
        targets = np.full(len(shares), WIN)
        targets[on] = self._link(actions[on], steps.heard[on], steps.worlds[on], flows[on] + 1e-30)
        kept = np.flatnonzero(steps.worlds[:, BOARD] != LOST)
        edges = np.stack([states[steps.source], targets, actions, sequences], axis=1)[kept]
        same, first = Index().add(row_names(edges))
        merged = *edges[first].T, np.bincount(same, shares[kept])
        for column, values in zip(self.edges, merged, strict=True):
            column.extend(values)

    def _book_choices(self, steps: Steps) -> tuple[Ints, Any]:
        """Each step's sequence, and the chance that evil takes it at first."""
        chosen = np.flatnonzero(steps.size)
        own, known = np.full(len(steps.key), -1), len(self._decisions)
        own[chosen], new = self._sequences.add(steps.key[chosen])
        sequences, new = inherited(steps.parent, own, 0 * own), chosen[new]
        decisions, _ = self._decisions.add(steps.key[steps.parent[new]])
        above, below = self._first_chances(steps)
        above = above * np.maximum(steps.size, 1)
        # An option that turns up late at a decision starts with no chance.
        chances = (above / below)[new] * (decisions >= known)
        self.evil.extend(decisions, sequences[steps.parent[new]], steps.size[new], chances)
        self.keys.extend(steps.key[new])
        return sequences[steps.node], along_paths(steps.parent, above, below)[steps.node] / ONE

    @abstractmethod
    def _first_chances(self, steps: Steps) -> tuple[Ints, Ints]:
        """Each node's chance at its parent before evil has learnt, as in `habits.chances`."""

    @abstractmethod
    def _link(self, actions: Ints, heard: Ints, worlds: Ints, flows: Any) -> Ints:
        """The state that each of some steps leads to."""

    def _gather(self, names: Ints, worlds: Ints, flows: Any, *, forgets_weights: bool) -> Beliefs:
        links, _ = Index().add(names)
        weights = 1 + (flows / np.bincount(links, flows)[links] * ONE).astype(np.int64)
        self.table.work += 2 * len(names)
        return gather(names, worlds, weights, forgets_weights=forgets_weights)

    def _enter(self, beliefs: Beliefs, names: Ints, worlds: Ints, flows: Any) -> tuple[Ints, Ints]:
        """The plan for each belief, given a name for that plan; and the state of each step."""
        plans, new = self.plans.add(names)
        self.supports.extend(beliefs.support[new])
        self.frontier.reach(plans[beliefs.of_step], flows)
        own, places = ranges(beliefs.first[new], beliefs.first[new + 1])
        self.states.add(mix_all(plans[new][places], row_names(beliefs.worlds[own])))
        self.worlds.extend(beliefs.worlds[own])
        self.weights.extend(beliefs.weights[own] / ONE)
        self.first_state.extend(self.first_state.all[-1] + np.diff(beliefs.first)[new].cumsum())
        later = reclassed(worlds, beliefs.classes, beliefs.of_step)
        return plans, self.states.find(mix_all(plans[beliefs.of_step], row_names(later)))
