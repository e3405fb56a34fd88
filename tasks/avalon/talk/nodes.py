"""A tree as arrays of floats, which is how the search holds it."""

from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, cycle, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...jit import kernel
from ..guesses import guess_sizes
from ..rules import Seats, Table, teams
from .scenes import SEERS, SERVANT, Voice, scenes, sights
from .tree import Guesses, Lottery, Question, Tree, in_order

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.uint32]

LEAF = 100
"""What stands for the speaker of a leaf. A coin has the seat after the last."""
EVIL = 2**31
"""What stands for the voice of an evil speaker."""
LOTS = 4
"""The most lots in a leaf's lottery. Six do no better."""
PARTS = 10_000
"""Chances are rounded to this denominator."""


class Deals(NamedTuple):
    """Who may know what, and which teams then pass. Scenes and teams are numbered."""

    voices: Indices
    """[speaker, scene, deal]: the column of `chances` by which he answers."""
    holders: Indices
    """[team, i]: the scenes in which the team is good, padded with the number of scenes."""
    choices: Indices
    """[guess]: the range of the teams that have its size."""

    @property
    def total(self) -> int:
        return self.voices[0].size


class Nodes(NamedTuple):
    """A row for each node: a question, then all that follows its yes, then its no."""

    speakers: Indices
    chances: Floats
    """The chance of yes for each voice, a servant's last. At a leaf, the lots'."""
    guesses: Indices
    """[leaf, lot]: three teams."""
    habits: Floats
    """[node, scene, place]: evil's habit of saying yes (at place 0) or, at a leaf, of naming
    the good player in that place rather than a later one."""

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
    every, numbered = scenes(table), _numbered_teams(table)
    sets, evil = [scene.good for scene in every], [None] * len(every[0].deals())
    columns = {None: EVIL} | {voice: column for column, voice in enumerate(_columns(table))}
    voices = [
        [[columns[voice] for voice in scene.voices(speaker) or evil] for scene in every]
        for speaker in (*range(table.players), None)
    ]
    holders = [[g for g, good in enumerate(sets) if good & team == team] for team in numbered]
    width = max(1, *map(len, holders))
    padded = [row + [len(sets)] * (width - len(row)) for row in holders]
    sizes = [team.bit_count() for team in numbered]
    choices = [(sizes.index(n), sizes.index(n) + sizes.count(n)) for n in guess_sizes(table)]
    return Deals(*(np.array(rows, np.uint32) for rows in (voices, padded, choices)))


def to_nodes(table: Table, tree: Tree) -> Nodes:
    """Of a longer lottery, only the likeliest `LOTS` lots are kept."""
    voices = _columns(table)
    numbers = {team: number for number, team in enumerate(_numbered_teams(table))}
    nodes = Nodes(
        np.full(len(tree), LEAF, np.uint32),
        np.zeros((len(tree), len(voices))),
        np.zeros((len(tree), LOTS, 3), np.uint32),
        np.full((len(tree), len(scenes(table)), table.good), 0.5),
    )
    for row, answers in enumerate(sorted(tree, key=lambda answers: answers.replace("y", "a"))):
        node = tree[answers]
        if isinstance(node, Question):
            nodes.speakers[row] = table.players if node.speaker is None else node.speaker
            nodes.chances[row] = list(map(node.chance, voices))
            nodes.habits[row] = node.servant
            continue
        lots = sorted(node, key=node.__getitem__, reverse=True)[:LOTS]
        kept = sum(node[guesses] for guesses in lots)
        nodes.chances[row, : len(lots)] = [node[guesses] / kept for guesses in lots]
        for lot, guesses in zip(range(LOTS), cycle(lots)):
            nodes.guesses[row, lot] = [numbers[team] for team in guesses]
    return nodes


def to_tree(table: Table, nodes: Nodes) -> Tree:
    voices, numbered = _columns(table), _numbered_teams(table)
    tree: dict[str, Question | Lottery] = {}
    waiting = [""]
    for speaker, chances, lots in zip(*(rows.tolist() for rows in nodes[:3]), strict=True):
        answers = waiting.pop()
        if speaker == LEAF:
            guesses = [in_order(tuple(numbered[team] for team in lot)) for lot in lots]
            tree[answers] = _rounded_lottery(guesses, chances[:LOTS])
            continue
        waiting += [answers + "n", answers + "y"]
        said = dict(zip(voices, chances, strict=True))
        if speaker == table.players:
            tree[answers] = Question(None, _rounded(said[SERVANT]), {})
            continue
        merlin, percival = (
            {sight: _rounded(said[Voice(role, sight)]) for sight in sights(table, role, speaker)}
            for role in SEERS
        )
        tree[answers] = Question(speaker, _rounded(said[SERVANT]), merlin, percival)
    return tree


def _columns(table: Table) -> list[Voice]:
    """The voice of each column of `chances`. The smallest tables need padding, to hold the lots."""
    seers = [Voice(role, sight) for role in SEERS for sight in sights(table, role)]
    return seers + [SERVANT] * max(1, LOTS - len(seers))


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
