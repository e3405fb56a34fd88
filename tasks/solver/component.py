"""Settling one component: dismissing it if it cannot lower the value, and else solving it."""

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from ..game import Game
from ..mediator.opening import Opening, openings_of
from ..mediator.plain import ALL_MOVES, PLAIN, plain_moves_of
from ..mediator.rulebook import Belief
from .beliefs import Beliefs, Meter, TooLarge
from .cfr import SelfPlay, rounded
from .sequence_form import SequenceForm, Weights
from .settled import ROUNDING_ERROR, Settled, plainest
from .sizes import MOST_ESTIMATED_ACTIONS, SMALL, Size

FIRST_LOOK = 8
"""Self-play is looked at after this many iterations, and then after each doubling."""
CLOSE_ENOUGH, LONG_ENOUGH = 4e-3, 1024
"""The gap, or else the iterations, at which self-play hands over to the linear program."""
PIVOTS_PER_ITERATION = 100
SEED_TOTAL, FINE_TOTAL = 2, 1 << 20
"""What weights are rounded to sum to: to seed the program, and for bounds."""
FINE_ERROR = 1e-5
"""More than that rounding costs."""


def settle(
    game: Game,
    openings: Sequence[Opening],
    bar: Fraction | None,
    meter: Meter,
    size: Size,
    iterations: int,
    gap: float = 0,
    *,
    grows: bool = False,
) -> Settled:
    """Prove that a component is worth at least `bar`, or else bound it to within `gap`.

    Where all the moves fit in memory, adding them at once is quicker than finding those that
    matter. Even then a mediator with few moves often clears the bar, in a far smaller game. A
    component that `grows` tries only the very fewest first, and a game with a core tries that.
    """
    grown = partial(_grown, game, openings, bar, meter, iterations, gap)
    if game.core is not None:
        core = settle(game.core, openings, bar, meter, SMALL, iterations, gap)
        core = core._replace(evil=None, high=Fraction(1))
        is_enough = core.low >= (game.ceiling if bar is None else bar)
        return core if is_enough else max(core, grown(), key=lambda at: at.low)
    if size.actions <= MOST_ESTIMATED_ACTIONS:
        with suppress(TooLarge):
            for breadth in range(0 if bar is None else PLAIN if grows else ALL_MOVES):
                beliefs = _built(game, openings, breadth, meter)
                narrow = _solve(beliefs, bar, iterations, 0, give_up=True)
                if bar is not None and narrow.low >= bar:
                    return narrow._replace(evil=None, high=Fraction(1))
            if not grows:
                beliefs = _built(game, openings, ALL_MOVES, meter)
                return _solve(beliefs, bar, iterations, gap, give_up=False)
    return grown()


def _grown(
    game: Game,
    openings: Sequence[Opening],
    bar: Fraction | None,
    meter: Meter,
    iterations: int,
    gap: float,
) -> Settled:
    from .growth import Growth  # Its kernels are slow to load.

    return Growth(Beliefs(game, openings, meter), iterations).settle(bar, gap)


def _built(game: Game, openings: Sequence[Opening], breadth: int, meter: Meter) -> Beliefs:
    beliefs, plain = Beliefs(game, openings, meter), plain_moves_of(game)
    seats = len(openings_of(game).views[0].colouring)

    def moves_at(belief: Belief) -> Sequence[str]:
        # Plain orders show a false claimant whom the mediator suspects. That costs most at first.
        is_early = beliefs.rulebook.seats(belief[0][1]) >= seats - 1
        return plain.moves(belief, breadth, decoys=is_early and breadth == PLAIN)

    beliefs.open(moves_at)
    return beliefs


def _solve(
    beliefs: Beliefs, bar: Fraction | None, iterations: int, gap: float, *, give_up: bool
) -> Settled:
    form, layout = beliefs.sequence_form()
    settled = partial(Settled, beliefs, form, layout)
    play, look, may_finish = SelfPlay(form), FIRST_LOOK, not gap
    while play.iterations < iterations:
        play.run_until(min(look, iterations))
        look *= 2
        low, high = play.bounds()
        if bar is not None and give_up and high < bar - ROUNDING_ERROR:
            return settled([], Fraction(0))
        clears = bar is not None and low > bar - ROUNDING_ERROR
        if bar is not None and clears and (plain := plainest(form, play.mediator.average(), bar)):
            return settled(*plain)
        if high - low < gap - FINE_ERROR:
            break
        if may_finish and (clears or high - low < CLOSE_ENOUGH or play.iterations >= LONG_ENOUGH):
            may_finish = False
            pivots = PIVOTS_PER_ITERATION * (iterations - play.iterations)
            if proof := _finish(play, bar, pivots):
                return settled(*proof)
    mediator = rounded(form.mediator, play.mediator.average(), FINE_TOTAL)
    evil = rounded(form.evil, play.evil.average(), FINE_TOTAL)
    return settled(*_proved(form, mediator.tolist(), evil.tolist()))


def _finish(play: SelfPlay, bar: Fraction | None, pivots: int) -> tuple | None:
    """Strategies and their bounds by linear programming, if there are pivots enough."""
    from .linear_program import LinearProgram  # SciPy and HiGHS are slow to import.

    form = play.form
    seeds = rounded(form.mediator, play.mediator.average(), SEED_TOTAL).astype(float)
    program = LinearProgram(form, seeds, play.evil.average(), pivots)
    if bar is not None and program.improve(float(bar) - ROUNDING_ERROR) is not None:
        mediator = program.mediator()
        if (low := form.exact_floor(mediator)) >= bar:
            return mediator, low
    if program.improve(math.inf) is None:
        return None
    return _proved(form, program.mediator(), program.evil())


def _proved(form: SequenceForm, mediator: Weights, evil: Weights) -> tuple:
    return mediator, form.exact_floor(mediator), evil, form.exact_ceiling(evil)
