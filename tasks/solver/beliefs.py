"""The part of a component that has been built so far, and its sequence form.

Evil's side is the tree of its histories up to relabelling. The mediator's side is smaller than
its tree: all that matters about its past is its belief, so it decides once for all pasts whose
beliefs are relabellings of one another. Evil has all its moves, and the mediator those that it has
been given, so what it is sure of here it is sure of in the whole game.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..game import Game
from ..mediator.opening import Opening, Root, openings_of
from ..mediator.plain import plain_moves_of
from ..mediator.rulebook import (
    LOST,
    WON,
    Belief,
    Number,
    Worlds,
    in_lowest_terms,
    rulebook_of,
    tally,
)
from ..mediator.symmetry import Script
from .histories import START, Histories
from .sequence_form import Decisions, SequenceForm, Sparse

Gains: TypeAlias = defaultdict[int, Number]
"""In how many ways an action leads to each sequence of evil that it beats, or to each decision."""
Row: TypeAlias = tuple[tuple[int, Number], ...]

SURE_WIN, SURE_LOSS = -1, -2
MOST_ACTIONS = 10_000_000
"""In one component. They take about 400 bytes each."""


class TooLarge(Exception):
    """A component has more actions than fit in memory."""


class OutOfSteps(Exception):
    """Building has taken more steps than it was given."""


@dataclass
class Meter:
    most: int | None = None
    steps: int = 0

    def count(self, steps: int) -> None:
        self.steps += steps
        if self.most is not None and self.steps > self.most:
            raise OutOfSteps


class Layout(NamedTuple):
    """Where things stand in a sequence form, given their numbers in the order of their making."""

    decisions: NDArray[np.intp]
    actions: NDArray[np.intp]
    sequences: NDArray[np.int32]
    """Evil's."""
    numbers: NDArray[np.intp]
    """The inverse of `actions`."""


