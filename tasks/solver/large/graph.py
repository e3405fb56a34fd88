"""The part of a large game that has been explored, as a graph of states.

The mediator has a plan for each set of worlds that it can hold possible, whatever their chances.
Along most links evil forgets all but its notes, so that many pasts share a plan. Along those that
are marked as recalled, the worlds keep evil's whole past.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ...bounds.beliefs import Beliefs, gather, reclassed
from ...bounds.graphs import Frontier
from ...bounds.hashing import Column, Index, Ints, mix_all, ranges, row_names
from ...bounds.steps import (
    Memory,
    Steps,
    along_paths,
    class_shares,
    forgotten,
    inherited,
    open_game,
    play,
)
from ...bounds.worlds import (
    ABSENT,
    BOARD,
    CLAIMANT,
    FIRST_SEAT,
    LOST,
    ONE,
    Table,
    classes_of,
    goes_on,
)
from ...mediator.opening import Opening, Openings
from .cfr import START, WIN, Edges, Side

BATCH = 512


class Links(NamedTuple):
    action: Any
    heard: Any
    plan: Any
    classes: Any


class Origin(NamedTuple):
    """The plan that a recalling one would be if evil forgot, and where that plan's seats go."""

    plan: int
    seats: list[int]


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


class Graph:
    """Plan 0 is the start, with the conventions for actions. Its states are the start and a win."""

    def __init__(
        self, table: Table, openings: Openings, lies: Iterable[Opening], memory: Memory
    ) -> None:
        self.table, self.memory = table, memory
        self._opening = open_game(table, openings, lies)
        seats = self._opening.worlds[:, FIRST_SEAT:]
        claimants = ((seats != ABSENT) & (seats & CLAIMANT != 0)).sum(axis=1).max()
        self.plans, self.first_state, self.frontier = Index([0]), Column(), Frontier()
        self.origins: dict[int, Origin] = {}
        """Of the recalling plans that have no action yet."""
        self.states, self.worlds = Index([START, WIN]), Column(FIRST_SEAT + table.seats)
        self.weights = Column(dtype=np.float64)
        """Each state's share of its plan when that was first met, against evil who plays by lot."""
        self.mediator, self.moves, self._actions = Options(), Column(1 + claimants), Index()
        self.evil, self.keys = Options(), Column()
        self._sequences, self._decisions = Index([0]), Index([0])
        self.edges = Edges._make(Column(dtype=each) for each in [np.int32] * 4 + [np.float32])
        self.links = Links(Column(), Column(), Column(), Column(table.seats, np.int8))
        self._recalled = Index()

        self.first_state.extend([0, 2])
        self.worlds.extend(np.zeros((2, FIRST_SEAT + table.seats)))
        self.weights.extend([1, 0])
        self.frontier.reach(np.zeros(1, np.int64), 1.0)
        self.frontier.take(1)
        self.evil.extend([0], -1, 1, 1)
        self.keys.extend([0])
        self._conventions = np.arange(len(openings.conventions))
        self._actions.add(self._conventions)
        self.mediator.extend(0 * self._conventions, -1, 1, 1 / len(self._conventions))
        self.moves.extend(np.zeros((len(self._conventions), 1 + claimants)))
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

    def recall(self, links: Ints) -> None:
        """Mark some links as recalled, and play their actions anew."""
        self._recalled.add(mix_all(self.links.action.all[links], self.links.heard.all[links]))
        is_redone = np.zeros(len(self.mediator), bool)
        is_redone[self.links.action.all[links]] = True
        is_redone[self._conventions] = reopens = is_redone[self._conventions].any()
        for columns in (self.edges, self.links):
            is_kept = ~is_redone[columns.action.all]
            for column in columns:
                column.keep(is_kept)
        if reopens:
            self._open()
        is_redone[self._conventions] = False
        actions = np.flatnonzero(is_redone)
        for first in range(0, len(actions), BATCH):
            self._play(actions[first : first + BATCH], np.ones(BATCH))

    def _open(self) -> None:
        conventions = self._conventions
        self._book(self._opening, 0 * conventions, conventions, np.ones(len(conventions)))

    def _play(self, actions: Ints, flows: Any) -> None:
        first, plans = self.first_state.all, self.mediator.all.decision[actions]
        states, places = ranges(first[plans], first[plans + 1])
        actions = actions[places]
        steps = play(self.table, self.worlds.all[states], self.moves.all[actions], self.memory)
        self._book(steps, states, actions, flows[places] * self.weights.all[states])

    def _book(self, steps: Steps, states: Ints, actions: Ints, flows: Any) -> None:
        """Add the edges of some steps, given each source's state, action and rough chance."""
        sequences, by_lot = self._book_choices(steps)
        shares, actions = class_shares(steps) / ONE, actions[steps.source]
        flows, on = flows[steps.source] * shares * by_lot, np.flatnonzero(goes_on(steps.worlds))
        targets = np.full(len(shares), WIN)
        targets[on] = self._link(actions[on], steps.heard[on], steps.worlds[on], flows[on] + 1e-30)
        kept = np.flatnonzero(steps.worlds[:, BOARD] != LOST)
        edges = np.stack([states[steps.source], targets, actions, sequences], axis=1)[kept]
        same, first = Index().add(row_names(edges))
        merged = *edges[first].T, np.bincount(same, shares[kept])
        for column, values in zip(self.edges, merged, strict=True):
            column.extend(values)

    def _book_choices(self, steps: Steps) -> tuple[Ints, Any]:
        """Each step's sequence, and its chance if evil picks among its options by lot."""
        chosen = np.flatnonzero(steps.size)
        parents, own = steps.parent[chosen], np.full(len(steps.key), -1)
        own[chosen], new = self._sequences.add(steps.key[chosen])
        sequences, options = inherited(steps.parent, own, 0 * own), np.ones_like(own)
        options[chosen] = np.bincount(parents, minlength=len(own))[parents]
        known, sizes = len(self._decisions), steps.size[chosen[new]]
        decisions, _ = self._decisions.add(steps.key[parents[new]])
        chances = sizes / options[chosen[new]] * (decisions >= known)
        self.evil.extend(decisions, sequences[parents[new]], sizes, chances)
        self.keys.extend(steps.key[chosen[new]])
        by_lot = along_paths(steps.parent, np.maximum(steps.size, 1), options) / ONE
        return sequences[steps.node], by_lot[steps.node]

    def _link(self, actions: Ints, heard: Ints, worlds: Ints, flows: Any) -> Ints:
        """Add the links of some steps that go on, and give the state that each leads to."""
        names = mix_all(actions, heard)
        beliefs, plans, states = self._enter(names, forgotten(worlds), flows)
        if len(recalled := np.flatnonzero(self._recalled.find(names) >= 0)):
            known = len(self.plans)
            finer, heirs, states[recalled] = self._enter(
                names[recalled], worlds[recalled], flows[recalled]
            )
            links = beliefs.of_step[recalled[finer.example]]
            for at in np.flatnonzero(heirs >= known):
                split = classes_of(worlds[beliefs.example[links[at]]].tolist())
                seats = _seats_from(split, beliefs.classes[links[at]], finer.classes[at])
                self.origins[int(heirs[at])] = Origin(int(plans[links[at]]), seats)
            plans[links], beliefs.classes[links] = heirs, finer.classes
        found = actions[beliefs.example], heard[beliefs.example], plans, beliefs.classes
        for column, values in zip(self.links, found, strict=True):
            column.extend(values)
        return states

    def _enter(self, names: Ints, worlds: Ints, flows: Any) -> tuple[Beliefs, Ints, Ints]:
        """The beliefs after some steps, the plan for each, and each step's state."""
        links, _ = Index().add(names)
        weights = 1 + (flows / np.bincount(links, flows)[links] * ONE).astype(np.int64)
        beliefs = gather(names, worlds, weights, forgets_weights=True)
        self.table.work += 2 * len(names)
        plans, new = self.plans.add(beliefs.support)
        self.frontier.reach(plans[beliefs.of_step], flows)
        own, places = ranges(beliefs.first[new], beliefs.first[new + 1])
        self.states.add(mix_all(plans[new][places], row_names(beliefs.worlds[own])))
        self.worlds.extend(beliefs.worlds[own])
        self.weights.extend(beliefs.weights[own] / ONE)
        self.first_state.extend(self.first_state.all[-1] + np.diff(beliefs.first)[new].cumsum())
        later = reclassed(worlds, beliefs.classes, beliefs.of_step)
        return beliefs, plans, self.states.find(mix_all(plans[beliefs.of_step], row_names(later)))


def _seats_from(split: tuple[int, ...], one: Any, other: Any) -> list[int]:
    """Where each seat goes between two ways of merging the same classes. Seats count from 1."""
    seats = range(len(split))
    before, after = (
        sorted(seats, key=classes[list(split)].__getitem__) for classes in (one, other)
    )
    return [0, *(after.index(seat) + 1 for seat in before)]
