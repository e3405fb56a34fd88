"""The graph on which the mediator is trained.

It has a plan for each set of worlds that it can hold possible, whatever their chances. Along most
links evil forgets all but its notes, so that many pasts share a plan. Along those that are marked
as recalled, the worlds keep evil's whole past.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ...bounds.beliefs import Beliefs
from ...bounds.habits import chances
from ...bounds.hashing import Column, Index, Ints, mix_all
from ...bounds.steps import Steps, forgotten
from ...bounds.worlds import Table, classes_of
from ...mediator.opening import Opening, Openings
from .graph import BATCH, Graph


class Links(NamedTuple):
    action: Any
    heard: Any
    plan: Any
    classes: Any


class Origin(NamedTuple):
    """The plan that a recalling one would be if evil forgot, and where that plan's seats go."""

    plan: int
    seats: list[int]


class RecallingGraph(Graph):
    def __init__(
        self, table: Table, openings: Openings, lies: Iterable[Opening], notes: int
    ) -> None:
        self.links = Links(Column(), Column(), Column(), Column(table.seats, np.int8))
        self.origins: dict[int, Origin] = {}
        """Of the recalling plans that have no action yet."""
        self._recalled = Index()
        super().__init__(table, openings, lies, notes)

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

    def _first_chances(self, steps: Steps) -> tuple[Ints, Ints]:
        return chances(steps.parent, steps.size, 0 * steps.size, 0 * steps.size)

    def _link(self, actions: Ints, heard: Ints, worlds: Ints, flows: Any) -> Ints:
        names = mix_all(actions, heard)
        beliefs, plans, states = self._by_support(names, forgotten(worlds), flows)
        if len(recalled := np.flatnonzero(self._recalled.find(names) >= 0)):
            known = len(self.plans)
            finer, heirs, states[recalled] = self._by_support(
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

    def _by_support(self, names: Ints, worlds: Ints, flows: Any) -> tuple[Beliefs, Ints, Ints]:
        beliefs = self._gather(names, worlds, flows, forgets_weights=True)
        return beliefs, *self._enter(beliefs, beliefs.support, worlds, flows)


def _seats_from(split: tuple[int, ...], one: Any, other: Any) -> list[int]:
    """Where each seat goes between two ways of merging the same classes. Seats count from 1."""
    seats = range(len(split))
    before, after = (
        sorted(seats, key=classes[list(split)].__getitem__) for classes in (one, other)
    )
    return [0, *(after.index(seat) + 1 for seat in before)]
