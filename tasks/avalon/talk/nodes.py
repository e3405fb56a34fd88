"""A tree as arrays of floats, which is how the search holds it."""

from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, cycle, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...jit import kernel
from ..guesses import guess_sizes
from ..rules import Seats, Table, members, teams
from .tree import Guesses, Lottery, Question, Tree, good_sets, in_order

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.uint32]

LEAF, COIN = 100, 101
"""What stands for the speaker of a node that has none."""
LOTS = 4
"""The most lots in a leaf's lottery. Six do no better."""
PARTS = 10_000
"""Chances are rounded to this denominator."""


class Deals(NamedTuple):
    """Who may be good, and which teams then pass. Good sets and teams are numbered."""

    places: Indices
    """[seat, good set]: its place among the members, or their number if it is evil."""
    holders: Indices
    """[team, i]: the good sets that hold the team, padded with the number of good sets."""
    choices: Indices
    """[guess]: the range of the teams that have its size."""


class Nodes(NamedTuple):
    """A row for each node: a question, then all that follows its yes, then its no."""

    speakers: Indices
    chances: Floats
    """Merlin's chance of yes for each good set and, last, a servant's. At a leaf, the lots'."""
    guesses: Indices
    """[leaf, lot]: three teams."""
    habits: Floats
    """[node, good set, place]: evil's habit of saying yes (at place 0) or, at a leaf, of naming
    that place rather than a later one."""

    @property
    def leaves(self) -> int:
        return (len(self.speakers) + 1) // 2

    def rows(self, rows: NDArray[np.int64] | NDArray[np.bool_]) -> "Nodes":
        return Nodes(self.speakers[rows], self.chances[rows], self.guesses[rows], self.habits[rows])


@kernel
def subtree_ends(speakers: Indices) -> Indices:
    """The row after each node's subtree. A question's no is at the end of its yes."""
    ends = np.empty_like(speakers)
    for node in range(len(speakers) - 1, -1, -1):
        ends[node] = node + 1 if speakers[node] == LEAF else ends[ends[node + 1]]
    return ends


@lru_cache(maxsize=8)
def deals_of(table: Table) -> Deals:
    sets, numbered = good_sets(table), _numbered_teams(table)
    places = [
        [members(good).index(seat) if good >> seat & 1 else table.good for good in sets]
        for seat in range(table.players)
    ]
    holders = [[g for g, good in enumerate(sets) if good & team == team] for team in numbered]
    width = max(1, *map(len, holders))
    padded = [row + [len(sets)] * (width - len(row)) for row in holders]
    sizes = [team.bit_count() for team in numbered]
    choices = [(sizes.index(n), sizes.index(n) + sizes.count(n)) for n in guess_sizes(table)]
    return Deals(*(np.array(rows, np.uint32) for rows in (places, padded, choices)))


def to_nodes(table: Table, tree: Tree) -> Nodes:
    """Of a longer lottery, only the likeliest `LOTS` lots are kept."""
    sets = good_sets(table)
    numbers = {team: number for number, team in enumerate(_numbered_teams(table))}
    nodes = Nodes(
        np.full(len(tree), LEAF, np.uint32),
        np.zeros((len(tree), len(sets) + 1)),
        np.zeros((len(tree), LOTS, 3), np.uint32),
        np.full((len(tree), len(sets), table.good), 0.5),
    )
    for row, answers in enumerate(sorted(tree, key=lambda answers: answers.replace("y", "a"))):
        node = tree[answers]
        if isinstance(node, Question):
            nodes.speakers[row] = COIN if node.speaker is None else node.speaker
            nodes.chances[row] = [node.merlin.get(good, node.servant) for good in (*sets, 0)]
            nodes.habits[row] = node.servant
            continue
        lots = sorted(node, key=node.__getitem__, reverse=True)[:LOTS]
        kept = sum(node[guesses] for guesses in lots)
        nodes.chances[row, : len(lots)] = [node[guesses] / kept for guesses in lots]
        for lot, guesses in zip(range(LOTS), cycle(lots)):
            nodes.guesses[row, lot] = [numbers[team] for team in guesses]
    return nodes


def to_tree(table: Table, nodes: Nodes) -> Tree:
    sets, numbered = good_sets(table), _numbered_teams(table)
    tree: dict[str, Question | Lottery] = {}
    waiting = [""]
    for speaker, chances, lots in zip(*(rows.tolist() for rows in nodes[:3]), strict=True):
        answers = waiting.pop()
        if speaker == LEAF:
            guesses = [in_order(tuple(numbered[team] for team in lot)) for lot in lots]
            tree[answers] = _rounded_lottery(guesses, chances[:LOTS])
            continue
        waiting += [answers + "n", answers + "y"]
        merlin = {good: _rounded(chances[g]) for g, good in enumerate(sets) if good >> speaker & 1}
        tree[answers] = Question(
            None if speaker == COIN else speaker, _rounded(chances[-1]), merlin
        )
    return tree


def _rounded_lottery(lots: list[Guesses], chances: list[float]) -> Lottery:
    """Rounding the running total keeps the sum at 1."""
    lottery: dict[Guesses, Fraction] = {}
    totals = map(_rounded, accumulate(chances, initial=0.0))
    for guesses, (before, after) in zip(lots, pairwise(totals), strict=True):
        if after > before:
            lottery[guesses] = lottery.get(guesses, 0) + after - before
    return lottery


def _rounded(chance: float) -> Fraction:
    return Fraction(round(chance * PARTS), PARTS)


def _numbered_teams(table: Table) -> list[Seats]:
    return [
        team for size in sorted(set(guess_sizes(table))) for team in teams(table.everyone, size)
    ]
