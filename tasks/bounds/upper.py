"""The upper bound: the least that a mediator who forgets nothing must lose against evil's habits.

That loss grows with a belief's weights, and in proportion to them. So a belief that has been
searched proves a loss for every belief with the same worlds: its own, scaled until it fits
underneath. A belief is searched only if no such fit is close, and the move that looks best is
searched first. Every number on the way is a bound, so the search can stop at any time.
"""

from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from ..jit import kernel
from ..mediator.opening import openings_of
from .beliefs import Beliefs, gather
from .hashing import Column, Index, Ints, mix_all
from .steps import Memory, Steps, along_paths, forgotten, open_game, opening_key, play
from .strategies import Habits
from .worlds import (
    ABSENT,
    BOARD,
    CLASS,
    EVIL,
    FIRST_SEAT,
    LOST,
    ONE,
    Menus,
    Table,
    classes_of,
    extensions,
    goes_on,
    state_of,
)

MOST_COMPARED = 200
"""The latest beliefs with the same worlds that are tried as a fit."""
MOST_PAIRS = 200_000
"""Of worlds and moves. A belief with more is not searched."""
VISIT = 1500
"""The work of a search, besides its steps."""
EARLIER, LOSS, WEIGHTS = range(3)
"""A searched belief on the shelf: where the one before it with those worlds starts, or -1; its
loss; and from there on its weights, which add up to nearly `ONE`."""


class Later(NamedTuple):
    """What a search knows of each belief that can follow."""

    support: Any
    move: Any
    loss: Any
    doubt: Any
    """Its weight, or 0 once it needs no search."""
    compared: Any
    """The latest on the shelf that has been tried as a fit."""


