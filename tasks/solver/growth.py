"""Solving a component by a double oracle: its game grows by the mediator's best responses.

Each round plays the game so far against itself, searches the whole game for the mediator's best
responses to evil's strategy, and adds those that would gain. Evil has all its moves throughout, so
the game so far gives the lower bound, and a search that leaves nothing out gives the upper one.
Searches try only a few moves at each belief while that finds enough to add.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .beliefs import Beliefs
from .best_response import Responder, Responses, worth_adding
from .cfr import SelfPlay, rounded
from .sequence_form import Floats, Weights
from .settled import ROUNDING_ERROR, Settled, plainest

WORK_PER_ITERATION = 400_000
WORK_PER_STEP, WORK_PER_PIVOT = 700, 8_000
"""The unit is a look-up in the search, or an entry of the game in one iteration of self-play."""
MOST_PROOF = 150_000_000
"""The work of a search that bounds the value from above. `verify` must repeat it."""
GROWING_SHARE = 0.85
"""The rest of the budget is for the last strategies."""
SHORTEST_PLAY, LONGEST_PLAY = 20, 200
"""A round's iterations of self-play."""
NARROWEST_BEAM, WIDER_BEAM, WHOLE_BEAM = 2, 5, 1 << 30
THOROUGH_EVERY = 6
"""Other rounds search only where the mediator's best response in the game so far nearly goes."""
CLOSE_ENOUGH = 5e-4
"""The gap at which the linear program is tried."""
LEEWAY = 40
"""How far the linear program may move evil's strategy, in gaps."""
TOTAL = 1 << 14
"""What weights are rounded to sum to."""
PLACES = 10**9
"""An upper bound from a search in floats is rounded up to a multiple of one in so many."""


class _Best(NamedTuple):
    """A side's best strategy so far, by the numbers of its actions, which last."""

    bound: float
    weights: NDArray


