"""Approximate strategies by alternating predictive CFR+, and their rounding to integers.

Farina, Kroer and Sandholm, "Faster Game Solving via Predictive Blackwell Approachability", 2021:
the last gains are the prediction, and later iterations count quadratically more in the average.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..jit import kernel
from .sequence_form import (
    Decisions,
    Floats,
    SequenceForm,
    Sparse,
    add_products,
    add_transposed_products,
    fill_flows,
)


class Learner(NamedTuple):
    """One side's regrets, current strategy and summed flows, for each action."""

    side: Decisions
    regrets: Floats
    chances: Floats
    flows: Floats
    summed: Floats

    @classmethod
    def new(cls, side: Decisions) -> Self:
        uniform = 1 / side.totals(np.ones(side.actions))
        return cls(
            side, np.zeros(side.actions), uniform, side.flows(uniform), np.zeros(side.actions)
        )

    def resume(self, old: "Learner", places: NDArray, old_places: NDArray, start: NDArray) -> None:
        """Go on from a smaller game, given each action's place in both. Its past counts little.

        A new decision starts with the weights in `start`, and a new action of an old one unplayed.
        """
        side, places, chances = self.side, places[: len(old_places)], np.zeros(self.side.actions)
        chances[places], self.regrets[places] = old.chances[old_places], old.regrets[old_places]
        self.summed[places] = old.summed[old_places] / 10
        self.chances[:] = np.where(side.totals(chances) > 0, chances, start / side.totals(start))
        self.flows[:] = side.flows(self.chances)

    def average(self) -> Floats:
        """The average strategy, or the current one at a decision that it never reaches."""
        totals = self.side.totals(self.summed)
        return np.divide(self.summed, totals, out=self.chances.copy(), where=totals > 0)


class SelfPlay:
    def __init__(self, form: SequenceForm, iterations: int = 0) -> None:
        self.form, self.iterations = form, iterations
        self.mediator, self.evil = Learner.new(form.mediator), Learner.new(form.evil)

    def run_until(self, iterations: int) -> None:
        form = self.form
        _iterate(self.mediator, self.evil, form.wins, form.plays, self.iterations, iterations)
        self.iterations = iterations

    def bounds(self) -> tuple[float, float]:
        return self.form.floor(self.mediator.average()), self.form.ceiling(self.evil.average())


def rounded(side: Decisions, chances: Floats, total: int) -> NDArray[np.int64]:
    """Weights that sum to `total` at each decision, by largest remainders."""
    quotas = chances * total
    weights = quotas.astype(np.int64)
    decisions = side.spread(np.arange(side.decisions))
    by_remainder = np.lexsort((weights - quotas, decisions))
    place = np.arange(side.actions) - side.first[decisions]
    weights[by_remainder] += place < total - side.totals(weights)
    return weights


@kernel
def _iterate(
    mediator: Learner, evil: Learner, wins: Sparse, plays: Floats, done: int, iterations: int
) -> None:
    per_play = np.empty(len(plays))
    for iteration in range(done + 1, iterations + 1):
        gains, losses = np.zeros(len(mediator.flows)), np.zeros(len(plays))
        for action in range(len(plays)):
            per_play[action] = evil.flows[action] / plays[action]
        add_products(wins, per_play, gains)
        _learn(mediator, gains, iteration**2)
        add_transposed_products(wins, mediator.flows, losses)
        for action in range(len(plays)):
            losses[action] /= -plays[action]
        _learn(evil, losses, iteration**2)


@kernel
def _learn(learner: Learner, gains: Floats, weight: int) -> None:
    side, regrets, chances, flows, summed = learner
    _match_regrets(side, gains, regrets, chances)
    flows[:] = 0.0
    fill_flows(side, chances, 1.0, np.zeros(len(side.first) - 1), flows)
    for action in range(len(flows)):
        summed[action] += weight * flows[action]


@kernel
def _match_regrets(side: Decisions, gains: Floats, regrets: Floats, chances: Floats) -> None:
    first, (starts, children, ways) = side
    # What each decision is worth under the strategy just played, and under the next one.
    played, predicted = np.zeros(len(first) - 1), np.zeros(len(first) - 1)
    hopes = np.empty(len(gains))
    for decision in range(len(played)):
        begin, end = first[decision], first[decision + 1]
        value = hope = 0.0
        for action in range(begin, end):
            gain = hoped = gains[action]
            for edge in range(starts[action], starts[action + 1]):
                gain += played[children[edge]] * ways[edge]
                hoped += predicted[children[edge]] * ways[edge]
            gains[action], hopes[action] = gain, hoped
            value += chances[action] * gain
            hope += chances[action] * hoped
        played[decision] = value
        total = 0.0
        for action in range(begin, end):
            regrets[action] = max(regrets[action] + gains[action] - value, 0.0)
            gains[action] = max(regrets[action] + hopes[action] - hope, 0.0)
            total += gains[action]
        for action in range(begin, end):
            if total > 0:
                chances[action] = gains[action] / total
            predicted[decision] += chances[action] * hopes[action]