class Beliefs:
    """The mediator's decisions in one component. The root is the choice of a convention."""

    def __init__(self, game: Game, openings: Sequence[Opening], meter: Meter) -> None:
        self.game, self.openings, self.meter = game, openings, meter
        self.rulebook, self._plain = rulebook_of(game), plain_moves_of(game)
        self.evil = Histories()
        self.numbers: dict[Belief, int] = {}
        self.beliefs: list[Belief] = []
        """That of each decision, and an empty one for the root."""
        self.units: dict[int, Number] = {}
        """What a decision's gains are divided by, to make them whole."""
        self.moves: list[str] = []
        """The move of each action."""
        self._owners, self._children, self._wins = array("i"), _Rows(), _Rows()

        opened = openings_of(game)
        scripts = [opened.script(opening) for opening in openings]
        self._shared = gcd(*(script[-1].size for script in scripts))
        self.opened = set(map(self.history, scripts))
        self.roots = {
            ",".join(convention): {key: (root, self._worlds(root)) for key, root in roots.items()}
            for convention, roots in opened.roots(openings).items()
        }

    def open(
        self,
        moves_at: Callable[[Belief], Sequence[str]],
        unit_at: Callable[[Belief], Number] | None = None,
    ) -> None:
        """Give the mediator these moves at each belief that it comes to, now or later.

        More can be added only with `unit_at`, which must divide all that any move can gain.
        """
        self._moves_at, self._unit_at = moves_at, unit_at
        actions = {}
        for convention, roots in self.roots.items():
            wins, children = tally(), tally()
            for _, worlds in roots.values():
                if next(iter(worlds))[1] == WON:
                    self._book_win(worlds, wins)
                elif next(iter(worlds))[1] != LOST:
                    self._enter(worlds, wins, children)
            actions.setdefault((tuple(wins.items()), tuple(children.items())), convention)
        self.root = self._add_decision((), actions)

    def add(self, decision: int, move: str) -> None:
        self._add_action(decision, move, *self._gains(self.beliefs[decision], move))

    def history(self, opening: Script) -> int:
        """The sizes of the openings are in lowest terms, to keep the linear program well scaled."""
        *past, last = opening
        return self.evil.follow(START, (*past, last._replace(size=last.size // self._shared)))

    def _worlds(self, root: Root) -> Worlds:
        worlds: dict[tuple[int, int], Number] = tally()
        for (script, colouring, state), weight in root.worlds.items():
            situation = self.rulebook.number(colouring, state)
            worlds[self.history(script), situation] += weight / self._shared
        return worlds

    def sequence_form(self) -> tuple[SequenceForm, Layout]:
        owners, children = np.array(self._owners), self._children.sparse()
        decisions = _children_first(owners, children, self.root)
        order = np.argsort(decisions[owners], kind="stable")
        first = np.append(0, np.cumsum(np.bincount(decisions[owners])))
        layout = Layout(decisions, np.argsort(order, kind="stable"), self.evil.ranks(), order)
        mediator = Decisions.of(first, children.rearranged(order, decisions))
        wins = self._wins.sparse().rearranged(order, layout.sequences)
        scale = Fraction(self.units.get(self.root, 1))
        return SequenceForm(mediator, *self.evil.decisions(), wins, scale), layout

    def after(self, belief: Belief, move: str) -> tuple[Gains, Mapping[str, Worlds]]:
        """Evil's sequences against which a move wins at once, and the worlds after each sight."""
        wins: Gains = tally()
        seen: dict = defaultdict(tally)
        follow, sequence = self.evil.follow, self.evil.sequence
        hopeless, advance = self.rulebook.hopeless, self.rulebook.advance
        for history, situation, weight in belief:
            if move not in hopeless(situation):
                for script, later, heard, chance in advance(situation, move):
                    past = follow(history, script)
                    if later == WON:
                        wins[sequence[past]] += weight * chance
                    elif later != LOST:
                        seen[heard][past, later] += weight * chance
        return wins, seen

    def _enter(self, worlds: Worlds, wins: Gains, children: Gains) -> None:
        """Book what an action gains by leading to these worlds."""
        belief, _, scale = self.rulebook.standard(worlds)
        number = self.numbers.get(belief)
        if number is None:
            number = self.numbers[belief] = self._explore(belief)
        if number == SURE_WIN:
            self._book_win(worlds, wins)
        elif number != SURE_LOSS:
            children[number] += scale * self.units.get(number, 1)

    def _book_win(self, worlds: Worlds, wins: Gains) -> None:
        for (history, _), weight in worlds.items():
            wins[self.evil.sequence[history]] += weight

    def _explore(self, belief: Belief) -> int:
        if self._plain.wins_for_sure([situation for _, situation, _ in belief]):
            return SURE_WIN
        actions = {}
        for move in self._moves_at(belief):
            gains = self._gains(belief, move)
            if any(gains) or self._unit_at:
                # Moves that are relabellings of one another gain the same, and count once.
                actions.setdefault(gains, move)
        return self._add_decision(belief, actions) if actions else SURE_LOSS

    def _gains(self, belief: Belief, move: str) -> tuple[Row, Row]:
        """What a move wins at once, and the decisions that it leads to."""
        wins, seen = self.after(belief, move)
        self.meter.count(len(belief) + len(wins) + sum(map(len, seen.values())))
        children = tally()
        for worlds in seen.values():
            self._enter(worlds, wins, children)
        return tuple(sorted(wins.items())), tuple(sorted(children.items()))

    def _add_decision(self, belief: Belief, actions: Mapping[tuple[Row, Row], str]) -> int:
        number = len(self.beliefs)
        self.beliefs.append(belief)
        gains = [gain for action in actions for row in action for _, gain in row]
        if belief and self._unit_at:
            self.units[number] = self._unit_at(belief)
        elif not isinstance(sum(gains), int):
            self.units[number] = Fraction(in_lowest_terms(gains)[0])
        for rows, move in actions.items():
            self._add_action(number, move, *rows)
        if len(self.moves) > MOST_ACTIONS and not self._unit_at:
            raise TooLarge(f"a component of this game has over {MOST_ACTIONS:,} choices for good")
        return number

    def _add_action(self, decision: int, move: str, wins: Row, children: Row) -> None:
        unit = self.units.get(decision, 1)
        self._owners.append(decision)
        self.moves.append(move)
        self._wins.add(wins, unit)
        self._children.add(children, unit)


def _children_first(owners: NDArray, children: Sparse, root: int) -> NDArray[np.intp]:
    """A place for each decision, after those that it leads to. Added moves upset their numbers."""
    parents, heights = np.repeat(owners, np.diff(children.starts)), np.arange(owners.max() + 1)
    while (is_low := heights[parents] <= heights[children.columns]).any():
        np.maximum.at(heights, parents[is_low], heights[children.columns[is_low]] + 1)
    heights[root] = heights.max() + 1
    return np.argsort(np.argsort(heights, kind="stable"), kind="stable")


class _Rows:
    """A sparse matrix of integers that grows a row at a time."""

    def __init__(self) -> None:
        self.starts, self.columns, self.values = array("i", [0]), array("i"), array("q")

    def add(self, row: Row, unit: Number) -> None:
        for column, value in row:
            self.columns.append(column)
            self.values.append(value // unit)
        self.starts.append(len(self.columns))

    def sparse(self) -> Sparse:
        """A view, which must be dropped before the next row is added."""
        return Sparse.of(self.starts, self.columns, self.values)
