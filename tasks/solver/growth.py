"""Solving a component by a double oracle: its game grows by the mediator's best responses.

Each round plays the game so far against itself, searches the whole game for the mediator's best
responses to evil's strategy, and adds those that would gain. Evil has all its moves throughout, so
the game so far gives the lower bound, and a search that leaves nothing out gives the upper one.
Searches try only a few moves at each belief while that finds enough to add.
"""

import math
from fractions import Fraction
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .beliefs import Beliefs
from .best_response import Responder, Responses, usefulness, worth_adding
from .cfr import SelfPlay, rounded
from .sequence_form import Floats, Weights
from .settled import ROUNDING_ERROR, Settled, plainest

if TYPE_CHECKING:
    from .linear_program import LinearProgram

WORK_PER_ITERATION = 400_000
WORK_PER_STEP, WORK_PER_PIVOT = 700, 4_000
"""The unit is a look-up in the search, or an entry of the game in one iteration of self-play."""
MOST_PROOF = 250_000_000
"""The work of a search that bounds the value from above. `verify` must repeat it."""
GROWING_SHARE, PROVING_SHARE = 0.9, 0.1
"""Of the budget: until the last strategies are made, and for whole searches on the way."""
SHORTEST_PLAY, LONGEST_PLAY, LAST_PLAY = 20, 200, 2000
"""A round's iterations of self-play; and the last round's, if each starts afresh."""
NARROW_BEAM, WHOLE_BEAM = 2, 1 << 30
DECOYS_EVERY, DECOY_BEAMS = 8, (WHOLE_BEAM, 16)
"""A bar that is slow to clear may need decoys, which promise too little for a narrow search."""
THOROUGH_EVERY = 6
"""Other rounds search only where the mediator's best response in the game so far nearly goes."""
FEW_MOVES = 2
"""If narrow searches twice find no more, it is time for a whole one."""
WORTH_A_PROOF = 0.01
"""So it is if they leave no larger gap."""
EARLY_ROUNDS, FEW_AT_ONCE = 40, 40
"""After these, so few decisions get all their moves, or evil would meet them one by one."""
MOST_AT_ONCE = 260
"""The moves that a decision may get at once against one liar, whose game is small. Else a few."""
MOST_NEW = 60
"""In a `calm` game nearly every decision could gain a little, so only so many grow in a round."""
HARDLY_EVER = 1e-3
"""Self-play is slow to drop a choice, so evil's are dropped below this chance."""
CLOSE_ENOUGH = 5e-4
"""The gap at which the linear program is tried."""
LEEWAY, MOST_PARTS = 40, 250
"""It may move evil's strategy by so many gaps, and always by one part in so many."""
TOTAL, SEED_TOTAL = 1 << 14, 12
"""What weights are rounded to sum to: for bounds, and to tell which moves are played."""
SEARCH_ERROR, PLACES = 1e-11, 10**9
"""A search is in floats. Its bound is raised by the first, and rounded up to one in the second."""
LAST_DIGITS = 1e-14
"""Equal chances may differ by this in floats. No value is exact if new moves gain more."""


class _Best(NamedTuple):
    """A side's best strategy so far, by the numbers of its actions, which last."""

    bound: float
    weights: NDArray


NONE_YET = _Best(math.inf, np.zeros(0, np.int64))


