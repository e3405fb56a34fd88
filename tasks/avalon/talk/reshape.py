"""Local search over the shape of a tree: add questions, climb, drop the least useful, and climb."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..rules import Table
from .ascent import Pace, climb
from .nodes import LEAF, Deals, Floats, Nodes, deals_of, subtree_ends, to_nodes, to_tree
from .smoothed import evaluate, new_work, shortcut_losses
from .tree import MOST_ANSWERS, Tree

FEW_LEAVES = 16
"""Silence is a local optimum: no single question helps. So a smaller tree first grows at random."""
FROM_RANDOM = Pace(1000, 0.05, 0.01)
FROM_TEXT = Pace(500, 0.002, 0.002)
"""Text holds none of evil's habits, so they have to form again."""
AFTER_GROWING = Pace(200, 0.04, 0.004)
AFTER_PRUNING = Pace(100, 0.01, 0.001)
POLISH = (Pace(1500, 0.004, 0.0005), Pace(1000, 0.0005, 0.0001, 2.0), Pace(500, 1e-4, 0.0, 8.0))
NOISE = 0.2
SETBACK = 3e-5
"""The largest loss that a first move may make. It falls to nothing by the last."""
NEGLIGIBLE = 1e-8


def improve(table: Table, tree: Tree, *, most_leaves: int, moves: int, rng: Generator) -> Tree:
    """The best tree met in so many moves, by the smoothed value. It may be worse than the start."""
    deals, nodes = deals_of(table), to_nodes(table, tree)
    if nodes.leaves < min(FEW_LEAVES, most_leaves // 2):
        while room := most_leaves - nodes.leaves:
            nodes = grow(deals, nodes, room, rng)
        climb(deals, nodes, FROM_RANDOM)
    value = climb(deals, nodes, FROM_TEXT)
    if nodes.leaves > most_leaves:
        nodes = prune(deals, nodes, most_leaves)
        value = climb(deals, nodes, AFTER_GROWING)
    best, best_value = nodes, value
    for move in range(moves):
        trial = nodes
        for room in 1 + rng.integers(max(6, most_leaves // 8), size=2):  # Some help only in pairs.
            trial = grow(deals, trial, int(room), rng)
        climb(deals, trial, AFTER_GROWING)
        trial = prune(deals, trial, most_leaves)
        trial_value = climb(deals, trial, AFTER_PRUNING)
        if trial_value > value - SETBACK * (1 - move / moves) * rng.random():
            nodes, value = trial, trial_value
        if value > best_value:
            best, best_value = nodes, value
    for pace in POLISH:
        climb(deals, best, pace)
    return to_tree(table, best)


def grow(deals: Deals, nodes: Nodes, room: int, rng: Generator) -> Nodes:
    """A copy with up to `room` more leaves. Busy subtrees are doubled under a new question."""
    ends, sizes = _shape(nodes)
    traffic, longest = _traffic(nodes, ends)
    free, chosen = longest < MOST_ANSWERS, []
    while (odds := traffic * (free & (sizes <= room))).any():
        node = rng.choice(len(odds), p=odds / odds.sum())
        chosen.append(node)
        room -= sizes[node]
        _take_line(free, ends, node)
    nodes = nodes.rows(np.arange(len(ends)))
    for node in sorted(chosen, reverse=True):
        end = ends[node]
        nodes = nodes.rows(np.r_[: node + 1, node:end, node : len(nodes.speakers)])
        nodes.speakers[node] = rng.integers(len(deals.voices) - 1)
        nodes.chances[node] = nodes.habits[node] = 0.2 + 0.6 * rng.random()
        questions = node + np.flatnonzero(nodes.speakers[node : 2 * end - node + 1] != LEAF)
        noise = NOISE * (2 * rng.random(nodes.chances[questions].shape) - 1)
        nodes.chances[questions] = np.clip(nodes.chances[questions] + noise, 0, 1)
    return nodes


def prune(deals: Deals, nodes: Nodes, most_leaves: int) -> Nodes:
    """Replace questions by one of their answers: the useless, and the cheapest until it fits."""
    while True:
        ends, sizes = _shape(nodes)
        work, lost = new_work(deals, nodes), np.zeros(len(ends))
        evaluate(deals, nodes, work, 0, 1.0)
        shortcut_losses(deals, nodes, work, new_work(deals, nodes), lost)
        asked = np.flatnonzero(nodes.speakers != LEAF)
        yes, no = asked + 1, ends[asked + 1]
        questions, kept, dropped = np.r_[asked, asked], np.r_[yes, no], np.r_[no, yes]
        excess = nodes.leaves - most_leaves
        prices = lost[kept] / np.minimum(sizes[dropped], max(excess, 1))
        stays, free = np.ones((2, len(ends)), bool)
        for i in np.argsort(prices, kind="stable"):
            if excess <= 0 and prices[i] > NEGLIGIBLE:
                break
            if free[questions[i]]:
                stays[questions[i]] = stays[dropped[i] : ends[dropped[i]]] = False
                excess -= sizes[dropped[i]]
                _take_line(free, ends, questions[i])
        nodes = nodes.rows(stays)
        if excess <= 0:
            return nodes


def _shape(nodes: Nodes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The end of each subtree, and its number of leaves."""
    ends = subtree_ends(nodes.speakers).astype(np.int64)
    return ends, (ends - np.arange(len(ends)) + 1) // 2


def _traffic(nodes: Nodes, ends: NDArray[np.int64]) -> tuple[Floats, NDArray[np.int64]]:
    """Roughly how often each node is reached, and the longest talk that passes through it."""
    traffic, longest = [1.0] * len(ends), [0] * len(ends)
    asked = np.flatnonzero(nodes.speakers != LEAF)
    chances = 0.1 + 0.8 * nodes.chances[asked, -1]
    questions = list(zip(asked.tolist(), ends[asked + 1].tolist(), chances.tolist(), strict=True))
    for node, no, chance in questions:
        traffic[node + 1], traffic[no] = traffic[node] * chance, traffic[node] * (1 - chance)
        longest[node + 1] = longest[no] = longest[node] + 1
    for node, no, _ in reversed(questions):
        longest[node] = max(longest[node + 1], longest[no])
    return np.array(traffic), np.array(longest)


def _take_line(free: NDArray[np.bool_], ends: NDArray[np.int64], node: int) -> None:
    """Rule out a node, its subtree and its ancestors, so that one move's changes do not nest."""
    free[node : ends[node]] = False
    free[:node] &= ends[:node] <= node