class Growth:
    def __init__(self, beliefs: Beliefs, iterations: int) -> None:
        self._beliefs, self._budget = beliefs, iterations * WORK_PER_ITERATION
        self._first_step, self._work = beliefs.meter.steps, 0
        self._responder = Responder(beliefs)
        self._responder.beam = NARROWEST_BEAM
        beliefs.open(self._responder.first_moves, self._responder.unit)
        self._form, self._layout = beliefs.sequence_form()
        self._play = SelfPlay(self._form)
        self._low, self._high = _Best(-1.0, np.zeros(0)), _Best(math.inf, np.zeros(0, object))

    def settle(self, bar: Fraction | None, gap: float) -> Settled:
        beam, reply, rounds = NARROWEST_BEAM, 1.0, 0
        ceiling = float(self._beliefs.game.ceiling)
        while True:
            self._self_play((reply - self._low.bound) / 5)
            if bar is not None and (cleared := self._cleared(bar)):
                return cleared
            if (
                self._spent() > GROWING_SHARE
                or min(self._high.bound, ceiling) - self._low.bound <= gap
            ):
                return self._bounds(gap)
            rounds += 1
            is_thorough = beam > NARROWEST_BEAM or rounds % THOROUGH_EVERY == 0
            responses = self._respond(
                self._rounded_evil(reply - self._low.bound), beam, is_thorough
            )
            reply = responses.values[-1]
            is_close = responses.is_best and reply - self._low.bound < CLOSE_ENOUGH
            if is_close and not gap:
                settled, responses = self._finish(reply - self._low.bound, responses)
                if settled:
                    return settled
            added = self._grow(responses)
            if added > 2 and not is_close:
                beam = NARROWEST_BEAM
            else:
                beam = WIDER_BEAM if beam == NARROWEST_BEAM else WHOLE_BEAM

    def _spent(self) -> float:
        steps = self._beliefs.meter.steps - self._first_step
        return (self._work + self._responder.work + WORK_PER_STEP * steps) / self._budget

    def _self_play(self, gap: float, most: int = LONGEST_PLAY) -> None:
        form, play = self._form, self._play
        for _ in range(0, most, SHORTEST_PLAY):
            play.run_until(play.iterations + SHORTEST_PLAY)
            self._work += SHORTEST_PLAY * form.entries
            low, high = play.bounds()
            if low > self._low.bound:
                self._low = _Best(low, play.mediator.average()[self._layout.actions])
            if high - low < gap or self._spent() > 1:
                break

    def _rounded_evil(self, gap: float) -> NDArray:
        """Evil has not yet dropped the choices that it hardly ever makes, so this does."""
        chances = self._play.evil.average()
        chances[chances < min(10 * gap, 1e-3)] = 0
        return rounded(self._form.evil, chances / self._form.evil.totals(chances), TOTAL)

    def _respond(self, evil: NDArray, beam: int, is_thorough: bool = True) -> Responses:
        form, responder = self._form, self._responder
        chances = (evil / form.evil.totals(evil)).astype(float)
        responder.beam = beam
        responses = responder.respond(form, self._layout, chances, MOST_PROOF, is_thorough)
        responder.beam = NARROWEST_BEAM
        if responses.is_best and responses.values[-1] < self._high.bound:
            self._high = _Best(responses.values[-1], evil[self._layout.sequences])
        return responses

    def _grow(self, responses: Responses) -> int:
        beliefs, form, layout = self._beliefs, self._form, self._layout
        used = form.mediator.flows(
            rounded(form.mediator, self._play.mediator.average(), 12).astype(float)
        )
        least = min(max((responses.values[-1] - self._low.bound) / 10, 1e-12), 0.01)
        places = np.flatnonzero(worth_adding(form.mediator, responses, used > 0, least))
        numbers = np.argsort(layout.decisions)
        for place in places:
            if self._spent() < GROWING_SHARE:
                beliefs.add(int(numbers[place]), self._responder.move(responses.found[place]))
        if len(places):
            self._form, self._layout = beliefs.sequence_form()
            self._work += 10 * self._form.entries
        play = SelfPlay(self._form, self._play.iterations)
        play.mediator.resume(
            self._play.mediator, self._layout.actions, layout.actions, play.mediator.chances
        )
        play.evil.resume(self._play.evil, self._layout.sequences, layout.sequences, self._habits())
        self._play = play
        return len(places)

    def _habits(self) -> NDArray[np.int64]:
        is_habit = np.zeros(self._form.evil.actions, bool)
        is_habit[self._layout.sequences] = self._beliefs.evil.odds
        is_habit |= self._form.evil.totals(is_habit.astype(int)) == 0  # An opening is no habit.
        return self._form.sizes * is_habit

    def _mediator(self) -> Floats:
        """The best strategy so far. At a decision that is newer, any will do."""
        side, chances = self._form.mediator, np.zeros(self._form.mediator.actions)
        chances[self._layout.actions[: len(self._low.weights)]] = self._low.weights
        return np.where(side.totals(chances) > 0, chances, self._play.mediator.average())

    def _settled(self, mediator: Weights, low: Fraction) -> Settled:
        return Settled(self._beliefs, self._form, self._layout, mediator, low)

    def _cleared(self, bar: Fraction) -> Settled | None:
        if self._low.bound < bar - ROUNDING_ERROR:
            return None
        proof = plainest(self._form, self._mediator(), bar) or self._rounded_mediator()
        return self._settled(*proof) if proof[1] >= bar else None

    def _rounded_mediator(self) -> tuple[Weights, Fraction]:
        weights = rounded(self._form.mediator, self._mediator(), TOTAL).tolist()
        self._work += 100 * self._form.entries
        return weights, self._form.exact_floor(weights)

    def _finish(self, gap: float, responses: Responses) -> tuple[Settled | None, Responses]:
        """The exact value, or else the best responses to the strategy that missed it."""
        from .linear_program import LinearProgram, NearbyProgram  # Slow to import.

        form, gap = self._form, max(gap, 1e-4)
        seeds = rounded(form.mediator, self._mediator(), 6).astype(float)
        pivots = int((1 - self._spent()) * self._budget / WORK_PER_PIVOT / 2)
        nearby = NearbyProgram(form, seeds, self._rounded_evil(gap), pivots, int(1 / LEEWAY / gap))
        high = nearby.improve(math.inf)
        self._work += WORK_PER_PIVOT * (pivots - nearby.pivots)
        if high is None:
            return None, responses
        evil = nearby.evil()
        responses = self._respond(np.array(evil, object), WHOLE_BEAM)
        if not responses.is_best or responses.values[-1] > high + 1e-11:
            return None, responses
        program = LinearProgram(form, seeds, self._play.evil.average(), pivots)
        low = program.improve(high - 1e-11)
        self._work += WORK_PER_PIVOT * (pivots - program.pivots)
        if low is None or (
            value := form.exact_floor(mediator := program.mediator())
        ) != form.exact_ceiling(evil):
            return None, responses
        return self._settled(mediator, value)._replace(evil=evil, high=value), responses

    def _bounds(self, gap: float) -> Settled:
        """The best that can be proved with what is left of the budget."""
        if min(self._high.bound, self._beliefs.game.ceiling) - self._low.bound > gap:
            self._self_play(ROUNDING_ERROR, most=self._play.iterations)
            self._respond(self._rounded_evil(1), WHOLE_BEAM)
        settled = self._settled(*self._rounded_mediator())
        if self._high.bound >= 1:
            return settled
        evil = self._habits().astype(object)
        evil[self._layout.sequences[: len(self._high.weights)]] = self._high.weights
        high = Fraction(math.ceil((self._high.bound + 1e-11) * PLACES), PLACES)
        return settled._replace(evil=evil.tolist(), high=high)
