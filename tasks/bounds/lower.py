"""The lower bound: what a controller wins against evil who forgets nothing.

First evil is shown more than it could know: before each move, the plan and the whole world, but
for who is who among seats that it has never told apart. That can only help it, and gives each
such state a bound of its own. Then evil's true tree is searched, along its best response so far,
and those bounds stand at the leaves.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ..jit import kernel
from ..mediator.opening import Opening, Openings
from .beliefs import reclassed
from .graphs import Frontier, in_order_of_play
from .hashing import Column, Index, Ints, mix, mix_all, put, ranges, row_names
from .knowledge import NOTHING
from .steps import Steps, class_shares, inherited, open_game, play
from .strategies import Controller
from .worlds import (
    ABSENT,
    BOARD,
    CLASS,
    COLOUR,
    COLOURS,
    FIRST_SEAT,
    ONE,
    PAST,
    RECORD,
    SEAT,
    WHO,
    WON,
    Table,
    goes_on,
    insert,
)

BATCH = 4096
FINE = 20
"""Chances in the tree have this many bits more than `ONE`."""
SMALLEST_LOSS = ONE << FINE >> 26
"""A leaf at which good may lose less than this is not searched."""
NEARLY = 64
"""An option is searched with the best if good wins one part in so many more: it is often next."""
SWEEP = 4
"""The nodes that are swept for one unit of work."""
UNSEEN = -1 << CLASS | RECORD
"""A seat's word without evil's memory."""
CHOICE = -1
"""In place of an edge's weight: evil takes the worst for good of such edges."""
WIN = 0
"""The first vertex of the shown game."""


class Played(NamedTuple):
    """The steps of some states under the controller."""

    steps: Steps
    node_state: Ints
    state: Ints
    shares: Ints
    """Each step's chance from its state, if evil picks the classes that lead to it."""
    won: Any
    linked: Ints
    """The steps that lead to a plan, which are followed by these plans and worlds."""
    plans: Ints
    worlds: Ints


class Player:
    """Follows a controller. Whatever that leaves out or may not do has no step, and so is lost."""

    def __init__(self, table: Table, controller: Controller) -> None:
        self.table, self._controller, self._links = table, controller, Index(controller.links)
        sums = np.append(0, controller.weights.cumsum())[controller.first]
        totals = np.repeat(np.diff(sums), np.diff(controller.first))
        self._chances = controller.weights * ONE // np.maximum(totals, 1)
        self._seats_named = np.maximum(controller.moves & SEAT, controller.moves >> WHO & SEAT).max(
            axis=1, initial=0
        )

    def open(self, openings: Openings, lies: Iterable[Opening]) -> Played:
        if self._controller.first[1] != len(openings.conventions):
            raise ValueError("the first plan must weigh each convention")
        actions = np.arange(len(openings.conventions))
        return self._follow(open_game(self.table, openings, lies), actions, np.zeros_like(actions))

    def play(self, plans: Ints, worlds: Ints) -> Played:
        first = self._controller.first
        actions, states = ranges(first[plans], first[plans + 1])
        is_legal = self._seats_named[actions] <= (worlds[:, FIRST_SEAT:] != ABSENT).sum(1)[states]
        actions, states = actions[is_legal], states[is_legal]
        steps = play(self.table, worlds[states], self._controller.moves[actions], NOTHING)
        return self._follow(steps, actions, states)

    def _follow(self, steps: Steps, actions: Ints, states: Ints) -> Played:
        boards, actions = steps.worlds[:, BOARD], actions[steps.source]
        links = self._links.find(mix_all(actions, steps.heard))
        linked = np.flatnonzero((links >= 0) & goes_on(steps.worlds))
        return Played(
            steps,
            states[steps.node_source],
            states[steps.source],
            class_shares(steps) * self._chances[actions] // ONE,
            boards == WON,
            linked,
            self._controller.plans[links[linked]],
            reclassed(steps.worlds[linked], self._controller.classes, links[linked]),
        )


