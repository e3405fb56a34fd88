"""Unrolling a component into its sequence form.

Evil's side is the tree of its histories up to relabelling. The mediator's side is smaller than
its tree: all that matters about its past is its belief, so it decides once for all pasts whose
beliefs are relabellings of one another.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd
from typing import TypeAlias

from ..game import Game
from ..mediator.opening import Opening, Root, openings_of
from ..mediator.plain import PLAIN, plain_moves_of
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

SURE_WIN, SURE_LOSS = -1, -2
MOST_ACTIONS = 10_000_000
"""In one component. They take about 400 bytes each."""


class TooLarge(Exception):
    """A component has more actions than fit in memory."""


class OutOfSteps(Exception):
    """Unrolling has taken more steps than it was given."""


@dataclass
class Meter:
    most: int | None = None
    steps: int = 0

    def count(self, steps: int) -> None:
        self.steps += steps
        if self.most is not None and self.steps > self.most:
            raise OutOfSteps


class Beliefs:
    """The mediator's decisions in one component, each numbered after those that can follow it.

    The last is the choice of a convention.
    """

    def __init__(self, game: Game, openings: Sequence[Opening], breadth: int, meter: Meter) -> None:
        self._meter = meter
        self.game, self.openings, self._breadth = game, openings, breadth
        self.rulebook, self._plain = rulebook_of(game), plain_moves_of(game)
        self.evil = Histories()
        self.numbers: dict[Belief, int] = {}
        self.moves: list[str] = []
        """The move of each action."""
        self._first = array("i", [0])
        self._children, self._wins = _Rows(), _Rows()
        self._units: dict[int, Number] = {}
        """What a decision's gains were divided by, where they were not whole."""

        opened = openings_of(game)
        scripts = [opened.script(opening) for opening in openings]
        self._shared = gcd(*(script[-1].size for script in scripts))
        self._seats = len(opened.views[0].colouring)
        self.opened = set(map(self.history, scripts))
        self.roots = {
            ",".join(convention): {key: (root, self._worlds(root)) for key, root in roots.items()}
            for convention, roots in opened.roots(openings).items()
        }
        actions = {}
        for convention, roots in self.roots.items():
            wins, children = tally(), tally()
            for _, worlds in roots.values():
                if next(iter(worlds))[1] == WON:
                    self._book_win(worlds, wins)
                elif next(iter(worlds))[1] != LOST:
                    self._enter(worlds, wins, children)
            actions.setdefault((tuple(wins.items()), tuple(children.items())), convention)
        self._scale = Fraction(self._units.get(self._add_decision(actions), 1))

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

    def sequence_form(self) -> SequenceForm:
        evil, sizes = self.evil.decisions()
        mediator = Decisions.of(self._first, self._children.sparse())
        wins = self._wins.sparse()
        wins = wins._replace(columns=self.evil.ranks()[wins.columns])
        return SequenceForm(mediator, evil, sizes, wins, self._scale)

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
            children[number] += scale * self._units.get(number, 1)

    def _book_win(self, worlds: Worlds, wins: Gains) -> None:
        for (history, _), weight in worlds.items():
            wins[self.evil.sequence[history]] += weight

    def _explore(self, belief: Belief) -> int:
        if self._plain.wins_for_sure([situation for _, situation, _ in belief]):
            return SURE_WIN
        # Plain orders show a false claimant whom the mediator suspects. That costs most at first.
        is_early = self.rulebook.seats(belief[0][1]) >= self._seats - 1
        actions = {}
        for move in self._plain.moves(
            belief, self._breadth, decoys=is_early and self._breadth == PLAIN
        ):
            wins, seen = self.after(belief, move)
            self._meter.count(len(belief) + len(wins) + sum(map(len, seen.values())))
            children = tally()
            for worlds in seen.values():
                self._enter(worlds, wins, children)
            if wins or children:
                # Moves that are relabellings of one another gain the same, and count once.
                gains = tuple(sorted(wins.items())), tuple(sorted(children.items()))
                actions.setdefault(gains, move)
        return self._add_decision(actions) if actions else SURE_LOSS

    def _add_decision(self, actions: dict[tuple, str]) -> int:
        number, unit = len(self._first) - 1, 1
        gains = [gain for action in actions for row in action for _, gain in row]
        if not isinstance(sum(gains), int):
            unit = self._units[number] = Fraction(in_lowest_terms(gains)[0])
        for (wins, children), move in actions.items():
            self._wins.add(wins, unit)
            self._children.add(children, unit)
            self.moves.append(move)
        if len(self.moves) > MOST_ACTIONS:
            raise TooLarge(f"a component of this game has over {MOST_ACTIONS:,} choices for good")
        self._first.append(len(self.moves))
        return number


class _Rows:
    """A sparse matrix of integers that grows a row at a time."""

    def __init__(self) -> None:
        self.starts, self.columns, self.values = array("i", [0]), array("i"), array("q")

    def add(self, row: Iterable[tuple[int, Number]], unit: Number) -> None:
        for column, value in row:
            self.columns.append(column)
            self.values.append(value // unit)
        self.starts.append(len(self.columns))

    def sparse(self) -> Sparse:
        return Sparse.of(self.starts, self.columns, self.values)