class BestResponse:
    """A fit is close if it misses at most one part in `closeness` of a likely belief."""

    def __init__(self, table: Table, habits: Habits, closeness: int) -> None:
        self._table, self._closeness, self._most_work = table, closeness, 0
        self._keys, self._memory = Index(habits.keys), Memory(habits.notes, False)
        self._weights = np.append(habits.weights, 0)
        self._supports, self._latest = Index(), Column()
        self._shelf = Column()

    def upper_bound(self, work: int) -> int:
        """Out of `ONE`. At most one of evil lies at the opening."""
        self._most_work = self._table.work + work
        openings = openings_of(self._table.codes.game)
        lies = list(openings.all(most_liars=1))
        keys = np.array([opening_key(openings.script(each)) for each in lies])
        steps = open_game(self._table, openings, compress(lies, self._keys.find(keys) >= 0))
        steps = steps._replace(worlds=forgotten(steps.worlds))
        sources = np.arange(len(openings.conventions))
        return ONE - self._least_loss(steps, sources, np.full(len(sources), ONE), ONE)[0]

    def best_move(self, worlds: Ints, chances: Ints, work: int) -> tuple[int, ...] | None:
        """Advice for a solver, which proves nothing."""
        self._most_work, mass = self._table.work + work, int(chances.sum())
        return self._search(forgotten(worlds), chances * ONE // mass, mass)[1]

    def _search(
        self, worlds: Ints, weights: Ints, reach: int
    ) -> tuple[int, tuple[int, ...] | None]:
        """A belief's least loss, and a move that makes it. `reach` is the belief's own chance."""
        first = worlds[0].tolist()
        moves = _all_moves(self._table.codes.menus(*state_of(first)), classes_of(first))
        self._table.work += VISIT
        if not 0 < len(moves) * len(worlds) <= MOST_PAIRS:
            return 0, None
        move, world = np.divmod(np.arange(len(moves) * len(worlds)), len(worlds))
        steps = play(self._table, worlds[world], moves[move], self._memory)
        loss, best = self._least_loss(steps, move, weights[world], reach)
        return loss, tuple(moves[best].tolist())

    def _least_loss(self, steps: Steps, moves: Ints, weights: Ints, reach: int) -> tuple[int, int]:
        """The best of some moves, given the move and the weight of each of the steps' sources."""
        chosen = _chances(steps.parent, steps.size, self._weights[self._keys.find(steps.key)])
        chances = weights[steps.source] * steps.share // ONE
        chances = chances * along_paths(steps.parent, *chosen)[steps.node] // ONE
        at_once, moves = np.zeros(moves.max() + 1, np.int64), moves[steps.source]
        np.add.at(at_once, moves, chances * (steps.worlds[:, BOARD] == LOST))
        on = np.flatnonzero(goes_on(steps.worlds) & (chances > 0))
        names = mix_all(moves[on], steps.heard[on])
        beliefs = gather(names, steps.worlds[on], chances[on], forgets_weights=False)
        self._table.work += len(on)
        supports, new = self._supports.add(beliefs.support)
        self._latest.extend(np.full(len(new), -1))
        later = Later(
            supports, moves[on[beliefs.example]], 0 * supports, _doubts(beliefs), 0 * supports - 1
        )
        while True:
            _fit(beliefs, later, self._latest.all, self._shelf.all, reach, self._closeness)
            loss, best, belief = _best_so_far(later, at_once)
            if belief < 0 or self._table.work >= self._most_work:
                return int(loss), int(best)
            own = slice(beliefs.first[belief], beliefs.first[belief + 1])
            loss = self._shelve(supports[belief], beliefs.worlds[own], beliefs.weights[own], reach)
            later.loss[belief], later.doubt[belief] = max(later.loss[belief], loss), 0

    def _shelve(self, support: int, worlds: Ints, weights: Ints, reach: int) -> int:
        """Search a belief, keep it for those with the same worlds, and give its loss."""
        mass = int(weights.sum())
        scaled = weights * ONE // mass
        loss, _ = self._search(worlds, scaled, reach * mass // ONE)
        earlier, self._latest.all[support] = self._latest.all[support], len(self._shelf)
        self._shelf.extend(np.append([earlier, loss], scaled))
        return loss * mass // ONE


@lru_cache(1 << 12)
def _all_moves(menus: Menus, classes: tuple[int, ...]) -> Ints:
    """None if there are too many."""
    moves: list[tuple[int, ...]] = [()]
    for menu in menus:
        moves = [(*move, part) for move in moves for part in extensions(move, menu, classes)]
        if len(moves) > MOST_PAIRS:
            return np.zeros((0, len(menus)), np.int64)
    return np.array(moves, np.int64)


@kernel
def _chances(parent: Ints, size: Ints, weights: Ints) -> tuple[Ints, Ints]:
    """Each node's chance at its parent, as numerators and denominators."""
    totals, options = np.zeros(len(parent), np.int64), np.zeros(len(parent), np.int64)
    for node in range(len(parent)):
        if size[node]:
            totals[parent[node]] += weights[node]
            options[parent[node]] += 1
    above, below = np.ones(len(parent), np.int64), np.ones(len(parent), np.int64)
    for node in range(len(parent)):
        if size[node] and totals[parent[node]]:
            above[node], below[node] = weights[node], totals[parent[node]]
        elif size[node]:
            below[node] = options[parent[node]]
    return above, below


@kernel
def _doubts(beliefs: Beliefs) -> Ints:
    """Each belief's weight, or 0 if it is not worth a search.

    That is so where removing the suspects one by one would seem to win, although a good player
    is lost for each. A loss of 0 is a bound whether or not it does.
    """
    doubts = np.zeros(len(beliefs.support), np.int64)
    worlds, seats = beliefs.worlds, beliefs.worlds.shape[1]
    for belief in range(len(doubts)):
        first, end = beliefs.first[belief], beliefs.first[belief + 1]
        suspected = 0
        for world in range(first, end):
            for word in worlds[world, FIRST_SEAT:]:
                if word != ABSENT and word & EVIL:
                    suspected |= 1 << (word >> CLASS)
        alive = suspects = 0
        for place in range(FIRST_SEAT, seats):
            if worlds[first, place] != ABSENT:
                alive += 1
                suspects += suspected >> (worlds[first, place] >> CLASS) & 1
        if alive - 1 <= 2 * suspects:
            doubts[belief] = beliefs.weights[first:end].sum()
    return doubts


@kernel
def _fit(
    beliefs: Beliefs, later: Later, latest: Ints, shelf: Ints, reach: int, closeness: int
) -> None:
    """Raise each belief's loss to what those newly on the shelf prove."""
    for belief in range(len(later.support)):
        first, end = beliefs.first[belief], beliefs.first[belief + 1]
        point, tried = latest[later.support[belief]], 0
        while point > later.compared[belief] and tried < MOST_COMPARED:
            scale, mass = ABSENT, 0
            for world in range(first, end):
                mass += beliefs.weights[world]
                weight = shelf[point + WEIGHTS + world - first]
                if weight:
                    scale = min(scale, beliefs.weights[world] * ONE // weight)
            later.loss[belief] = max(later.loss[belief], scale * shelf[point + LOSS] // ONE)
            # A belief that is 16 times less likely may be missed by twice as much.
            missed, chance = (mass - scale) * closeness, reach * mass // ONE
            while chance < ONE // 16 and missed > 0:
                missed, chance = missed // 2, 16 * chance + 1
            if missed <= mass or not shelf[point + LOSS]:
                later.doubt[belief] = 0
            point, tried = shelf[point + EARLIER], tried + 1
        later.compared[belief] = latest[later.support[belief]]


@kernel
def _best_so_far(later: Later, at_once: Ints) -> tuple[Any, Any, int]:
    """The least loss, its move, and the heaviest belief after that move that is in doubt, or -1."""
    losses = at_once.copy()
    for belief in range(len(later.move)):
        losses[later.move[belief]] += later.loss[belief]
    best, heaviest, most = losses.argmin(), -1, 0
    for belief in range(len(later.move)):
        if later.move[belief] == best and later.doubt[belief] > most:
            heaviest, most = belief, later.doubt[belief]
    return losses[best], best, heaviest
