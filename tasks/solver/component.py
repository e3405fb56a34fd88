"""Settling one component: dismissing it if it cannot lower the value, and else solving it."""

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..game import Game
from ..mediator.opening import Opening
from ..mediator.plain import ALL_MOVES
from .beliefs import Beliefs, Meter, TooLarge
from .cfr import SelfPlay, rounded
from .sequence_form import Floats, SequenceForm, Weights

FIRST_LOOK = 8
"""Self-play is looked at after this many iterations, and then after each doubling."""
CLOSE_ENOUGH, LONG_ENOUGH = 4e-3, 1024
"""The gap, or else the iterations, at which self-play hands over to the linear program."""
PIVOTS_PER_ITERATION = 100
SEED_TOTAL, COARSE_TOTALS, FINE_TOTAL = 2, (1, 2, 6, 24, 120, 5040), 1 << 20
"""What weights are rounded to sum to: to seed the program, to clear a bar, and for bounds."""
FEW_ACTIONS = 100
"""If a rounded strategy plays more, the program finds a sparser one."""
ROUNDING_ERROR = 1e-9


class Settled(NamedTuple):
    """Strategies with what they prove. A dismissed component needs none for evil."""

    beliefs: Beliefs
    form: SequenceForm
    mediator: Weights
    low: Fraction
    evil: Weights | None = None
    high: Fraction = Fraction(1)

    def options(self, decision: int) -> dict[str, int]:
        """The moves that the mediator makes at a decision, with their weights in lowest terms."""
        if decision < 0:
            return {}
        actions = range(*self.form.mediator.first[decision : decision + 2])
        weights = {self.beliefs.moves[action]: self.mediator[action] for action in actions}
        shared = math.gcd(*weights.values())
        return {move: weight // shared for move, weight in weights.items() if weight}

    @property
    def conventions(self) -> dict[str, int]:
        """Any will do where good never wins."""
        return self.options(self.form.mediator.decisions - 1) or {self.beliefs.moves[-1]: 1}


def settle(
    game: Game, openings: Sequence[Opening], bar: Fraction | None, iterations: int, meter: Meter
) -> Settled:
    """Prove that a component is worth at least `bar`, or else bound it as tightly as can be.

    A mediator with few moves often clears the bar, in a far smaller game.
    """
    if bar is not None:
        for breadth in range(ALL_MOVES):
            narrow = _solve(Beliefs(game, openings, breadth, meter), bar, iterations, give_up=True)
            if narrow.low >= bar:
                return narrow._replace(evil=None, high=Fraction(1))
    with suppress(TooLarge):
        return _solve(Beliefs(game, openings, ALL_MOVES, meter), bar, iterations, give_up=False)
    # What a mediator with fewer moves is sure of is still a lower bound.
    narrow = _solve(Beliefs(game, openings, ALL_MOVES - 1, meter), None, iterations, give_up=False)
    return narrow._replace(evil=None, high=Fraction(1))


def _solve(beliefs: Beliefs, bar: Fraction | None, iterations: int, *, give_up: bool) -> Settled:
    form = beliefs.sequence_form()
    play, look, may_finish = SelfPlay(form), FIRST_LOOK, True
    while play.iterations < iterations:
        play.run_until(min(look, iterations))
        look *= 2
        low, high = play.bounds()
        if bar is not None and give_up and high < bar - ROUNDING_ERROR:
            return Settled(beliefs, form, [], Fraction(0))
        clears = bar is not None and low > bar - ROUNDING_ERROR
        if bar is not None and clears and (plain := _plainest(form, play.mediator.average(), bar)):
            return Settled(beliefs, form, *plain)
        if may_finish and (clears or high - low < CLOSE_ENOUGH or play.iterations >= LONG_ENOUGH):
            may_finish = False
            pivots = PIVOTS_PER_ITERATION * (iterations - play.iterations)
            if settled := _finish(beliefs, play, bar, pivots):
                return settled
    mediator = rounded(form.mediator, play.mediator.average(), FINE_TOTAL)
    evil = rounded(form.evil, play.evil.average(), FINE_TOTAL)
    return _proved(beliefs, form, mediator.tolist(), evil.tolist())


def _finish(beliefs: Beliefs, play: SelfPlay, bar: Fraction | None, pivots: int) -> Settled | None:
    """Settle a component by linear programming, if there are pivots enough."""
    from .linear_program import LinearProgram  # SciPy and HiGHS are slow to import.

    form = play.form
    seeds = rounded(form.mediator, play.mediator.average(), SEED_TOTAL).astype(float)
    program = LinearProgram(form, seeds, play.evil.average(), pivots)
    if bar is not None and program.improve(float(bar) - ROUNDING_ERROR) is not None:
        mediator = program.mediator()
        if (low := form.exact_floor(mediator)) >= bar:
            return Settled(beliefs, form, mediator, low)
    if program.improve(math.inf) is None:
        return None
    return _proved(beliefs, form, program.mediator(), program.evil())


def _proved(beliefs: Beliefs, form: SequenceForm, mediator: Weights, evil: Weights) -> Settled:
    low, high = form.exact_floor(mediator), form.exact_ceiling(evil)
    return Settled(beliefs, form, mediator, low, evil, high)


def _plainest(
    form: SequenceForm, chances: Floats, bar: Fraction
) -> tuple[Weights, Fraction] | None:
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
