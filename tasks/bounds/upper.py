"""The upper bound: the least that a mediator who forgets nothing must lose against evil's habits.

That loss grows with a belief's weights, in proportion to them, and by no more than they do. So a
belief that has been searched proves a loss for every belief with the same worlds: its own, scaled
until it fits underneath, or else less all the weight that sticks out. A belief is searched only if
no such fit is close, and the move that looks best is searched first. Every number on the way is a
bound, so the search can stop at any time.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..jit import kernel
from ..mediator.opening import openings_of
from .beliefs import Beliefs, gather
from .habits import Plotter
from .hashing import Column, Index, Ints, mix
from .knowledge import ATTACKS, NOTHING
from .steps import Steps, along_paths, open_game, play
from .strategies import Habits
from .worlds import (
    ABSENT,
    BOARD,
    CLASS,
    EVIL,
    FIRST_SEAT,
    LOST,
    ONE,
    WON,
    Menus,
    Table,
    claimants,
    classes_of,
    extensions,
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
    reach: Any
    """Its chance from the start of the game."""
    loss: Any
    doubt: Any
    """Its weight, or 0 once it needs no search."""
    compared: Any
    """The latest on the shelf that has been tried as a fit."""
    nearest: Any
    missed: Any
    """The closest fit so far, or -1, and the weight that it misses."""


class BestResponse:
    """A fit is close if it misses at most one part in `closeness` of a likely belief."""

    def __init__(self, table: Table, habits: Habits, closeness: int, work: int) -> None:
        self._table, self._closeness, self._most_work = table, closeness, table.work + work
        self.evil, self.openings = Plotter(habits), openings_of(table.codes.game)
        self.lies = self.evil.lies(self.openings)
        self._opening = open_game(table, self.openings, self.lies)
        # Notes that no habit reads would only keep beliefs apart.
        is_by_lot = np.isin(habits.keys[habits.keys != 0], self._opening.key).all()
        self.notes = NOTHING if is_by_lot else ATTACKS
        self._supports, self._latest = Index(), Column()
        self._shelf = Column()
        self.best_moves: dict[int, tuple[int, ...]] = {}
        """By its place on the shelf, for each belief that loses anything."""

    @property
    def has_run_out(self) -> bool:
        return self._table.work >= self._most_work

    def upper_bound(self) -> int:
        """Out of `ONE`."""
        sources = np.arange(len(self.openings.conventions))
        return ONE - self._least_loss(self._opening, sources, np.full(len(sources), ONE), ONE)[0]

    def nearest(self, beliefs: Beliefs, reaches: Ints) -> Ints:
        """For a solver: the place on the shelf of a close fit for each, or -1 if it needs none."""
        later = self._later(beliefs, reaches)
        while later.doubt.any() and not self.has_run_out:
            self._settle(beliefs, later, int(((1 + later.reach) * (later.doubt > 0)).argmax()))
        return later.nearest

    def _search(self, worlds: Ints, weights: Ints, reach: int) -> tuple[int, tuple[int, ...]]:
        """A belief's least loss, and a move that makes it. `reach` is the belief's own chance."""
        first = worlds[0].tolist()
        moves = _all_moves(self._table.codes.menus(*state_of(first)), classes_of(first))
        self._table.work += VISIT
        if not 0 < len(moves) * len(worlds) <= MOST_PAIRS:
            return 0, ()
        move, world = np.divmod(np.arange(len(moves) * len(worlds)), len(worlds))
        steps = play(self._table, worlds[world], moves[move], self.notes)
        loss, best = self._least_loss(steps, move, weights[world], reach)
        return loss, tuple(moves[best].tolist())

    def _least_loss(self, steps: Steps, moves: Ints, weights: Ints, reach: int) -> tuple[int, int]:
        """The best of some moves, given the move and the weight of each of the steps' sources."""
        chosen = along_paths(steps.parent, *self.evil.chances(steps))
        at_once, on, names, chances = _sort_out(steps, chosen, moves, weights)
        worlds = self.evil.remembered(steps.worlds[on])
        beliefs = gather(names, worlds, chances, forgets_weights=False)
        self._table.work += len(on)
        masses = np.add.reduceat(beliefs.weights, beliefs.first[:-1])
        later = self._later(beliefs, masses * reach // ONE)
        moves = moves[steps.source[on[beliefs.example]]]
        if steps is self._opening and len(at_once) == 1:
            # All must be searched, so the quickest come first, in case the work runs out.
            for belief in np.argsort(claimants(beliefs.worlds[beliefs.first[:-1]]), kind="stable"):
                if later.doubt[belief] and not self.has_run_out:
                    self._settle(beliefs, later, belief)
        while True:
            loss, best, belief = _best_so_far(later, moves, at_once)
            if belief < 0 or self.has_run_out:
                return int(loss), int(best)
            self._settle(beliefs, later, belief)

    def _later(self, beliefs: Beliefs, reaches: Ints) -> Later:
        supports, new = self._supports.add(beliefs.support)
        self._latest.extend(np.full(len(new), -1))
        later = _unsearched(beliefs, supports, reaches)
        _fit(beliefs, later, self._latest.all, self._shelf.all, self._closeness)
        return later

    def _settle(self, beliefs: Beliefs, later: Later, belief: int) -> None:
        """Search a belief, and keep it for those with the same worlds."""
        own, support = slice(*beliefs.first[belief : belief + 2]), later.support[belief]
        scaled = beliefs.weights[own] * ONE // later.doubt[belief]
        loss, move = self._search(beliefs.worlds[own], scaled, int(later.reach[belief]))
        earlier, self._latest.all[support] = self._latest.all[support], len(self._shelf)
        if loss:
            self.best_moves[len(self._shelf)] = move
        self._shelf.extend(np.append([earlier, loss], scaled))
        later.doubt[belief] = 0
        _fit(beliefs, later, self._latest.all, self._shelf.all, self._closeness)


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
def _sort_out(steps: Steps, chosen: Ints, moves: Ints, weights: Ints) -> tuple:
    """What each move loses at once; and the steps that go on, with their news and chances."""
    at_once, count = np.zeros(moves.max() + 1, np.int64), 0
    on, names, chances = np.empty((3, len(steps.source)), np.int64)
    for step, source in enumerate(steps.source):
        chance = weights[source] * steps.share[step] // ONE * chosen[steps.node[step]] // ONE
        if steps.worlds[step, BOARD] == LOST:
            at_once[moves[source]] += chance
        elif steps.worlds[step, BOARD] != WON and chance:
            on[count], chances[count] = step, chance
            names[count] = mix(moves[source], steps.heard[step])
            count += 1
    return at_once, on[:count].copy(), names[:count].copy(), chances[:count].copy()


@kernel
def _unsearched(beliefs: Beliefs, supports: Ints, reaches: Ints) -> Later:
    none = np.full(len(supports), -1)
    doubts = _doubts(beliefs)
    return Later(supports, reaches, 0 * none, doubts, none, none.copy(), none + ABSENT)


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
def _fit(beliefs: Beliefs, later: Later, latest: Ints, shelf: Ints, closeness: int) -> None:
    """Raise each belief's loss to what those newly on the shelf prove."""
    for belief in range(len(later.support)):
        point, tried = latest[later.support[belief]], 0
        if point <= later.compared[belief]:
            continue
        weights = beliefs.weights[beliefs.first[belief] : beliefs.first[belief + 1]]
        # A belief that is 16 times less likely may be missed by twice as much.
        mass, reach = weights.sum(), later.reach[belief]
        leeway = mass
        while reach < ONE // 16:
            leeway, reach = 2 * leeway, 16 * reach + 1
        while point > later.compared[belief] and tried < MOST_COMPARED:
            scale, excess, loss = mass, 0, shelf[point + LOSS]
            for world in range(len(weights)):
                own, weight = weights[world], shelf[point + WEIGHTS + world]
                if weight:
                    scale = min(scale, own * ONE // weight)
                    excess += max(0, -(-mass * weight // ONE) - own)
            proved = max(scale * loss // ONE, mass * loss // ONE - excess)
            later.loss[belief] = max(later.loss[belief], proved)
            missed = min(mass - scale, 2 * excess)
            if missed < later.missed[belief]:
                later.nearest[belief], later.missed[belief] = point, missed
            if missed * closeness <= leeway or not loss:
                later.doubt[belief] = 0
            point, tried = shelf[point + EARLIER], tried + 1
        later.compared[belief] = latest[later.support[belief]]


@kernel
def _best_so_far(later: Later, moves: Ints, at_once: Ints) -> tuple[Any, Any, int]:
    """The least loss, its move, and the heaviest belief after that move that is in doubt, or -1."""
    losses = at_once.copy()
    for belief in range(len(moves)):
        losses[moves[belief]] += later.loss[belief]
    best, heaviest, most = losses.argmin(), -1, 0
    for belief in range(len(moves)):
        if moves[belief] == best and later.doubt[belief] > most:
            heaviest, most = belief, later.doubt[belief]
    return losses[best], best, heaviest
