"""The task that bounds the value of a game too large to unroll.

Each round gives both sides four times the work of the one before, until the bounds are close
enough or the budget is spent. The mediator's strategy comes from `growth` on a `recalling` graph,
with a shard for each of the game's `parts`. Evil's comes from `descent` on a `responding` graph,
with a shard for each number of liars.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from ...contract import Chance, Json, Result, Round, Rounds
from ...game import Game
from ..budget import ITERATIONS, Budget
from .shards import ListLies, cost_of
from .sides import Evil, Mediator, progress

WORK_PER_ITERATION = 32_000
FIRST_ITERATIONS, MOST_ITERATIONS = 625, 2_560_000
"""The last round takes hours, and the checker takes on little more than its joined parts."""
SHARDS_A_ROUND = 3
"""About how many shards' work a round has."""


@dataclass(frozen=True)
class Bounds:
    game: Game
    rules: Mapping[str, Json]
    """The setup, as the certificate states it."""
    budget: Budget
    tries_brief: bool = False
    """Whether reports name seats, so that a mediator who asks for less may get further."""
    floor: Fraction = Fraction(0)
    """What plain play should win. A small budget is overdrawn rather than prove less."""

    def rounds(self) -> Rounds[Result]:
        works = list(_works(self.budget.iterations))
        overdrawn = [work for work in _works(ITERATIONS) if work > works[-1]]
        later = SHARDS_A_ROUND * cost_of(sum(works)).seconds
        [(liars, tried)] = yield Round([ListLies(self.game, self.tries_brief)], seconds_later=later)
        mediators = [Mediator(self.game, parts, is_brief=is_brief) for is_brief, parts in tried]
        mediator, evil = mediators[0], Evil(self.game.upper_game(), liars)
        for work in works + overdrawn:
            if work in overdrawn and not mediator.low < self.floor < evil.high:
                break
            lowers = [shard for each in mediators for shard in each.next_shards(work, evil.high)]
            uppers = [] if work in overdrawn else evil.next_shards(work)
            later = max(0, later - SHARDS_A_ROUND * cost_of(work).seconds)
            outputs = yield Round([*lowers, *uppers], progress(mediator.low, evil.high), later)
            for each in mediators:
                each.take(zip(lowers, outputs, strict=False))
            evil.take(outputs[len(lowers) :])
            mediators = [mediator := max(mediators, key=lambda each: each.low)]
            if evil.high - mediator.low <= self.budget.gap:
                break
        return self._result((yield from mediator.joined(evil.high)), evil.best)

    def _result(self, lower: Json, upper: Json) -> Result:
        low, high = Fraction(lower["low"]), Fraction(upper["high"])
        certificate = {
            "kind": "bounds",
            "format": 1,
            "rules": self.rules,
            "low": lower["low"],
            "high": upper["high"],
            "mediator": lower["strategy"],
            "evil": upper["strategy"],
        }
        assumes = "; ".join(self.game.assumptions)
        return Result(
            Chance.bounded(float(low), float(high), value_of="game", against="any"),
            {"assumes": assumes} if assumes else {},
            files={"certificate": json.dumps(certificate, separators=(",", ":")).encode()},
            details=None if high - low <= self.budget.gap else self._advice(),
        )

    def _advice(self) -> str:
        if self.game.upper_game() != self.game:
            return "Evil cannot really plot as one here, so the bounds need not meet."
        return f"task.iterations={4 * self.budget.iterations} may tighten these bounds."


def _works(budget: int) -> Iterator[int]:
    iterations, budget = FIRST_ITERATIONS, min(budget, MOST_ITERATIONS)
    while iterations < budget:
        yield iterations * WORK_PER_ITERATION
        iterations *= 4
    yield budget * WORK_PER_ITERATION
