"""Unrolling a component's rules into its sequence form.

Evil's side is the tree of its histories up to relabelling. The mediator's side is smaller than
its tree: all that matters about its past is its belief, the set of (evil's history, state) that it
holds possible, so it decides once for all pasts whose beliefs are relabellings of one another.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd
from typing import TypeAlias

from .game import MOST_ACTIONS, Game, Profile
from .histories import Histories
from .openings import dealer_of
from .rulebook import Belief, relabelled, rulebook_of
from .sequence_form import Decisions, SequenceForm, Sparse
from .symmetry import canonical

Gains: TypeAlias = defaultdict[int, int]
"""In how many ways an action leads to each sequence of evil that it beats, or to each decision."""

SURE_WIN, SURE_LOSS = -1, -2


class TooLarge(Exception):
    """A component has more actions than fit in memory."""


class Beliefs:
    """The mediator's decisions in one component, each numbered after those that can follow it."""

    def __init__(self, game: Game, profiles: Sequence[Profile], breadth: int) -> None:
        self.game, self.breadth = game, breadth
        self.evil = Histories()
        self.numbers: dict[Belief, int] = {}
        self.beliefs: list[Belief] = []
        self.moves: list[str] = []
        """The move of each action."""
        self._first = array("i", [0])
        self._children, self._wins = _Rows(), _Rows()
        self._rulebook = rulebook_of(game)

        dealer = dealer_of(game)
        self.roots = {profile: self._opening_belief(profile) for profile in profiles}
        kinds = [canonical(dealer.blank, profile) for profile in profiles]
        self.copies = [kind.labellings // len(kind.colourings) for kind in kinds]
        """How many relabellings each profile has."""
        shared = gcd(*self.copies)
        wins, children = defaultdict(int), defaultdict(int)
        for belief, copies in zip(self.roots.values(), self.copies, strict=True):
            self._enter(belief, copies // shared, wins, children)
        self._add_decision((), {(tuple(wins.items()), tuple(children.items())): ""})
        self._scale = Fraction(shared, len(dealer.unknown_to_evil))

    def sequence_form(self) -> SequenceForm:
        evil, rank, sizes, shared = self.evil.decisions()
        mediator = Decisions.of(self._first, self._children.sparse())
        wins = self._wins.sparse()
        wins = wins._replace(columns=rank[wins.columns])
        return SequenceForm(mediator, evil, sizes, wins, self._scale / shared)

    def after(self, belief: Belief, move: str) -> tuple[Gains, dict[str, list]]:
        """Evil's sequences against which a move wins at once, and the belief after each sight."""
        wins, seen = defaultdict(int), defaultdict(list)
        follow, sequence = self.evil.follow, self.evil.sequence
        steps, advance = self._rulebook.steps, self._rulebook.advance
        for history, (colouring, state) in belief:
            if steps(state, move):
                for script, outcome, observation in advance(colouring, state, move):
                    later = follow(history, script)
                    if outcome is True:
                        wins[sequence[later]] += 1
                    elif outcome:
                        seen[observation].append((later, outcome))
        return wins, seen

    def _opening_belief(self, profile: Profile) -> Belief:
        belief = []
        for deal, lies in dealer_of(self.game).explanations(profile):
            opening, state = canonical(deal.evil_view, lies), self.game.start(deal, profile)
            history = self.evil.open(opening.key, opening.labellings, (deal.evil_view, lies))
            belief += [(history, (colouring, state)) for colouring in opening.colourings]
        return tuple(belief)

    def _enter(self, belief: Iterable, copies: int, wins: Gains, children: Gains) -> None:
        """Book what an action gains by leading to a belief."""
        belief = relabelled(belief)[0]
        number = self.numbers.get(belief)
        if number is None:
            number = self.numbers[belief] = self._explore(belief)
        if number == SURE_WIN:
            for history, _ in belief:
                wins[self.evil.sequence[history]] += copies
        elif number != SURE_LOSS:
            children[number] += copies

    def _explore(self, belief: Belief) -> int:
        states = list(dict.fromkeys([state for _, (_, state) in belief]))
        if self.game.has_sure_wins and self._rulebook.wins_for_sure(states):
            return SURE_WIN
        actions = {}
        for move in self.game.moves(states, self.breadth):
            wins, seen = self.after(belief, move)
            children = defaultdict(int)
            for later in seen.values():
                self._enter(later, 1, wins, children)
            if wins or children:
                # Moves that are relabellings of one another gain the same, and count once.
                gains = tuple(sorted(wins.items())), tuple(sorted(children.items()))
                actions.setdefault(gains, move)
        return self._add_decision(belief, actions) if actions else SURE_LOSS

    def _add_decision(self, belief: Belief, actions: dict[tuple, str]) -> int:
        for (wins, children), move in actions.items():
            self._wins.add(wins)
            self._children.add(children)
            self.moves.append(move)
        if len(self.moves) > MOST_ACTIONS:
            raise TooLarge(f"a component of this game has over {MOST_ACTIONS:,} choices for good")
        self._first.append(len(self.moves))
        self.beliefs.append(belief)
        return len(self.beliefs) - 1


class _Rows:
    """A sparse matrix of integers that grows a row at a time."""

    def __init__(self) -> None:
        self.starts, self.columns, self.values = array("i", [0]), array("i"), array("i")

    def add(self, row: Iterable[tuple[int, int]]) -> None:
        for column, value in row:
            self.columns.append(column)
            self.values.append(value)
        self.starts.append(len(self.columns))

    def sparse(self) -> Sparse:
        return Sparse.of(self.starts, self.columns, self.values)
