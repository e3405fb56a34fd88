"""Finding the moves that a growing game lacks: the mediator's best responses at its decisions."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..bounds.hashing import Column, Index, Ints, mix_all
from ..jit import kernel
from ..mediator.rulebook import Belief, Number, moved_move
from .beliefs import Beliefs, Layout
from .search import (
    BEAM,
    BY_HABIT,
    CUTS,
    HISTORY,
    LABELS,
    MOST_WORK,
    NO_MOVE,
    TRIES,
    WORK,
    Strategy,
    search,
)
from .sequence_form import Decisions, Floats, SequenceForm
from .transitions import Arrays, name_of_key, name_of_move, transitions_from

UNLIMITED = 1 << 60
NEAR = 0.15
"""A decision is near the best response if to go there costs this share of its value."""
BEST_SHARE = 0.3
"""How much it counts that the best response goes to a decision, if the mediator does not."""
FEW_LAST_MOVES = 12
"""So many are added at once, or evil would learn to beat each in turn."""
FAINT = 1e-3
"""The chance that a new decision allows for each choice that evil does not make now."""


class Responses(NamedTuple):
    """To one strategy of evil, in the order and the units of a sequence form."""

    built: Floats
    """What the mediator wins from each decision on, in the game so far."""
    values: Floats
    """The same with the new moves."""
    gains: Floats
    """The same for each action."""
    found: Ints
    """For each decision, any new move that is better than all its actions, and a world for it."""
    is_best: bool
    """Whether every move was searched, so that the root's value is an upper bound."""


class _Known(NamedTuple):
    """The beliefs and the moves so far, for the search."""

    ranges: Ints
    """Each decision's worlds."""
    worlds: Ints
    weights: Floats
    looks: Ints
    tried: Ints


class Responder:
    def __init__(self, beliefs: Beliefs, beam: int) -> None:
        """A search tries only `beam` moves at each belief. This one is for new decisions."""
        self._beliefs, self._rulebook = beliefs, beliefs.rulebook
        roots = (worlds for roots in beliefs.roots.values() for _, worlds in roots.values())
        self._game = transitions_from(self._rulebook, (at for each in roots for _, at in each))
        self._beam, self._limits = beam, np.zeros(TRIES + 1, np.int64)
        self._rows: dict[int, list[int]] = {}
        self._fresh: dict[Belief, tuple[Ints, Ints]] = {}
        """The worlds and looks of the beliefs that are not yet among the known ones."""
        self._ranges, self._worlds = Column(2), Column(LABELS + 2 * self._game.seats)
        self._weights, self._looks = Column(dtype=float), Column(self._game.seats)
        self._tried, self._sequences = Column(), Column()
        self._index, self._histories, self._indexed = Index(), Column(), dict[str, int]()
        self._evil = Strategy(self._index.cells, self._histories.all, np.zeros(0))
        self._reaches = [1.0]
        """How likely evil is to play each sequence, if it trembles."""

    @property
    def work(self) -> int:
        return int(self._limits[WORK])

    def unit(self, belief: Belief) -> Number:
        return self._game.unit(situation for _, situation, _ in belief)

    def first_moves(self, belief: Belief) -> Sequence[str]:
        """For a new decision, against the strategy that was last responded to."""
        worlds, looks = self._fresh[belief] = self._encoded(belief)
        if self._game.is_last(belief[0][1]):
            moves = self._rulebook.all_moves(belief)
            if 0 < len(moves) <= FEW_LAST_MOVES:
                return moves
        evil, reaches = self._beliefs.evil, self._reaches
        for sequence in range(len(reaches), len(evil.odds)):
            odds = evil.odds[sequence]
            reaches.append(reaches[evil.before(sequence)] * (1 / odds if odds else FAINT))
        weights = np.array([weight * reaches[evil.sequence[past]] for past, _, weight in belief])
        worlds = worlds.copy()
        worlds[worlds[:, HISTORY] >= len(self._evil.chances), HISTORY] = BY_HABIT
        game, no_moves = self._game.arrays, self._tried.all[:0]
        self._limit(self._beam, UNLIMITED)
        _, move = search(game, self._evil, worlds, weights, looks, no_moves, -1.0, self._limits)
        return [self._text(move, worlds[0])]

    def respond(
        self,
        form: SequenceForm,
        layout: Layout,
        evil: Floats,
        beam: int,
        most_work: int,
        *,
        is_thorough: bool,
    ) -> Responses:
        """Unless it is thorough, it searches only where the mediator might go at little cost."""
        self._catch_up()
        histories, ranks = self._beliefs.evil, layout.sequences
        by_history = ranks[np.array(histories.sequence)]
        self._evil = Strategy(
            self._index.cells, self._histories.all, (evil / form.sizes)[by_history]
        )
        self._reaches = (form.evil.flows(evil + FAINT) / form.plays)[ranks].tolist()
        flows = form.evil.flows(evil)
        gains = form.mediator_gains(flows)
        form.mediator.best(best_gains := gains.copy())
        built = np.maximum.reduceat(best_gains, form.mediator.first[:-1])
        wanted = is_thorough | (_detours(form.mediator, built, best_gains) <= NEAR * built)
        order = np.argsort(layout.decisions)
        known = _Known(
            self._ranges.all[order] * wanted[:, None],
            self._worlds.all,
            self._weights.all
            * (flows / form.plays)[ranks[self._sequences.all]]
            * float(form.scale),
            self._looks.all[order],
            self._tried.all[layout.numbers],
        )
        self._limit(beam, most_work)
        values, found = _respond(
            self._game.arrays, self._evil, form.mediator, known, gains, self._limits
        )
        return Responses(built, values, gains, found, is_thorough and not self._limits[CUTS])

    def move(self, found: Ints) -> str:
        return self._text(found[0], self._worlds.all[found[1]])

    def _limit(self, beam: int, work: int) -> None:
        self._limits[[BEAM, MOST_WORK, CUTS]] = beam, self.work + work, 0

    def _text(self, move: int, world: Ints) -> str:
        return moved_move(self._game.texts[move], tuple(world[LABELS:].tolist()))

    def _encoded(self, belief: Belief) -> tuple[Ints, Ints]:
        worlds = np.array([self._row(situation) for _, situation, _ in belief])
        worlds[:, HISTORY] = [history for history, _, _ in belief]
        looks = np.arange(self._game.seats)
        for seat in sorted(self._rulebook.twins(belief)):
            looks[seat] = looks[seat - 1]
        return worlds, looks

    def _row(self, situation: int) -> list[int]:
        if (row := self._rows.get(situation)) is None:
            (number, order), colours = (
                self._game.place(situation),
                self._rulebook.colours(situation),
            )
            gaps = [0] * (self._game.seats - len(order))
            row = [number, BY_HABIT, *order, *gaps, *[colours[seat] for seat in order], *gaps]
            self._rows[situation] = row
        return row

    def _catch_up(self) -> None:
        """Take in the decisions, the actions and evil's histories that are new."""
        beliefs, evil = self._beliefs, self._beliefs.evil
        for number in range(len(self._ranges), len(beliefs.beliefs)):
            belief, begin = beliefs.beliefs[number], len(self._worlds)
            worlds, looks = self._fresh.pop(belief, ((), 0))
            unit = float(beliefs.units.get(number, 1))
            self._ranges.extend([(begin, begin + len(belief))])
            self._worlds.extend(worlds)
            self._weights.extend([weight / unit for _, _, weight in belief])
            self._sequences.extend([evil.sequence[history] for history, _, _ in belief])
            self._looks.extend([np.broadcast_to(looks, self._game.seats)])
        self._tried.extend(
            [
                0 if move in beliefs.roots else name_of_move(move)
                for move in beliefs.moves[len(self._tried) :]
            ]
        )
        new = []
        for key, children in evil.children.items():
            if count := len(children) - self._indexed.get(key, 0):
                name, self._indexed[key] = name_of_key(key), len(children)
                new += [(name, *pair) for pair in islice(reversed(children.items()), count)]
        names, parents, children = np.array(new, np.int64).reshape(-1, 3).T.copy()
        self._histories.extend(children[self._index.add(mix_all(parents, names))[1]])