def lower_bound(
    table: Table, openings: Openings, lies: Iterable[Opening], controller: Controller, work: int
) -> int:
    """Out of `ONE`, if evil opens with one of `lies`.

    The shown game may take so much work, and the search a third as much again.
    """
    player = Player(table, controller)
    opened = player.open(openings, lies)
    shown = Shown(player, opened, table.work + work)
    return Search(player, shown, opened).until(table.work + work // 3)


class Shown:
    """The game in which evil is shown the state. One that the work does not reach is lost."""

    def __init__(self, player: Player, opened: Played, most_work: int) -> None:
        self._states, self._frontier = Index(), Frontier()
        self._plans, self._worlds = Column(), Column(opened.worlds.shape[1])
        self._vertex_of, self._vertices = Column(), WIN + 1
        self._edges = sources, targets, weights = [Column(dtype=np.int32) for _ in range(3)]
        self._reach(opened, np.ones(1))
        while self._frontier and player.table.work < most_work:
            states, chances = self._frontier.take(min(BATCH, 8 + len(self._states) // 8))
            played = player.play(self._plans.all[states], self._worlds.all[states])
            later = self._reach(played, chances)
            leaves = self._add_choices(played.steps, self._vertex_of.all[states][played.node_state])
            won, linked = played.won, played.linked
            self._join(leaves[won], np.full(won.sum(), WIN), played.shares[won])
            self._join(leaves[linked], later, played.shares[linked])
        order = in_order_of_play(sources.all, targets.all, self._vertices, -1)
        self._values = _least_wins(order, sources.all, targets.all, weights.all, self._vertices)
        # The search that follows needs the memory.
        del self._frontier, self._plans, self._worlds, self._edges

    def bounds(self, plans: Ints, worlds: Ints) -> Ints:
        states = self._states.find(_as_shown(plans, worlds)[:, PAST])
        return np.where(states >= 0, self._values[self._vertex_of.all[states]], 0)

    def _reach(self, played: Played, chances: Any) -> Ints:
        """The vertex that each linked step leads to, given a rough chance for each played state."""
        later, linked = _as_shown(played.plans, played.worlds), played.linked
        states, new = self._states.add(later[:, PAST])
        self._plans.extend(played.plans[new])
        self._worlds.extend(later[new])
        self._vertex_of.extend(self._new_vertices(len(new)))
        self._frontier.reach(states, chances[played.state[linked]] * played.shares[linked] / ONE)
        return self._vertex_of.all[states]

    def _add_choices(self, steps: Steps, starts: Ints) -> Ints:
        """Make vertices of evil's decisions and options, and give the last one before each step.

        `starts` has the vertex of each node's state. Nodes with one key share a vertex, because
        evil is shown neither the move nor the lots.
        """
        keys, new = Index().add(steps.key)
        chosen, is_vertex = np.flatnonzero(steps.size), np.zeros(len(new), bool)
        is_vertex[keys[chosen]] = is_vertex[keys[steps.parent[chosen]]] = True
        new, own = new[is_vertex], np.full(len(keys), -1)
        own[keys[new]] = self._new_vertices(len(new))
        at = inherited(steps.parent, own[keys], starts)
        before = np.where(steps.parent[new] < 0, starts[new], at[steps.parent[new]])
        self._join(before, at[new], np.where(steps.size[new] > 0, CHOICE, ONE))
        return at[steps.node]

    def _new_vertices(self, count: int) -> Ints:
        self._vertices += count
        return np.arange(self._vertices - count, self._vertices)

    def _join(self, sources: Ints, targets: Ints, weights: Ints) -> None:
        for column, values in zip(self._edges, (sources, targets, weights), strict=True):
            column.extend(values)


class Search:
    """Evil's tree. A leaf is all the states in which evil has one history.

    A node has the chances that good `wins` there at once, that the shown game proves for later
    (`hopes`), and that are left (`losses`). None of them counts evil's own choices.
    """

    def __init__(self, player: Player, shown: Shown, opened: Played) -> None:
        self._player, self._shown = player, shown
        self._keys = Index([0])
        self._parent, self._size, self._wins, self._hopes, self._losses = (
            Column() for _ in range(5)
        )
        for column in (self._parent, self._size, self._wins, self._hopes, self._losses):
            column.extend([0])
        self._leaf, self._plans, self._chances = Column(), Column(), Column()
        self._worlds = Column(opened.worlds.shape[1])
        self._grow(opened, np.zeros(1, np.int64), np.array([ONE << FINE]))

    def until(self, most_work: int) -> int:
        while True:
            wins = self._wins.all + self._hopes.all
            least, is_played = _best_response(self._parent.all, self._size.all, wins)
            losses = self._losses.all * is_played
            self._player.table.work += len(wins) // SWEEP
            if self._player.table.work >= most_work or losses.max() < SMALLEST_LOSS:
                return int(least) >> FINE
            states = self._batch(losses >= max(SMALLEST_LOSS, losses.max() // 256))
            leaves = self._leaf.all[states]
            self._hopes.all[leaves] = self._losses.all[leaves] = 0
            played = self._player.play(self._plans.all[states], self._worlds.all[states])
            self._grow(played, leaves, self._chances.all[states])

    def _batch(self, is_wanted: Any) -> Ints:
        """The states of the first of these leaves. No leaf is split, since its hopes go as one."""
        states = np.flatnonzero(is_wanted[self._leaf.all])
        states = states[np.argsort(self._leaf.all[states], kind="stable")]
        leaves = self._leaf.all[states]
        return states[leaves <= leaves[: 8 * BATCH][-1]]

    def _grow(self, played: Played, leaves: Ints, chances: Ints) -> None:
        steps = played.steps
        nodes, new = self._keys.add(steps.key)
        parents = np.where(steps.parent < 0, leaves[played.node_state], nodes[steps.parent])
        self._parent.extend(parents[new])
        self._size.extend(steps.size[new])
        for column in (self._wins, self._hopes, self._losses):
            column.extend(np.zeros(len(new)))
        leaves, chances = nodes[steps.node], _times(chances[played.state], played.shares)
        np.add.at(self._wins.all, leaves[played.won], chances[played.won])

        states, first = Index().add(mix_all(played.plans, row_names(played.worlds)))
        summed = np.zeros(len(first), np.int64)
        np.add.at(summed, states, chances[played.linked])
        leaves, plans, worlds = (
            leaves[played.linked][first],
            played.plans[first],
            played.worlds[first],
        )
        hopes = _times(summed, self._shown.bounds(plans, worlds))
        np.add.at(self._hopes.all, leaves, hopes)
        np.add.at(self._losses.all, leaves, summed - hopes)
        kept = self._losses.all[leaves] >= SMALLEST_LOSS
        self._leaf.extend(leaves[kept])
        self._plans.extend(plans[kept])
        self._worlds.extend(worlds[kept])
        self._chances.extend(summed[kept])


def _times(chances: Ints, shares: Ints) -> Ints:
    """Rounded down, and in two halves so that nothing overflows."""
    return (chances // ONE) * shares + (chances % ONE) * shares // ONE


@kernel
def _as_shown(plans: Ints, worlds: Ints) -> Ints:
    """Colours are mere names once evil is shown the world, and its past is just the state."""
    shown, width = worlds.copy(), worlds.shape[1]
    contents, ranks = np.zeros(width, np.int64), np.zeros(width, np.int64)
    for at in range(len(worlds)):
        contents[:] = 0
        for place in range(FIRST_SEAT, width):
            word = worlds[at, place]
            if word != ABSENT:
                colour = word >> COLOUR & COLOURS
                contents[colour] = put(contents[colour], word & UNSEEN)
        for colour in range(width):
            ranks[colour] = 0
            for other in range(width):
                is_before = (contents[other], other) < (contents[colour], colour)
                ranks[colour] += contents[other] != 0 and is_before
        row, name = shown[at], mix(plans[at], worlds[at, BOARD])
        for place in range(FIRST_SEAT, width):
            word = worlds[at, place]
            if word != ABSENT:
                colour = word >> COLOUR & COLOURS
                word = word & UNSEEN | ranks[colour] << COLOUR
                insert(row, place, word)
                name = put(name, word)
        row[PAST] = name
    return shown


@kernel
def _least_wins(order: Any, sources: Any, targets: Any, weights: Any, vertices: int) -> Ints:
    """Each vertex's weighted sum over chance edges, plus the least over evil's choices."""
    sums, least = np.zeros(vertices, np.int64), np.full(vertices, -1, np.int64)
    sums[WIN] = ONE
    for edge in order[::-1]:
        source, value = sources[edge], sums[targets[edge]] + max(least[targets[edge]], 0)
        if weights[edge] != CHOICE:
            sums[source] += weights[edge] * value // ONE
        elif least[source] < 0 or value < least[source]:
            least[source] = value
    return sums + np.maximum(least, 0)


@kernel
def _best_response(parent: Ints, size: Ints, wins: Ints) -> tuple[int, Any]:
    """The least that good wins, and the nodes that evil may then meet. `wins` is used up."""
    best = np.full(len(parent), -1, np.int64)
    for node in range(len(parent) - 1, 0, -1):
        if best[node] >= 0:
            wins[node] += wins[best[node]]
        if not size[node]:
            wins[parent[node]] += wins[node]
        elif best[parent[node]] < 0 or wins[node] <= wins[best[parent[node]]]:
            best[parent[node]] = node
    is_played = np.ones(len(parent), np.bool_)
    for node in range(1, len(parent)):
        least = wins[best[parent[node]]] if size[node] else wins[node]
        is_played[node] = is_played[parent[node]] and wins[node] <= least + least // NEARLY
    return wins[0], is_played
