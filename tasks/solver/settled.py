"""Exact strategies for a component, and what they prove."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from .beliefs import Beliefs, Layout
from .cfr import rounded
from .sequence_form import Floats, SequenceForm, Weights

COARSE_TOTALS = (1, 2, 6, 24, 120, 5040)
"""What weights are rounded to sum to, to clear a bar."""
FEW_ACTIONS = 100
"""If a rounded strategy plays more, the linear program finds a sparser one."""
ROUNDING_ERROR = 1e-9


class Settled(NamedTuple):
    """A dismissed component needs no strategy for evil."""

    beliefs: Beliefs
    form: SequenceForm
    layout: Layout
    mediator: Weights
    low: Fraction
    evil: Weights | None = None
    high: Fraction = Fraction(1)

    def options(self, decision: int) -> dict[str, int]:
        """The moves that the mediator makes at a decision, with their weights in lowest terms."""
        if decision < 0:
            return {}
        place, moves = self.layout.decisions[decision], self.beliefs.moves
        actions = range(*self.form.mediator.first[place : place + 2])
        weights = {moves[self.layout.numbers[action]]: self.mediator[action] for action in actions}
        shared = math.gcd(*weights.values())
        return {move: weight // shared for move, weight in weights.items() if weight}

    @property
    def conventions(self) -> dict[str, int]:
        """Any will do where good never wins."""
        return self.options(self.beliefs.root) or {next(iter(self.beliefs.roots)): 1}


def plainest(form: SequenceForm, chances: Floats, bar: Fraction) -> tuple[Weights, Fraction] | None:
    """The coarsest rounding that clears the bar, as it is the shortest to write and to check."""
    for total in COARSE_TOTALS:
        weights = rounded(form.mediator, chances, total)
        if np.count_nonzero(form.mediator.flows(weights.astype(float))) > FEW_ACTIONS:
            break
        if form.floor(weights.astype(float)) > bar - ROUNDING_ERROR:
            exact = weights.tolist()
            if (low := form.exact_floor(exact)) >= bar:
                return exact, low
    return None