class Growth:
    def __init__(self, beliefs: Beliefs, iterations: int) -> None:
        self._beliefs, self._budget = beliefs, iterations * WORK_PER_ITERATION
        self._first_step, self._work = beliefs.meter.steps, 0
        self._proving = 0.0
        """The work of whole searches. It is infinite once one has proved too long."""
        self._beam = WHOLE_BEAM if beliefs.game.calm else NARROW_BEAM
        self._responder = Responder(beliefs, self._beam)
        beliefs.open(self._responder.first_moves, self._responder.unit)
        self._form, self._layout = beliefs.sequence_form()
        self._play = SelfPlay(self._form)
        self._low, self._high = _Best(-1.0, np.zeros(0)), NONE_YET
        self._hope = NONE_YET
        """Of evil's strategies since the last whole search, the best against narrow ones."""

    def settle(self, bar: Fraction | None, gap: float) -> Settled:
        reply, dry_rounds = 1.0, 0
        for number in count(1):
            self._self_play((reply - self._low.bound) / 5, LONGEST_PLAY)
            if bar is not None and (cleared := self._cleared(bar)):
                return cleared
            is_close = self._gap() <= gap if gap else self._low.bound >= self._beliefs.game.ceiling
            if is_close or self._spent() > GROWING_SHARE:
                break
            if dry_rounds > 1 and self._proving < self._spent() * self._budget / 2:
                responses = self._prove(evil := self._evil())
                missed = responses.values[-1] - self._low.bound
                if responses.is_best and missed < CLOSE_ENOUGH and not gap:
                    settled, responses = self._finish(evil, missed, responses)
                    if settled:
                        return settled
            elif bar is not None and number > DECOYS_EVERY and number % DECOYS_EVERY == 0:
                beam = DECOY_BEAMS[number // DECOYS_EVERY % 2]
                responses = self._respond(self._evil(), beam, is_thorough=True)
            else:
                responses = self._look(is_thorough=dry_rounds > 0 or number % THOROUGH_EVERY == 0)
            reply = responses.values[-1]
            is_dry = (
                self._grow(responses, is_late=number > EARLY_ROUNDS) <= FEW_MOVES
                or self._gap() < CLOSE_ENOUGH
            )
            dry_rounds = dry_rounds + 1 if is_dry else 0
            is_near = self._hope.bound - self._low.bound < max(WORTH_A_PROOF, gap)
            if is_near and self._proving < self._spent() * self._budget * PROVING_SHARE:
                self._prove_hope()
        return self._bounds(gap)

    def _gap(self) -> float:
        return min(self._high.bound, self._beliefs.game.ceiling) - self._low.bound

    def _spent(self) -> float:
        """The share of the budget."""
        steps = self._beliefs.meter.steps - self._first_step
        return (self._work + self._responder.work + WORK_PER_STEP * steps) / self._budget

    def _self_play(self, gap: float, most: int) -> float:
        """The gap that is left in the game so far."""
        play, end = self._play, self._play.iterations + most
        while True:
            play.run_until(play.iterations + SHORTEST_PLAY)
            self._work += SHORTEST_PLAY * self._form.entries // 2 + WORK_PER_ITERATION // 10
            low, high = play.bounds()
            if low > self._low.bound:
                self._low = _Best(low, play.mediator.average()[self._layout.actions])
            if high - low < gap or self._spent() > 1 or play.iterations >= end:
                return high - self._low.bound

    def _look(self, *, is_thorough: bool) -> Responses:
        responses = self._respond(evil := self._evil(), self._beam, is_thorough=is_thorough)
        if is_thorough and responses.values[-1] < self._hope.bound:
            self._hope = _Best(responses.values[-1], evil[self._layout.sequences])
        return responses

    def _prove(self, evil: NDArray) -> Responses:
        before = self._responder.work
        responses = self._respond(evil, WHOLE_BEAM, is_thorough=True)
        self._proving += self._responder.work - before if responses.is_best else math.inf
        if responses.is_best and responses.values[-1] < self._high.bound:
            self._high = _Best(responses.values[-1], evil[self._layout.sequences])
        return responses

    def _prove_hope(self) -> None:
        is_possible = self._proving < math.inf
        if is_possible and self._hope.bound < min(self._high.bound, self._beliefs.game.ceiling):
            self._prove(self._with_habits(self._hope.weights))
        self._hope = NONE_YET

    def _respond(self, evil: NDArray, beam: int, *, is_thorough: bool) -> Responses:
        chances = (evil / self._form.evil.totals(evil)).astype(float)
        self._work += 10 * self._form.entries
        return self._responder.respond(
            self._form, self._layout, chances, beam, MOST_PROOF, is_thorough=is_thorough
        )

    def _grow(self, responses: Responses, *, is_late: bool) -> int:
        """Add the moves that are worth it, and count their decisions."""
        beliefs, form, layout, play = self._beliefs, self._form, self._layout, self._play
        played = form.mediator.flows(self._seeds(play.mediator.average())) > 0
        least = np.clip((responses.values[-1] - self._low.bound) / 10, 1e-12, 0.01)
        least *= 1 - beliefs.game.calm
        places = np.flatnonzero(worth_adding(form.mediator, responses, played, least))
        if beliefs.game.calm:
            uses = usefulness(form.mediator, responses, play.mediator.average())[places]
            places = places[np.argsort(-uses, kind="stable")[:MOST_NEW]]
        for decision, place in zip(np.argsort(layout.decisions)[places], places, strict=True):
            moves = [self._responder.move(responses.found[place])]
            if is_late and len(places) <= FEW_AT_ONCE:
                moves = list(dict.fromkeys(moves + self._missing(decision)))
            for move in moves:
                if self._spent() < GROWING_SHARE:
                    beliefs.add(int(decision), move)
        self._form, self._layout = beliefs.sequence_form()
        self._work += 10 * self._form.entries
        if beliefs.game.calm:  # So much is new that the old regrets mislead.
            self._play = SelfPlay(self._form)
            return len(places)
        self._play = SelfPlay(self._form, play.iterations)
        mediator, evil = self._play.mediator, self._play.evil
        mediator.resume(play.mediator, self._layout.actions, layout.actions, mediator.chances)
        evil.resume(play.evil, self._layout.sequences, layout.sequences, self._with_habits(()))
        return len(places)

    def _missing(self, decision: int) -> list[str]:
        """The other moves of a decision that has had to grow before, unless they are many."""
        beliefs, place = self._beliefs, self._layout.decisions[decision]
        actions = self._layout.numbers[slice(*self._form.mediator.first[place : place + 2])]
        known = {beliefs.moves[action] for action in actions}
        moves = beliefs.rulebook.all_moves(beliefs.beliefs[decision])
        most = MOST_AT_ONCE if len(beliefs.openings[-1].lies) == 1 else FEW_AT_ONCE
        is_worth = len(known) > 1 and len(moves) <= most
        return [move for move in moves if is_worth and move not in known]

    def _evil(self) -> NDArray:
        side, chances = self._form.evil, self._play.evil.average()
        chances[
            chances < HARDLY_EVER * side.spread(np.maximum.reduceat(chances, side.first[:-1]))
        ] = 0
        chances /= side.totals(chances)
        if calm := self._beliefs.game.calm:
            is_last = side.totals(np.diff(side.children.starts)) == 0
            habits = self._with_habits(())
            chances += calm * is_last * (habits / side.totals(habits) - chances)
        return rounded(side, chances, TOTAL)

    def _with_habits(self, older: ArrayLike) -> NDArray:
        """Evil's weights from a smaller game, with its habits at the newer decisions."""
        form, places, older = self._form, self._layout.sequences, np.array(older, object)
        is_habit = np.zeros(form.evil.actions, int)
        is_habit[places] = np.array(self._beliefs.evil.odds) > 0
        weights = form.sizes * (is_habit | (form.evil.totals(is_habit) == 0))  # Openings have none.
        if len(older):
            weights = weights.astype(object)
            weights[places[: len(older)]] = older
        return weights

    def _mediator(self) -> Floats:
        """The best strategy so far. At a decision that is newer, any will do."""
        side, chances = self._form.mediator, np.zeros(self._form.mediator.actions)
        chances[self._layout.actions[: len(self._low.weights)]] = self._low.weights
        return np.where(side.totals(chances) > 0, chances, self._play.mediator.average())

    def _seeds(self, mediator: Floats) -> Floats:
        return rounded(self._form.mediator, mediator, SEED_TOTAL).astype(float)

    def _settled(self, mediator: Weights) -> Settled:
        self._work += 100 * self._form.entries
        low = self._form.exact_floor(mediator)
        return Settled(self._beliefs, self._form, self._layout, mediator, low)

    def _rounded(self) -> Settled:
        return self._settled(rounded(self._form.mediator, self._mediator(), TOTAL).tolist())

    def _cleared(self, bar: Fraction) -> Settled | None:
        if self._low.bound < bar - ROUNDING_ERROR:
            return None
        if plain := plainest(self._form, self._mediator(), bar):
            return Settled(self._beliefs, self._form, self._layout, *plain)
        return settled if (settled := self._rounded()).low >= bar else None

    def _improved(self, program: "LinearProgram", enough: float) -> float | None:
        """A program may have a twentieth of the budget."""
        work = WORK_PER_PIVOT + 2 * int(program.active.sum())
        program.pivots = pivots = self._budget // 20 // work
        value = program.improve(enough)
        self._work += work * (pivots - program.pivots)
        return value

    def _exact(self, enough: float) -> Settled | None:
        """The mediator's strategy from the linear program, if it gets this far."""
        from .linear_program import LinearProgram  # SciPy and HiGHS are slow to import.

        seeds = self._seeds(self._mediator())
        program = LinearProgram(self._form, seeds, self._play.evil.average(), 0)
        if self._improved(program, enough - SEARCH_ERROR) is None:
            return None
        return self._settled(program.mediator())

    def _finish(
        self, evil: NDArray, gap: float, responses: Responses
    ) -> tuple[Settled | None, Responses]:
        """The exact value, or else the best responses to the strategy that missed it."""
        from .linear_program import NearbyProgram

        parts = int(1 / max(LEEWAY * gap, 1 / MOST_PARTS))
        nearby = NearbyProgram(self._form, self._seeds(self._mediator()), evil, 0, parts)
        if (high := self._improved(nearby, math.inf)) is None:
            return None, responses
        responses = self._prove(np.array(exact := nearby.evil(), object))
        holds = responses.is_best and responses.values[-1] < responses.built[-1] + LAST_DIGITS
        if holds and (found := self._exact(high)) and found.low == self._form.exact_ceiling(exact):
            return found._replace(evil=exact, high=found.low), responses
        return None, responses

    def _bounds(self, gap: float) -> Settled:
        """The best that can be proved with what is left of the budget."""
        settled = None
        if not gap or self._gap() > gap:
            self._prove_hope()
            most = max(self._play.iterations, LAST_PLAY * bool(self._beliefs.game.calm))
            if self._self_play(ROUNDING_ERROR, most) < CLOSE_ENOUGH and not gap:
                settled = self._exact(self._low.bound)
        settled = settled or self._rounded()
        if self._high.bound >= 1:
            return settled
        high = Fraction(math.ceil((self._high.bound + SEARCH_ERROR) * PLACES), PLACES)
        return settled._replace(evil=self._with_habits(self._high.weights).tolist(), high=high)