@kernel
def _respond(
    game: Arrays, evil: Strategy, side: Decisions, known: _Known, gains: Floats, limits: Ints
) -> tuple[Floats, Ints]:
    first, (starts, children, ways) = side
    values, found = np.zeros(len(first) - 1), np.full((len(first) - 1, 2), NO_MOVE)
    for decision in range(len(values)):
        for action in range(first[decision], first[decision + 1]):
            for edge in range(starts[action], starts[action + 1]):
                gains[action] += values[children[edge]] * ways[edge]
            values[decision] = max(values[decision], gains[action])
        begin, end = known.ranges[decision]
        if known.weights[begin:end].sum() > values[decision]:
            live = begin + np.flatnonzero(known.weights[begin:end])
            tried = known.tried[first[decision] : first[decision + 1]]
            worlds, weights, looks = known.worlds[live], known.weights[live], known.looks[decision]
            best = search(game, evil, worlds, weights, looks, tried, values[decision], limits)
            values[decision], found[decision, 0], found[decision, 1] = *best, live[0]
    return values, found


@kernel
def _detours(side: Decisions, values: Floats, gains: Floats) -> Floats:
    """What it costs the mediator to go to each decision, instead of playing its best."""
    first, (starts, children, ways) = side
    costs = np.full(len(values), np.inf)
    costs[-1] = 0
    for decision in range(len(values) - 1, -1, -1):
        for action in range(first[decision], first[decision + 1]):
            cost = costs[decision] + values[decision] - gains[action]
            for edge in range(starts[action], starts[action + 1]):
                costs[children[edge]] = min(costs[children[edge]], cost / ways[edge])
    return costs


@kernel
def worth_adding(
    side: Decisions, responses: Responses, is_played: NDArray, least: float
) -> NDArray:
    """The decisions whose new moves gain `least` of their value, and what it costs to go there.

    It costs nothing to go by actions that are played, and other new moves help to pay.
    """
    first, (starts, children, ways) = side
    built, values, gains, found, _ = responses
    costs, is_worth = np.full(len(values), np.inf), found[:, 0] != NO_MOVE
    costs[-1] = 0
    for decision in range(len(values) - 1, -1, -1):
        enough = built[decision] + costs[decision]
        is_worth[decision] &= values[decision] * (1 - least) > enough
        for action in range(first[decision], first[decision + 1]):
            if is_played[action] or gains[action] > enough:
                for edge in range(starts[action], starts[action + 1]):
                    child = children[edge]
                    cost = (enough - gains[action]) / ways[edge] + values[child] - built[child]
                    costs[child] = min(costs[child], 0.0 if is_played[action] else max(cost, 0.0))
    return is_worth


def usefulness(side: Decisions, responses: Responses, mediator: Floats) -> Floats:
    """What each decision's new move gains where this strategy, or the best response, goes."""
    best = np.maximum.reduceat(responses.gains, side.first[:-1])
    is_best = responses.gains == side.spread(best)
    flows = side.flows(mediator) + BEST_SHARE * side.flows(is_best.astype(float))
    return np.add.reduceat(flows, side.first[:-1]) * (responses.values - best)
